"""Accuracy against latency: the archive, the papers' systems, its neural one among them.

    python benchmarks/tradeoff.py SIGMORPHON2018 [LANGUAGE ...]

It needs `pip install '.[neural]'`, and writes tradeoff.png in the current folder.
"""

from collections import defaultdict
from statistics import fmean

import torch
from common import arguments, row, seconds

from fst_analogy import InputError, Morphology, acceptor, best_output
from fst_analogy.evaluation.holistic import HolisticSystem
from fst_analogy.evaluation.metrics import score_forms
from fst_analogy.evaluation.morpheme import MorphemeSystem
from fst_analogy.evaluation.seq2seq import NeuralSystem, Seq2seq, train_together
from fst_analogy.formats.triples import read_table
from fst_analogy.learning.pipeline import learn
from fst_analogy.learning.sources import Sources
from fst_analogy.pictures import plot_tradeoff
from fst_analogy.records import silent


def one_by_one(inflect):
    def answer(lemma, tags):
        try:
            return inflect(lemma, tags)
        except InputError:
            return None

    return lambda queries: [answer(lemma, tags) for lemma, tags in queries]


def systems(language, train, dev):
    """By each system's name, how it answers a list of queries; and the bytes of those saved."""
    archive = Morphology(compiled := learn(Sources(train), silent, language))
    train_together([neural := NeuralSystem(train, dev)], "inflect", Seq2seq(patience=2, rate=0.002))
    fst = archive.fst()
    calls = {
        "fst_analogy": archive.inflect,
        "Its FST in Pynini": lambda *query: (best_output(acceptor(*query) @ fst) or [None])[0],
        "Morpheme baseline": MorphemeSystem(train).inflect,
        "Holistic": HolisticSystem(train).inflect,
        "Seq2seq": lambda *query: neural.inflect_batch([query])[0],
    }
    batched = {"Seq2seq, batched": neural.inflect_batch}
    weights = sum(tensor.nbytes for tensor in neural.translators[0].network.parameters())
    sizes = {"fst_analogy": len(compiled.data), "Seq2seq": weights}
    return {name: one_by_one(call) for name, call in calls.items()} | batched, sizes


def measure(answer, test):
    queries = [(row.lemma, row.tags) for row in test]
    accuracy = score_forms(answer(queries), test)["accuracy"]
    once = seconds(lambda: answer(queries))
    least = min(once, seconds(lambda: answer(queries), 15)) if once < 0.3 else once
    return 1e6 * least / len(test), accuracy


def main():
    args = arguments(__doc__, ["spanish", "turkish", "arabic"])
    torch.set_num_threads(1)
    figures, megabytes = defaultdict(list), defaultdict(list)
    for language in args.languages:
        train, dev, test = (
            read_table(args.data / f"{language}-{part}").triples
            for part in ("train-high", "dev", "test")
        )
        answers, sizes = systems(language, train, dev)
        for name, answer in answers.items():
            figures[name].append(measure(answer, test))
        for name, size in sizes.items():
            megabytes[name].append(f"{size / 1e6:.1f}")
    means = [(name, *map(fmean, zip(*runs, strict=True))) for name, runs in figures.items()]
    each = (f"{language}: %, µs" for language in args.languages)
    row("System", *each, "Mean", "Time ratio", "MB")
    row(*["---"] * (len(args.languages) + 4))
    for name, *mean in means:
        cells = (f"{accuracy:.1f}, {latency:,.1f}" for latency, accuracy in [*figures[name], mean])
        row(name, *cells, f"{mean[0] / means[0][1]:,.1f}×", "; ".join(megabytes[name]))
    plot_tradeoff(means).savefig("tradeoff.png", dpi=130)


if __name__ == "__main__":
    main()
