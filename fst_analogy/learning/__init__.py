"""Runs each stage of compiling a user's files into an archive, and of updating an archive."""
