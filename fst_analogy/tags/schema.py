"""Lists the dimensions of the UniMorph schema, such as tense, and the features of each."""

import re
from functools import lru_cache

_DIMENSIONS = {
    "aktionsart": "ACCMP ACH ACTY ATEL DUR DYN PCT SEMEL STAT TEL",
    "animacy": "ANIM HUM INAN NHUM",
    "argument marking": "ARGAC3S",
    "aspect": "HAB IPFV ITER PFV PRF PROG PROSP",
    "case": "ABL ABS ACC ALL ANTE APPRX APUD AT AVR BEN BYWAY CIRC COM COMPV DAT EQTV ERG ESS FRML "
    "GEN IN INS INTER NOM NOMS ON ONHR ONVR POST PRIV PROL PROPR PROXM PRP PRT REL REM SUB "
    "TERM TRANS VERS VOC",
    "comparison": "AB CMPR EQT RL SPRL",
    "definiteness": "DEF INDF NSPEC SPEC",
    "deixis": "ABV BEL EVEN MED NOREF NVIS PHOR PROX REF1 REF2 REMT VIS",
    "evidentiality": "ASSUM AUD DRCT FH HRSY INFER NFH NVSEN QUOT RPRT SEN",
    "finiteness": "FIN NFIN",
    "gender": "BANTU FEM MASC NAKH NEUT",
    "information structure": "FOC TOP",
    "interrogativity": "DECL INT",
    "language-specific": "LGSPEC1 LGSPEC2",
    "mood": "ADM AUNPRP AUPRP COND DEB DED IMP IND INTEN IRR LKLY OBLIG OPT PERM POT PURP REAL "
    "SBJV SIM",
    "number": "DU GPAUC GRPL INVN PAUC PL SG TRI",
    "part of speech": "ADJ ADP ADV ART AUX CLF COMP CONJ DET INTJ N NUM PART PRO PROPN V V.CVB "
    "V.MSDR V.PTCP",
    "person": "0 1 2 3 4 EXCL INCL OBV PRX",
    "polarity": "NEG POS",
    "politeness": "AVOID COL ELEV FOREG FORM HIGH HUMB INFM LIT LOW POL STELEV STSUPR",
    "possession": "ALN NALN PSS1D PSS1DE PSS1DI PSS1P PSS1PE PSS1PI PSS1S PSS2D PSS2DF PSS2DM "
    "PSS2P PSS2PF PSS2PM PSS2S PSS2SF PSS2SFORM PSS2SINFM PSS2SM PSS3D PSS3DF PSS3DM PSS3P PSS3PF "
    "PSS3PM PSS3S PSS3SF PSS3SM PSSD",
    "switch-reference": "CN_R_MN DS DSADV LOG OR SEQMA SIMMA SS SSADV",
    "tense": "1DAY FUT HOD IMMED PRS PST RCT RMT",
    "valency": "APPL CAUS DITR IMPRS INTR RECP REFL TR",
    "voice": "ACFOC ACT AGFOC ANTIP BFOC CFOC DIR IFOC INV LFOC MID PASS PFOC",
}

SIZES = {name: len(features.split()) for name, features in _DIMENSIONS.items()}

_HOMES = {tag: name for name, features in _DIMENSIONS.items() for tag in features.split()}


# `_UNLISTED` has features that real tables use and `_DIMENSIONS` lacks. `_SPELLINGS` has other
# spellings of listed features. Each pattern in `_FAMILIES` matches tags that count as one feature.
_UNLISTED = {"LOC": "case", "VISU": "evidentiality", "MPOL": "politeness"}
_SPELLINGS = {"NDEF": "INDF", "OBVI": "OBV", "PROXI": "PRX", "RPHT": "RPRT", "STELV": "STELEV"}
_FAMILIES = {
    "ARGAC3S": r"ARG.+",
    "BANTU": r"BANTU?\d[\d-]*",
    "NAKH": r"NAKH\d+",
    "LGSPEC1": r"LGSPEC(0*1)?",
}


# The names that grammars and the Leipzig rules have for UniMorph's features. An abbreviation that
# may mean two things, such as `subj` or `perf`, is not among them.
_OTHER_NAMES = {
    "SG": "singular sing", "PL": "plural plur", "DU": "dual",
    "1": "1st first", "2": "2nd second", "3": "3rd third",
    "MASC": "masculine m", "FEM": "feminine f", "NEUT": "neuter",
    "NOM": "nominative", "ACC": "accusative", "GEN": "genitive", "DAT": "dative",
    "ABL": "ablative", "VOC": "vocative", "LOC": "locative", "INS": "instrumental instr",
    "ERG": "ergative", "ABS": "absolutive", "PRT": "partitive",
    "PRS": "present pres", "PST": "past", "FUT": "future",
    "IND": "indicative", "SBJV": "subjunctive", "IMP": "imperative", "COND": "conditional",
    "PFV": "perfective", "IPFV": "imperfective", "PRF": "perfect", "PROG": "progressive",
    "ACT": "active", "PASS": "passive", "NEG": "negative", "INT": "interrogative",
    "DEF": "definite", "INDF": "indefinite", "CMPR": "comparative", "SPRL": "superlative",
    "NFIN": "infinitive inf",
}  # fmt: skip
_UNIMORPH_NAMES = {n.upper(): tag for tag, names in _OTHER_NAMES.items() for n in names.split()}


def unimorph_name(category: str) -> str:
    """`PL` for `pl` or `Plural`. A category that has no other name comes back in capitals."""
    name = category.upper().replace(";", ",").replace(", ", ",")
    return _UNIMORPH_NAMES.get(name, name)


@lru_cache(maxsize=8192)
def dimensions(category: str) -> frozenset[str]:
    """What the category says something about, such as `number` for `Plural`."""
    return frozenset(dimension for dimension, _ in features(unimorph_name(category)))


def features(tag: str) -> set[tuple[str, str]]:
    """The dimension and feature of each part of a tag such as `IN+ESS` or `NOM(1;SG)`.

    Numbered noun classes, such as `BANTU3` and `BANTU4`, count as one feature. So do all the tags
    that mark an argument, which start with `ARG`.
    """
    names = re.findall(r"[^\s;,()+/]+", tag.upper())
    if re.search(r"\(.*\b[0-4]\b", tag):
        names[0] = f"ARG{names[0]}"  # With a person, the case is an argument's and not the word's.
    found = set()
    for name in names:
        family = (usual for usual, pattern in _FAMILIES.items() if re.fullmatch(pattern, name))
        name = next(family, _SPELLINGS.get(name, name)).replace("LGSPEC0", "LGSPEC")
        own = "language-specific" if name.startswith("LGSPEC") else _UNLISTED.get(name)
        if dimension := _HOMES.get(name, own):
            found.add((dimension, name))
    return found


def listed_features(tag: str) -> set[tuple[str, str]]:
    """Like `features`, but counts as Fam's thesis does.

    Only a whole tag that the schema lists, or a numbered noun class, has a feature. So `IN+ESS` has
    none.
    """
    name = re.sub(r"^(BANTU|NAKH)\d+$", r"\1", tag.upper())
    return {(_HOMES[name], name)} if name in _HOMES else set()
