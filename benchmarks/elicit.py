"""Simulates asking a speaker: 100 lemmas, 150 cells known, and three rounds of 50 questions.

    python benchmarks/elicit.py SHARED_DATA [--seeds N]

Each language has the lemmas of one part of speech whose paradigms are whole.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from common import row
from joblib import Parallel, delayed

from fst_analogy import Morphology
from fst_analogy.formats.tables.table import Table
from fst_analogy.formats.triples import read_table
from fst_analogy.records import SheetRow

LANGUAGES = {
    "Icelandic verbs": ("unimorph/isl", "V"),
    "Irish verbs": ("unimorph/gle", "V"),
    "Mongolian nouns": ("unimorph/khk.segmentations", "N"),
    "Friulian verbs": ("sigmorphon2018/friulian-train-high", "V"),
    "Ladin verbs": ("sigmorphon2018/ladin-train-high", "V"),
}


def paradigms(path, part):
    """The 100 fullest, or any 100 that are equally full; in the columns that most of them have."""
    found = defaultdict(lambda: defaultdict(list))
    for lemma, form, tags in read_table(path).triples:
        if tags.startswith((f"{part};", f"{part}.")) and " " not in lemma:
            found[lemma][tags].append(form)
    having = Counter(tags for own in found.values() for tags in own)
    columns = {tags for tags, count in having.items() if 2 * count > max(having.values())}
    lemmas = sorted(found)
    random.Random(0).shuffle(lemmas)
    lemmas.sort(key=lambda lemma: -len(columns & set(found[lemma])))
    return {
        (w, tags): forms
        for w in lemmas[:100]
        for tags, forms in found[w].items()
        if tags in columns
    }


def compiled(gold, known):
    lemmas, columns = (list(dict.fromkeys(cell[n] for cell in gold)) for n in (0, 1))
    table = Table(sheet_rows=[SheetRow(lemma, tuple(columns), {}) for lemma in lemmas])
    for lemma, tags in known:
        table.add(lemma, gold[lemma, tags][0], tags)
    return Morphology.learn(table)


def at_random(morphology, cells, choice):
    return choice.sample(cells, 50)


def least_sure(morphology, cells, choice):
    """The least sure cell of each of the least sure lemmas."""
    costs = {(r.lemma, r.tags): r.cost for r in morphology.cells()}
    firsts = {}
    for cell in sorted(cells, key=lambda cell: -costs.get(cell, 99)):
        firsts.setdefault(cell[0], cell)
    return list(firsts.values())[:50]


def elicited(morphology, cells, choice):
    """A question whose answer the data lacks is passed over."""
    asked, askable = [(r.lemma, r.tags) for r in morphology.elicit(200)], set(cells)
    return [cell for cell in asked if cell in askable][:50]


def errors(gold, ask, seed):
    choice = random.Random(seed)
    known = choice.sample(list(gold), 150)
    for _ in range(3):
        known += ask(compiled(gold, known), sorted(set(gold) - set(known)), choice)
    forms = compiled(gold, known).inflect_batch(gold)
    return 100 * fmean(form not in right for form, right in zip(forms, gold.values(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    row(
        "Wrong cells, %",
        "Random questions",
        "The least sure cell of each lemma",
        "`elicit`",
        "Ratio to random",
    )
    row(*["---"] * 5)
    table, seeds = {}, range(args.seeds)
    for name, (path, part) in LANGUAGES.items():
        gold = paradigms(args.data / path, part)
        table[name] = [
            fmean(Parallel(-1)(delayed(errors)(gold, ask, seed) for seed in seeds))
            for ask in (at_random, least_sure, elicited)
        ]
    table["Mean"] = list(map(fmean, zip(*table.values(), strict=True)))
    for name, figures in table.items():
        row(name, *(f"{figure:.1f}" for figure in figures), f"{figures[2] / figures[0]:.2f}")


if __name__ == "__main__":
    main()
