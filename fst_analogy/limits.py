"""Defines the limits on the size of input. Input past a limit is refused, except where noted."""

from fst_analogy.errors import LimitError

MAX_WORD = 255
"""Characters in a lemma or a form. The kernels index words with one byte."""

MAX_TAGS = 64
"""Tags in one tag set."""

MAX_TAG = 100
"""Characters in one tag."""

MAX_COLUMNS = 20_000
"""Tag sets in one language."""

MAX_FORMS = 20_000_000
"""Rows in all the tables of one language."""

MAX_CELLS = 2_000_000_000
"""Lemmas times tag sets, summed over the parts of speech. An empty cell takes two bits."""

MAX_LISTED_WORDS = 200_000
"""Words taken from a frequency list. Of a longer list, only the commonest words are used."""

MAX_TRAITS = 4
"""Trait columns in a sheet. A trait, such as gender, belongs to a lemma and helps to predict its
forms. Further trait columns are left out."""

MAX_N_BEST = 1_000
"""Answers that one lookup may ask for."""

MAX_SPELLINGS = 64
"""Known words that one query may match when differences of case and spelling are allowed. Further
matches are left out."""

MAX_LINE = 100_000_000
"""Characters in a line. A line is held in memory whole, and a running text may be one line."""

MAX_UNPACKED = 1_000_000_000
"""Bytes that a compressed table, archive or workbook may unpack to."""

MAX_PAGE_CELLS = 50_000
"""Cells on one HTML page."""

# The limits below are only defaults. An option can raise each of them.

MAX_STEPS = 20_000_000
"""Steps that the search for the solutions of one analogical equation may take."""

MAX_WORDS = 50_000
"""Words in a list to cluster. The time grows with the square of their number."""

MAX_PAIRS = 150_000_000
"""Word pairs in all the clusters of one list. Each takes about 20 bytes."""

MAX_EXPORTED_PAIRS = 1_000_000
"""Word pairs in the column-to-column transducers of one archive of grids."""


def check_word(word: str) -> None:
    if len(word) > MAX_WORD:
        raise LimitError(
            f"{word[:20]!r}... has {len(word):,} characters; the limit for a word is {MAX_WORD}"
        )


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED:
        raise LimitError(
            f"{name} unpacks to more than {MAX_UNPACKED:,} bytes, the limit; "
            f"if you trust it, unpack it into a file yourself"
        )


def check_n_best(n: int) -> None:
    if not 1 <= n <= MAX_N_BEST:
        raise LimitError(f"the number of answers must be from 1 to {MAX_N_BEST:,}, not {n}")
