"""Defines what the neural systems read and write (sections 3.7.3 and 4.5.3 of Fam's thesis)."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.extras import import_extra
from fst_analogy.filling.layout import lay_out, nearest_part
from fst_analogy.neural.settings import Settings
from fst_analogy.neural.vocabulary import Pair, Tokens, letters_of, tag_tokens, tags_of
from fst_analogy.records import AUGMENTATIONS, Progress, Reading, Triple, silent
from fst_analogy.tags.sets import parse_tags

if TYPE_CHECKING:
    from fst_analogy.neural.translator import Translator

_BETWEEN = "=|="
"""In analysis, the network writes this token between the tags and the lemma."""


class Seq2seq(NamedTuple):
    """A variant of the neural system."""

    augment: str | None = None
    """How to make extra training rows, if at all: by `rules` (3.6) or by `analogy` (3.9.2)."""
    grid_id: bool = False
    """Whether the input has a token that names the grid to which the tag set belongs (3.7.3.3)."""
    families: Mapping[str, str] | None = None
    """Maps languages to families. The languages of a family share a model (3.7.3.4), and a language
    that is not listed gets a model to itself."""
    multilingual: bool = False
    """All languages share a model."""
    separate: bool = False
    """In analysis, one model gives the lemma and another the tags (4.5.3.2)."""
    patience: int = Settings().patience
    rate: float = Settings().rate
    seed: int = 0

    def check(self, task: str) -> None:
        if self.augment not in (None, *AUGMENTATIONS):
            raise InputError(f"augment by {' or '.join(AUGMENTATIONS)}, not {self.augment!r}")
        if self.patience < 1 or not 0 < self.rate < 1:
            raise InputError("the patience must be at least 1, and the rate between 0 and 1")
        if self.grid_id and task != "inflect":
            raise InputError("--grid-id goes with --task inflect: a form's grid is not known")
        if self.separate and task != "analyze":
            raise InputError("--separate goes with --task analyze")
        if self.multilingual and self.families:
            raise InputError("choose --multilingual or --families, not both")
        import_extra("torch", "neural")

    def family(self, language: str) -> str:
        return "all" if self.multilingual else (self.families or {}).get(language.casefold(), "")


class NeuralSystem:
    """Converts one language's rows and questions to tokens, and a network's output to answers.

    Several languages may share a network, and `code` then tells it which language it is reading.
    `translators` has one network, or two if lemmas and tags are predicted separately.
    """

    def __init__(
        self, train: Sequence[Triple], dev: Sequence[Triple], code: str = "", grid_id: bool = False
    ) -> None:
        self.rows = train, dev
        self.translators: list[Translator] = []
        self._code = [f"[{code}]"] if code else []
        self._grids = {part.name: part.columns for part in lay_out(train).parts} if grid_id else {}
        self._homes = {tags: name for name, own in self._grids.items() for tags in own}

    def inflect_batch(self, queries: Sequence[tuple[str, str]]) -> list[str | None]:
        found = self.translators[0].translate([self._question(*query) for query in queries])
        return [letters_of(tokens) or None for tokens in found]

    def analyze_batch(self, forms: Sequence[str], n: int = 1) -> list[list[Reading]]:
        sources = [[*self._code, *form] for form in forms]
        written = [translator.translate(sources) for translator in self.translators]
        return [
            [Reading(letters_of(lemma), form, tags_of(tags), math.nan, "guessed")]
            for form, lemma, tags in zip(forms, written[0], written[-1], strict=True)
        ]

    def inflection(self, row: Triple) -> Pair:
        return self._question(row.lemma, row.tags), row.form

    def analysis(self, row: Triple) -> Pair:
        return [*self._code, *row.form], [*tag_tokens(row.tags), _BETWEEN, *row.lemma]

    def lemma(self, row: Triple) -> Pair:
        return [*self._code, *row.form], row.lemma

    def tags(self, row: Triple) -> Pair:
        return [*self._code, *row.form], tag_tokens(row.tags)

    def _question(self, lemma: str, text: str) -> Tokens:
        grid = []
        if self._grids:
            tags = parse_tags(text)
            grid = [f"grid {self._homes.get(tags) or nearest_part(tags, self._grids)}"]
        return [*self._code, *grid, *tag_tokens(text), *lemma]


def train_together(
    systems: Sequence[NeuralSystem],
    task: str,
    variant: Seq2seq,
    checkpoints: Path | None = None,
    progress: Progress = silent,
) -> None:
    """Gives the systems the same networks, trained on the rows of them all."""
    from fst_analogy.neural.training import train

    lessons: list[Callable[[NeuralSystem, Triple], Pair]] = [NeuralSystem.inflection]
    if task == "analyze":
        separate = [NeuralSystem.lemma, NeuralSystem.tags]
        lessons = [*separate] if variant.separate else [NeuralSystem.analysis]
    settings = Settings(patience=variant.patience, rate=variant.rate, seed=variant.seed)
    for lesson in lessons:
        pairs, dev = ([lesson(s, row) for s in systems for row in s.rows[n]] for n in (0, 1))
        checkpoint = checkpoints / f"{lesson.__name__}.pt" if checkpoints else None
        translator = train(pairs, dev, settings, checkpoint, progress)
        for system in systems:
            system.translators.append(translator)
