"""All that has been learnt about a language, as one value.

The transducers are compiled from a `Grammar`, and the listing of classes, the explanations and the
lexc and dix sources all read it. For Spanish it says something like this:

    class V_cantar    the stem is the lemma without -ar; 1SG adds -o; 1PL adds -amos
    class V_pensar    as V_cantar, except that 1SG takes the stem with e → ie
    lexeme cerrar     of class V_pensar, with the stems cerr and cierr
    lexeme dar        of class V_cantar, with the stem d, and the exception 1SG -oy
    rule              an unknown lemma in -car has -qué in the first person of the past
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from fst_analogy.archive.weights import MARGIN, TIER_MARGINS
from fst_analogy.equations.equation import Alphabet, Equation
from fst_analogy.filling.arrays import Integers, changes, numbered, places_in_runs
from fst_analogy.filling.cells import cell_numbers, numbers_of
from fst_analogy.filling.entries import Entries
from fst_analogy.first_use import on_first_use
from fst_analogy.grammar.chain import Chain


class Alternation(NamedTuple):
    """A change inside a stem, such as `e → ie`."""

    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.old or '∅'} → {self.new or '∅'}"


Alternations = tuple[Alternation, ...]
"""Names one stem of a lexeme, by the changes that make it from the lemma's own stem."""


class Exponent(NamedTuple):
    """How one cell is formed: a prefix and a suffix, around one of the lexeme's stems."""

    prefix: str
    suffix: str
    alternations: Alternations = ()

    def stem_of(self, word: str) -> str | None:
        """What a word has between this prefix and this suffix, or None if it lacks them."""
        prefix, suffix, _ = self
        end = len(word) - len(suffix)
        if word.endswith(suffix) and word.startswith(prefix, 0, end):
            return word[len(prefix) : end]
        return None


class ParadigmClass(NamedTuple):
    name: str
    part: str
    """Its part of speech."""
    parent: int | None
    """The number of the class that it is a subclass of. A parent comes before its subclasses."""
    exemplar: int
    """The number of the lexeme that it is named after."""
    lemma: Exponent
    """The affixes that a member's lemma has around its stem."""
    cells: dict[int, Exponent]
    """By column. A subclass has only the cells in which it differs from its parent."""


class ExceptionalForm(NamedTuple):
    """A form that the lexeme's class does not give."""

    column: int
    place: int
    """With 0 it replaces the class's form. From 1 up it is a variant or a runner-up."""
    exponent: Exponent


class Lexeme(NamedTuple):
    """One row of the grid, or a lemma from a word list. Two lexemes may have the same lemma."""

    lemma: str
    paradigm_class: int
    stems: dict[Alternations, str]
    tags: tuple[str, ...] = ()
    """The tags that all its forms have and other lexemes' lack, such as `FEM` in `N;FEM;PL`."""
    traits: tuple[str, ...] = ()
    """Its values in a spreadsheet's columns such as gender or class, which are in no tag set."""
    exceptions: tuple[ExceptionalForm, ...] = ()
    absent: tuple[int, ...] = ()
    """The columns in which it is said to have no form."""
    found: float = 0
    """The probability of a lexeme that was found in a word list. A row of the grid has 0."""
    is_irregular: bool = True
    """False if it was found, and the list gives no reason to inflect it otherwise than by rule."""

    def form(self, exponent: Exponent) -> str:
        return exponent.prefix + self.stems[exponent.alternations] + exponent.suffix


class Weights(NamedTuple):
    """Which forms each lexeme has, and what each weighs in the two transducers.

    The arrays have an item for each form. They are sorted by lexeme and then by column, and a
    cell's best form is first. A weight is a whole number of 256ths; see `archive.weights`.
    """

    rows: Integers
    columns: Integers
    inflection: Integers
    analysis: Integers


class Guard(StrEnum):
    """The words that a rule is for. Their rules are tried in this order."""

    HEAD = "head"
    """A compound that ends with a known irregular word: `wisdom tooth`."""
    HALVES = "halves"
    """A hyphenated compound in which both halves inflect: `инженер-химик`."""
    PHRASE = "phrase"
    """A phrase in which the first word inflects: `clean out`."""
    SEPARATOR = "separator"
    """A word whose suffix follows a mark: `Milano'yu`."""
    PERIPHRASIS = "periphrasis"
    """A form that has more words than its lemma: `si lava`."""
    NAME = "name"
    """A word that starts with a capital."""
    WORD = "word"
    SLOTS = "slots"
    """Any other lemma of a part of speech that builds its words affix by affix; see `chain`."""
    PART = "part"
    """A word whose part of speech the caller gives."""

    def letters_among(self, alphabet: Alphabet) -> Alphabet:
        """To the rules for words of several parts, whatever joins those parts is no letter."""
        joints = {Guard.HEAD: " ", Guard.PHRASE: " ", Guard.HALVES: " -"}.get(self, "")
        return alphabet._replace(letters="".join(c for c in alphabet.letters if c not in joints))


class Rule(NamedTuple):
    """A guess for any word that its equation reads. The first rule that applies wins."""

    inflects: bool
    """True if it goes from a lemma to a form, and false if it goes from a form to a lemma."""
    weight: int
    guard: Guard
    equation: Equation
    column: int
    reach: float
    """About what share of all words it reads. The compiler lays out wide rules for speed."""


class ListedReading(NamedTuple):
    """An analysis of a word that is in no cell, such as a typo."""

    form: str
    lemma: str
    column: int
    weight: int


class Stem(NamedTuple):
    """All that a form of one lexeme has before its suffix."""

    row: int
    prefix: str
    text: str


