"""Scores the analysis of running text against a treebank, a word at a time."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

from fst_analogy.errors import InputError
from fst_analogy.records import Triple
from fst_analogy.runtime.annotator import Analyze, Annotator
from fst_analogy.tags import parse_tags
from fst_analogy.universal import to_universal


def score_tokens(analyze: Analyze, words: Mapping[Triple, int]) -> dict[str, float]:
    """Percentages over all words with a lemma, and over those whose form the table lacks."""
    annotate = Annotator(analyze).annotate
    totals: dict[str, Counter[str]] = {"": Counter(), "unseen_": Counter()}
    for (lemma, form, tags), count in words.items():
        upos, feats = to_universal(parse_tags(tags))
        bare, tagged = annotate(form), annotate(form, "_", upos)
        right = {
            "tokens": True,
            "accuracy": _same(bare.lemma, lemma),
            "accuracy_given_upos": _same(tagged.lemma, lemma),
            "upos": bare.upos == upos,
            "features": bare.feats == feats,
            "features_given_upos": tagged.feats == feats,
        }
        for group in ["", "unseen_"][: 2 - _is_attested(analyze, form)]:
            totals[group].update({name: count * is_right for name, is_right in right.items()})
    return {
        group + name: count if name == "tokens" else 100 * count / counts["tokens"]
        for group, counts in totals.items()
        for name, count in counts.items()
    }


def _same(a: str, b: str) -> bool:
    return unicodedata.normalize("NFC", a) == unicodedata.normalize("NFC", b)


def _is_attested(analyze: Analyze, form: str) -> bool:
    try:
        return any(reading.source == "attested" for reading in analyze(form, None, None))
    except InputError:
        return False
