"""Measures morphological complexity, and tests whether it predicts accuracy (section 3.9.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.triples import TableSource, to_table
from fst_analogy.tags import schema
from fst_analogy.tags.sets import parse_tags


def complexity(source: TableSource) -> dict[str, float]:
    """Measures the complexity of a table's tags in three ways.

    `complexity` is formula 3.8. For each dimension of the UniMorph schema that the table uses, such
    as case, it takes the share of that dimension's features that occur, and it averages these
    shares. `listed` is the same, but ignores compound and variant tags as the thesis does.
    `estimated` needs no schema: it is the number of distinct tags divided by the length of the
    longest tag set.
    """
    tag_sets = [parse_tags(text) for text in {row.tags for row in to_table(source).triples}]
    if not tag_sets:
        raise InputError("there is no form to study")
    tags, longest = {tag for tags in tag_sets for tag in tags}, max(map(len, tag_sets))
    used, listed = (
        Counter(dimension for dimension, _ in {f for tag in tags for f in features(tag)})
        for features in (schema.features, schema.listed_features)
    )
    return {
        "features": used.total(),
        "dimensions": len(used),
        "complexity": _mean_share(used),
        "listed": _mean_share(listed),
        "tags": len(tags),
        "longest": longest,
        "estimated": len(tags) / longest,
    }


def _mean_share(used: Counter[str]) -> float:
    return fmean([min(1, count / schema.SIZES[name]) for name, count in used.items()] or [0])


def correlations(
    complexities: Iterable[Mapping[str, Any]], report: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Correlates the complexity of languages with a system's accuracy (Tables 3.11 and 3.12).

    `complexities` is a `survey` of `complexity`, and `report` is the result of a `benchmark`. The
    result has Pearson's and Spearman's coefficients for each training size and each of the measures
    `complexity` and `estimated`.
    """
    from scipy.stats import pearsonr, spearmanr

    accuracy = {(run["language"], run["size"]): run["accuracy"] for run in report["languages"]}
    pairs = defaultdict(list)
    for row in complexities:
        if (key := (row["language"], row["size"])) in accuracy:
            for measure in "complexity", "estimated":
                pairs[row["size"], measure].append((row[measure], accuracy[key]))
    found = []
    for (size, measure), points in pairs.items():
        x, y = zip(*points, strict=True)
        if len(points) > 2 and min(len(set(x)), len(set(y))) > 1:
            values = map(float, (*pearsonr(x, y), *spearmanr(x, y)))
            keys = "pearson", "pearson_p", "spearman", "spearman_p"
            head = {"system": report["system"], "size": size, "measure": measure}
            found.append(head | {"languages": len(points)} | dict(zip(keys, values, strict=True)))
    if not found:
        raise InputError("a correlation needs three languages of one size, and figures that vary")
    return found
