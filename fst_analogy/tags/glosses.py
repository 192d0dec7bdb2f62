"""Splits Leipzig glosses into categories, and joins categories into glosses again.

A table may write `1SG.PST` as one tag, but it is compared with other tags as the three categories
`1`, `SG` and `PST`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

ACTS_ON = ">"
"""Stands between an agent and a patient, as in `1SG>3PL`, and counts as a category."""

_PERSON = r"[1-4](?=(?:[MFN]?(?:SG|PL|DU)|[SPD])[MFN]?(?![^\W_]))"
_WITHIN = r"[^._>\s-]|(?<=\d)-(?=\d+\b)"
_CATEGORY = re.compile(rf"V\.(?:PTCP|CVB|MSDR)\b|{_PERSON}|>|(?:{_WITHIN})+", re.IGNORECASE)
_HAS_PERSON = re.compile(_PERSON, re.IGNORECASE)
_OTHER_NOTATION = re.compile(r"[()=<\[+]|^[._-]|[_-]$")


@lru_cache(maxsize=65536)
def _split(tag: str) -> tuple[str, ...]:
    # In a gloss such as `1SG:SBJ` the colon parts categories too.
    text = tag.replace(":", ".") if _HAS_PERSON.search(tag) else tag
    found = () if _OTHER_NOTATION.search(tag) else _CATEGORY.findall(text)
    return tuple(found) or (tag,)


def categories(tags: Iterable[str]) -> tuple[str, ...]:
    """Splits glosses into categories. `V.PTCP`, `NOM(1,SG)` and `Case=Nom` each stay whole."""
    return tuple(chain.from_iterable(map(_split, tags)))


class GlossWriter:
    """Joins categories into tags, with the separators that the table's columns use.

    If the table has `1SG.PST`, then `3`, `PL` and `PRS` are joined as `3PL.PRS`.
    """

    def __init__(self, columns: Iterable[Sequence[str]]) -> None:
        self._joints: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._joins_persons = False
        for tags in columns:
            text, end, spans = ";".join(tags), 0, []
            for category in categories(tags):
                start = text.index(category, end)
                spans.append((category, start, end := start + len(category)))
            for (a, _, end), (b, start, _) in pairwise(spans):
                self._joins_persons |= start == end and ACTS_ON not in (a, b)
                for context in ((a, b), (a,), ()) if start > end else ():
                    self._joints[context][text[end:start]] += 1

    def __call__(self, wanted: Sequence[str]) -> tuple[str, ...]:
        tags = list(wanted[:1])
        for a, b in pairwise(wanted):
            seen = self._joints.get((a, b)) or self._joints.get((a,)) or self._joints.get(())
            joint = seen.most_common(1)[0][0] if seen else ";"
            if (self._joins_persons or ACTS_ON in (a, b)) and _split(a + b) == (a, b):
                joint = ""
            if ";" in joint or _split(tags[-1] + joint + b) != (*_split(tags[-1]), b):
                tags.append(b)
            else:
                tags[-1] += joint + b
        return tuple(tags)
