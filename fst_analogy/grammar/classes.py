"""Sorts the lexemes of a part of speech into top-level classes, by their affixes alone.

`pensar` has `pienso` where `cantar` has `canto`, but both take the same endings. So `pensar` fits
the class of `cantar`, at the price of a second stem. `comer` does not fit, as its lemma lacks the
`-ar`. The commonest kind of paradigm founds the first class. Each other kind joins the class that
it fits best or, if it differs too much from all of them, founds its own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fst_analogy.grammar.alignment import Cut
from fst_analogy.grammar.grammar import Alternations, Exponent
from fst_analogy.grammar.stems import find_alternations

MAX_DIFFERENCE = 1 / 3
"""A paradigm founds a class if it differs from every class in more than this share of its cells."""
MAX_FINAL_DIFFERENCE = 1 / 2
"""Once the common classes are known, a paradigm joins the nearest even if it differs this much."""
ALTERNATING_CELL = 1 / 8
"""A cell with the class's affixes counts as this much of a difference if only its stem changes."""
MIN_CELLS_OF_LONGER_STEM = 3
"""Letters after a stem make a new stem if this many cells have them, as in `teng-o`.
In fewer cells they are part of the suffix."""
_MAX_CLASSES_TRIED = 100
_PROBED_CELLS, _CLASSES_COMPARED = 8, 4
"""A few cells are probed first, to choose the few classes that are compared cell by cell."""


class Paradigm(NamedTuple):
    """A lexeme's best forms in the table's own columns. The three tuples are parallel."""

    lemma: str
    columns: tuple[int, ...]
    forms: tuple[str, ...]
    cuts: tuple[int, ...]
    """The number of each form's `Cut`."""


class Stems:
    """The stems that one lexeme's forms have shown so far."""

    def __init__(self, base: str, vowels: str) -> None:
        self.base, self._vowels = base, vowels
        self.by_name: dict[Alternations, str] = {(): base}
        self._names: dict[str, Alternations] = {base: ()}

    def name(self, stem: str) -> Alternations:
        if (name := self._names.get(stem)) is None:
            name = find_alternations(self.base, stem, self._vowels)
            # Rarely, the same changes at other places give a second stem. Its name then repeats
            # the last change, so that the two names differ.
            while self.by_name.setdefault(name, stem) != stem:
                name += name[-1:] or find_alternations("", stem, "")
            self._names[stem] = name
        return name

    def cut(self, form: str, aligned: Exponent) -> Exponent:
        """Cuts a form around the longest known stem that it contains, or else as `aligned` does."""
        if stem := max((stem for stem in self._names if stem in form), key=len, default=""):
            prefix, _, suffix = form.partition(stem)
            return Exponent(prefix, suffix, self._names[stem])
        return aligned._replace(alternations=self.name(aligned.stem_of(form) or ""))


@dataclass(eq=False)
class TopClass:
    lemma: Exponent
    cells: dict[int, Exponent]
    members: list[int] = field(default_factory=list)
    """Places in the list of paradigms. Those of the commonest kind come first."""

    def difference(self, paradigm: Paradigm) -> float:
        """How far a paradigm is from this class, as a share of the cells that both have.

        A form that lacks the class's affixes counts 1. So does each stem that the paradigm needs
        beyond the class's number of stems. With few cells in common, the difference is 1.
        """
        cells = zip(map(self.cells.get, paradigm.columns), paradigm.forms, strict=True)
        shared = [(usual.stem_of(form), usual.alternations) for usual, form in cells if usual]
        if not shared or 2 * len(shared) < min(len(paradigm.columns), len(self.cells)):
            return 1.0 if paradigm.columns or self.cells else 0.0
        base, misfits, alternating = self.lemma.stem_of(paradigm.lemma), 0, 0
        stems, usual_stems = {base}, set[Alternations]([()])
        for (stem, alternations), count in Counter(shared).items():
            if stem is None:
                misfits += count
                continue
            stems.add(stem)
            usual_stems.add(alternations)
            alternating += count if (stem != base) != bool(alternations) else 0
        further_stems = max(0, len(stems) - len(usual_stems))
        return (misfits + further_stems + ALTERNATING_CELL * alternating) / len(shared)

    def exponents(
        self, columns: Sequence[int], forms: Sequence[str], aligned: Iterable[Exponent], own: Stems
    ) -> list[Exponent]:
        """Cuts a member's forms, with the class's affixes wherever they fit."""
        cells = zip(map(self.cells.get, columns), forms, strict=True)
        stems = [usual.stem_of(form) if usual else None for usual, form in cells]
        counts, names = Counter(stems), {}
        common = (own.base, *(s for s, n in counts.items() if s and n >= MIN_CELLS_OF_LONGER_STEM))
        for stem in counts:
            if stem is not None and (stem in common or not stem.startswith(common)):
                names[stem] = own.name(stem)
        found = []
        for column, form, stem, fallback in zip(columns, forms, stems, aligned, strict=True):
            if stem not in names:
                found.append(own.cut(form, fallback))
            elif (usual := self.cells[column]).alternations == names[stem]:
                found.append(usual)
            else:
                found.append(Exponent(usual.prefix, usual.suffix, names[stem]))
        return found


