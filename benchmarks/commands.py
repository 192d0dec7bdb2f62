"""Times each command and each public call, on a small table and on a large one.

    python benchmarks/commands.py SMALL_TABLE LARGE_TABLE

Times are CPU seconds. A command's time includes its start-up. Each call runs once, on a newly
loaded archive, so its time includes whatever it reads on first use.
"""

import argparse
import tempfile
import warnings
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

from common import command, row, seconds

import fst_analogy
from fst_analogy import Morphology, interop, streams
from fst_analogy.formats.triples import read_table

FEW = 200
"""The jobs that reason from the grid get this many queries, and the other lookups get every row."""
MOST_WORDS = 2000
"""The research commands get this many words, as their time grows with the square of that number."""

# The word after `<` names the file that is read as standard input.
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
expand x.far < forms
paradigm x.far < lemmas
explain x.far < few-queries
evaluate x.far table.tsv
score table.tsv table.tsv
classes x.far
cells x.far
cells x.far -o x.xlsx
elicit x.far
audit x.far
discover x.far new-words
export x.far --to lookup -o x.fsta
export x.far --to json -o x.json
export x.far --to lexc -o x.lexc
export x.far --to dix -o x.dix
export x.far --to att -o x.att
export x.far --to hfst -o x.hfstol
export x.far --to lttoolbox -o x.bin
export x.far --to foma -o x.foma
export x.far --to hunspell -o x
export x.far --to stemmer-override -o x.txt
compose backoff x.foma x.far -o backoff.far
compose reinflect x.foma x.far -o reinflect.far
compose learn x.foma -o learnt.far
solve -n 1 < equations
clusters words
grids words
fill words
derive words < lemmas
stats data table.tsv
stats tolerance table.tsv
stats complexity table.tsv
stats augment table.tsv
stats saturation words
stats unseen words
"""
CALLS = """
Morphology.load("x.far")
[m.inflect(*query) for query in queries]
[m.inflections(*query) for query in queries]
m.inflect_batch(queries)
[m.analyze(form) for form in forms]
[m.lemmatize(form) for form in forms]
[m.knows(form) for form in forms]
m.analyze_batch(forms)
m.lemmatize_batch(forms)
[m.expand(form) for form in forms]
m.analyze_text(text)
streams.ApertiumAnalyzer(m)(text)
[m.spell(*query) for query in queries]
[m.candidates(*query) for query in few]
[m.account(m.inflections(*query)[0]) for query in few]
m.view(*lemmas[:20]).page()
list(m.cells())
m.grammar
m.classes()
m.slots()
m.principal_parts()
m.view_classes().page()
m.fst("ANALYZE")
m.halves("ANALYZE")
m.save("z.far")
interop.import_analyser("x.foma")
fst_analogy.solve_batch(equations)
[fst_analogy.equation(a, b) for a, b, _ in equations[:200]]
"""


def write_inputs(rows):
    """Writes the commands' files into the current folder, and gives the calls' arguments."""
    few, by_tags = rows[:: max(1, len(rows) // FEW)], sorted(rows, key=lambda each: each.tags)
    equations = [(a.lemma, a.form, b.lemma) for a, b in pairwise(by_tags)]
    files = {
        "table.tsv": ["\t".join(each) for each in rows],
        "few.tsv": [f"x{lemma}\tx{form}\t{tags}" for lemma, form, tags in few[:10]],
        "queries": [f"{lemma}\t{tags}" for lemma, _, tags in rows],
        "few-queries": [f"{lemma}\t{tags}" for lemma, _, tags in few],
        "lemmas": [each.lemma for each in few],
        "forms": [each.form for each in rows],
        "new-words": [f"{each.form[:1]}{each.form}" for each in rows],
        "text": [f"{each.lemma.capitalize()} {each.form}, {each.form[::-1]}." for each in rows],
        "equations": ["\t".join(each) for each in equations],
        "words": [*dict.fromkeys(each.form for each in rows if " " not in each.form)][:MOST_WORDS],
    }
    for name, lines in files.items():
        Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return {
        "queries": [(lemma, tags) for lemma, _, tags in rows],
        "few": [(lemma, tags) for lemma, _, tags in few],
        "lemmas": files["lemmas"],
        "forms": files["forms"],
        "text": "\n".join(files["text"]),
        "equations": equations,
    }


def timings(table):
    modules = {"fst_analogy": fst_analogy, "interop": interop, "streams": streams}
    found = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        names = write_inputs(read_table(table).triples) | modules | {"Morphology": Morphology}
        for line in COMMANDS.strip().splitlines():
            words, _, source = line.partition(" < ")
            with Path(source or "forms").open() as stdin:
                found[line] = command(*words.split(), stdin=stdin)[0]
        for line in CALLS.strip().splitlines():
            names["m"] = Morphology.load("x.far")
            found[line] = seconds(lambda line=line: eval(line, names))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    tables = [table.resolve() for table in parser.parse_args().tables]
    warnings.simplefilter("ignore")
    runs = list(map(timings, tables))
    row("Command or call", *(f"{len(read_table(table).triples):,} rows, s" for table in tables))
    row(*["---"] * (1 + len(tables)))
    for line in runs[0]:
        row(f"`{line}`", *(f"{run[line]:.2f}" for run in runs))


if __name__ == "__main__":
    main()
