"""Finds what the columns of a table hold, and reads its fields."""
