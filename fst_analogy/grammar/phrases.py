"""Rules for lemmas of several words in which more than the last word inflects.

In English verbs the first word inflects: `cleaned out`. In Russian compounds both halves may:
`инженеру-химику`. The table's own lemmas say whether a part of speech does either, and the rules
for single words are then applied to those words.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import groupby, product

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.equations.equation import COPY, EDITS, OWN_STEM, STEM, Equation
from fst_analogy.grammar.trees import Draft

MIN_EXAMPLES = 3
"""A part of speech needs this many lemmas that show a pattern, and twice as many as that do not."""
MAX_PHRASE_RULES, MAX_HALVES_RULES = 600, 2000


def phrase_columns(grid: ParadigmGrid) -> set[int]:
    """The columns in which only the first word of a lemma inflects."""
    return _columns_where(grid, " ", lambda lemma, form: lemma[1] == form[1])


def halves_columns(grid: ParadigmGrid) -> set[int]:
    """The columns in which both halves of a hyphenated lemma inflect."""
    return _columns_where(grid, "-", lambda lemma, form: all(map(str.__ne__, lemma, form)))


def has_mostly_phrases(grid: ParadigmGrid) -> bool:
    """Whether most forms with a space are phrases. The others are periphrases, like `will go`."""
    lemmas = grid.lemmas
    votes = [
        lemmas[row].partition(" ")[2] == form.partition(" ")[2]
        for row, _, (form, *_) in grid.attested
        if " " in form
    ]
    return 2 * sum(votes) > len(votes)


def phrase_rules(rules: Sequence[Draft], columns: Collection[int], inflects: bool) -> list[Draft]:
    """The most useful of these rules for single words, applied to the first word of a phrase."""
    usable = _for_one_word(rules, columns)
    if not inflects:  # A phrase in which nothing changes could be any compound.
        usable = [rule for rule in usable if any(edit in rule.equation for edit in EDITS)]
    return [
        rule._replace(equation=Equation(f"{rule.equation}{COPY} {STEM}"), reach=0)
        for rule in _most_useful(usable, MAX_PHRASE_RULES)
    ]


def halves_rules(rules: Sequence[Draft], columns: Collection[int]) -> list[Draft]:
    """Each pair of a column's most useful rules: one for each side of the hyphen."""
    by_column = defaultdict(list)
    for rule in _for_one_word(rules, columns):
        by_column[rule.column].append(rule)
    pairs = [
        Draft(
            Equation(f"{a.equation}{COPY}-{b.equation}"),
            column,
            a.generality + b.generality,
            a.cost + b.cost,
        )
        for column, own in by_column.items()
        for kept in [_most_useful(own, math.isqrt(MAX_HALVES_RULES // len(by_column)))]
        for a, b in product(kept, repeat=2)
    ]
    # Two pairs may have the same sum of costs, so each is raised above the one before it.
    found: list[Draft] = []
    ordered = sorted(pairs, key=lambda pair: (pair.generality, pair.cost))
    for _, alike in groupby(ordered, lambda pair: pair.generality):
        cost = -1
        found += [pair._replace(cost=(cost := max(pair.cost, cost + 1))) for pair in alike]
    return found


def _for_one_word(rules: Sequence[Draft], columns: Collection[int]) -> list[Draft]:
    return [
        rule._replace(equation=Equation(rule.equation.replace(STEM, OWN_STEM)))
        for rule in rules
        if rule.column in columns and STEM in rule.equation and not {" ", "-"} & {*rule.equation}
    ]


def _most_useful(rules: Sequence[Draft], count: int) -> list[Draft]:
    return sorted(rules, key=lambda rule: -rule.corrections)[:count]


def _columns_where(
    grid: ParadigmGrid, joint: str, shows: Callable[[Sequence[str], Sequence[str]], bool]
) -> set[int]:
    """`shows` judges a lemma and one of its forms, each cut in two at the first `joint`."""
    lemmas, showing, others = grid.lemmas, set[int](), set[int]()
    for row, _, (form, *_) in grid.attested:
        if joint in form and joint in (lemma := lemmas[row]) and form != lemma:
            (showing if shows(lemma.split(joint, 1), form.split(joint, 1)) else others).add(row)
    return {
        column
        for _, rows, columns in grid.spans()
        if sum(row in rows for row in showing)
        >= max(MIN_EXAMPLES, 2 * sum(row in rows for row in others - showing))
        for column in columns
    }
