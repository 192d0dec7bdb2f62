"""Counts productive and unproductive rules by Yang's Tolerance Principle (section 3.5.3)."""

import math
from collections import Counter, defaultdict

from fst_analogy.equations.definition import Ratio, ratio
from fst_analogy.formats.triples import TableSource, to_table


def is_productive(items: int, exceptions: int) -> bool:
    """Whether a rule with N items has at most N / ln N exceptions (formula 3.5).

    The formula is undefined for a single item, so such a rule counts as unproductive.
    """
    return items > 1 and exceptions <= items / math.log(items)


def tolerance(source: TableSource) -> dict[str, int]:
    """Counts a table's productive rules, where each tag set is one rule.

    The commonest ratio of lemma to form under a tag set is taken as regular. For `productive`, each
    other distinct ratio is one exception, which comes nearest to the figures of Table D.10. For
    `strictly_productive`, each row with another ratio is one exception, as Yang counts them.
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
