"""The front door. It imports the compiler, NumPy and Pynini only for the calls that need them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from fst_analogy.archive.archive import Archive
from fst_analogy.errors import InputError
from fst_analogy.extras import full_install
from fst_analogy.first_use import on_first_use
from fst_analogy.formats.pages import ReadOptions
from fst_analogy.formats.saving import compressed, write_whole
from fst_analogy.glosses import categories
from fst_analogy.limits import MAX_N_BEST, check_n_best
from fst_analogy.records import (
    Explanation,
    Frequencies,
    InflectionClass,
    PrincipalPart,
    Progress,
    Reading,
    StrPath,
    Suspect,
    silent,
)
from fst_analogy.runtime._lookup import Analyzer, Constraint, Inflector
from fst_analogy.runtime.constraints import Constraints
from fst_analogy.runtime.lookup import Lookup, describe
from fst_analogy.runtime.oddities import oddity
from fst_analogy.runtime.spelling import clean, key
from fst_analogy.tags import NO_TAGS, UNKNOWN_TAGS, TagSet, join_tags, parse_tags

if TYPE_CHECKING:
    from pynini import Fst

    from fst_analogy.formats.page import View
    from fst_analogy.formats.predicted import PredictionSource
    from fst_analogy.formats.triples import TableSource
    from fst_analogy.paradigms.reasoner import Reasoner

T = TypeVar("T")
OnError = Callable[[int, InputError], None]
"""Told the position of a batch's bad query, and what is wrong with it."""

_BATCH = 4096
_UNCONSTRAINED = (None,)


