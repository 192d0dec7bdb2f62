"""This release's number."""

__version__ = "0.3.0.dev0"
