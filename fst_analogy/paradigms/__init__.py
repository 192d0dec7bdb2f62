"""The paradigm grid, and how its empty cells are filled."""
