"""Users' files, as text."""
