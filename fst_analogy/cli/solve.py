"""Defines `solve`, `derive` and `draw`, the commands that work on single analogical equations."""

import sys
import unicodedata
from collections.abc import Sequence

import click

from fst_analogy.cli import options
from fst_analogy.cli.output import complain
from fst_analogy.cli.queries import answer_each, batches
from fst_analogy.errors import InputError
from fst_analogy.labels import check_text

app = click.Group()


def _terms(terms: Sequence[str]) -> list[str]:
    if len(terms) != 3:
        raise InputError(f"an equation has three terms, A B C; found {len(terms)}")
    for term in terms:
        check_text(term)
    return [unicodedata.normalize("NFC", term.strip()) for term in terms]


def _split(line: str) -> list[str]:
    """Splits an equation that is written as `A : B :: C : x`, or as `A B C` with tabs or spaces."""
    if "\t" in line.strip():
        return line.strip().split("\t")
    if "::" in line:
        return line.replace("::", ":").split(":")[:3]
    return line.split()


@app.command()
@click.argument("terms", nargs=-1, metavar="[A B C]", help="Without them, read standard input.")
@click.option("-n", type=options.POSITIVE, show_default="all", help="The best N.")
@click.option("--details", "-d", is_flag=True, help="Add the costs.")
@options.max_steps
@options.encoding
def solve(
    terms: tuple[str, ...], n: int | None, details: bool, max_steps: int, encoding: str
) -> None:
    """Solve A : B :: C : x. From standard input, a blank line ends each equation."""
    from fst_analogy.equations.solving import solve as solutions

    def answer(given: Sequence[str]) -> str:
        a, b, c = _terms(given)
        found = solutions(a, b, c, n, max_steps=max_steps)
        return "".join(f"{word}\t{cost:.4f}\n" if details else f"{word}\n" for word, cost in found)

    if terms:
        sys.stdout.write(found := answer(terms))
        if not found:
            complain("no solution")
        return
    for lines, on_error in batches(None, encoding):
        answer_each(lines, on_error, lambda line: answer(_split(line)), end="\n")


@app.command()
@click.argument("words", help="A word list or running text.")
@click.argument("unseen", nargs=-1, help="Without any, read standard input.")
@click.option("-n", default=5, help="Analogies for each word, at most.")
@options.encoding
def derive(words: str, unseen: tuple[str, ...], n: int, encoding: str) -> None:
    """Explain unseen words by analogies with a list's words. A blank line ends each word."""
    from fst_analogy.formats.text.words import read_words
    from fst_analogy.grids import Deriver

    deriver = Deriver(read_words(words, encoding))

    def answer(word: str) -> str:
        return "".join(f"{analogy}\n" for analogy in deriver.derive(word.strip(), n))

    for lines, on_error in batches(unseen, encoding):
        answer_each(lines, on_error, answer, end="\n")


@app.command()
@click.argument("a")
@click.argument("b")
@options.output("An .svg, .png, .pdf or .dot file.")
def draw(a: str, b: str, output: str, force: bool) -> None:
    """Draw the transducer that solves A : B :: C : x for any C."""
    from fst_analogy.pictures import draw_equation

    options.check_output(output, force, objection=None)
    a, b = (unicodedata.normalize("NFC", term.strip()) for term in (a, b))
    draw_equation(a, b, output, force)
