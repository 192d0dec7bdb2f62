"""Fits and prints the weights for new lemmas, or those for the words of a text.

    python benchmarks/fit_text.py DATA FOLDER lemmas|text

The first belong in `discovery/lemmas.py`. The second belong in `text/doubt.py` and in
`learning/frequent_words.py`, and depend on the first. Archives are kept in FOLDER.
It needs `pip install wordfreq simplemma`. The words are wordfreq's, and their right lemmas are
taken from simplemma's dictionaries. English, Hungarian and Turkish take no part, and the weights
for lemmas see none of the languages that have a large list.
"""

import argparse
import math
from collections import defaultdict
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed
from lists import CODES, SMALL, archive, lemma_in_dictionary, made_up_text, word_list
from scipy.optimize import minimize

from fst_analogy.discovery.lemmas import gather
from fst_analogy.formats.text.frequencies import to_counts
from fst_analogy.learning import frequent_words

SIZES = "low", "medium"
WITH_LIST = [*SMALL, "czech", "dutch", "finnish", "french", "german", "spanish", "swedish"]
WITHOUT_LIST = sorted(
    CODES.keys() - {"english", "hungarian", "turkish", "arabic", "bengali", "hebrew"}
)
"""The last three are left out because their lists and their tables are spelt differently."""
LEMMAS = 5000
SHRINKING = 5
WARINESS = 1.25
"""Where a table has no nouns, changing a word wrongly counts this many times leaving it wrongly."""


def lemma_examples(data, folder, language, size):
    """A lemma is right if the dictionary gives it to most of its commonest forms."""
    table = archive(data, folder, language, size)
    lemmas, evidence = gather(table.patterns, to_counts(word_list(language)), table.lookup)
    examples = []
    for found, features in list(zip(lemmas, evidence, strict=True))[:: 1 + len(lemmas) // LEMMAS]:
        votes = [lemma_in_dictionary(f, language) == found.lemma.lower() for f in found.forms[:5]]
        examples.append(("lemmas", [features], int(2 * sum(votes) > len(votes)), 1))
    return examples


def text_examples(data, folder, language, size, verbs, with_list):
    """For a made-up text, in which each token chooses among its readings and the word itself."""
    with patch.object(frequent_words, "MIN_COUNT", math.inf):
        table = archive(
            data, folder / "unsettled" if with_list else folder, language, size, verbs, with_list
        )
    if not table:
        return []
    text, counts, examples = table.text, to_counts(word_list(language) if with_list else {}), []
    choices = (
        frequent_words.choices(counts, counts.total(), table.lookup, text.doubt) if counts else ()
    )
    frequent = {word: options for word, _, options in choices}
    for word, count in made_up_text(language).items():
        if options := frequent.get(word):
            group = f"frequent words, {text.doubt.coverage.has_nouns=}"
        else:
            group = text.doubt.coverage
            doubtful = [r for r in table.analyze(word, 1) if text.is_doubtful(word, r)]
            options = [
                (r, text.signs(word)) for r in doubtful if not (with_list and r.source == "filled")
            ]
        lemmas = [word, *(reading.lemma.lower() for reading, _ in options)]
        if options and (right := lemma_in_dictionary(word, language)) in lemmas:
            weight = count * WARINESS ** (right == word and not text.doubt.coverage.has_nouns)
            examples.append((str(group), [own for _, own in options], lemmas.index(right), weight))
    return examples


def fit(examples):
    """A softmax over each example's options, of which the first has no features and scores 0."""
    options, right, weights = zip(*examples, strict=True)
    features = np.array([own for each in options for own in ([0] * len(each[0]), *each)], float)
    sizes, weights = np.array([1 + len(each) for each in options]), np.array(weights)
    starts = np.cumsum(sizes) - sizes

    def loss(w):
        scores = features @ w
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - totals.repeat(sizes)) * weights.repeat(sizes)
        slope = expected @ features - weights @ features[starts + right]
        return weights @ (
            totals - scores[starts + right]
        ) + SHRINKING * w @ w, slope + 2 * SHRINKING * w

    return minimize(loss, np.zeros(features.shape[1]), jac=True).x.round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", choices=["lemmas", "text"])
    args = parser.parse_args()
    if args.model == "lemmas":
        examples_of, runs = lemma_examples, product(SMALL, SIZES)
    else:
        examples_of = text_examples
        runs = [
            *product(WITHOUT_LIST, SIZES, [False, True], [False]),
            *product(WITH_LIST, SIZES, [False, True], [True]),
        ]
    groups = defaultdict(list)
    for found in Parallel(-1)(delayed(examples_of)(args.data, args.folder, *run) for run in runs):
        for group, *example in found:
            groups[group].append(example)
    for group, examples in sorted(groups.items()):
        print(f"{group}: {fit(examples)}")


if __name__ == "__main__":
    main()
