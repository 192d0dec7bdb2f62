from collections.abc import Iterable

MAX_TERM: int
PIECE: int
LEVELS: int
UNCUT: int

# Both raise OverflowError for a term that is too long, or after `limit` steps.
def solve(
    a: str, b: str, c: str, neighbours: Iterable[tuple[str, int]], wanted: int, limit: int
) -> list[tuple[str, int]]: ...
def best_of_each(
    equations: Iterable[tuple[str, str, str]], limit: int, answers: list[str | None]
) -> None: ...
