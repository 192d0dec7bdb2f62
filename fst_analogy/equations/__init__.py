"""Analogies between strings: alignment and patterns."""
