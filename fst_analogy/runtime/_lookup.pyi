from collections.abc import Callable, Iterable, Sequence

from fst_analogy.formats.tokens import Chunk
from fst_analogy.records import Reading

def check_fst(fst: memoryview | bytes) -> None:
    """Raises ValueError unless these are the bytes of an OpenFst transducer that makes sense."""

def pack(
    fst: memoryview | bytes, inverted: bool = False, traced: bool = False, ceiling: float = ...
) -> bytes:
    """Turns an OpenFst transducer into the kernel's layout, less the arcs that weigh `ceiling`."""

class Letters:
    def __init__(self, spellings: dict[str, list[str]]) -> None:
        """For each character of a transducer, `spellings` has the texts that may stand for it."""

class Runner:
    def __init__(self, packed: memoryview | bytes) -> None: ...
    @property
    def size(self) -> tuple[int, int]:
        """The numbers of states and arcs before packing."""
    def outputs(self, inputs: list[str], ceiling: float) -> list[tuple[str, str, float]]:
        """Input, output and weight of each path of a traced transducer, in `lt-proc`'s order."""
    def spellings(
        self, letters: Letters, text: str, tags: bytes, ceiling: float
    ) -> list[tuple[str, float]]:
        """Each word that the text stands for before these tags, and its least weight."""
    def has_lemma(self, letters: Letters, text: str, ceiling: float) -> bool:
        """Whether some input is a word that the text stands for, and then a tag."""

class Scanner:
    def __init__(
        self,
        lexicon: Runner,
        ceiling: float,
        letters: Letters,
        sections: list[tuple[str, Runner]],
        rules: object,
    ) -> None: ...
    def scan(self, text: str, is_last: bool) -> tuple[str, str]:
        """Gives what is written for as much of the text as is certain, and the rest of it."""

class Framer:
    def __init__(self, lexicon: Analyzer, rules: object) -> None: ...
    def is_known(self, text: str) -> bool: ...
    def framed(self, chunk: str) -> tuple[Chunk, Chunk, Chunk]:
        """For one word between marks, the tokens before it, its own, and those after it.

        Any other chunk has all its tokens in the middle.
        """

class Characters:
    def __init__(
        self,
        describe: Callable[[str], tuple[int, int, str, str, str, str]],
        letters: Iterable[str],
        marks_lost_in_capitals: int,
        longest_acronym: int,
    ) -> None: ...
    def shape_of(self, word: str) -> int: ...
    def recased(self, word: str, how: int) -> str: ...
    def differences(self, typed: str, listed: str) -> int: ...

class Constraint:
    """An answer must hold one text of each list, and not weigh within `skipped`."""

    def __init__(self, lists: list[list[bytes]], skipped: tuple[float, float] = (0, 0)) -> None: ...

class Plans:
    def __init__(self, plans: Sequence[object]) -> None:
        """This takes a `variants.Plan` for each shape of word."""

class Column:
    def __init__(self, labels: bytes, plans: Plans) -> None: ...

class Inflector:
    runner: Runner
    def __init__(
        self,
        runner: Runner,
        characters: Characters,
        settings: object,
        find_column: Callable[[str], Column | None],
    ) -> None: ...
    def best(self, lemma: str, tags: str) -> str | None:
        """Gives None unless the tags are a column's, and its best form needs no respelling."""
    def best_of_each(self, pairs: list[tuple[str, str]]) -> list[str | None]: ...
    def inflect(
        self, lemma: str, tags: str, n: int
    ) -> tuple[list[Reading], dict[int, tuple[str, bool]]]:
        """For each reading that is of another spelling of the lemma, the dict has that spelling,
        and whether it may be another word."""
    def readings(self, lemma: str, tags: str, n: int) -> list[Reading]:
        """The transducer's answers for this very spelling."""
    def lightest(self, lemmas: list[str], tags: list[str]) -> tuple[list[str], list[float]]:
        """Each cell's best form as the transducer has it, or an empty one; and its weight."""

class Analyzer:
    runner: Runner
    def __init__(
        self,
        runner: Runner,
        characters: Characters,
        settings: object,
        free: Plans,
        constrained: Plans,
        either_case: Plans,
        read_labels: Callable[[bytes], tuple[str, str]],
    ) -> None: ...
    def analyze(self, form: str, n: int, constraints: Sequence[Constraint] | None) -> list[Reading]:
        """An `n` of 0 asks for every reading in the lexicon, or else for a few guesses."""
    def lemma(self, form: str, constraints: Sequence[Constraint] | None) -> str | None: ...
    def analyze_each(
        self, forms: list[str], n: int, constraint: Constraint | None
    ) -> list[list[Reading] | None]:
        """Gives None for a form that is not text, or that has no reading under the constraint."""
    def lemma_of_each(self, forms: list[str]) -> list[str | None]: ...
    def lines(self, forms: list[str], n: int, hfst: bool, write_other: Callable[[int], str]) -> str:
        """`write_other` is given the position of each form that has no plain answer."""
    def readings(self, form: str, n: int) -> list[Reading]:
        """The transducer's answers for this very spelling."""
    def listed_for(self, form: str) -> list[Reading]:
        """Those of them that no rule gave."""
    def has(self, form: str) -> bool:
        """Whether the lexicon has it, as typed or in lower case, and not as a guess."""
