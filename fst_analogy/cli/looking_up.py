"""`inflect`, `analyze`, `paradigm` and `explain`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from fst_analogy.cli.options import ArchivePath, Details, Encoding
from fst_analogy.cli.output import print_table, reading_fields, reading_line
from fst_analogy.cli.queries import answer_each, batches
from fst_analogy.errors import InputError
from fst_analogy.formats.queries import split_query
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology

app = typer.Typer()


class Stream(StrEnum):
    TRIPLES = "triples"
    HFST = "hfst"
    APERTIUM = "apertium"


StreamOption = Annotated[
    Stream, typer.Option("--format", help="Read and write as this toolkit does.")
]
Lemma = Annotated[str | None, typer.Argument(help="Without it, read standard input.")]
Tags = Annotated[str | None, typer.Argument(help="Such as 'V;PST'.")]


def _pair(lemma: str | None, tags: str | None) -> list[str] | None:
    if lemma is not None and tags is None:
        raise InputError(f"give tags after {lemma!r}, such as 'V;PST', in quotes")
    return None if lemma is None else [f"{lemma}\t{tags}"]


@app.command()
def inflect(
    archive: ArchivePath,
    lemma: Lemma = None,
    tags: Tags = None,
    n: Annotated[int, typer.Option("-n", help="Forms for each query, at most.")] = 1,
    details: Details = False,
    stream: StreamOption = Stream.TRIPLES,
    encoding: Encoding = "utf-8",
) -> None:
    """Inflect a lemma, or each `lemma TAB tags` line of standard input."""
    check_n_best(n)
    morphology = Morphology.load(archive)
    if stream != Stream.TRIPLES:
        from fst_analogy.cli.streams import inflect_apertium, inflect_hfst

        answer_all = inflect_hfst if stream == Stream.HFST else inflect_apertium
        given = None if lemma is None else [morphology.spell(lemma, tags) if tags else lemma]
        for lines, on_error in batches(given, encoding):
            sys.stdout.write(answer_all(morphology, lines, n, on_error))
        return
    for lines, on_error in batches(_pair(lemma, tags), encoding):
        out = []
        for at, line in enumerate(lines):
            word, wanted, answer = line.strip(), "", ""
            try:
                word, wanted = split_query(line)
                if (word or wanted) and (n > 1 or details):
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
def analyze(
    archive: ArchivePath,
    forms: Annotated[list[str] | None, typer.Argument(help="Without any, read stdin.")] = None,
    n: Annotated[
        int | None,
        typer.Option("-n", help="Readings for each form. [default: the lexicon's, else 3 guesses]"),
    ] = None,
    details: Details = False,
    stream: StreamOption = Stream.TRIPLES,
    encoding: Encoding = "utf-8",
) -> None:
    """Find each form's lemmas and tags, best first. A blank line ends each word."""
    if n is not None:
        check_n_best(n)
    morphology = Morphology.load(archive)
    if stream != Stream.TRIPLES:
        from fst_analogy.cli.streams import analyze_apertium, analyze_hfst

        answer_all = analyze_hfst if stream == Stream.HFST else analyze_apertium
        for lines, on_error in batches(forms, encoding):
            sys.stdout.write(answer_all(morphology, lines, n, on_error))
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
def paradigm(
    archive: ArchivePath,
    lemma: Lemma = None,
    details: Details = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Show a lemma's whole row."""
    morphology = Morphology.load(archive)

    def answer(word: str) -> str:
        row = morphology.paradigm(word)
        if not sys.stdout.isatty():
            return "".join(reading_line(reading, details) for reading in row)
        print_table(
            ["lemma", "form", "tags", "source", "cost"], [reading_fields(r, True) for r in row]
        )
        return ""

    for lines, on_error in batches(None if lemma is None else [lemma], encoding):
        answer_each(lines, on_error, answer)


@app.command()
def explain(
    archive: ArchivePath,
    lemma: Lemma = None,
    tags: Tags = None,
    n: Annotated[int, typer.Option("-n", help="The answer and runners-up, at most.")] = 3,
    encoding: Encoding = "utf-8",
) -> None:
    """Show the analogies behind an answer, and its runners-up."""
    check_n_best(n)
    morphology = Morphology.load(archive)

    def answer(line: str) -> str:
        out = []
        for reading, analogies in morphology.explain(*split_query(line), n):
            out.append(reading_line(reading, details=True))
            out += [f"    {analogy}    ({analogy.route})\n" for analogy in analogies]
        return "".join(out)

    for lines, on_error in batches(_pair(lemma, tags), encoding):
        answer_each(lines, on_error, answer)
