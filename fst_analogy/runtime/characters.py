"""Finds a character's base letter, its marks and its look-alikes in Unicode's data."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from fst_analogy.first_use import import_late

_INVISIBLE = re.compile("VARIATION SELECTOR|GRAPHEME JOINER|TATWEEL")
_APOSTROPHE = re.compile(
    "APOSTROPHE$|^(LEFT |RIGHT )?SINGLE (HIGH-REVERSED-9 )?QUOTATION MARK$|^(ACUTE|GRAVE) ACCENT$"
    "|^(MODIFIER LETTER )?PRIME$|^MODIFIER LETTER (TURNED|REVERSED) COMMA$|GERESH$|SALTILLO$"
)
_BARRED = re.compile(r"(LATIN SMALL LETTER )(?:DOTLESS (\w)|(\w) WITH (?:STROKE|BAR))")
_SAME_TEXT = re.compile("<(wide|narrow|compat|noBreak|font|initial|medial|final|isolated)>")


class Parts(NamedTuple):
    base: str
    """The character in lower case and without its marks, such as `e` for `É`. It is empty for a
    mark or an invisible character."""
    marks: frozenset[str]
    """The character's diacritics. A letter that Unicode does not decompose, such as `ł` or `ß`,
    serves as its own mark: `ł` has the base `l` and the mark `ł`."""


def is_optional_mark(character: str) -> bool:
    """Whether this is a mark that writers may leave out, such as an accent or a vowel point.

    Indic vowel signs, viramas and the voicing marks of kana are never left out.
    """
    kind = unicodedata.combining(character)
    return kind >= 200 or (0 < kind <= 36 and kind not in (8, 9))


def is_unstable(character: str) -> bool:
    """Whether Unicode's composition may change it, or join it to the character before it."""
    is_jamo = "\u1100" <= character <= "\u11ff"
    is_mark = unicodedata.category(character)[0] == "M"
    return is_jamo or is_mark or not unicodedata.is_normalized("NFC", character)


def is_invisible(character: str) -> bool:
    name = unicodedata.name(character, "")
    return unicodedata.category(character) == "Cf" or bool(_INVISIBLE.search(name))


@lru_cache(maxsize=16384)
def parts(character: str) -> Parts:
    """Splits a character into its base and its marks.

    Every kind of apostrophe has the base `'`, every hyphen or dash `-`, and every space ` `.
    """
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    if is_invisible(character):
        return Parts("", frozenset())
    if category in ("Pd", "Zs") or (category[0] != "M" and _APOSTROPHE.search(name)):
        return Parts({"Pd": "-", "Zs": " "}.get(category, "'"), frozenset())
    base, marks = "", set()
    form = "NFKD" if _SAME_TEXT.match(unicodedata.decomposition(character)) else "NFD"
    for piece in unicodedata.normalize(form, character).lower():  # type: ignore[arg-type]
        if is_optional_mark(piece):
            marks.add(piece)
            continue
        if barred := _BARRED.fullmatch(unicodedata.name(piece, "")):
            bare = unicodedata.lookup(barred[1] + (barred[2] or barred[3]))
        else:
            bare = piece.casefold()
        base += bare
        marks.update(piece if barred or len(bare) > 1 else "")
    return Parts(base, frozenset(marks))


def script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def look_alikes(character: str) -> set[str]:
    """Finds the characters that look like this one in Unicode's list of confusables.

    The list takes about 10 ms to load, so it is read only on first use.
    """
    near = {other for other in _confusables(character) if len(other) == 1}
    return near.union(*map(_confusables, near)) - {character}


def _confusables(character: str) -> set[str]:
    # The list wraps each right-to-left character in direction marks.
    others = _listed().get(f"\u200e{character}\u200e") or _listed().get(character, [])
    return {other["c"].strip("\u200e") for other in others}


@cache
def _listed() -> dict[str, list[dict[str, str]]]:
    # The file is read directly, because the loader in `confusable_homoglyphs` imports Python's HTTP
    # client, which is slower than reading the list.
    data = import_late("pkgutil").get_data("confusable_homoglyphs", "confusables.json")
    listed: dict[str, list[dict[str, str]]] = json.loads(data)
    return listed
