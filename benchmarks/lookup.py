"""Times one `inflect` and one `analyze` call beside stock Pynini on the same archive, and a dict.

python benchmarks/lookup.py SIGMORPHON2018 [LANGUAGE ...]
"""

import tempfile
from pathlib import Path

import pynini
from common import arguments, row, seconds

from fst_analogy import Morphology, labels
from fst_analogy.formats.triples import read_table
from fst_analogy.interop.tags_first import with_tags_first
from fst_analogy.tags.sets import parse_tags

PEER_QUERIES = 200


def stock(fst, texts):
    for text in texts:
        lattice = pynini.accep(text) @ fst
        if lattice.num_states():
            pynini.shortestpath(lattice).string()


def lexicon_first(halves, texts):
    for text in texts:
        for half in halves:
            if (lattice := pynini.accep(text) @ half).num_states():
                pynini.shortestpath(lattice).string()
                break


def compare(morphology, task, rows):
    """Microseconds a call: ours, Pynini's, a dict's, and Pynini's with the lexicon first."""
    inflect, analyze = morphology.inflect, morphology.analyze
    if task == "inflect":
        queries = [(row.lemma, row.tags) for row in rows]
        ours = seconds(lambda: [inflect(lemma, tags) for lemma, tags in queries], 9)
        texts = [labels.encode(lemma, parse_tags(tags)) for lemma, tags in queries]
    else:
        queries = [row.form for row in rows]
        ours = seconds(lambda: [analyze(form) for form in queries], 9)
        texts = [labels.encode(form) for form in queries]
    fst, halves = morphology.fst(task.upper()), morphology.halves(task.upper())
    texts = [pynini.escape(text.decode()) for text in texts[:PEER_QUERIES]]
    table = dict.fromkeys(queries)
    return (
        1e6 * ours / len(rows),
        1e6 * seconds(lambda: stock(fst, texts), 2) / len(texts),
        1e6 * seconds(lambda: [table[query] for query in queries], 9) / len(rows),
        1e6 * seconds(lambda: lexicon_first(halves, texts), 2) / len(texts),
    )


def tags_first(morphology, rows):
    """Pynini's microseconds on the export that reads the tags first."""
    fst = with_tags_first(morphology.fst(), morphology.lookup.columns)
    texts = [labels.spell_tags(parse_tags(r.tags)) + labels.escape(r.lemma) for r in rows]
    texts = list(map(pynini.escape, texts[:PEER_QUERIES]))
    return f"{1e6 * seconds(lambda: stock(fst, texts), 2) / len(texts):.0f}"


def main():
    args = arguments(__doc__, ["spanish", "turkish", "arabic"])
    row(
        "Language",
        "Call",
        "Lemma",
        "Ours, µs",
        "Pynini, µs",
        "Ratio",
        "`dict`, µs",
        "Pynini, lexicon first, µs",
        "Pynini, tags first, µs",
    )
    row(*["---"] * 9)
    for language in args.languages:
        train = read_table(args.data / f"{language}-train-high").triples
        with tempfile.TemporaryDirectory() as folder:
            Morphology.learn(train).save(Path(folder, "language.far"))
            morphology = Morphology.load(Path(folder, "language.far"))
        lemmas, columns = {r.lemma for r in train}, {r.tags for r in train}
        dev = [r for r in read_table(args.data / f"{language}-dev").triples if r.tags in columns]
        for task in "inflect", "analyze":
            for kind in "known", "unknown":
                if rows := [r for r in dev if (r.lemma in lemmas) == (kind == "known")]:
                    ours, peer, table, halved = compare(morphology, task, rows)
                    times = f"{ours:.1f}", f"{peer:.0f}", f"{peer / ours:.0f}×", f"{table:.2f}"
                    is_first = (task, kind) == ("inflect", "known")
                    row(
                        language,
                        task,
                        kind,
                        *times,
                        f"{halved:.0f}",
                        tags_first(morphology, rows) if is_first else "",
                    )


if __name__ == "__main__":
    main()
