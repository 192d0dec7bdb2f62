"""Looks words up, as `lt-proc` would, in the other toolkit's transducer that an archive holds."""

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
        """Returns the input, output and weight of each path that reads one of the inputs.

        The paths come in the order in which `lt-proc` gives them, as Apertium's taggers depend on
        it.
        """
        return self.runner.outputs(list(inputs), self.ceiling)


def with_case(text: str, first: bool, every: bool) -> str:
    """Capitalises the `first` letter or `every` letter of the text, as `lt-proc` does.

    Tags are left unchanged. So is a letter such as `ß`, whose capital would be two letters.
    """
    if every:
        return re.sub("(<[^>]*>)|[^<]+", lambda m: m[1] or "".join(map(_upper, m[0])), text)
    # A leading `~` marks a word for Apertium's post-generator, so the first letter comes after it.
    at = text.startswith("~")
    return text[:at] + _upper(text[at : at + 1]) + text[at + 1 :] if first else text


def _upper(character: str) -> str:
    return upper if len(upper := character.upper()) == 1 else character
