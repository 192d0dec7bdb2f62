"""Describes a chain of slots for a person, as the position table of a grammar book."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from fst_analogy.grammar.chain import AFTER_VOWEL, STEM_LETTER, Chain, Side, Slot, Values
from fst_analogy.records import Affix, PositionTable
from fst_analogy.tags.arguments import categories_of
from fst_analogy.tags.sets import join_tags

Variants = frozenset[tuple[str, str]]
"""The affixes of one cell in one slot, each with its context."""
_NO_AFFIX: Variants = frozenset([("", "")])


def position_table(chain: Chain) -> PositionTable:
    affixes, harmonies = list[Affix](), {}
    for side, direction in (chain.prefixes, -1), (chain.suffixes, 1):
        for number, slot in enumerate(side.slots, 1):
            affixes += _affixes(side, slot, number * direction)
        for harmony in side.harmonies:
            cause = "vowel" if harmony.letters[0] in side.vowels else "letter"
            place = "before" if direction > 0 else "after"
            choices = " or ".join(harmony.letters)
            harmonies[f"{{{harmony.letters[0]}}}"] = f"{choices}, by the {cause} {place} it"
    affixes.sort(key=lambda affix: (affix.position, affix.tags))
    used = {name: text for name, text in harmonies.items() if any(name in a.text for a in affixes)}
    return PositionTable(chain.part, chain.accuracy, affixes, used)


def _affixes(side: Side, slot: Slot, position: int) -> Iterator[Affix]:
    """A cell's variants are listed with their contexts, unless they are all the same."""
    contexts: dict[Values, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for answers, symbols in slot.affixes.items():
        asked = dict(zip(slot.questions, answers, strict=True))
        values = tuple(answer for question, answer in asked.items() if question >= 0)
        contexts[values][symbols].append(_context(asked, "after" if position > 0 else "before"))
    table = {
        values: frozenset(
            (symbols, " or ".join(sorted(where)) if len(own) > 1 else "")
            for symbols, where in own.items()
        )
        for values, own in contexts.items()
    }
    for values, variants in _shortened(table).items():
        for symbols, context in sorted(variants, key=lambda variant: variant[::-1]):
            letters = [
                f"{{{harmony.letters[0]}}}" if (harmony := side.harmony_of(symbol)) else symbol
                for symbol in (symbols if position > 0 else reversed(symbols))
            ]
            tags = join_tags(categories_of(filter(None, values)))
            yield Affix(position, tags, "".join(letters), context)


def _shortened(table: dict[Values, Variants]) -> dict[Values, Variants]:
    """Leaves out what goes without saying, given that the entry with the most tags wins."""
    for at in range(len(next(iter(table)))):
        alike: dict[Values, list[Values]] = defaultdict(list)
        for values in table:
            alike[(*values[:at], "", *values[at + 1 :])].append(values)
        for general, own in alike.items():
            if len(own) > 1 and len({table[values] for values in own}) == 1:
                table.setdefault(general, table[own[0]])

    def is_implied(values: Values) -> bool:
        """Whether the nearest entries with fewer tags all say the same. With none, no affix."""
        fewer = [key for key in product(*({"", tag} for tag in values)) if key in table]
        fewer.remove(values)
        nearest = [key for key in fewer if not any(set(key) - {""} < set(k) - {""} for k in fewer)]
        return ({table[key] for key in nearest} or {_NO_AFFIX}) == {table[values]}

    return {values: variants for values, variants in table.items() if not is_implied(values)}


def _context(asked: dict[int, str], place: str) -> str:
    if asked.get(STEM_LETTER):
        return f"{place} a stem's {asked[STEM_LETTER]}"
    if AFTER_VOWEL in asked:
        return f"{place} a {'vowel' if asked[AFTER_VOWEL] else 'consonant'}"
    return "elsewhere"
