"""Metrics, the papers' systems, the benchmark, and fitting the ranker."""
