"""Tokens that are not words. Rules speak for one only if the table has others of its kind."""

import re

ADDRESS_MARKS = frozenset(":@.")
"""Every address has one of these."""

_ADDRESS = re.compile(r"\w://\w|^www\.\w|\w@[\w-]+\.\w", re.IGNORECASE)


def oddity(token: str) -> str | None:
    if not any(map(str.isalpha, token)):
        return "number" if any(map(str.isnumeric, token)) else "symbol" if token else None
    return "address" if _ADDRESS.search(token) else None
