"""Reads and writes users' files: tables, sheets, word lists, corpora and HTML pages."""
