"""Defines `inflect`, `paradigm`, `expand` and `explain`, which look words up in an archive."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from fst_analogy import streams
from fst_analogy.cli import options
from fst_analogy.cli.output import inflection_as_json, print_table, reading_fields, reading_line
from fst_analogy.cli.queries import answer_each, batches, relay
from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_WORD, check_n_best
from fst_analogy.morphology import Morphology
from fst_analogy.records import LIKELY

app = click.Group()

_query = options.together(
    click.argument("lemma", required=False, help="Without it, read standard input."),
    click.argument("tags", required=False, help="Such as 'V;PST'."),
)


def _pair(lemma: str | None, tags: str | None) -> list[str] | None:
    if lemma is not None and tags is None:
        raise InputError(f"give tags after {lemma!r}, such as 'V;PST', in quotes")
    return None if lemma is None else [lemma]


def _splitter(
    morphology: Morphology, tags: str | None, columns: str | None
) -> Callable[[str], tuple[str, str]]:
    """Returns a function that turns one query into a lemma and tags.

    A line of standard input has to be split, and may be a comment or a header. A lemma and tags
    that were given as arguments are only stripped of surrounding spaces.
    """
    if tags is None:
        from fst_analogy.formats.tables.queries import QuerySplitter

        return QuerySplitter(morphology.knows_tags, columns)
    return lambda lemma: (lemma.strip(), tags.strip())


@app.command()
@options.archive
@_query
@click.option("-n", type=int, show_default="1", help="Forms for each query, at most.")
@options.details
@options.stream()
@click.option("--no-marks", is_flag=True, help="In Apertium's stream, write no #, * or @.")
@options.unknown_tags
@options.min_probability
@options.columns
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
    unknown_tags: str,
    min_probability: float,
    columns: str | None,
    encoding: str,
) -> None:
    """Inflect a lemma, or each `lemma TAB tags` line of standard input."""
    check_n_best(1 if n is None else n)
    morphology = Morphology.load(archive, unknown_tags, min_probability)
    if stream in ("hfst", "apertium"):
        given = None if lemma is None else [morphology.spell(lemma, tags) if tags else lemma]
        if stream == "apertium":
            units = given and [text if "^" in text else f"^{text}$" for text in given]
            relay(
                streams.ApertiumGenerator(morphology, n, not no_marks), units, encoding, null_flush
            )
            return
        lookup = streams.HfstLookup(morphology)
        for lines, on_error in batches(given, encoding):
            sys.stdout.write(lookup.inflect(lines, n or 1, on_error))
        return
    n, split_query = n or 1, _splitter(morphology, tags, columns)
    is_plain = n == 1 and not details and stream == "triples"
    for lines, on_error in batches(_pair(lemma, tags), encoding):
        out = []
        for at, line in enumerate(lines):
            word, wanted, readings = line.strip(), "", []
            try:
                word, wanted = split_query(line)
                if is_plain and (word or wanted):
                    out.append(f"{word}\t{morphology.inflect(word, wanted) or ''}\t{wanted}\n")
                    continue
                readings = morphology.inflections(word, wanted, n) if word or wanted else []
            except InputError as error:
                on_error(at, error)
                word = word[:MAX_WORD].replace("\t", " ")
            if stream == "jsonl":
                out.append(inflection_as_json(word, wanted, readings))
            elif getattr(split_query, "at_header", False):
                out.append("lemma\tform\ttags" + "\tsource\tcost" * details + "\n")
            else:
                typed = (
                    reading_line(r._replace(lemma=word, tags=wanted), details) for r in readings
                )
                out.append("".join(typed) or f"{word}\t\t{wanted}" + "\t\t" * details + "\n")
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
    """Show each lemma's whole paradigm."""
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
@click.argument("words", nargs=-1, help="Without any, read standard input.")
@click.option(
    "--min-probability",
    type=options.SHARE,
    default=LIKELY,
    help="Leave out the forms that are less likely than this.",
)
@options.encoding
def expand(archive: Path, words: tuple[str, ...], min_probability: float, encoding: str) -> None:
    """Give each word and the other forms of its lemmas, with tabs between, for a search query."""
    morphology = Morphology.load(archive)
    # This needs both the analyser and the inflector. If either is missing, fail once here and not
    # again for each word.
    morphology.expand("")
    for lines, on_error in batches(words, encoding):
        answer_each(
            lines, on_error, lambda word: "\t".join(morphology.expand(word, min_probability)), "\n"
        )


@app.command()
@options.archive
@_query
@click.option("-n", default=3, help="The answer and runners-up, at most.")
@options.unknown_tags
@options.columns
@options.encoding
def explain(
    archive: Path,
    lemma: str | None,
    tags: str | None,
    n: int,
    unknown_tags: str,
    columns: str | None,
    encoding: str,
) -> None:
    """Show the analogies behind an answer, and its runners-up."""
    check_n_best(n)
    morphology = Morphology.load(archive, unknown_tags)
    split_query = _splitter(morphology, tags, columns)

    def answer(line: str) -> str:
        out, query = [], split_query(line)
        for reading, analogies in morphology.explain(*query, n) if any(query) else ():
            out.append(reading_line(reading, details=True))
            out += [f"    {analogy}    ({analogy.route})\n" for analogy in analogies]
            if account := morphology.account(reading):
                out.append(f"    {account}\n")
        return "".join(out)

    for lines, on_error in batches(_pair(lemma, tags), encoding):
        answer_each(lines, on_error, answer)
