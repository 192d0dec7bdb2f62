"""Turns the tags that a caller already knows into what a reading must have."""

from collections import defaultdict
from collections.abc import Sequence

from fst_analogy.archive.weights import BY_PART, GUESSED, TIER
from fst_analogy.labels import spell_tags
from fst_analogy.runtime._lookup import Constraint
from fst_analogy.tags.arguments import arguments, meaning
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import NO_TAGS, TagInventory, parse_tags
from fst_analogy.tags.universal import feature_of, upos_of

_NEAREST = {"AUX": "VERB", "SCONJ": "CCONJ"}
"""A table that lacks a part of speech on the left is taken to tag those words with the one on the
right. For example, a query for `AUX` then matches verbs."""


class Constraints:
    def __init__(self, tags: Sequence[str], by_part: bool) -> None:
        self._by_part = by_part
        self._inventory = TagInventory([(own,) for own in categories(tags)])
        self._alike: dict[str | None, list[str]] = defaultdict(list)
        for tag in tags:
            for own in categories([tag]):
                for name in {own, upos_of(own), feature_of(own)} - {None}:
                    self._alike[name].append(tag)
        self._by_argument: dict[str, list[str]] = defaultdict(list)
        for tag in tags:
            for unit in arguments((tag,)):
                self._by_argument[meaning(unit)].append(tag)

    def __call__(self, text: str) -> list[Constraint]:
        """Returns the constraints to try in turn: all the tags, and then the part of speech alone.

        A feature that the table has no tag for is ignored. A part of speech that the table lacks
        matches only readings without tags, which leave the word as its own lemma.
        """
        parts, others = list[list[bytes]](), list[list[bytes]]()
        for tag in categories(parse_tags(text)):
            upos, feature = upos_of(tag), feature_of(tag)
            if self._inventory.knows(tag) or not (upos or feature or tag == NO_TAGS):
                own = self._inventory.resolve(tag)[0]
                alike = [*self._alike[own], *self._alike.get(feature or upos, ())]
            elif upos:
                alike = self._alike.get(upos) or self._alike.get(_NEAREST.get(upos)) or [NO_TAGS]
            else:
                alike = self._alike.get(feature, [])
            if alike:
                wanted = [spell_tags([each]).encode() for each in dict.fromkeys(alike)]
                (parts if upos and not feature else others).append(wanted)
        # `1SG.OBJ` asks for that argument, and not for a first person beside any object.
        for unit in arguments(parse_tags(text)):
            if having := self._by_argument.get(meaning(unit)):
                others.append([spell_tags([each]).encode() for each in having])
        steps = [parts + others, parts] if parts and others else [parts + others]
        is_own = self._by_part and parts and parts[0] != [spell_tags([NO_TAGS]).encode()]
        skipped = (TIER * GUESSED, TIER * BY_PART) if is_own else (0, 0)
        return [Constraint(step, skipped) for step in steps if step]
