"""Fits the weights in `discovery/lemmas.py` or those in `text/doubt.py`, and prints them.

    python benchmarks/fit_text.py DATA FOLDER lemmas|doubt

Archives are kept in FOLDER. Those with a list depend on the weights for lemmas, so fit these first.
It needs `pip install wordfreq simplemma`. The words are wordfreq's, and their right lemmas are
taken from simplemma's dictionaries. English, Hungarian and Turkish take no part, and the weights
for lemmas see none of the languages that have a large list.
"""

import argparse
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from lists import CODES, SMALL, archive, lemma_in_dictionary, made_up_text, word_list
from scipy.optimize import minimize

from fst_analogy.discovery.lemmas import Evidence, gather
from fst_analogy.formats.text.frequencies import to_counts
from fst_analogy.text.doubt import Signs

SIZES = "low", "medium"
WITH_LIST = [*SMALL, "czech", "dutch", "french", "german", "spanish"]
WITHOUT_LIST = sorted(
    CODES.keys() - {"english", "hungarian", "turkish", "arabic", "bengali", "hebrew"}
)
"""The last three are left out because their lists and their tables are spelt differently."""
LEMMAS = 5000
WARINESS = 1.25
"""Where a table has no nouns, changing a word wrongly counts this many times leaving it wrongly."""


def lemma_examples(data, folder, language, size):
    """A lemma is right if the dictionary gives it to most of its commonest forms."""
    table = archive(data, folder, language, size)
    lemmas, evidence = gather(table.patterns, to_counts(word_list(language)), table.lookup)
    examples = []
    for found, features in list(zip(lemmas, evidence, strict=True))[:: 1 + len(lemmas) // LEMMAS]:
        votes = [lemma_in_dictionary(f, language) == found.lemma.lower() for f in found.forms[:5]]
        examples.append(("lemmas", features, 2 * sum(votes) > len(votes), 1))
    return examples


def doubt_examples(data, folder, language, size, verbs, with_list):
    """The tokens of a made-up text for which either the reading or the word itself is right."""
    if not (table := archive(data, folder, language, size, verbs, with_list)):
        return []
    text, examples = table.text, []
    for word, count in made_up_text(language).items():
        for best in table.analyze(word, 1):
            right = lemma_in_dictionary(word, language)
            if text.is_doubtful(word, best) and right in (word, best.lemma.lower()):
                signs = text.doubt.signs(word, best, text.is_listed(word))
                is_wary = right == word and not text.doubt.coverage.has_nouns
                examples.append(
                    (text.doubt.coverage, signs, right != word, count * WARINESS**is_wary)
                )
    return examples


def fit(examples):
    """Logistic regression, with a little shrinking."""
    features, right, weights = (np.array(own, float) for own in zip(*examples, strict=True))
    signed = features * (2 * right[:, None] - 1)

    def loss(w):
        odds = signed @ w
        slope = -(weights / (1 + np.exp(odds))) @ signed
        return weights @ np.logaddexp(0, -odds) + 5 * w @ w, slope + 10 * w

    return minimize(loss, np.zeros(features.shape[1]), jac=True).x.round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", choices=["lemmas", "doubt"])
    args = parser.parse_args()
    if args.model == "lemmas":
        record, examples_of, runs = Evidence, lemma_examples, product(SMALL, SIZES)
    else:
        record, examples_of = Signs, doubt_examples
        runs = [
            *product(WITHOUT_LIST, SIZES, [False, True], [False]),
            *product(WITH_LIST, SIZES, [False, True], [True]),
        ]
    groups = defaultdict(list)
    for found in Parallel(-1)(delayed(examples_of)(args.data, args.folder, *run) for run in runs):
        for group, *example in found:
            groups[group].append(example)
    for group, examples in sorted(groups.items()):
        print(f"{group}: {record(*fit(examples))},")


if __name__ == "__main__":
    main()
