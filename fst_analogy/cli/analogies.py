"""`solve` and `derive`."""

import sys
import unicodedata
from typing import Annotated

import typer

from fst_analogy.cli.options import Encoding, MaxSteps
from fst_analogy.cli.output import complain
from fst_analogy.cli.queries import answer_each, batches
from fst_analogy.errors import InputError
from fst_analogy.labels import check_text
from fst_analogy.limits import MAX_STEPS

app = typer.Typer()


def _terms(terms: list[str]) -> list[str]:
    if len(terms) != 3:
        raise InputError(f"an equation has three terms, A B C; found {len(terms)}")
    for term in terms:
        check_text(term)
    return [unicodedata.normalize("NFC", term.strip()) for term in terms]


def _split(line: str) -> list[str]:
    """`A⇥B⇥C`, `A : B :: C : x` or `A B C`."""
    if "\t" in line.strip():
        return line.strip().split("\t")
    if "::" in line:
        return line.replace("::", ":").split(":")[:3]
    return line.split()


@app.command()
def solve(
    terms: Annotated[
        list[str] | None, typer.Argument(metavar="A B C", help="Without them, read stdin.")
    ] = None,
    n: Annotated[int | None, typer.Option("-n", min=1, help="The best N. [default: all]")] = None,
    details: Annotated[bool, typer.Option("--details", "-d", help="Add the costs.")] = False,
    max_steps: MaxSteps = MAX_STEPS,
    encoding: Encoding = "utf-8",
) -> None:
    """Solve A : B :: C : x. From standard input, a blank line ends each equation."""
    from fst_analogy.analogy.solving import solve as solutions

    def answer(given: list[str]) -> str:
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
def derive(
    words: Annotated[str, typer.Argument(help="A word list or running text.")],
    unseen: Annotated[list[str] | None, typer.Argument(help="Without any, read stdin.")] = None,
    n: Annotated[int, typer.Option("-n", help="Analogies for each word, at most.")] = 5,
    encoding: Encoding = "utf-8",
) -> None:
    """Explain unseen words by analogies with a list's words. A blank line ends each word."""
    from fst_analogy.formats.words import read_words
    from fst_analogy.grids import Deriver

    deriver = Deriver(read_words(words, encoding))

    def answer(word: str) -> str:
        return "".join(f"{analogy}\n" for analogy in deriver.derive(word.strip(), n))

    for lines, on_error in batches(unseen, encoding):
        answer_each(lines, on_error, answer, end="\n")
