"""Metrics, the benchmark, and fitting the ranker."""
