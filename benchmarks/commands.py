"""Times each everyday command on a small table and on a large one.

    python benchmarks/commands.py SMALL_TABLE LARGE_TABLE

A command that reads queries gets every row of its table. Times are CPU seconds, with start-up.
"""

import argparse
import tempfile
from pathlib import Path

from common import command, row

from fst_analogy.formats.triples import read_table

FEW = 200
"""The commands that reason from the grid get this many queries."""

# A word after `<` names the input, and one with a dot names a file in the working folder.
COMMANDS = """
compile -q table.tsv -o x.far
update x.far few.tsv -o y.far
info x.far
inflect x.far < queries
inflect x.far -n 3 --format jsonl < queries
analyze x.far < forms
analyze x.far --format jsonl < forms
analyze x.far --format hfst < forms
analyze x.far --format apertium < text
analyze x.far --text < text
analyze x.far --text --format jsonl < text
analyze x.far --text --format conllu < text
paradigm x.far < lemmas
explain x.far < few-queries
evaluate x.far table.tsv
classes x.far
cells x.far
elicit x.far
audit x.far
discover x.far forms.txt
export x.far --to lookup -o x.fsta
export x.far --to json -o x.json
export x.far --to lexc -o x.lexc
export x.far --to dix -o x.dix
export x.far --to att -o x.att
"""


def timings(table, folder):
    rows = read_table(table).triples
    few = rows[:: max(1, len(rows) // FEW)]
    inputs = {
        "table.tsv": ["\t".join(each) for each in rows],
        "few.tsv": [f"x{lemma}\tx{form}\t{tags}" for lemma, form, tags in few[:10]],
        "queries": [f"{lemma}\t{tags}" for lemma, _, tags in rows],
        "few-queries": [f"{lemma}\t{tags}" for lemma, _, tags in few],
        "lemmas": [each.lemma for each in few],
        "forms": [each.form for each in rows],
        "forms.txt": [f"{each.form[:1]}{each.form}" for each in rows],
        "text": [f"{each.lemma.capitalize()} {each.form}, {each.form[::-1]}." for each in rows],
    }
    for name, lines in inputs.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    for line in COMMANDS.strip().splitlines():
        words, _, source = line.partition(" < ")
        args = [folder / word if "." in word else word for word in words.split()]
        with (folder / (source or "forms")).open() as stdin:
            yield line, command(*args, stdin=stdin)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs=2)
    tables = parser.parse_args().tables
    row("Command", *(f"{len(read_table(table).triples):,} rows, s" for table in tables))
    row(*["---"] * 3)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        runs = map(timings, tables, map(Path, (small, large)))
        for (line, first), (_, second) in zip(*runs, strict=True):
            row(f"`{line}`", f"{first:.2f}", f"{second:.2f}")


if __name__ == "__main__":
    main()