class Segments(NamedTuple):
    """Each form as the number of a stem and the number of a suffix."""

    stems: list[Stem]
    suffixes: list[str]
    stem_numbers: Integers
    suffix_numbers: Integers

    def forms(self) -> list[str]:
        starts, suffixes = [stem.prefix + stem.text for stem in self.stems], self.suffixes
        pairs = zip(self.stem_numbers.tolist(), self.suffix_numbers.tolist(), strict=True)
        return [starts[stem] + suffixes[suffix] for stem, suffix in pairs]


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    alphabet: Alphabet
    columns: list[str]
    """The tags of each column. After the grid's columns come those of the analyser alone."""
    classes: list[ParadigmClass]
    lexemes: list[Lexeme]
    """One for each row of the grid, and then those that were found in a word list."""
    weights: Weights
    rules: list[Rule]
    """Those that analyse and then those that inflect, each from the lightest to the heaviest."""
    chains: list[Chain]
    """The slots of each part of speech that has them. `rules` has them written out."""
    readings: list[ListedReading]
    """Analyses for a treebank's typos, and for bare lemmas that no column has as a form."""
    settled: list[ListedReading]
    """The best readings of frequent words, where a word list overrules the rest of the grammar."""

    def __repr__(self) -> str:
        sizes = (f"{len(getattr(self, name)):,} {name}" for name in ("classes", "lexemes", "rules"))
        return f"<Grammar of {', '.join(sizes)}>"

    @on_first_use
    def table_lexemes(self) -> list[Lexeme]:
        return [lexeme for lexeme in self.lexemes if not lexeme.found]

    @on_first_use
    def table_entries(self) -> Entries:
        """The entries of the grid's own rows."""
        is_own = self.weights.rows < len(self.table_lexemes)
        return self.entries if is_own.all() else self.entries.take(is_own)

    @on_first_use
    def alternations(self) -> list[Alternation]:
        """Each that a class states, once, whichever classes share it."""
        exponents = (exponent for each in self.classes for exponent in each.cells.values())
        return list(dict.fromkeys(a for exponent in exponents for a in exponent.alternations))

    @on_first_use
    def class_cells(self) -> list[dict[int, Exponent]]:
        """For each class, all its cells: its own and those that it inherits."""
        found: list[dict[int, Exponent]] = []
        for each in self.classes:
            found.append(each.cells if each.parent is None else found[each.parent] | each.cells)
        return found

    @on_first_use
    def inflection_rules(self) -> dict[int, list[Rule]]:
        """For each column, the rules that give its forms, in their order."""
        found: dict[int, list[Rule]] = {}
        for rule in self.rules:
            if rule.inflects:
                found.setdefault(rule.column, []).append(rule)
        return found

    def top_class(self, number: int) -> int:
        """The number of the top-level class that this class is, or descends from."""
        parent = self.classes[number].parent
        return number if parent is None else self.top_class(parent)

    def absent_cells(self) -> list[tuple[str, int]]:
        """The lemma and the column of each cell that has no form, not even in a homonym."""
        absent = [(lexeme.lemma, column) for lexeme in self.lexemes for column in lexeme.absent]
        lemmas = {lemma for lemma, _ in absent}
        rows = [row for row, lexeme in enumerate(self.lexemes) if lexeme.lemma in lemmas]
        own = np.isin(self.weights.rows, rows)
        pairs = zip(
            self.weights.rows[own].tolist(), self.weights.columns[own].tolist(), strict=True
        )
        present = {(self.lexemes[row].lemma, column) for row, column in pairs}
        return [cell for cell in dict.fromkeys(absent) if cell not in present]

    @on_first_use
    def exponents(self) -> tuple[list[Exponent], Integers]:
        """The distinct exponents, and which of them each form of `weights` has."""
        rows, columns = self.weights.rows, self.weights.columns
        cells = [self.class_cells[lexeme.paradigm_class] for lexeme in self.lexemes]
        exceptions = [
            (row, *form) for row, lexeme in enumerate(self.lexemes) for form in lexeme.exceptions
        ]
        pairs = zip(rows.tolist(), columns.tolist(), strict=True)
        found = [cells[row].get(column) for row, column in pairs]
        firsts = np.searchsorted(cell_numbers(rows, columns), numbers_of(exceptions))
        for first, (_, _, place, exponent) in zip(firsts.tolist(), exceptions, strict=True):
            found[first + place] = exponent
        distinct, numbers = numbered(found)
        if None in distinct:
            raise ValueError("a form has neither a class nor an exception")
        return list(filter(None, distinct)), numbers

    @on_first_use
    def segments(self) -> Segments:
        """Every form of `weights`, cut where its class or its exception cuts it."""
        exponents, exponent_of = self.exponents
        starts, start_of = numbered((each.prefix, each.alternations) for each in exponents)
        suffixes, suffix_numbers = numbered(each.suffix for each in exponents)
        keys = self.weights.rows * len(starts) + start_of[exponent_of]
        distinct, stem_numbers = np.unique(keys, return_inverse=True)
        stems = []
        for key in distinct.tolist():
            row, start = divmod(key, len(starts))
            prefix, alternations = starts[start]
            stems.append(Stem(row, prefix, self.lexemes[row].stems[alternations]))
        return Segments(stems, suffixes, stem_numbers, suffix_numbers[exponent_of])

    @on_first_use
    def entries(self) -> Entries:
        """Every form of every lexeme, with its tier and its probability."""
        rows, columns, weights, _ = self.weights
        tiers, costs = np.divmod(weights, TIER_MARGINS)
        places = places_in_runs(changes(cell_numbers(rows, columns)))
        return Entries(rows, columns, self.segments.forms(), tiers, np.exp(-costs * MARGIN), places)
