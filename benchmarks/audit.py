"""Plants 50 typos in a table, and counts those that `audit` lists in its first 100.

python benchmarks/audit.py UNIMORPH/isl
"""

import argparse
import random

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table


def mistype(word, letters, rng):
    """One letter dropped, added or replaced, or two swapped, anywhere in the word."""
    while True:
        at, letter = rng.randrange(len(word)), rng.choice(letters)
        before, here, after = word[:at], word[at], word[at + 1 :]
        middle = rng.choice(
            [after, letter + here + after, letter + after, after[:1] + here + after[1:]]
        )
        if (typo := (before + middle).strip()) and typo != word:
            return typo


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    rows, rng = read_table(parser.parse_args().table).triples, random.Random(0)
    letters = "".join(row.form for row in rng.sample(rows, 200))
    planted = rng.sample(range(len(rows)), 50)
    for at in planted:
        rows[at] = rows[at]._replace(form=mistype(rows[at].form, letters, rng))
    listed = {suspect.row for suspect in Morphology.learn(rows).audit(100)}
    print(f"{sum(rows[at] in listed for at in planted)} of 50 typos are in the first 100")


if __name__ == "__main__":
    main()
