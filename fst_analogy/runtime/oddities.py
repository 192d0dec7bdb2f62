"""Recognises the tokens that are not words: numbers, symbols, and web or email addresses.

The analyser guesses at such a token only if the table has forms of the same kind.
"""

import re

ADDRESS_MARKS = frozenset(":@.")
"""Every address has one of these characters, so the kernel need not test a word that has none."""

_ADDRESS = re.compile(r"\w://\w|^www\.\w|\w@[\w-]+\.\w", re.IGNORECASE)


def oddity(token: str) -> str | None:
    if not any(map(str.isalpha, token)):
        return "number" if any(map(str.isnumeric, token)) else "symbol" if token else None
    return "address" if _ADDRESS.search(token) else None
