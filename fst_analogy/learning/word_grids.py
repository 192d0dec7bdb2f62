"""Compiles analogical grids into an archive, and reads them back.

WORDS accepts the attested and the predicted words. COLUMNS holds every column-to-column
transducer: `makan<G0><C0><C1>` goes from column 0 to column 1 of grid 0. It gives the
row's own word, or for any other word the solution of the two columns' equation.
"""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.manifest import FORMAT_VERSION, GRIDS
from fst_analogy.archive.packing import pack, serialize
from fst_analogy.archive.weights import ATTESTED, FILLED, TIER, TIER_MARGINS
from fst_analogy.compiler.branches import union
from fst_analogy.compiler.guesser import guesser
from fst_analogy.compiler.lexicon import Lexicon
from fst_analogy.equations.equation import Alphabet
from fst_analogy.equations.vowels import find_vowels
from fst_analogy.errors import InputError, LimitError
from fst_analogy.filling.entries import Entries, Entry
from fst_analogy.grammar.alignment import align, find_cuts, segment
from fst_analogy.grammar.grammar import Guard, Weights
from fst_analogy.grammar.rules import in_order
from fst_analogy.grammar.trees import INFLECTION, grow
from fst_analogy.grids.cells import Prediction
from fst_analogy.grids.grid import Grid
from fst_analogy.hangul import to_letters
from fst_analogy.labels import escape, spell_tags
from fst_analogy.limits import MAX_EXPORTED_PAIRS
from fst_analogy.openfst import import_pynini
from fst_analogy.records import Analogy, StrPath
from fst_analogy.version import __version__

FilledGrid = tuple[Grid, Sequence[Prediction]]
Row = dict[int, tuple[str, int]]
"""Maps the number of each column to the row's word there and that word's tier."""


def save_grids(
    grids: Iterable[FilledGrid],
    path: StrPath,
    max_pairs: int = MAX_EXPORTED_PAIRS,
    overwrite: bool = False,
) -> None:
    """Writes each grid with its predictions, which may be none."""
    import_pynini()
    kept, rows, pairs = [], [], 0
    for filled in grids:
        kept.append(filled)
        rows.append(_rows(*filled))
        pairs += sum(len(row) * (len(row) - 1) for row in rows[-1])
        if pairs > max_pairs:
            raise LimitError(
                f"the grids have more than {max_pairs:,} word pairs to export, the limit; "
                f"use a greater --min-size or raise --max-exported"
            )
    if not pairs:
        raise InputError("there is no grid to export")
    tiers: dict[str, int] = {}
    for word, tier in (cell for grid in rows for row in grid for cell in row.values()):
        tiers[word] = min(tier, tiers.get(word, tier))
    attested = sum(tier == ATTESTED for tier in tiers.values())
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": GRIDS,
        "written_by": f"fst-analogy {__version__}",
        "counts": {
            "grids": len(kept),
            "attested_words": attested,
            "predicted_words": len(tiers) - attested,
        },
    }
    fsts = {"COLUMNS": _columns(rows, sorted(tiers)), "WORDS": _words(tiers)}
    Archive(pack(fsts, _index(kept), json.dumps(manifest).encode())).save(path, overwrite)


def load_grids(path: StrPath) -> list[FilledGrid]:
    archive = Archive.load(path)
    archive.require(GRIDS)
    with archive.reading():
        return [
            (
                Grid(
                    height, width, {(r, c): w for r, c, w in cells}, {(r, c): t for r, c, t in tags}
                ),
                [
                    Prediction._make([*p[:-1], tuple(map(Analogy._make, p[-1]))])
                    for p in predictions
                ],
            )
            for height, width, cells, tags, predictions in json.loads(
                zlib.decompress(archive.index())
            )
        ]


def _index(grids: Sequence[FilledGrid]) -> bytes:
    fields = [
        [
            grid.height,
            grid.width,
            *([(*at, text) for at, text in sorted(d.items())] for d in (grid.cells, grid.tags)),
            predictions,
        ]
        for grid, predictions in grids
    ]
    return zlib.compress(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())


def _rows(grid: Grid, predictions: Sequence[Prediction]) -> list[Row]:
    rows: list[Row] = [{} for _ in range(grid.height)]
    for (row, column), word in sorted(grid.cells.items()):
        rows[row][column] = word, ATTESTED
    for row, column, word, *_ in predictions:
        rows[row][column] = word, FILLED
    return rows


def _words(tiers: dict[str, int]) -> bytes:
    pynini = import_pynini()
    texts = {pynini.escape(escape(word)): str(TIER * tier) for word, tier in sorted(tiers.items())}
    acceptor = pynini.string_map([(text, text, weight) for text, weight in texts.items()])
    data: bytes = acceptor.optimize().arcsort("ilabel").write_to_string()
    return data


def _pairs(grids: Sequence[list[Row]]) -> Iterator[tuple[str, str, str, int]]:
    for number, rows in enumerate(grids):
        for row in rows:
            for (start, (a, tier_a)), (end, (b, tier_b)) in permutations(row.items(), 2):
                route = spell_tags((f"G{number}", f"C{start}", f"C{end}"))
                yield route, a, b, max(tier_a, tier_b)


def _columns(grids: Sequence[list[Row]], words: list[str]) -> bytes:
    """Builds the COLUMNS transducer with the compiler of inflectors.

    Every word serves as a lemma. Each *route* from one column to another, such as `<G0><C0><C1>`,
    serves as a tag set, and the word at the end of the route is the form.
    """
    routes: dict[str, int] = defaultdict(lambda: len(routes))
    numbers = {word: number for number, word in enumerate(words)}
    seen, listed = Counter[tuple[str, str]](), []
    for route, a, b, tier in _pairs(grids):
        # A predicted word may occur twice in a column, and so have two answers for one route. Each
        # later answer gets a higher place, and thus a higher weight, so that they do not tie.
        listed.append(Entry(numbers[a], routes[route], b, tier, 1.0, seen[a, route]))
        seen[a, route] += 1
    entries, tags = Entries.of(listed), list(routes)
    alphabet = Alphabet("".join(sorted({*"".join(words)})), find_vowels(words))
    weights = TIER_MARGINS * entries.tiers + entries.places
    cuts = find_cuts(align(words, entries, alphabet.vowels), len(listed))
    table = Weights(entries.rows, entries.columns, weights, weights)
    lexicon = Lexicon(words, table, segment(entries, cuts), tags).every_form()
    # A tree with only its root has one rule for each pair of columns: their commonest equation.
    in_letters = align(list(map(to_letters, words)), entries.in_letters(), alphabet.vowels)
    roots = INFLECTION | {"max_depth": 0, "max_changes": 1}
    rules = in_order(True, {Guard.WORD: grow(in_letters, True, entries.probabilities, roots)})
    branches = [lexicon.compile(tags, alphabet), *guesser(rules, tags, alphabet)]
    return serialize(union(branches))
