"""Every solution of `A : B :: C : x` under the definition, best first.

The definition admits junk (`taikng` beside `taking`). So solutions are ranked by
the fewest pieces into which the four words can be cut, then by how near each cut
is to its place in the donor. Words that need three or more pieces over the fewest,
or that no cut gives, share the last rank.
"""

from collections.abc import Iterable
from typing import NamedTuple

from fst_analogy.equations import _solver
from fst_analogy.errors import LimitError
from fst_analogy.limits import MAX_STEPS


class Solution(NamedTuple):
    """The whole part of `cost` counts pieces; it is 256 if the equation has no cut at all."""

    word: str
    cost: float


def solve(
    a: str,
    b: str,
    c: str,
    n: int | None = None,
    *,
    neighbours: Iterable[tuple[str, int]] = (),
    max_steps: int = MAX_STEPS,
) -> list[Solution]:
    """The best `n` solutions, or all. Each also lies at the given distance from each neighbour."""
    if n is not None and n < 1:
        raise LimitError(f"the number of solutions must be at least 1, not {n}")
    try:
        found = _solver.solve(a, b, c, neighbours, min(n or max_steps, max_steps), max_steps)
    except OverflowError:
        raise _too_large(a, b, c, max_steps, n is None) from None
    return [Solution(word, cost / _solver.PIECE) for word, cost in found]


def solve_batch(
    equations: Iterable[tuple[str, str, str]], max_steps: int = MAX_STEPS
) -> list[str | None]:
    """The best solution of each `(a, b, c)`; None where there is none."""
    equations = equations if isinstance(equations, list) else list(equations)
    answers: list[str | None] = []
    try:
        _solver.best_of_each(equations, max_steps, answers)
    except OverflowError:
        a, b, c = equations[len(answers)]
        raise _too_large(a, b, c, max_steps, False) from None
    return answers


def _too_large(a: str, b: str, c: str, max_steps: int, wanted_all: bool) -> LimitError:
    if (longest := max(map(len, (a, b, c)))) > _solver.MAX_TERM:
        return LimitError(
            f"a term has {longest:,} characters; the limit in an equation is {_solver.MAX_TERM}"
        )
    fewer = "ask for the best few with -n, or " if wanted_all else ""
    return LimitError(
        f"{a} : {b} :: {c} : x needs more than {max_steps:,} steps, the limit; "
        f"{fewer}raise --max-steps"
    )
