"""Gives a word of a treebank or a pipeline what it lacks: lemma, part of speech and features."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.runtime.oddities import oddity
from fst_analogy.tags.sets import NO_TAGS, parse_tags
from fst_analogy.tags.universal import feature_of, to_universal, upos_of
from fst_analogy.text.analyzer import Analyze
from fst_analogy.text.memo import REMEMBERED

_READINGS = 50
"""Searched for one with a given lemma."""


class Annotation(NamedTuple):
    """As CoNLL-U writes them: `_` is not given."""

    lemma: str
    upos: str
    feats: str


class Annotator:
    """What is given narrows the readings, and stays. Running text repeats itself, so the latest
    answers are kept."""

    def __init__(self, analyze: Analyze) -> None:
        self._analyze = analyze
        self._universal = lru_cache(None)(lambda tags: to_universal(parse_tags(tags)))
        self.annotate = lru_cache(REMEMBERED)(self.annotate_afresh)

    def annotate_afresh(
        self, form: str, lemma: str = "_", upos: str = "_", feats: str = "_"
    ) -> Annotation:
        known = None
        if upos != "_" or feats != "_":
            # A tagger's own labels, such as spaCy's SPACE, say nothing here.
            given = [upos] * bool(upos_of(upos)) + list(filter(feature_of, feats.split("|")))
            known = ";".join(given) or None
        try:
            readings = self._analyze(form, 1 if lemma == "_" else _READINGS, known)
        except InputError:  # It is too long to be a word, or is no text.
            readings = []
        if lemma == "_":
            lemma = readings[0].lemma if readings else form
        else:
            readings = [reading for reading in readings if reading.lemma == lemma]
        if readings and (tags := readings[0].tags) != NO_TAGS:
            own_upos, own_feats = self._universal(tags)
        else:
            own_upos, own_feats = _kind(form), "_"
        if feats == "_" and upos in ("_", own_upos):
            feats = own_feats
        return tuple.__new__(Annotation, (lemma, own_upos if upos == "_" else upos, feats))


def _kind(form: str) -> str:
    if (kind := oddity(form)) == "symbol" and unicodedata.category(form[0])[0] == "P":
        return "PUNCT"
    return {"number": "NUM", "symbol": "SYM", "address": "SYM"}.get(kind or "", "X")
