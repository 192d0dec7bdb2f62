"""Defines the `discover` command, which finds lemmas in a word list that an archive lacks."""

import sys
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.morphology import Morphology

app = click.Group()


@app.command()
@options.archive
@click.argument("words", help="Words, words with counts, or running text; - is standard input.")
@click.option("-n", type=options.POSITIVE, default=100, help="Lemmas to list, at most.")
@options.min_probability
@options.choice("--format", "to", among=["tsv", "lexc", "dix"], help="A list, or entries to paste.")
@options.encoding
def discover(
    archive: Path, words: str, n: int, min_probability: float, to: str, encoding: str
) -> None:
    """List the new lemmas that a word list suggests, with class, probability and forms seen."""
    morphology = Morphology.load(archive)
    lemmas = [
        x for x in morphology.discover(words, n, encoding) if x.probability >= min_probability
    ]
    if to == "tsv":
        for lemma, part, name, probability, forms in lemmas:
            print(lemma, part, name, f"{probability:.3f}", " ".join(forms), sep="\t")
    elif lemmas:
        from fst_analogy.interop import format_entries

        sys.stdout.write(format_entries(morphology, lemmas, to))
