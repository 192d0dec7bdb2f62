"""Measures what a word list adds to a table, and whether a table's guesses do harm in text.

    python benchmarks/word_lists.py SHARED_DATA FOLDER text|gain|russian|icelandic [--split dev]

SHARED_DATA has the folders sigmorphon2018, ud2.5 and unimorph. Archives are kept in FOLDER.
It needs `pip install wordfreq simplemma pymorphy3`.
"""

import argparse
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import simplemma
from common import command, row
from joblib import Parallel, delayed
from lists import CODES, LARGE, archive, lemma_in_dictionary, made_up_text, word_list

from fst_analogy import Morphology
from fst_analogy.formats.files.decoding import read_lines
from fst_analogy.formats.tables.conllu import read_words
from fst_analogy.formats.tokens import folded

TREEBANKS = {"english": "en_partut", "hungarian": "hu_szeged", "turkish": "tr_imst"}
SIZES, TASKS = ("low", "medium"), ("analyze", "inflect")


def accuracy(lemmatize, words):
    """`words` counts pairs of a form and its lemma. Case is ignored."""
    right = sum(n for (form, lemma), n in words.items() if folded(lemmatize(form)) == folded(lemma))
    return 100 * right / words.total()


def in_text(morphology):
    return lambda form: morphology.text.best(form).lemma


def text_row(args, language):
    path = args.data / "ud2.5" / f"{TREEBANKS[language]}-ud-{args.split}.conllu"
    words = Counter(
        (word.form, word.lemma) for word in read_words(read_lines(path), "") if word.form.isalpha()
    )
    table, verbs, listed = (
        archive(args.data / "sigmorphon2018", args.folder, language, "medium", *kind)
        for kind in ((False, False), (True, False), (False, True))
    )
    systems = [str, *map(in_text, (verbs or table, table, listed))]
    systems.append(lambda form: simplemma.lemmatize(form, CODES[language]))
    return [accuracy(system, words) for system in systems]


def text(args):
    row("Language", "All left alone", "The table's verbs", "The table", "With a list", "simplemma")
    row(*["---"] * 6)
    table = Parallel(-1)(delayed(text_row)(args, language) for language in TREEBANKS)
    for name, figures in [*zip(TREEBANKS, table, strict=True), ("mean", np.mean(table, 0))]:
        row(name.title(), *(f"{figure:.1f}" for figure in figures))


def gain_row(args, language, size):
    data = args.data / "sigmorphon2018"
    both = [archive(data, args.folder, language, size, with_list=own) for own in (False, True)]
    gold = data / f"{language}-{args.split}"
    scores = [each.evaluate(gold, task)["accuracy"] for task in TASKS for each in both]
    return [*scores, *(len(each.archive.data) / 1e6 for each in both)]


def gain(args):
    runs = Parallel(-1)(delayed(gain_row)(args, *run) for run in product(LARGE, SIZES))
    table = np.reshape(runs, (len(LARGE), len(SIZES), -1, 2))
    row("Language", *(f"{a}, {size}" for size in SIZES for a in ("Lemma", "Inflection", "MB")))
    row(*["---"] * 7)
    for name, own in [*zip(LARGE, table, strict=True), ("mean", table.mean(0))]:
        row(name, *(f"{before:.1f} → {after:.1f}" for before, after in own.reshape(-1, 2)))


def russian(args):
    """A lemma counts if OpenCorpora has it as a lemma. Texts mostly write its `ё` as `е`."""
    from pymorphy3 import MorphAnalyzer

    archive(args.data / "sigmorphon2018", args.folder, "russian", "medium")
    words, found = args.folder / "russian.txt", args.folder / "russian-lemmas.tsv"
    words.write_text("".join(f"{w}\t{n}\n" for w, n in word_list("russian", 200_000).items()))
    start = time.monotonic()
    with found.open("w") as output:
        command("discover", args.folder / "russian-medium.far", words, "-n", 5000, output=output)
    seconds, dictionary = time.monotonic() - start, MorphAnalyzer()
    known = [
        any(
            parse.is_known and parse.normal_form.replace("ё", "е") == lemma.replace("ё", "е")
            for parse in dictionary.parse(lemma)
        )
        for lemma, *_ in map(str.split, found.read_text().splitlines())
    ]
    print(
        f"OpenCorpora has {100 * np.mean(known):.1f}% of {len(known):,}, found in {seconds:.0f} s"
    )


def icelandic(args):
    """No Icelandic treebank is at hand, so the right lemmas are those of simplemma's dictionary."""
    pairs = {
        (w, lemma_in_dictionary(w, "icelandic")): n for w, n in made_up_text("icelandic").items()
    }
    words = Counter({pair: n for pair, n in pairs.items() if pair[1]})
    row("Archive", "Lemma, %", "Found lemmas", "MB", "Compile, s")
    row(*["---"] * 5)
    row("All left alone", f"{accuracy(str, words):.1f}", "", "", "")
    for name, frequencies in ("The table", None), ("With a list", word_list("icelandic")):
        start, path = time.monotonic(), args.folder / "isl.far"
        Morphology.learn(args.data / "unimorph" / "isl", frequencies=frequencies).save(path)
        seconds, saved = time.monotonic() - start, Morphology.load(path)
        figures = f"{saved.counts.get('found_lemmas', 0):,}", f"{path.stat().st_size / 1e6:.1f}"
        row(name, f"{accuracy(in_text(saved), words):.1f}", *figures, f"{seconds:.0f}")


def main():
    jobs = {job.__name__: job for job in (text, gain, russian, icelandic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    jobs[args.job](args)


if __name__ == "__main__":
    main()
