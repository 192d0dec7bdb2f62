"""Productive and unproductive rules by Yang's Tolerance Principle (section 3.5.3)."""

import math
from collections import Counter, defaultdict

from fst_analogy.equations.definition import Ratio, ratio
from fst_analogy.formats.triples import TableSource, to_table


def is_productive(items: int, exceptions: int) -> bool:
    """Formula 3.5. It is undefined for one item, which shows no rule."""
    return items > 1 and exceptions <= items / math.log(items)


def tolerance(source: TableSource) -> dict[str, int]:
    """Each tag set is a rule, and its commonest ratio of lemma to form is the regular one.

    For `productive`, each other ratio is one exception, which comes nearest to Table D.10.
    For `strictly_productive`, each row with another ratio is one, as Yang counts them.
    """
    rules: dict[str, Counter[Ratio]] = defaultdict(Counter)
    for lemma, form, tags in dict.fromkeys(to_table(source).triples):
        rules[tags][ratio(lemma, form)] += 1
    productive = sum(is_productive(r.total(), len(r) - 1) for r in rules.values())
    strict = sum(is_productive(r.total(), r.total() - max(r.values())) for r in rules.values())
    return {
        "productive": productive,
        "unproductive": len(rules) - productive,
        "rules": len(rules),
        "strictly_productive": strict,
    }
