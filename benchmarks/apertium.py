"""Learns from Apertium's Spanish verbs less a tenth of the lemmas, and scores on that tenth.

python benchmarks/apertium.py spa-eng.automorf.bin
"""

import argparse
import random
import warnings
from collections import defaultdict
from pathlib import Path

from common import row

from fst_analogy import LeftOutWarning, Morphology
from fst_analogy.interop import lexicon_rows

TAG_MAP = Path(__file__).parents[1] / "grammars" / "apertium" / "tags.tsv"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analyser", type=Path)
    warnings.simplefilter("ignore", LeftOutWarning)
    verbs = [r for r in lexicon_rows(parser.parse_args().analyser, TAG_MAP) if r.tags[0] == "V"]
    lemmas = sorted({r.lemma for r in verbs})
    held = set(random.Random(0).sample(lemmas, len(lemmas) // 10))
    gold = [r for r in verbs if r.lemma in held]
    morphology = Morphology.learn([r for r in verbs if r.lemma not in held])
    readings = defaultdict(set)
    for lemma, form, tags in verbs:
        readings[form].add((lemma, tags))
    best = morphology.analyze_batch([r.form for r in gold], 1)
    right = sum(
        any((b.lemma, b.tags) in readings[r.form] for b in found)
        for r, found in zip(gold, best, strict=True)
    )
    row(
        "Held-out lemmas",
        "Forms",
        "Inflected rightly",
        "Best analysis is one of Apertium's",
        "Its lemma is the row's",
    )
    row(*["---"] * 5)
    row(
        f"{len(held)} of {len(lemmas):,}",
        f"{len(gold):,}",
        f"{morphology.evaluate(gold)['accuracy']:.1f}%",
        f"{100 * right / len(gold):.1f}%",
        f"{morphology.evaluate(gold, 'analyze')['accuracy']:.1f}%",
    )


if __name__ == "__main__":
    main()
