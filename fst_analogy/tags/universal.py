"""Converts UniMorph's tags to the parts of speech and features of Universal Dependencies."""

import re
from collections import defaultdict
from functools import lru_cache

from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import TagSet, part_of_speech, word_class

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
_UPOS_OF = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "CLF": "NOUN"}

# `Imp:IPFV` is a value and its UniMorph tag. With no colon, the tag is the value in capitals.
_FEATURES = {
    "Animacy": "Anim Hum Inan Nhum",
    "Aspect": "Hab Imp:IPFV Iter Perf:PFV Prog Prosp",
    "Case": "Abl Abs Acc Ben Com Dat Erg Ess Gen Ins Loc Nom Voc Par:PRT Tra:TRANS Ter:TERM "
    "Abe:PRIV Ine:IN+ESS Ill:IN+ALL Ela:IN+ABL Ade:AT+ESS All:AT+ALL Sup:ON+ESS Sub:ON+ALL "
    "Del:ON+ABL",
    "Definite": "Def Ind:INDF Spec",
    "Degree": "Cmp:CMPR Equ:EQT Sup:SPRL",
    "Evident": "Fh Nfh",
    "Gender": "Fem Masc Neut",
    "Mood": "Adm Cnd:COND Imp Ind Irr Opt Pot Prp:PURP Qot:QUOT Sub:SBJV",
    "Number": "Dual:DU Pauc Plur:PL Sing:SG Tri",
    "Person": "0 1 2 3 4",
    "Polarity": "Neg Pos",
    "Polite": "Elev Form Humb Infm",
    "Tense": "Fut Past:PST Pres:PRS",
    "VerbForm": "Conv:V.CVB Fin Inf:NFIN Part:V.PTCP Vnoun:V.MSDR",
    "Voice": "Act Antip Cau:CAUS Mid Pass Rcp:RECP",
}
_FEATURE_OF = {
    tag or value.upper(): f"{name}={value}"
    for name, values in _FEATURES.items()
    for value, _, tag in (each.partition(":") for each in values.split())
}
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*")


@lru_cache(maxsize=4096)
def upos_of(tag: str) -> str | None:
    name = tag.upper() if tag.upper() in UPOS else word_class(tag)
    return name and _UPOS_OF.get(name, name)


@lru_cache(maxsize=4096)
def feature_of(tag: str) -> str | None:
    return tag if _FEATURE.fullmatch(tag) else _FEATURE_OF.get(tag.upper())


def to_universal(tags: TagSet) -> tuple[str, str]:
    """UPOS and FEATS as CoNLL-U writes them. A tag with no counterpart is left out."""
    first = tags[0] if tags[0] in UPOS else part_of_speech(tags) or tags[0]
    values = defaultdict(set)
    for feature in filter(None, map(feature_of, categories(tags))):
        name, _, value = feature.partition("=")
        values[name].update(value.split(","))
    feats = [
        f"{name}={','.join(sorted(values[name], key=str.lower))}"
        for name in sorted(values, key=str.lower)
    ]
    return upos_of(first) or "X", "|".join(feats) or "_"
