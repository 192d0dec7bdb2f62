"""Lookup in a saved archive. Nothing here imports Pynini."""
