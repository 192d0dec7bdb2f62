"""The front door. It imports the compiler, NumPy and Pynini only for the calls that need them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from fst_analogy.archive.container import HALVES, Container
from fst_analogy.archive.loading import load
from fst_analogy.errors import InputError
from fst_analogy.extras import full_install
from fst_analogy.first_use import on_first_use
from fst_analogy.limits import MAX_N_BEST, check_n_best
from fst_analogy.records import (
    LIKELY,
    Explanation,
    Frequencies,
    InflectionClass,
    Lemmas,
    NewLemma,
    PositionTable,
    PrincipalPart,
    Progress,
    Reading,
    StrPath,
    Suspect,
    Word,
    silent,
)
from fst_analogy.runtime._lookup import Analyzer, Inflector
from fst_analogy.runtime.batches import OnError, in_batches
from fst_analogy.runtime.lookup import Lookup, max_cost_of
from fst_analogy.runtime.queries import Queries
from fst_analogy.runtime.spelling import clean
from fst_analogy.tags.sets import NO_TAGS

if TYPE_CHECKING:
    from pynini import Fst

    from fst_analogy.archive.archive import Archive
    from fst_analogy.discovery.patterns import Pattern
    from fst_analogy.fieldwork.explaining import Explainer
    from fst_analogy.fieldwork.reasoner import Reasoner
    from fst_analogy.formats.predicted import PredictionSource
    from fst_analogy.formats.triples import TableSource
    from fst_analogy.formats.views import View
    from fst_analogy.grammar import Grammar
    from fst_analogy.learning.contents import Contents
    from fst_analogy.text.analyzer import TextAnalyzer
    from fst_analogy.text.expansion import Expander


class Morphology:
    """One language's inflector and analyser. Immutable, picklable, and safe across threads."""

    def __init__(
        self, archive: Container, unknown_tags: str = "error", min_probability: float = 0
    ) -> None:
        self.archive = archive
        self.unknown_tags = unknown_tags
        self.min_probability = min_probability
        self.lookup = Lookup(archive, min_probability)
        self._queries = Queries(archive.manifest, self.lookup, unknown_tags)
        self._constraints = self._queries.constraints
        self._identifiers = archive.manifest.aliases.lemmas

    @classmethod
    def learn(
        cls,
        source: "TableSource",
        *,
        lemmas: Lemmas = (),
        tags: StrPath | Iterable[str] = (),
        predictions: "PredictionSource" = (),
        frequencies: Frequencies | None = None,
        teacher: str | None = None,
        running_text: bool | None = None,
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
        `running_text` says whether the rows were counted from text. By default a treebank's were.
        `columns`, such as "lemma,tags,form", names the files' order where it is ambiguous.
        `sheets` are the titles of the worksheets to read from a workbook.
        """
        with full_install():
            from fst_analogy.formats.files.pages import ReadOptions
            from fst_analogy.learning.pipeline import learn
            from fst_analogy.learning.sources import Sources

        options = ReadOptions(columns, encoding, sheets)
        sources = Sources(
            source, lemmas, tags, predictions, frequencies, options, teacher, running_text
        )
        return cls(learn(sources, progress))

    compile = learn

    def update(
        self,
        source: "TableSource" = (),
        *,
        lemmas: Lemmas = (),
        tags: StrPath | Iterable[str] = (),
        predictions: "PredictionSource" = (),
        frequencies: Frequencies | None = None,
        teacher: str | None = None,
        running_text: bool | None = None,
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
            from fst_analogy.formats.files.pages import ReadOptions
            from fst_analogy.learning.pipeline import update
            from fst_analogy.learning.sources import Sources

        options = ReadOptions(columns, encoding, sheets)
        sources = Sources(
            source, lemmas, tags, predictions, frequencies, options, teacher, running_text
        )
        gone = [remove] if isinstance(remove, str) else remove
        archive = update(self.far, sources, keep, gone, progress)
        return type(self)(archive, self.unknown_tags, self.min_probability)

    @classmethod
    def load(
        cls, path: StrPath, unknown_tags: str = "error", min_probability: float = 0
    ) -> "Morphology":
        """Opens an archive or a lookup image, once its checksum has been verified.

        With `unknown_tags="ignore"`, a query is answered from those of its tags that are known.
        No answer below `min_probability` is given, unless it is attested.
        """
        return cls(load(path), unknown_tags, min_probability)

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
        lemma, wanted = clean(lemma), self._queries.resolve(tags)
        if not lemma:
            return []
        if lemma in self._identifiers:
            shared = self.inflections(self._identifiers[lemma], tags, MAX_N_BEST)
            return self._queries.of_lexeme(lemma, shared)[:n]
        if column := self.lookup.columns.get(wanted):
            return self.lookup.inflect(lemma, column, n)
        if readings := self.lookup.inflect_with_lemma_tags(lemma, wanted, n):
            return readings
        # An older archive has rules for fewer combinations of tags, and solves the others afresh.
        return self.candidates(lemma, tags)[:n] if self.archive.manifest.format_version < 3 else []

    def candidates(self, lemma: str, tags: str) -> list[Reading]:
        """Solves a cell afresh from the grid index. It needs the full install, and is slow."""
        lemma, wanted = clean(lemma), self._queries.resolve(tags)
        return self._explainer.candidates(lemma, wanted, tags) if lemma else []

    def analyze(self, form: str, n: int | None = None, tags: str | None = None) -> list[Reading]:
        """The `n` best readings. By default, all in the lexicon or else the best few guesses.

        With `tags`, those that have them; if none does, those with the part of speech; else any.
        """
        if n is not None:
            check_n_best(n)
        return self._analyzer.analyze(form, n or 0, self._constraints(tags) if tags else None)

    def lemmatize(self, form: str, tags: str | None = None) -> str | None:
        """The lemma of the best reading. A number, a symbol or an address with none is its own.

        This takes the form for an inflected word. For running text, use `analyze_text`.
        """
        return self._analyzer.lemma(form, self._constraints(tags) if tags else None)

    def analyze_text(self, text: str) -> list[Word]:
        """Cuts running text into words, each with its offsets and its best reading.

        A word is left alone, with the tags `_`, unless a reading is likelier than that.
        """
        return self.text.words(text)

    def expand(self, word: str, min_probability: float = LIKELY) -> list[str]:
        """The word, and then the likely forms of its lemmas, for expanding a search query.

        A word whose lemma would be a mere guess comes back alone.
        """
        expander, word = self._expander, clean(word)
        return expander.expand(word, max_cost_of(min_probability)) if word else []

    def knows(self, form: str) -> bool:
        """Whether the form has a reading that is no guess."""
        try:
            readings = self._analyzer.analyze(form, 1, None)
        except InputError:
            return False
        return bool(readings) and readings[0].source != "guessed"

    def knows_tags(self, tags: str) -> bool:
        """Whether a text is a tag set that `inflect` takes."""
        return self._queries.knows_tags(tags)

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

        return in_batches(queries, quick, lambda query: self.inflect(*query), on_error)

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
        wanted = next(iter(self._constraints(tags)), None) if tags else None
        found = in_batches(
            forms,
            lambda batch: self._analyzer.analyze_each(batch, n or 0, wanted),
            lambda form: self.analyze(form, n, tags),
            on_error,
        )
        return [readings or [] for readings in found]

    def lemmatize_batch(
        self, forms: Iterable[str], on_error: OnError | None = None
    ) -> list[str | None]:
        """The lemma of each form; None for a bad one. Releases the GIL."""
        return in_batches(forms, self._analyzer.lemma_of_each, self.lemmatize, on_error)

    def paradigm(self, lemma: str) -> list[Reading]:
        """The lemma's row: each cell's best form, and every attested variant."""
        if not (lemma := clean(lemma)):
            return []
        if lemma in self._identifiers:
            return self._queries.of_lexeme(lemma, self.paradigm(self._identifiers[lemma]))
        return self._explainer.paradigm(lemma)

    def cells(self) -> Iterator[Reading]:
        """The best form of every cell, row by row, without the inferred columns."""
        reasoner = self.reasoner
        for row, _, columns in reasoner.rows():
            for tags in columns:
                yield from reasoner.best_readings(row, tags)

    def view(self, *lemmas: str) -> "View":
        """These lemmas' rows as a page, with each cell's source, confidence and analogy."""
        explain = self._explainer.explain
        from fst_analogy.fieldwork.viewing import paradigm_view

        return paradigm_view(lemmas, self.paradigm, explain)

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
        from fst_analogy.fieldwork.saving import save_sheet
        from fst_analogy.fieldwork.sheet_filling import Filling
        from fst_analogy.formats.files.pages import ReadOptions

        filling = Filling(reasoner, partial(self._solve, n=1), marks, refresh)
        save_sheet(filling, path, format, overwrite, into, ReadOptions(columns, encoding, sheets))

    def elicit(self, n: int = 20) -> list[Reading]:
        """The cells whose answers would teach the most, each with our best form or an empty one."""
        check_n_best(n)
        return self.reasoner.questions(n)

    def discover(
        self, words: Frequencies, n: int | None = None, encoding: str = "utf-8"
    ) -> list[NewLemma]:
        """The new lemmas that a list of words suggests, likeliest first: all, or the first `n`."""
        patterns = self.patterns
        from fst_analogy.discovery.lemmas import discover
        from fst_analogy.formats.text.frequencies import to_counts

        return discover(patterns, to_counts(words, encoding), Lookup(self.archive))[:n]

    @on_first_use
    def patterns(self) -> "list[Pattern]":
        """The classes that a new lemma can join. A back-off archive has these and no grammar."""
        with full_install():
            from fst_analogy.discovery.patterns import from_text, open_patterns

        if (manifest := self.archive.manifest).job == "back-off" and not manifest.patterns:
            raise InputError(f"{self.archive.name} has no classes; run `compose backoff` again")
        with self.archive.reading():
            return (
                from_text(manifest.patterns) if manifest.patterns else open_patterns(self.grammar)
            )

    @property
    def grammar(self) -> "Grammar":
        """The classes, lexemes and rules that the transducers were compiled from."""
        return self.contents.grammar

    def classes(self, n: int | None = None) -> list[InflectionClass]:
        """The top-level classes, largest first: all, or `n` for each part of speech."""
        grammar = self.grammar
        from fst_analogy.fieldwork.class_summaries import Summaries

        return Summaries(grammar, self.contents.grid).top_level(n)

    def slots(self) -> list[PositionTable]:
        """A position table for each part of speech that is compiled as a chain of slots."""
        chains = self.grammar.chains
        from fst_analogy.grammar.position_tables import position_table

        return list(map(position_table, chains))

    def principal_parts(self) -> list[PrincipalPart]:
        """For each part of speech: the lemma, and the few cells that best predict the rest."""
        grammar = self.grammar
        from fst_analogy.fieldwork.principal_parts import find_principal_parts

        return list(find_principal_parts(grammar, self.contents.grid.column_order()))

    def view_classes(self, n: int | None = None) -> "View":
        classes, parts = self.classes(n), self.principal_parts()
        from fst_analogy.fieldwork.viewing import classes_view

        return classes_view(classes, parts, self.slots())

    def explain(self, lemma: str, tags: str, n: int = 3) -> list[Explanation]:
        """The answer and then the runners-up, each with the analogies that give it."""
        readings = self._solve(lemma, tags, n)
        return self._explainer.explain(readings) if readings else []

    def account(self, reading: Reading) -> str:
        """Names the class, the exception or the rule that gives an inflected form, if one does."""
        return self._explainer.account(reading, self.grammar)

    def audit(self, n: int = 100, progress: Progress = silent) -> list[Suspect]:
        """The attested rows that the rest of the grid contradicts most."""
        from fst_analogy.fieldwork.audit import audit

        check_n_best(n)
        return audit(self.reasoner, n, progress)

    @property
    def counts(self) -> dict[str, int]:
        """How many lemmas, columns and cells of each source the archive has."""
        return dict(self.archive.manifest.counts)

    def info(self) -> dict[str, Any]:
        """The manifest, and the size of each transducer, ready for JSON."""
        return self.archive.describe()

    def evaluate(
        self,
        gold: StrPath | Iterable[Sequence[str]],
        task: str | None = None,
        *,
        columns: str | None = None,
        encoding: str = "utf-8",
    ) -> dict[str, float]:
        """Scores `inflect`, the default, or `analyze` against triples; or a treebank's tokens.

        The task `text` scores the analysis of a treebank's plain text.
        """
        with full_install():
            from fst_analogy.evaluation.metrics import evaluate
            from fst_analogy.evaluation.plain_text import score_text
            from fst_analogy.evaluation.tokens import score_tokens
            from fst_analogy.formats.triples import to_table

        if task == "text":
            return score_text(self.text, gold, encoding)
        table = to_table(gold, columns, encoding)
        if table.tokens and task in (None, "analyze"):
            return score_tokens(self.text.analyze, table.tokens)
        return evaluate(self, table.triples, task or "inflect")

    @classmethod
    def benchmark(cls, folder: StrPath, **options: Any) -> dict[str, Any]:
        """Compiles and scores every language in a folder. See `evaluation.benchmark`."""
        from fst_analogy.evaluation.benchmark import benchmark

        return benchmark(cls, folder, **options)

    def fst(self, key: str = "INFLECT", weights: tuple[float, float] | None = None) -> "Fst":
        """A copy of INFLECT, ANALYZE, LEXICON or GUESSER, as a `pynini.Fst`.

        With `weights=(low, high)`, all its paths weigh that much, and keep their order.
        """
        from fst_analogy.archive.packing import read_fst
        from fst_analogy.archive.pruning import pruned
        from fst_analogy.archive.rescaling import rescaled

        fst: Fst = read_fst(self.far, key)
        if self.min_probability and key in ("ANALYZE", "INFLECT", *HALVES):
            backs_off = self.archive.manifest.job == "back-off"
            fst = pruned(fst, self.min_probability, key == "ANALYZE", backs_off)
        return fst if weights is None else rescaled(fst, *weights)

    def halves(self, key: str = "INFLECT") -> tuple["Fst", "Fst"]:
        """The lexicon and the guesser of INFLECT or ANALYZE. Any answer of the first is better."""
        from fst_analogy.archive.packing import read_halves

        return read_halves(self.far, key)

    def _solve(self, lemma: str, tags: str, n: int) -> list[Reading]:
        """The transducer's answers or, for tags that have no column, the grid's."""
        found = self.inflections(lemma, tags, n)
        if found or self._queries.resolve(tags) in self.lookup.columns:
            return found
        return self.candidates(lemma, tags)[:n]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.archive, self.unknown_tags, self.min_probability)

    @on_first_use
    def far(self) -> "Archive":
        """The archive, for the jobs that a lookup image cannot do."""
        from fst_analogy.archive.archive import as_archive

        return as_archive(self.archive)

    @on_first_use
    def text(self) -> "TextAnalyzer":
        from fst_analogy.text.analyzer import TextAnalyzer

        return TextAnalyzer(self.archive, self.lookup, self.analyze)

    @on_first_use
    def _expander(self) -> "Expander":
        from fst_analogy.text.expansion import Expander

        if not {"ANALYZE", "INFLECT"} <= set(self.archive.transducers):
            raise InputError(f"{self.archive.name} has one direction, and expanding needs both")
        return Expander(self.archive.manifest, self.lookup)

    @on_first_use
    def _inflector(self) -> Inflector:
        return self.lookup.inflector

    @on_first_use
    def _analyzer(self) -> Analyzer:
        return self.lookup.analyzer

    @on_first_use
    def contents(self) -> "Contents":
        with full_install():
            from fst_analogy.learning.contents import Contents

        return Contents(self.far, self.lookup)

    @on_first_use
    def reasoner(self) -> "Reasoner":
        with full_install():
            from fst_analogy.fieldwork.reasoner import Reasoner

        with self.archive.reading():
            return Reasoner(self.contents, self.lookup)

    @on_first_use
    def _explainer(self) -> "Explainer":
        reasoner = self.reasoner
        from fst_analogy.fieldwork.explaining import Explainer

        return Explainer(reasoner, self.lookup)
