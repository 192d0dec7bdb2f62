"""`analyze`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import json_line, reading_line
from fst_analogy.cli.queries import batches, relay
from fst_analogy.errors import InputError
from fst_analogy.formats.tokens import CHUNK, Chunk
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime.batches import OnError
from fst_analogy.runtime.oddities import oddity
from fst_analogy.streams import ApertiumAnalyzer, ConlluAnalyzer, HfstLookup
from fst_analogy.streams.hfst import hfst_lines
from fst_analogy.tags.sets import NO_TAGS
from fst_analogy.tags.universal import upos_of
from fst_analogy.text.analyzer import REMEMBERED
from fst_analogy.text.sentences import sentences

app = click.Group()

Lines = Callable[[str, list[Reading], bool], str]
"""Writes a word, given its readings and whether it is its own lemma if it has none."""


@app.command()
@options.archive
@click.argument("forms", nargs=-1, help="Or CoNLL-U files. Without any, read standard input.")
@click.option(
    "-n", type=int, show_default="the lexicon's, else 3 guesses", help="Readings for each form."
)
@click.option("--tags", help="Keep the readings with these tags, such as NOUN.")
@click.option("--text", is_flag=True, help="Cut running text into words, and guess warily.")
@options.details
@options.stream("conllu")
@click.option(
    "--dictionary-case", "-w", is_flag=True, help="In Apertium's stream, keep lemmas' case."
)
@options.min_probability
@options.encoding
def analyze(
    archive: Path,
    forms: tuple[str, ...],
    n: int | None,
    tags: str | None,
    text: bool,
    details: bool,
    stream: str,
    null_flush: bool,
    dictionary_case: bool,
    min_probability: float,
    encoding: str,
) -> None:
    """Find each form's lemmas and tags, best first. A blank line ends each word."""
    if n is not None:
        check_n_best(n)
    if tags and stream not in ("triples", "jsonl"):
        raise InputError("--tags goes with --format triples or jsonl")
    morphology = Morphology.load(archive, min_probability=min_probability)
    morphology.analyze("", tags=tags)  # A mistyped tag is one error, not one for each word.
    if stream == "apertium":
        relay(ApertiumAnalyzer(morphology, n, dictionary_case), forms, encoding, null_flush)
    elif stream == "conllu" and text:
        _write_sentences(morphology, forms, encoding)
    elif stream == "conllu":
        for path in forms or ["-"]:
            fill = ConlluAnalyzer(morphology).fill
            for lines, on_error in batches(None, encoding, path):
                sys.stdout.write(fill(lines, on_error))
    elif text:
        write = lru_cache(REMEMBERED)(_word_writer(morphology, stream, n, tags, details))
        for lines, on_error in batches(forms, encoding):
            chunks = (chunk for line in _cut(morphology, lines, on_error) for chunk in line)
            tokens = (token for chunk in chunks for token in chunk)
            sys.stdout.write("".join([out for t in tokens for out in map(write, t.words, t.parts)]))
    else:
        writer = _list_writer(morphology, stream, n, tags, details)
        for lines, on_error in batches(forms, encoding):
            sys.stdout.write(writer(lines, on_error))


def _cut(morphology: Morphology, lines: list[str], on_error: OnError) -> Iterator[list[Chunk]]:
    """The chunks of each line that is text."""
    for at, line in enumerate(lines):
        try:
            yield list(map(morphology.text.cut, CHUNK.findall(line)))
        except InputError as error:
            on_error(at, error)


def _write_sentences(morphology: Morphology, given: Sequence[str], encoding: str) -> None:
    """Writes plain text as CoNLL-U."""
    write = ConlluAnalyzer(morphology).sentence
    failure: BaseException | None = None

    def chunks() -> Iterator[Chunk]:
        """A blank line gives an empty chunk. A failure waits until the last sentence is written."""
        nonlocal failure
        try:
            for lines, on_error in batches(given, encoding):
                for line in _cut(morphology, lines, on_error):
                    yield from line or [()]
        except (InputError, SystemExit) as error:
            failure = error

    for sentence in sentences(chunks()):
        sys.stdout.write(write(sentence))
    if failure:
        raise failure


def _lines(morphology: Morphology, stream: str, details: bool) -> Lines:
    def as_json(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        lemma = readings[0].lemma if readings else word if is_own_lemma or oddity(word) else None
        return json_line({"form": word, "lemma": lemma}, readings, ("lemma", "tags"))

    def as_triples(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        if is_own_lemma and not readings:
            readings = [Reading(word, word, NO_TAGS, 0, "guessed")]
        return "".join(reading_line(r._replace(form=word), details) for r in readings) + "\n"

    def as_hfst(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        return hfst_lines(word, [(morphology.spell(r.lemma, r.tags), r.cost) for r in readings])

    return {"jsonl": as_json, "triples": as_triples, "hfst": as_hfst}[stream]


def _word_writer(
    morphology: Morphology, stream: str, n: int | None, tags: str | None, details: bool
) -> Callable[[str, str], str]:
    """Writes a word of running text, given any part of speech that cutting has shown."""
    lines, their_lines = _lines(morphology, stream, details), HfstLookup(morphology).their_lines

    def write(word: str, part: str) -> str:
        if stream == "hfst" and (theirs := their_lines(word, n)):
            return theirs
        wanted = tags or (part if upos_of(part) else None)
        readings = morphology.text.analyze(word, n, wanted) if len(word) <= MAX_WORD else []
        return lines(word, readings, True)

    return write


def _list_writer(
    morphology: Morphology, stream: str, n: int | None, tags: str | None, details: bool
) -> Callable[[list[str], OnError], str]:
    """Writes a batch of single words."""
    if stream == "hfst":
        lookup = HfstLookup(morphology)
        return lambda words, on_error: lookup.analyze(words, n, on_error)
    is_plain = stream == "triples" and not (details or tags or morphology.archive.manifest.job)
    lines = _lines(morphology, stream, details)

    def write(words: list[str], on_error: OnError) -> str:
        def write_one(at: int) -> str:
            readings = []
            try:
                readings = morphology.analyze(words[at], n, tags)
            except InputError as error:
                on_error(at, error)
            return lines(words[at].strip(), readings, False)

        if is_plain:
            return morphology.lookup.analyzer.lines(words, n or 0, False, write_one)
        return "".join(map(write_one, range(len(words))))

    return write
