"""Finds the solutions of `A : B :: C : x` under the definition of analogy, best first.

The definition also admits junk, such as `taikng` beside `taking`, so the solutions are ranked. The
four words are cut into pieces such that each piece of A equals that of B or of C, and x takes the
other word's piece. For example, `walk| : walk|ed :: jump| : jump|ed` has two pieces. A solution
with fewer pieces ranks higher. Ties go to the cut whose boundaries in B and C lie nearest to those
in A. The last rank is shared by the solutions that need at least three pieces more than the best
cut, and those that no cut gives.
"""

from collections.abc import Iterable
from typing import NamedTuple

from fst_analogy.equations import _solver
from fst_analogy.errors import LimitError
from fst_analogy.limits import MAX_STEPS


class Solution(NamedTuple):
    """A solution and its cost, whose integer part is the number of pieces in its cut.

    Solutions of the last rank cost 3 more than the fewest pieces, or 256 if there is no cut at all.
    """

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
    """The best `n` solutions of `a : b :: c : x`, or all of them if `n` is None.

    Each `(word, distance)` in `neighbours` requires a solution to lie at that distance from `word`.
    """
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
