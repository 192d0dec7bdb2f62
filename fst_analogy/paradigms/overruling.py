"""Puts an outside system's predictions into a filled grid."""

from collections import defaultdict

from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.paradigms.filler import RunnerUp

_TRUST = 0.9
"""A prediction comes with no probability. Analogy's other answers share the rest."""


def overrule(grid: ParadigmGrid, runners_up: list[RunnerUp]) -> list[RunnerUp]:
    """Each prediction becomes its cell's best form. Returns the runners-up as they then are."""
    if not grid.predicted:
        return runners_up
    predicted = {(row, column): form for row, column, form in grid.predicted}
    others: dict[tuple[int, int], list[RunnerUp]] = defaultdict(list)
    for other in runners_up:
        others[other.row, other.column].append(other)
    for number, cell in enumerate(grid.positions()):
        if form := predicted.get(cell):
            ours = [RunnerUp(*cell, grid.forms[number], grid.confidences[number]), *others[cell]]
            agreement = sum(answer.probability for answer in ours if answer.form == form)
            grid.forms[number], grid.confidences[number] = form, _TRUST + (1 - _TRUST) * agreement
            others[cell] = [
                answer._replace(probability=(1 - _TRUST) * answer.probability)
                for answer in ours
                if answer.form not in (form, "")
            ]
    return [other for group in others.values() for other in group]
