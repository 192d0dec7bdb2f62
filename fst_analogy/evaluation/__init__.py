"""This package scores the archive and its rival systems on benchmarks, and fits the ranker."""
