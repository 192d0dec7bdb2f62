"""Defines the `analyze` command, which analyses single words, running text or CoNLL-U."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from fst_analogy import streams
from fst_analogy.cli import options
from fst_analogy.cli.output import analysis_as_json, reading_line
from fst_analogy.cli.queries import batches, relay
from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime.batches import OnError
from fst_analogy.runtime.oddities import oddity
from fst_analogy.streams.hfst import HfstLookup, hfst_lines
from fst_analogy.tags.sets import NO_TAGS

app = click.Group()

Lines = Callable[[str, list[Reading], bool], str]
"""Formats a word and its readings as output lines. The third argument says whether a word with no
readings is shown as its own lemma, as it is in running text."""


@app.command()
@options.archive
@click.argument("forms", nargs=-1, help="Or CoNLL-U files. Without any, read standard input.")
@click.option(
    "-n",
    type=int,
    show_default="all in the lexicon, or else 3 guesses",
    help="Readings for each form.",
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
        relay(streams.ApertiumAnalyzer(morphology, n, dictionary_case), forms, encoding, null_flush)
    elif stream == "conllu" and text:
        from fst_analogy.streams.plain_text import SentenceWriter

        writer = SentenceWriter(morphology.text)
        try:
            _write_lines(writer.feed, forms, encoding)
        finally:
            sys.stdout.write(writer.flush())
    elif stream == "conllu":
        for path in forms or ["-"]:
            fill = streams.ConlluAnalyzer(morphology).fill
            for lines, on_error in batches(None, encoding, path):
                sys.stdout.write(fill(lines, on_error))
    elif text:
        _write_lines(_text_writer(morphology, stream, n, tags, details), forms, encoding)
    else:
        write = _list_writer(morphology, stream, n, tags, details)
        for lines, on_error in batches(forms, encoding):
            sys.stdout.write(write(lines, on_error))


def _write_lines(write: Callable[[str], str], given: Sequence[str], encoding: str) -> None:
    for lines, on_error in batches(given, encoding):
        out = []
        for at, line in enumerate(lines):
            try:
                out.append(write(line))
            except InputError as error:
                on_error(at, error)
        sys.stdout.write("".join(out))


def _lines(morphology: Morphology, stream: str, details: bool) -> Lines:
    def as_json(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        lemma = readings[0].lemma if readings else word if is_own_lemma or oddity(word) else None
        return analysis_as_json(word, lemma, readings)

    def as_triples(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        if is_own_lemma and not readings:
            readings = [Reading(word, word, NO_TAGS, 0, "guessed")]
        return "".join([reading_line(r, details, word) for r in readings]) + "\n"

    def as_hfst(word: str, readings: list[Reading], is_own_lemma: bool) -> str:
        return hfst_lines(word, [(morphology.spell(r.lemma, r.tags), r.cost) for r in readings])

    return {"jsonl": as_json, "triples": as_triples, "hfst": as_hfst}[stream]


def _text_writer(
    morphology: Morphology, stream: str, n: int | None, tags: str | None, details: bool
) -> Callable[[str], str]:
    """Returns a function that cuts a line of running text into words and formats their readings."""
    from fst_analogy.formats.tokens import chunks_of
    from fst_analogy.tags.universal import upos_of
    from fst_analogy.text.memo import Memo

    lines, cut, analyze = (
        _lines(morphology, stream, details),
        morphology.text.cut,
        morphology.text.analyze,
    )
    their_lines = HfstLookup(morphology).their_lines if stream == "hfst" else None

    def write_word(word: str, part: str = "") -> str:
        """`part` is the word's part of speech if cutting the text revealed it, or else empty."""
        if their_lines and (theirs := their_lines(word, n)):
            return theirs
        wanted = tags or (part if part and upos_of(part) else None)
        return lines(word, analyze(word, n, wanted) if len(word) <= MAX_WORD else [], True)

    def write_chunk(chunk: str) -> str:
        out = ""
        for _, own, parts in cut(chunk):
            for word, part in zip(own, parts, strict=True):
                out += write_word(word, part) if part else words[word]
        return out

    words, chunks = Memo(write_word), Memo(write_chunk)
    return lambda line: "".join(map(chunks.__getitem__, chunks_of(line)))


def _list_writer(
    morphology: Morphology, stream: str, n: int | None, tags: str | None, details: bool
) -> Callable[[list[str], OnError], str]:
    """Returns a function that analyses a batch of single words and formats their readings."""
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