class Morphology:
    """One language's inflector and analyser. Immutable, picklable, and safe across threads."""

    def __init__(self, archive: Archive, unknown_tags: str = "error") -> None:
        if unknown_tags not in UNKNOWN_TAGS:
            raise InputError(f"unknown_tags is {' or '.join(UNKNOWN_TAGS)}, not {unknown_tags!r}")
        self.archive = archive
        self.unknown_tags = unknown_tags
        self.lookup = Lookup(archive)
        self._identifiers = archive.manifest.aliases.lemmas

    @classmethod
    def learn(
        cls,
        source: "TableSource",
        *,
        lemmas: StrPath | Iterable[str | tuple[str, str | None]] = (),
        tags: StrPath | Iterable[str] = (),
        predictions: "PredictionSource" = (),
        frequencies: Frequencies | None = None,
        teacher: str | None = None,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        sheets: str | Sequence[str] = (),
        progress: Progress = silent,
    ) -> "Morphology":
        """Compiles a file of triples, several files, or (lemma, form, tags) rows.

        `lemmas` and `tags`, each a file or an iterable, add empty rows and columns to fill.
        `predictions` are an outside system's triples, each perhaps with its probability. They
        fill their cells in place of analogy.
        `frequencies`, a file or a mapping, says how often words occur in text.
        `teacher="neural"` trains a network to judge the filled cells, and needs PyTorch.
        `columns`, such as "lemma,tags,form", names the files' order where it is ambiguous.
        `sheets` are the titles of the worksheets to read from a workbook.
        """
        with full_install():
            from fst_analogy.compiler.learning import learn
            from fst_analogy.compiler.sources import Sources

        options = ReadOptions(columns, encoding, sheets)
        sources = Sources(source, lemmas, tags, predictions, frequencies, options, teacher)
        return cls(learn(sources, progress))

    compile = learn

    def update(
        self,
        source: "TableSource" = (),
        *,
        lemmas: StrPath | Iterable[str | tuple[str, str | None]] = (),
        tags: StrPath | Iterable[str] = (),
        predictions: "PredictionSource" = (),
        frequencies: Frequencies | None = None,
        teacher: str | None = None,
        keep: bool = False,
        remove: Iterable[str] = (),
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        sheets: str | Sequence[str] = (),
        progress: Progress = silent,
    ) -> "Morphology":
        """A new compile. A row replaces its cell's forms or, with `keep`, precedes them.

        A dash for a form says that the cell has none. `remove` names lemmas to leave out.
        An archive keeps its teacher, unless `teacher` is "none".
        """
        with full_install():
            from fst_analogy.compiler.learning import update
            from fst_analogy.compiler.sources import Sources

        options = ReadOptions(columns, encoding, sheets)
        sources = Sources(source, lemmas, tags, predictions, frequencies, options, teacher)
        gone = [remove] if isinstance(remove, str) else remove
        return type(self)(update(self.archive, sources, keep, gone, progress), self.unknown_tags)

    @classmethod
    def load(cls, path: StrPath, unknown_tags: str = "error") -> "Morphology":
        """Opens an archive, once its checksum has been verified.

        With `unknown_tags="ignore"`, a query is answered from those of its tags that are known.
        """
        return cls(Archive.load(path), unknown_tags)

    def save(
        self, path: StrPath, overwrite: bool = False, discard_other_updates: bool = False
    ) -> None:
        """Writes the archive. If that fails, whatever was at `path` is still there.

        Replacing a file that is not an archive needs `overwrite`. If this is an update of the
        archive at `path`, and that file has changed since, it needs `discard_other_updates`.
        """
        self.archive.save(path, overwrite, discard_other_updates)

    def inflect(self, lemma: str, tags: str) -> str | None:
        """The best form, or None where there is no answer. An unknown tag is an error."""
        form = None if lemma in self._identifiers else self._inflector.best(lemma, tags)
        if form is None and (readings := self.inflections(lemma, tags, 1)):
            return readings[0].form
        return form

    def inflections(self, lemma: str, tags: str, n: int = 5) -> list[Reading]:
        """The `n` best forms, with their costs and sources."""
        check_n_best(n)
        if tags == NO_TAGS and not self.knows_tags(tags):
            return [Reading(word, word, tags, 0.0, "guessed")] if (word := clean(lemma)) else []
        lemma, wanted = clean(lemma), self._resolve(tags)
        if not lemma:
            return []
        if lemma in self._identifiers:
            return self._of_lexeme(
                lemma, self.inflections(self._identifiers[lemma], tags, MAX_N_BEST)
            )[:n]
        if column := self.lookup.columns.get(wanted):
            return self.lookup.inflect(lemma, column, n)
        if readings := self.lookup.inflect_with_lemma_tags(lemma, wanted, n):
            return readings
        return self.candidates(lemma, tags)[:n]

    def candidates(self, lemma: str, tags: str) -> list[Reading]:
        """Solves a cell afresh from the grid index: the slow path, for tags with no column."""
        lemma, wanted = clean(lemma), self._resolve(tags)
        if not lemma:
            return []
        typed, name = self.lookup.speller.tidy(lemma), join_tags(wanted)
        if not (row := self._row(typed, name)):
            return []
        asked = categories(parse_tags(self.lookup.notation.read_tags(tags)))
        ignored = [tag for tag in asked if not self.lookup.inventory.knows(tag)]
        wrong = self.reasoner.contradicting_forms(row, wanted, ignored)
        return [
            Reading(
                lemma,
                self.lookup.speller.respell(form, row, typed),
                name,
                -math.log(max(p, 1e-6)),
                "guessed",
            )
            for form, p, _ in self.reasoner.candidates(row, wanted)
            if form not in wrong
        ]

    def analyze(self, form: str, n: int | None = None, tags: str | None = None) -> list[Reading]:
        """The `n` best readings. By default, all in the lexicon or else the best few guesses.

        With `tags`, those that have them; if none does, those with the part of speech; else any.
        """
        if n is not None:
            check_n_best(n)
        for wanted in self._constraints(tags) if tags else _UNCONSTRAINED:
            readings = self._analyzer.best(form, n or 0, wanted)
            if readings is None:
                readings = (
                    self.lookup.analyze(word, n or 0, wanted) if (word := clean(form)) else []
                )
            if readings:
                return readings
        return []

    def lemmatize(self, form: str, tags: str | None = None) -> str | None:
        """The lemma of the best reading. A number, a symbol or an address with none is its own."""
        if lemma := self._analyzer.lemma(form, self._constraints(tags)[0] if tags else None):
            return lemma
        if readings := self.analyze(form, 1, tags):
            return readings[0].lemma
        return word if oddity(word := clean(form)) else None

    def knows(self, form: str) -> bool:
        """Whether the form has a reading that is no guess."""
        known = self._analyzer.knows(form)
        if known is None:
            readings = self.analyze_batch([form], 1)[0]
            return bool(readings) and readings[0].source != "guessed"
        return known

    @on_first_use
    def knows_tags(self) -> Callable[[str], bool]:
        """Tells whether a text is a tag set that `inflect` takes."""
        inventory, notation = self.lookup.inventory, self.lookup.notation
        return lru_cache(maxsize=8192)(
            lambda tags: inventory.knows(self._known_among(tags)) or notation.are_their_tags(tags)
        )

    def spell(self, lemma: str, tags: str) -> str:
        """An analysis as one string: `go<V><PST>`, or as a composed analyser writes it."""
        return self.lookup.notation.spell(lemma, tags)

    def inflect_batch(
        self, queries: Iterable[tuple[str, str]], on_error: OnError | None = None
    ) -> list[str | None]:
        """One answer for each (lemma, tags); None for a bad query. Releases the GIL."""

        def quick(batch: list[tuple[str, str]]) -> list[str | None]:
            forms = self._inflector.best_of_each(batch)
            if not self._identifiers:
                return forms
            return [
                None if q[0] in self._identifiers else f for q, f in zip(batch, forms, strict=True)
            ]

        return _in_batches(queries, quick, lambda query: self.inflect(*query), on_error)

    def analyze_batch(
        self,
        forms: Iterable[str],
        n: int | None = None,
        on_error: OnError | None = None,
        tags: str | None = None,
    ) -> list[list[Reading]]:
        """The readings of each form; none for a bad one. Releases the GIL."""
        if n is not None:
            check_n_best(n)
        wanted = self._constraints(tags)[0] if tags else None
        found = _in_batches(
            forms,
            lambda batch: self._analyzer.best_of_each(batch, n or 0, wanted),
            lambda form: self.analyze(form, n, tags),
            on_error,
        )
        return [readings or [] for readings in found]

    def lemmatize_batch(
        self, forms: Iterable[str], on_error: OnError | None = None
    ) -> list[str | None]:
        """The lemma of each form; None for a bad one. Releases the GIL."""
        return _in_batches(forms, self._analyzer.lemma_of_each, self._recall_lemma, on_error)

    def paradigm(self, lemma: str) -> list[Reading]:
        """The lemma's row: each cell's best form, and every attested variant."""
        if not (lemma := clean(lemma)):
            return []
        if lemma in self._identifiers:
            return self._of_lexeme(lemma, self.paradigm(self._identifiers[lemma]))
        row = []
        for column in self.reasoner.row_columns(self._row(self.lookup.speller.tidy(lemma), "")):
            readings = self.lookup.inflect(lemma, column, 100)
            row += [r for r in readings if r.source == "attested"] or readings[:1]
        return row

    def cells(self) -> Iterator[Reading]:
        """The best form of every cell, row by row, without the inferred columns."""
        for lemma, columns in self.reasoner.rows():
            for column in columns:
                yield from self.lookup.inflect(lemma, column, 1)

    def view(self, *lemmas: str) -> "View":
        """These lemmas' rows as a page, with each cell's source, confidence and analogy."""
        from fst_analogy.paradigms.viewing import paradigm_view

        return paradigm_view(lemmas, self.paradigm, self._explain)

    def save_sheet(
        self,
        path: StrPath,
        format: str | None = None,
        overwrite: bool = False,
        *,
        into: StrPath | None = None,
        marks: bool = True,
        refresh: bool = False,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        sheets: str | Sequence[str] = (),
    ) -> None:
        """Writes the sheet `into` with its blanks filled; without it, the grid as a plain table.

        `format` is `xlsx` or `csv`, which the path's suffix may say instead. Each guess ends with
        `?`, unless `marks` is false. With `refresh`, marked forms are replaced as blanks are.
        """
        reasoner = self.reasoner
        from fst_analogy.fieldwork.filling import Filling
        from fst_analogy.fieldwork.plain_table import plain_table
        from fst_analogy.fieldwork.saving import check_sheet_target

        as_workbook = check_sheet_target(path, format, into, overwrite, marks, refresh)
        if into is None:
            best = partial(self.lookup.inflector.readings, n=1)
            data = plain_table(reasoner.grid, reasoner.rows(), best, bool(as_workbook), marks)
        else:
            filling = Filling(reasoner.grid, partial(self.inflections, n=1), marks, refresh)
            data = filling.fill(into, ReadOptions(columns, encoding, sheets), as_workbook)
        write_whole(path, compressed(data, path))

    def elicit(self, n: int = 20) -> list[Reading]:
        """The cells whose answers would teach the most, each with our best form or an empty one."""
        check_n_best(n)
        return [
            (
                self.lookup.inflector.readings(*cell, 1)
                or [Reading(cell[0], "", cell[1], math.inf, "guessed")]
            )[0]
            for cell in self.reasoner.questions(n)
        ]

    def classes(self, n: int | None = None) -> list[InflectionClass]:
        """The inflection classes, largest first: all, or `n` for each part of speech."""
        return self.reasoner.classes(n)

    def principal_parts(self) -> list[PrincipalPart]:
        """For each part of speech: the lemma, and the few cells that best predict the rest."""
        return self.reasoner.principal_parts()

    def view_classes(self, n: int | None = None) -> "View":
        classes, parts = self.classes(n), self.principal_parts()
        from fst_analogy.paradigms.viewing import classes_view

        return classes_view(classes, parts)

    def explain(self, lemma: str, tags: str, n: int = 3) -> list[Explanation]:
        """The answer and then the runners-up, each with the analogies that give it."""
        readings = self.inflections(lemma, tags, n)
        return self._explain(readings) if readings else []

    def audit(self, n: int = 100, progress: Progress = silent) -> list[Suspect]:
        """The attested rows that the rest of the grid contradicts most."""
        from fst_analogy.paradigms.audit import audit

        check_n_best(n)
        return audit(self.reasoner, n, progress)

    @property
    def counts(self) -> dict[str, int]:
        """How many lemmas, columns and cells of each source the archive has."""
        return dict(self.archive.manifest.counts)

    def info(self) -> dict[str, Any]:
        """The manifest, and the size of each transducer, ready for JSON."""
        return describe(self.archive)

    def evaluate(
        self,
        gold: StrPath | Iterable[Sequence[str]],
        task: str | None = None,
        *,
        columns: str | None = None,
        encoding: str = "utf-8",
    ) -> dict[str, float]:
        """Scores `inflect`, the default, or `analyze` against triples; or a treebank's tokens."""
        with full_install():
            from fst_analogy.evaluation.metrics import evaluate
            from fst_analogy.evaluation.tokens import score_tokens
            from fst_analogy.formats.triples import to_table

        table = to_table(gold, columns, encoding)
        if table.tokens and task in (None, "analyze"):
            return score_tokens(self.analyze, table.tokens)
        return evaluate(self, table.triples, task or "inflect")

    @classmethod
    def benchmark(cls, folder: StrPath, **options: Any) -> dict[str, Any]:
        """Compiles and scores every language in a folder. See `evaluation.benchmark`."""
        from fst_analogy.evaluation.benchmark import benchmark

        return benchmark(cls, folder, **options)

    def fst(self, key: str = "INFLECT") -> "Fst":
        """A copy of INFLECT, ANALYZE, LEXICON or GUESSER, as a `pynini.Fst`."""
        from fst_analogy.compiler.packing import read_fst

        return read_fst(self.archive, key)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.archive, self.unknown_tags)

    def _of_lexeme(self, identifier: str, readings: list[Reading]) -> list[Reading]:
        """Homonyms share a row, so where this lexeme has a form, the others' are left out."""
        own = self.archive.manifest.aliases.homonyms.get(identifier, {})
        forms = {join_tags(self._resolve(tags)): form for tags, form in own.items()}
        settled = {r.tags for r in readings if forms.get(r.tags) in ("", r.form)}
        return [r for r in readings if r.tags not in settled or forms[r.tags] == r.form]

    def _known_among(self, tags: str) -> str:
        return self.lookup.inventory.known_among(tags) if self.unknown_tags == "ignore" else tags

    def _row(self, typed: str, column: str) -> str:
        """The lemma of the grid that a tidy word stands for; else the spelling to guess from."""
        if not typed or self.reasoner.has_row(typed):
            return typed
        spelling = self.archive.manifest.lemma_spelling
        matches = self.lookup.matches(typed, lambda key: self._rows.get(key, []), spelling)
        return matches[0].word if matches else self.lookup.to_guess_from(typed, column)

    def _explain(self, readings: list[Reading]) -> list[Explanation]:
        """The analogies are those of the table's own spelling."""
        lemma, _, tags, *_ = readings[0]
        typed = self.lookup.speller.tidy(lemma)
        if (row := self._row(typed, tags)) == lemma:
            return self.reasoner.explain(readings)
        own = self.reasoner.explain(self.inflections(row, tags, len(readings)))
        found = {self.lookup.speller.respell(e.reading.form, row, typed): e for e in reversed(own)}
        return [
            Explanation(r, found[r.form].analogies if r.form in found else ()) for r in readings
        ]

    @on_first_use
    def _rows(self) -> dict[str, list[tuple[str, float]]]:
        rows: dict[str, list[tuple[str, float]]] = {}
        for lemma in self.reasoner.grid.lemmas:
            rows.setdefault(key(lemma), []).append((lemma, 0))
        return rows

    @on_first_use
    def _recall_lemma(self) -> Callable[[str], str | None]:
        """Capitals and punctuation take the slow path, and running text repeats them."""
        return lru_cache(maxsize=16384)(self.lemmatize)

    @on_first_use
    def _inflector(self) -> Inflector:
        return self.lookup.inflector

    @on_first_use
    def _analyzer(self) -> Analyzer:
        return self.lookup.analyzer

    @on_first_use
    def _resolve(self) -> Callable[[str], TagSet]:
        inventory, notation = self.lookup.inventory, self.lookup.notation

        @lru_cache(maxsize=4096)
        def resolve(tags: str) -> TagSet:
            return inventory.resolve(self._known_among(notation.read_tags(tags)))

        return resolve

    @on_first_use
    def _constraints(self) -> Callable[[str], list[Constraint | None]]:
        manifest, notation = self.archive.manifest, self.lookup.notation
        constraints = Constraints(manifest.tags, manifest.is_corpus)
        return lru_cache(maxsize=4096)(lambda tags: [*constraints(notation.read_tags(tags)), None])

    @on_first_use
    def reasoner(self) -> "Reasoner":
        with full_install():
            from fst_analogy.paradigms.reasoner import Reasoner

        with self.archive.reading():
            return Reasoner(self.archive.grid(), self.lookup)


def _in_batches(
    queries: Iterable[Any],
    quick: Callable[[list[Any]], list[T | None]],
    careful: Callable[[Any], T | None],
    on_error: OnError | None,
) -> list[T | None]:
    """`quick` answers what it can of each batch, and `careful` the rest."""
    if isinstance(queries, str):
        raise TypeError("a batch must be an iterable of queries, not one str")
    answers: list[T | None] = []
    pending: Iterator[Any] = iter(queries)
    while batch := list(islice(pending, _BATCH)):
        found = quick(batch)
        for at in (
            [at for at, answer in enumerate(found) if answer is None] if None in found else ()
        ):
            try:
                found[at] = careful(batch[at])
            except InputError as error:
                if on_error:
                    on_error(len(answers) + at, error)
        answers += found
    return answers
