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
from fst_analogy.formats.text.tokens import Token, sentences, tokenize
from fst_analogy.labels import check_text, is_word
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading
from fst_analogy.runtime.batches import OnError
from fst_analogy.runtime.oddities import oddity
from fst_analogy.streams import ApertiumAnalyzer, ConlluAnalyzer, HfstLookup
from fst_analogy.tags.sets import NO_TAGS

app = click.Group()

Writer = Callable[[list[str], OnError], str]


@app.command()
@options.archive
@click.argument("forms", nargs=-1, help="Or CoNLL-U files. Without any, read standard input.")
@click.option(
    "-n", type=int, show_default="the lexicon's, else 3 guesses", help="Readings for each form."
)
@click.option("--tags", help="Keep the readings with these tags, such as NOUN.")
@click.option("--text", is_flag=True, help="Cut plain text into tokens first.")
@options.details
@options.stream("conllu")
@click.option(
    "--dictionary-case", "-w", is_flag=True, help="In Apertium's stream, keep lemmas' case."
)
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
    encoding: str,
) -> None:
    """Find each form's lemmas and tags, best first. A blank line ends each word."""
    if n is not None:
        check_n_best(n)
    if tags and stream not in ("triples", "jsonl"):
        raise InputError("--tags goes with --format triples or jsonl")
    morphology = Morphology.load(archive)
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
    else:
        writer = _writer(morphology, stream, n, tags, details, text)
        cut = _cutter(morphology)
        for lines, on_error in batches(forms, encoding):
            if text:
                # All but a token that is too long to be a word is refused with its line.
                lines = [token for line in cut(lines, on_error) for token, _ in line]
            sys.stdout.write(writer(lines, _ignore if text else on_error))


def _ignore(at: int, error: InputError) -> None:
    pass


def _cutter(morphology: Morphology) -> Callable[[list[str], OnError], Iterator[list[Token]]]:
    @lru_cache(maxsize=4096)
    def is_entry(word: str) -> bool:
        return len(word) <= MAX_WORD and is_word(word) and morphology.knows(word)

    def cut(lines: list[str], on_error: OnError) -> Iterator[list[Token]]:
        for at, line in enumerate(lines):
            try:
                check_text(" ".join(line.split()))
                yield list(tokenize(line, is_entry))
            except InputError as error:
                on_error(at, error)

    return cut


def _write_sentences(morphology: Morphology, given: Sequence[str], encoding: str) -> None:
    """Writes plain text as CoNLL-U."""
    cut, write = _cutter(morphology), ConlluAnalyzer(morphology).sentence
    failure: BaseException | None = None

    def tokens() -> Iterator[Token | None]:
        """Gives None for a blank line. A failure waits until the last sentence is written."""
        nonlocal failure
        try:
            for lines, on_error in batches(given, encoding):
                for line in cut(lines, on_error):
                    yield from line
                    if not line:
                        yield None
        except (InputError, SystemExit) as error:
            failure = error

    for sentence in sentences(tokens()):
        sys.stdout.write(write(sentence))
    if failure:
        raise failure


def _writer(
    morphology: Morphology, stream: str, n: int | None, tags: str | None, details: bool, text: bool
) -> Writer:
    if stream == "hfst":
        lookup = HfstLookup(morphology)
        return lambda words, on_error: lookup.analyze(words, n, on_error)

    def as_json(word: str, readings: list[Reading]) -> str:
        lemma = readings[0].lemma if readings else word if text or oddity(word) else None
        return json_line({"form": word, "lemma": lemma}, readings, ("lemma", "tags"))

    def as_triples(word: str, readings: list[Reading]) -> str:
        if text and not readings:
            readings = [Reading(word, word, NO_TAGS, 0, "guessed")]
        return "".join(reading_line(r._replace(form=word), details) for r in readings) + "\n"

    is_plain = stream == "triples" and not (details or tags or morphology.archive.manifest.job)
    line = as_json if stream == "jsonl" else as_triples

    def write(words: list[str], on_error: OnError) -> str:
        out: list[str | None] = [None] * len(words)
        if is_plain:
            out = morphology.lookup.analyzer.lines(words, n or 0)
        rest = [at for at, written in enumerate(out) if written is None]
        found = morphology.analyze_batch(
            [words[at] for at in rest], n, lambda at, error: on_error(rest[at], error), tags
        )
        for at, readings in zip(rest, found, strict=True):
            out[at] = line(words[at].strip(), readings)
        return "".join(filter(None, out))

    return write
