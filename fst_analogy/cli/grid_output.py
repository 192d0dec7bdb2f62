"""Formats clusters, grids, predictions and statistics for `clusters`, `grids` and `fill`."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fst_analogy.formats.aligned import format_table
from fst_analogy.formats.text.nlg import escape, format_escaped, format_rows
from fst_analogy.grids import Clusters, Features, Grid, GridStatistics, Prediction, complete

_json = json.JSONEncoder(ensure_ascii=False).encode


def cluster_texts(clusters: Clusters, form: str) -> Iterator[str]:
    tagged = clusters.vocabulary.features != Features.CHARACTERS
    if form == "nlg":
        names = [escape(word) for word in clusters.vocabulary.words]
        yield from (format_escaped(pairs) + "\n" for pairs in clusters.spelt(names))
        return
    for number, pairs in enumerate(clusters):
        if form == "table":
            yield format_table(pairs) + "\n"
        else:
            tags = {"tags": clusters.tags(number)} if tagged else {}
            yield _json({"size": len(pairs), "pairs": pairs, **tags}) + "\n"


def grid_text(number: int, grid: Grid, form: str) -> str:
    if form == "nlg":
        return format_rows(grid.rows()) + "\n"
    if form == "table":
        shape = f"{grid.height} x {grid.width}, size {grid.size}, saturation {grid.saturation:.0%}"
        return f"# grid {number}: {shape}\n{format_table(grid.rows())}\n"
    fields = {"grid": number, "size": grid.size, "saturation": grid.saturation, "rows": grid.rows()}
    return _json(fields | ({"tags": grid.tag_rows()} if grid.tags else {})) + "\n"


def prediction_text(
    number: int,
    grid: Grid,
    predictions: Sequence[Prediction],
    is_valid: Callable[[str], bool] | None,
    form: str,
) -> str:
    if form == "nlg":
        return grid_text(number, complete(grid, predictions), form)
    valid = [{"valid": is_valid(p.word)} if is_valid else {} for p in predictions]
    if form == "jsonl":
        return "".join(
            _json({"grid": number, **p._asdict(), "analogies": [a[:4] for a in p.analogies], **v})
            + "\n"
            for p, v in zip(predictions, valid, strict=True)
        )
    rows = [
        [p.word, f"grid {number}, row {p.row}, column {p.column}", f"p = {p.p_value:.3g}"]
        + ["valid" if verdict else "invalid" for verdict in v.values()]
        + [str(p.analogies[0]) + (f"  (+{p.support - 1} more)" if p.support > 1 else "")]
        for p, v in zip(predictions, valid, strict=True)
    ]
    return format_table(rows, "  ")


def statistics_text(statistics: GridStatistics, form: str) -> str:
    if form == "jsonl":
        return _json(statistics._asdict()) + "\n"
    octaves: Counter[int] = Counter()
    for size, count in statistics.sizes.items():
        octaves[size.bit_length() - 1] += count
    sizes = {f"{2**n}-{2 ** (n + 1) - 1}": count for n, count in octaves.items()}
    shares = {f"{p}-{p + 9}%" if p < 100 else "100%": n for p, n in statistics.saturations.items()}
    text = f"{statistics.grids:,} grids\n\n{_histogram('size', sizes)}\n"
    text += _histogram("saturation", shares)
    if statistics.slope is not None:
        fit = f"{statistics.slope:.3f} * log10(size) {statistics.intercept:+.3f}"
        text += f"\nlog10(saturation) = {fit}\n"
    return text


def _histogram(title: str, counts: dict[str, int]) -> str:
    most = max(counts.values(), default=1)
    rows: list[Any] = [[name, f"{n:,}", "█" * -(-40 * n // most)] for name, n in counts.items()]
    return format_table([[title, "grids", ""], *rows], "  ")
