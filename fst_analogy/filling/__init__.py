"""Lays a table out as a paradigm grid, and fills its empty cells by analogy."""
