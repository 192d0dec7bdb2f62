"""Keeps together the person, number and role of each argument that a word agrees with.

The order of most categories means nothing: `PST.1SG` is `1SG.PST`. But `1SG.SBJ.3PL.OBJ` and
`3PL.SBJ.1SG.OBJ` have the same categories, and are two cells. So where a tag set has several
persons or numbers, the categories of each argument are bound into one *unit*. Any other category
is a unit by itself. Two tag sets name the same cell if they have the same units.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fst_analogy.tags.glosses import ACTS_ON, categories
from fst_analogy.tags.schema import dimensions, unimorph_name

_JOINT = "\x1f"
"""Stands between the categories of a unit. It is a control character, which no tag has."""
_LATER = "\x1e"
"""Records the order of arguments that have no role, so that `1SG.3PL` differs from `3PL.1SG`. The
first such argument has no mark, the second has one, and so on."""

# Each category is reduced to one character, so that a regular expression can find the arguments.
# `p` is a person, `n` a number, `g` a gender or the like, `r` a role and `c` a case.
_KINDS = {
    "p": "1 2 3 4",
    "n": "SG PL DU TRI PAUC",
    "g": "MASC FEM NEUT N INCL EXCL IN EX ANIM INAN HUM FORM INFM OBV PRX",
    "r": "SBJ SUBJ SUBJECT OBJ OBJECT POSS PSS POSSESSOR A S P O IO DO AGT AGENT PAT PATIENT",
    "c": "NOM ACC ERG ABS DAT",
    ">": ACTS_ON,
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_PERSON_AND_NUMBER = "(?:np(?!n)g*|pg*n?g*)"
_NUMBER_AFTER_PERSON = re.compile("[MFN]?(SG|PL|DU|[SPD])[MFN]?")
_NUMBER_WITH_PERSON = re.compile("(SG|PL|DU|[SP])[1-4]")
_ROLE = re.compile("[r>]")


@lru_cache(maxsize=65536)
def units(tags: tuple[str, ...]) -> tuple[str, ...]:
    """Splits the tags into units. `1SG.PST` has three, and `1SG.SBJ.3PL.OBJ` has two."""
    names = list(categories(tags))
    kinds, found = _find_arguments(names)
    if len(found) == 1:
        # A lone argument is bound only if another number, or another person beside its role, could
        # be confused with it. So `1SG.POSS.PL` is bound. `1;2;3;PL` is not, as it is one form for
        # three persons.
        rest = kinds[: found[0].start()] + kinds[found[0].end() :]
        if not ("n" in rest or ("p" in rest and _ROLE.search(found[0][0]))):
            return tuple(names)
    unmarked = 0
    for match in found:
        unit = _JOINT.join(names[slice(*match.span())])
        if not _ROLE.search(match[0]):
            unit, unmarked = unit + _LATER * unmarked, unmarked + 1
        names[slice(*match.span())] = [unit, *[""] * (len(match[0]) - 1)]
    return tuple(filter(None, names))


def arguments(tags: tuple[str, ...]) -> list[str]:
    """The units of the arguments that have a role, such as `1SG.OBJ`, even if there is only one."""
    names = categories(tags)
    found = _find_arguments(names)[1]
    return [_JOINT.join(names[slice(*m.span())]) for m in found if _ROLE.search(m[0])]


def categories_of(bound: Iterable[str]) -> tuple[str, ...]:
    """The categories of these units, in order."""
    return tuple(name for unit in bound for name in unit.rstrip(_LATER).split(_JOINT))


def meaning(unit: str) -> str:
    """A key shared by units that differ only in capitals, order or synonyms (`PL`, `plural`)."""
    names = sorted(map(unimorph_name, categories_of([unit])))
    return _JOINT.join(names) + _LATER * unit.count(_LATER)


def slot(unit: str) -> str:
    """A key shared by arguments with the same role, such as all subjects.

    A unit of a single category is returned unchanged.
    """
    if len(names := categories_of([unit])) == 1:
        return unit
    roles = (name for name in map(unimorph_name, names) if _KIND_OF.get(name, "-") in "rc>")
    return _JOINT + _JOINT.join(roles) + _LATER * unit.count(_LATER)


def topics(unit: str) -> frozenset[str]:
    """What the unit gives a value for: its dimensions, such as `number`, or an argument's slot.

    Two different units contradict each other if they share a topic, as `SG` and `PL` do.
    """
    return frozenset([slot(unit)]) if _JOINT in unit else dimensions(unit)


def _find_arguments(names: Sequence[str]) -> tuple[str, list[re.Match[str]]]:
    """A string with the kind of each category, and a match in that string for each argument.

    `PST.1SG.SBJ.3PL.OBJ` gives `-pnrpnr`, in which `pnr` is matched twice.
    """
    kinds = ""
    for name in map(unimorph_name, names):
        if kinds.endswith("p") and _NUMBER_AFTER_PERSON.fullmatch(name):
            kinds += "n"
        else:
            kinds += "p" if _NUMBER_WITH_PERSON.fullmatch(name) else _KIND_OF.get(name, "-")
    # With at most one person, a case such as `ERG` is the case of the word itself. With several, it
    # gives an argument's role, as in `1SG.ERG.3PL.ABS`.
    kinds = kinds.replace("c", "r" if kinds.count("p") > 1 else "-")
    ends_with_role = re.search(f"{_PERSON_AND_NUMBER}r[^p]*$", kinds)
    if re.match("[^p]*rn?p", kinds) and not ends_with_role:
        pattern = f"[r>]?{_PERSON_AND_NUMBER}"
    else:
        pattern = f">?{_PERSON_AND_NUMBER}r?"
    return kinds, [match for match in re.finditer(pattern, kinds) if re.search("[nr>]", match[0])]
