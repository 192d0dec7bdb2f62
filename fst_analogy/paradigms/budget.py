"""Keeps a wide, sparse grid from costing far more than the table it came from.

Ten thousand Swahili rows span two million cells, each with sixty bytes of tags. Past
the budget, only an even sample of the rows is filled. The guesser, learnt from those,
answers for the empty cells of the others.
"""

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.labels import spell_tags

_TAG_BYTES = 25_000_000
"""Summed over the cells to fill, as the lexicon's size and the time follow that sum."""
_PER_ATTESTED = 10
"""A large table may fill this many times what it attests."""
_LEAST_ROWS = 50


def rows_to_fill(grid: ParadigmGrid) -> list[list[int]]:
    """For each part. A row with no attested cell was asked for, and is always filled."""
    widths = [len(spell_tags(tags)) for tags in grid.columns]
    attested = sum(widths[column] for _, column, _ in grid.attested)
    whole = sum(len(rows) * sum(widths[c] for c in columns) for _, rows, columns, _ in grid.spans())
    share = max(_TAG_BYTES, _PER_ATTESTED * attested) / max(whole - attested, 1)
    in_table = {row for row, _, _ in grid.attested}
    chosen = []
    for _, rows, _, _ in grid.spans():
        rate = min(1, max(share, _LEAST_ROWS / len(rows)))
        chosen.append([r for r in rows if r not in in_table or int(rate * r) < int(rate * (r + 1))])
    return chosen