def find_top_classes(
    paradigms: Sequence[Paradigm], cuts: Sequence[Cut], vowels: str
) -> list[TopClass]:
    """The classes of one part of speech, largest first."""
    kinds: dict[tuple[tuple[int, ...], ...], list[int]] = defaultdict(list)
    for number, paradigm in enumerate(paradigms):
        kinds[paradigm.columns, paradigm.cuts].append(number)
    groups = sorted(kinds.values(), key=lambda own: (-len(own), -len(paradigms[own[0]].columns)))

    def sort_into(classes: list[TopClass], max_difference: float) -> list[TopClass]:
        for group in groups:
            home = None
            for number in group:
                paradigm = paradigms[number]
                if home is None or home.lemma.stem_of(paradigm.lemma) is None:
                    home = _nearest(paradigm, classes, max_difference)
                if home is None:
                    classes.append(home := _founded_by(paradigm, len(group) > 1, cuts, vowels))
                home.members.append(number)
        return sorted((each for each in classes if each.members), key=lambda c: -len(c.members))

    # A paradigm may fit a class that was founded after it was placed, so all are placed again.
    # Before that, a class is given up if it has one member, or if its founder fits a larger class.
    founded = sort_into([], MAX_DIFFERENCE)
    kept: list[TopClass] = []
    for each in founded:
        if len(each.members) > 1 and not _nearest(paradigms[each.members[0]], kept, MAX_DIFFERENCE):
            kept.append(TopClass(each.lemma, each.cells))
    return sort_into(kept, MAX_FINAL_DIFFERENCE)


def _nearest(paradigm: Paradigm, classes: list[TopClass], max_difference: float) -> TopClass | None:
    """The class that the paradigm differs least from, if any is near enough."""
    lemma, step = paradigm.lemma, 1 + len(paradigm.columns) // _PROBED_CELLS
    tried = [c for c in classes if c.lemma.stem_of(lemma) is not None][:_MAX_CLASSES_TRIED]
    if len(tried) > _CLASSES_COMPARED:
        probe = Paradigm(lemma, paradigm.columns[::step], paradigm.forms[::step], ())
        tried = sorted(tried, key=lambda each: each.difference(probe))[:_CLASSES_COMPARED]
    differences = [each.difference(paradigm) for each in tried]
    if not tried or min(differences) > max_difference:
        return None
    return tried[differences.index(min(differences))]


def _founded_by(paradigm: Paradigm, is_common: bool, cuts: Sequence[Cut], vowels: str) -> TopClass:
    """The stem is what the lemma keeps in most of its forms.

    If other lexemes inflect in just the same way, the stem is what the lemma keeps in all its
    forms. So the stem of `cantar` is `cant` and not `canta`, even if only `canto` drops the `a`.
    """
    votes = Counter(cuts[number].lemma for number in paradigm.cuts)
    lemma = max(votes, key=votes.__getitem__, default=Exponent("", ""))
    if is_common:
        suffixes = (each.suffix for each in votes if 2 * len(each.suffix) <= len(paradigm.lemma))
        longer = lemma._replace(suffix=max([lemma.suffix, *suffixes], key=len))
        lemma = longer if longer.stem_of(paradigm.lemma) else lemma
    stems = Stems(lemma.stem_of(paradigm.lemma) or "", vowels)
    cells = zip(paradigm.columns, paradigm.forms, paradigm.cuts, strict=True)
    return TopClass(lemma, {column: stems.cut(form, cuts[n].form) for column, form, n in cells})
