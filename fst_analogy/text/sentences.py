"""Finds where sentences end: after a full stop or the like, unless a lower-case letter follows."""

from functools import lru_cache

from fst_analogy.first_use import import_late
from fst_analogy.formats.tokens import Chunk


def stretches(chunk: Chunk) -> list[tuple[Chunk, bool]]:
    """The parts of a chunk that lie in one sentence, and whether each may end its sentence."""
    found, start, has_ended = [], 0, False
    for at, (text, _, _) in enumerate(chunk):
        if not text[0].isalnum():
            has_ended = has_ended or _is_terminal(text)
            continue
        # In a script without spaces, the next sentence starts inside the chunk.
        if has_ended and not (text.isascii() or text[0].islower()):
            found.append((chunk[start:at], True))
            start = at
        has_ended = False
    found.append((chunk[start:], has_ended))
    return found


@lru_cache(maxsize=1024)
def _is_terminal(token: str) -> bool:
    return bool(import_late("regex").fullmatch(r"\p{Sentence_Terminal}+|…", token))
