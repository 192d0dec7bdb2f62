"""The other toolkit's transducer in an archive, read as `lt-proc` would read it."""

import re
from collections.abc import Iterable

from fst_analogy.archive.container import Container, View
from fst_analogy.archive.image import their_view
from fst_analogy.first_use import on_first_use
from fst_analogy.morphology import Morphology
from fst_analogy.runtime._lookup import Runner


class Dictionary:
    def __init__(self, archive: Container, view: View) -> None:
        self._archive, self._view = archive, view
        self.inverted, self.ceiling = view.inverted, view.ceiling

    @classmethod
    def of(cls, morphology: Morphology, analysing: bool) -> "Dictionary | None":
        view = their_view(morphology.archive, analysing)
        return cls(morphology.archive, view) if view else None

    @on_first_use
    def runner(self) -> Runner:
        return self._archive.runner(self._view)

    def outputs(self, inputs: Iterable[str]) -> list[tuple[str, str, float]]:
        """Input, output and weight of each path, in `lt-proc`'s order. Taggers depend on it."""
        return self.runner.outputs(list(inputs), self.ceiling)


def with_case(text: str, first: bool, every: bool) -> str:
    """As `lt-proc` gives capitals back: letter by letter, so that `ß` stays, and never in a tag."""
    if every:
        return re.sub("(<[^>]*>)|[^<]+", lambda m: m[1] or "".join(map(_upper, m[0])), text)
    at = text.startswith("~")  # It marks a word for the post-generator.
    return text[:at] + _upper(text[at : at + 1]) + text[at + 1 :] if first else text


def _upper(character: str) -> str:
    return upper if len(upper := character.upper()) == 1 else character
