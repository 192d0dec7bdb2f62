"""Counts what a training table contains, and what it lacks of other tables (Tables 3.1 and 3.2)."""

from collections.abc import Hashable, Sequence

from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.neural.augmentation import affix_rule
from fst_analogy.records import Triple
from fst_analogy.tags.sets import parse_tags


def _inventory(rows: Sequence[Triple]) -> dict[str, set[Hashable]]:
    tag_sets = {row.tags for row in rows}
    return {
        "characters": {c for row in rows for c in row.lemma + row.form},
        "lemmas": {row.lemma for row in rows},
        "tags": {tag for text in tag_sets for tag in parse_tags(text)},
        "tag_sets": set(tag_sets),
        "rules": {rule for row in rows if (rule := affix_rule(row))},
    }


def coverage(train: TableSource, **others: TableSource) -> dict[str, int]:
    """Counts the distinct characters, lemmas, tags, tag sets and affix rules of `train`.

    For each other table, it also counts the items that `train` lacks: with `dev=...`, the key
    `lemmas_unseen_dev` has the number of lemmas that are in dev but not in `train`. Given both
    `dev` and `test`, keys such as `lemmas_test_not_dev` count the items of test that dev lacks.
    """
    own = _inventory(to_table(train).triples)
    theirs = {name: _inventory(to_table(source).triples) for name, source in others.items()}
    counts = {}
    for kind, items in own.items():
        counts[kind] = len(items)
        counts |= {f"{kind}_unseen_{name}": len(x[kind] - items) for name, x in theirs.items()}
        if {"dev", "test"} <= theirs.keys():
            counts[f"{kind}_test_not_dev"] = len(theirs["test"][kind] - theirs["dev"][kind])
    return counts
