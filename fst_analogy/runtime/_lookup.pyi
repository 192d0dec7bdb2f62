from collections.abc import Callable

from fst_analogy.records import Reading

class Letters:
    """For each character, the texts that stand for it, and whether it needs no tidying."""

    def __init__(self, letters: dict[str, tuple[list[str], bool]]) -> None: ...

class Constraint:
    """An answer must hold one text of each list, and not weigh within `skipped`."""

    def __init__(self, lists: list[list[bytes]], skipped: tuple[float, float] = (0, 0)) -> None: ...

class Runner:
    def __init__(
        self, fst: memoryview | bytes, inverted: bool = False, traced: bool = False
    ) -> None: ...
    @property
    def size(self) -> tuple[int, int]: ...
    def outputs(self, text: str, ceiling: float) -> list[tuple[bytes, float]]:
        """Each answer lighter than `ceiling`, and its weight. Ties keep the arcs' order."""
    def spellings(
        self, letters: Letters, text: str, tags: bytes, ceiling: float
    ) -> list[tuple[str, float]]:
        """Each word that the text stands for before these tags, and its least weight."""
    def has_lemma(self, letters: Letters, text: str, ceiling: float) -> bool:
        """Whether some input is a word that the text stands for, and then a tag."""
    def prefixes(
        self, letters: Letters, text: str, ceiling: float
    ) -> tuple[list[tuple[int, str]], bool]:
        """The length and input of each start of the text; and whether more text may add some."""

class Inflector(Runner):
    def __init__(
        self,
        fst: memoryview | bytes,
        letters: Letters,
        normal_form: str | None,
        columns: dict[str, bytes],
        max_cost: float,
    ) -> None: ...
    def best(self, lemma: str, tags: str) -> str | None: ...
    def best_of_each(self, pairs: list[tuple[str, str]]) -> list[str | None]: ...
    def entries(self, key: str, tags: str) -> list[tuple[str, float]]: ...
    def lightest(self, lemmas: list[str], tags: list[str]) -> tuple[list[str], list[float]]:
        """Each cell's best form as the transducer has it, or an empty one; and its weight."""

    def readings(self, lemma: str, tags: str, n: int) -> list[Reading]: ...

class Analyzer(Runner):
    def __init__(
        self,
        fst: memoryview | bytes,
        letters: Letters,
        normal_form: str | None,
        tags: dict[bytes, str],
        other_tags: Callable[[bytes], tuple[str, str]],
        guesses: int,
        back_off: float,
        max_cost: float,
    ) -> None: ...
    def best(
        self, form: str, n: int, constraint: Constraint | None = None
    ) -> list[Reading] | None: ...
    def lemma(self, form: str, constraint: Constraint | None = None) -> str | None: ...
    def lemma_of_each(self, forms: list[str]) -> list[str | None]: ...
    def best_of_each(
        self, forms: list[str], n: int, constraint: Constraint | None = None
    ) -> list[list[Reading] | None]: ...
    def entries(self, key: str) -> list[tuple[str, float]]: ...
    def has(self, form: str, constraint: Constraint | None = None) -> bool:
        """Whether the lexicon has this very string."""
    def lines(self, forms: list[str], n: int, hfst: bool = False) -> list[str | None]: ...
    def knows(self, form: str) -> bool | None: ...
    def listed_for(self, form: str, constraint: Constraint | None = None) -> list[Reading]:
        """The readings that no rule gave."""
    def readings(
        self, form: str, n: int, constraint: Constraint | None = None
    ) -> list[Reading]: ...
