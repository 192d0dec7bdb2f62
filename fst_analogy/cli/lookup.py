"""`inflect`, `analyze`, `paradigm` and `explain`."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import print_table, reading_fields, reading_line
from fst_analogy.cli.queries import answer_each, batches, relay
from fst_analogy.errors import InputError
from fst_analogy.formats.queries import QuerySplitter
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.streams import ApertiumAnalyzer, ApertiumGenerator, HfstLookup

app = click.Group()

_stream = options.together(
    options.choice(
        "--format",
        "stream",
        among=["triples", "hfst", "apertium"],
        help="Read and write as this toolkit does.",
    ),
    click.option("--null-flush", "-z", is_flag=True, help="End Apertium's stream with a NUL."),
)
_query = options.together(
    click.argument("lemma", required=False, help="Without it, read standard input."),
    click.argument("tags", required=False, help="Such as 'V;PST'."),
)


def _pair(lemma: str | None, tags: str | None) -> list[str] | None:
    if lemma is not None and tags is None:
        raise InputError(f"give tags after {lemma!r}, such as 'V;PST', in quotes")
    return None if lemma is None else [lemma]


def _splitter(morphology: Morphology, tags: str | None) -> Callable[[str], tuple[str, str]]:
    """An argument is never a comment or a header."""
    if tags is None:
        return QuerySplitter(morphology.knows_tags)
    return lambda lemma: (lemma.strip(), tags.strip())


@app.command()
@options.archive
@_query
@click.option("-n", type=int, show_default="1", help="Forms for each query, at most.")
@options.details
@_stream
@click.option("--no-marks", is_flag=True, help="In Apertium's stream, write no #, * or @.")
@options.encoding
def inflect(
    archive: Path,
    lemma: str | None,
    tags: str | None,
    n: int | None,
    details: bool,
    stream: str,
    null_flush: bool,
    no_marks: bool,
    encoding: str,
) -> None:
    """Inflect a lemma, or each `lemma TAB tags` line of standard input."""
    check_n_best(1 if n is None else n)
    morphology = Morphology.load(archive)
    if stream != "triples":
        given = None if lemma is None else [morphology.spell(lemma, tags) if tags else lemma]
        if stream == "apertium":
            units = given and [text if "^" in text else f"^{text}$" for text in given]
            relay(ApertiumGenerator(morphology, n, not no_marks), units, encoding, null_flush)
            return
        lookup = HfstLookup(morphology)
        for lines, on_error in batches(given, encoding):
            sys.stdout.write(lookup.inflect(lines, n or 1, on_error))
        return
    n = n or 1
    split_query = _splitter(morphology, tags)
    for lines, on_error in batches(_pair(lemma, tags), encoding):
        out = []
        for at, line in enumerate(lines):
            word, wanted, answer = line.strip(), "", ""
            try:
                word, wanted = split_query(line)
                if not wanted and isinstance(split_query, QuerySplitter) and split_query.at_header:
                    answer = "lemma\tform\ttags" + "\tsource\tcost" * details + "\n"
                elif (word or wanted) and (n > 1 or details):
                    readings = morphology.inflections(word, wanted, n)
                    answer = "".join(
                        reading_line(r._replace(lemma=word, tags=wanted), details) for r in readings
                    )
                elif word or wanted:
                    answer = f"{word}\t{morphology.inflect(word, wanted) or ''}\t{wanted}\n"
            except InputError as error:
                on_error(at, error)
                word = word[:MAX_WORD].replace("\t", " ")
            out.append(answer or f"{word}\t\t{wanted}" + "\t\t" * details + "\n")
        sys.stdout.write("".join(out))


@app.command()
@options.archive
@click.argument("forms", nargs=-1, help="Without any, read standard input.")
@click.option(
    "-n", type=int, show_default="the lexicon's, else 3 guesses", help="Readings for each form."
)
@options.details
@_stream
@click.option(
    "--dictionary-case", "-w", is_flag=True, help="In Apertium's stream, keep lemmas' case."
)
@options.encoding
def analyze(
    archive: Path,
    forms: tuple[str, ...],
    n: int | None,
    details: bool,
    stream: str,
    null_flush: bool,
    dictionary_case: bool,
    encoding: str,
) -> None:
    """Find each form's lemmas and tags, best first. A blank line ends each word."""
    if n is not None:
        check_n_best(n)
    morphology = Morphology.load(archive)
    if stream == "apertium":
        relay(ApertiumAnalyzer(morphology, n, dictionary_case), forms, encoding, null_flush)
        return
    if stream == "hfst":
        lookup = HfstLookup(morphology)
        for lines, on_error in batches(forms, encoding):
            sys.stdout.write(lookup.analyze(lines, n, on_error))
        return
    for words, on_error in batches(forms, encoding):
        out = []
        found = morphology.analyze_batch(words, n, on_error)
        for word, readings in zip(words, found, strict=True):
            form = word.strip()
            for lemma, _, tags, cost, source in readings:
                more = f"\t{source}\t{cost:.2f}" if details else ""
                out.append(f"{lemma}\t{form}\t{tags}{more}\n")
            out.append("\n")
        sys.stdout.write("".join(out))


@app.command()
@options.archive
@click.argument("lemmas", nargs=-1, help="Without any, read standard input.")
@options.details
@options.choice("--format", "form", among=["triples", "html"], help="Lines, or one page.")
@options.encoding
def paradigm(
    archive: Path, lemmas: tuple[str, ...], details: bool, form: str, encoding: str
) -> None:
    """Show each lemma's whole row."""
    morphology = Morphology.load(archive)
    if form == "html":
        words = [word for lines, _ in batches(lemmas, encoding) for word in lines]
        sys.stdout.write(morphology.view(*words).page())
        return

    def answer(word: str) -> str:
        row = morphology.paradigm(word)
        if not sys.stdout.isatty():
            return "".join(reading_line(reading, details) for reading in row)
        print_table(
            ["lemma", "form", "tags", "source", "cost"], [reading_fields(r, True) for r in row]
        )
        return ""

    for lines, on_error in batches(lemmas, encoding):
        answer_each(lines, on_error, answer)


@app.command()
@options.archive
@_query
@click.option("-n", default=3, help="The answer and runners-up, at most.")
@options.encoding
def explain(archive: Path, lemma: str | None, tags: str | None, n: int, encoding: str) -> None:
    """Show the analogies behind an answer, and its runners-up."""
    check_n_best(n)
    morphology = Morphology.load(archive)
    split_query = _splitter(morphology, tags)

    def answer(line: str) -> str:
        out, query = [], split_query(line)
        for reading, analogies in morphology.explain(*query, n) if any(query) else ():
            out.append(reading_line(reading, details=True))
            out += [f"    {analogy}    ({analogy.route})\n" for analogy in analogies]
        return "".join(out)

    for lines, on_error in batches(_pair(lemma, tags), encoding):
        answer_each(lines, on_error, answer)
