"""Scores the analysis of running text against a treebank, a word at a time."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

from fst_analogy.errors import InputError
from fst_analogy.formats.tables.conllu import Word
from fst_analogy.text.analyzer import Analyze
from fst_analogy.text.annotator import Annotator

_SCORED = frozenset(
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree "  # noqa: SIM905
    "VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite".split()
)
"""The features that the scorer of Universal Dependencies compares."""


def score_tokens(analyze: Analyze, words: Mapping[Word, int]) -> dict[str, float]:
    """Scores the words of a treebank, each weighted by its count, in percent.

    The figures named `unseen_...` cover only the words whose form the training table lacks. As in
    the scorer of Universal Dependencies, only the universal features are compared, and any lemma is
    right for a word that has no gold lemma.
    """
    annotate = Annotator(analyze).annotate
    totals: dict[str, Counter[str]] = {"": Counter(), "unseen_": Counter()}
    for word, count in words.items():
        form, lemma, upos, feats = word.form, word.lemma, word.upos, universal_features(word.feats)
        bare, tagged = annotate(form), annotate(form, "_", upos)
        right = {
            "tokens": True,
            "accuracy": not lemma or is_same(bare.lemma, lemma),
            "accuracy_given_upos": not lemma or is_same(tagged.lemma, lemma),
            "upos": bare.upos == upos,
            "features": universal_features(bare.feats) == feats,
            "features_given_upos": universal_features(tagged.feats) == feats,
        }
        for group in ["", "unseen_"][: 2 - _is_attested(analyze, form)]:
            totals[group].update({name: count * is_right for name, is_right in right.items()})
    return {
        group + name: count if name == "tokens" else 100 * count / counts["tokens"]
        for group, counts in totals.items()
        for name, count in counts.items()
    }


def universal_features(feats: str) -> frozenset[str]:
    return frozenset(f for f in feats.split("|") if f.partition("=")[0] in _SCORED)


def is_same(a: str, b: str) -> bool:
    return unicodedata.normalize("NFC", a) == unicodedata.normalize("NFC", b)


def _is_attested(analyze: Analyze, form: str) -> bool:
    try:
        return any(reading.source == "attested" for reading in analyze(form, None, None))
    except InputError:
        return False
