"""Reads running text, word lists, frequencies, word vectors and the format of the `nlg` package."""
