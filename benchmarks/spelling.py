"""Analyses each training form with its marks removed, and times lookups by how the word is spelt.

    python benchmarks/spelling.py SIGMORPHON2018 [LANGUAGE ...]

It uses only public calls, so another version of the package can run it for comparison.
"""

import unicodedata

from common import arguments, row, seconds

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table


def unmarked(word):
    """Without macrons and points. The hamza of an Arabic letter stays, as in ordinary text."""
    kept = (c for c in unicodedata.normalize("NFC", word) if not unicodedata.combining(c))
    plain = unicodedata.normalize("NFD", "".join(kept)).replace("\u0304", "")
    return unicodedata.normalize("NFC", plain)


def microseconds(call, queries):
    return f"{1e6 * seconds(lambda: [call(*query) for query in queries], 7) / len(queries):.1f}"


def main():
    args = arguments(__doc__, ["arabic", "latin"])
    row("Language", "Lemma among the answers, %", "First, %", "As in the table, µs", "Unmarked, µs")
    row(*["---"] * 5)
    for language in args.languages:
        rows = read_table(args.data / f"{language}-train-medium").triples
        morphology = Morphology.learn(rows)
        found = [[r.lemma for r in morphology.analyze(unmarked(form))] for _, form, _ in rows]
        among = sum(r.lemma in lemmas for r, lemmas in zip(rows, found, strict=True))
        first = sum([r.lemma] == lemmas[:1] for r, lemmas in zip(rows, found, strict=True))
        row(
            language,
            *(f"{100 * count / len(rows):.1f}" for count in (among, first)),
            microseconds(morphology.analyze, [(r.form,) for r in rows]),
            microseconds(morphology.analyze, [(unmarked(r.form),) for r in rows]),
        )


if __name__ == "__main__":
    main()
