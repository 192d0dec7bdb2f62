"""Lays triples out as a paradigm grid: a row for each lemma, a column for each tag set."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from fst_analogy.archive.grid_index import ParadigmGrid, Part
from fst_analogy.equations.vowels import find_vowels
from fst_analogy.errors import InputError, LimitError
from fst_analogy.filling.given_cells import gather
from fst_analogy.filling.inferred_columns import infer_columns
from fst_analogy.filling.lemma_tags import find_lemma_tags
from fst_analogy.filling.parts_of_speech import name_parts
from fst_analogy.filling.sheet_rows import SheetRows
from fst_analogy.hangul import to_letters
from fst_analogy.homonyms import lemma_of
from fst_analogy.labels import check_word_text
from fst_analogy.limits import MAX_CELLS, MAX_COLUMNS, MAX_LISTED_WORDS
from fst_analogy.records import OutsideRow, SheetRow, Triple
from fst_analogy.tags.arguments import units
from fst_analogy.tags.sets import TagInventory, TagSet, parse_tags, part_of_speech, word_class

MIN_WHOLE_PARADIGM = 4
"""This many cells of a part's only lemma are taken for its whole paradigm."""
_VOWEL_SAMPLE = 200_000


def lay_out(
    triples: Iterable[Triple] | Mapping[Triple, int],
    lemmas: Iterable[tuple[str, str | None]] = (),
    tag_sets: Iterable[str] = (),
    predictions: Sequence[OutsideRow] = (),
    frequencies: Mapping[str, int] | None = None,
    sheet_rows: Sequence[SheetRow] = (),
) -> ParadigmGrid:
    """The grid with its attested cells only. A triple with no form says that its cell has none.

    `lemmas` and `tag_sets` add empty rows and columns, and `predictions` add those that they need.
    The lemma of a homonym's triples is its key; see `homonyms`.
    """
    listed = dict(Counter(frequencies).most_common(MAX_LISTED_WORDS))
    given = gather(triples if isinstance(triples, Mapping) else Counter(triples), listed)
    cells = [cell for cell in given if cell.forms]
    if not cells:
        raise InputError("there is no form to learn from")
    counts = Counter(cell.tags for cell in cells)
    if len(counts) > MAX_COLUMNS:
        raise LimitError(f"there are {len(counts):,} tag sets; the limit is {MAX_COLUMNS:,}")
    in_sheets = SheetRows(sheet_rows, TagInventory(list(counts)))
    part_of = name_parts(cells, in_sheets.groups)
    rows: dict[str, set[str]] = defaultdict(set)
    columns: dict[str, list[TagSet]] = defaultdict(list)
    for tags in sorted(counts, key=lambda tags: (-counts[tags], tags)):
        columns[part_of[tags]].append(tags)
    for tags in in_sheets.columns:
        if tags not in counts:
            columns[part_of[tags]].append(tags)
    absent = [cell for cell in given if not cell.forms]
    _add_fresh_columns(columns, part_of, {cell.tags for cell in absent})
    for lemma, tags, _, _ in given:
        rows[part_of[tags]].add(lemma)
    in_sheets.add_rows(rows, part_of)
    _add_rows(rows, lemmas)
    predicted = _add_predictions(rows, columns, part_of, predictions)
    for cell in given if predicted else ():
        predicted.pop(cell[:2], None)
    inventory = TagInventory([tags for part in columns.values() for tags in part])
    _add_fresh_columns(columns, part_of, map(inventory.resolve, tag_sets))

    sample = cells[:: 1 + len(cells) // _VOWEL_SAMPLE]
    words = {lemma_of(cell.lemma) for cell in sample} | {cell.forms[0] for cell in sample}
    parts = [Part(name, sorted(rows[name]), columns[name]) for name in sorted(rows)]
    grid = ParadigmGrid(
        find_vowels(map(to_letters, words)),
        parts,
        [],
        frequencies=listed,
        has_headings=bool(sheet_rows),
    )
    if grid.size > MAX_CELLS:
        raise LimitError(
            f"the grid would have {grid.size:,} cells (lemmas times tag sets); "
            f"the limit is {MAX_CELLS:,}"
        )
    _find_lemma_tags(parts, cells)
    _add_inferred_columns(grid, counts)

    places = {
        tags: (row_of, column)
        for part, own_rows, own_columns in grid.spans()
        for row_of in [dict(zip(part.lemmas, own_rows, strict=True))]
        for tags, column in zip(part.columns, own_columns, strict=True)
    }

    def place(lemma: str, tags: TagSet) -> tuple[int, int]:
        row_of, column = places[tags]
        return row_of[lemma], column

    grid.attested = sorted((*place(lemma, tags), forms) for lemma, tags, forms, _ in cells)
    said = sorted((place(*cell), row) for cell, row in predicted.items())
    grid.predicted = [(*cell, row.form) for cell, row in said]
    grid.probabilities = [row.probability for _, row in said]
    grid.absent = sorted(place(*cell[:2]) for cell in absent)
    grid.counts = sorted((*place(*cell[:2]), cell.counts) for cell in cells if cell.counts)
    grid.order = [places[tags][1] for tags in dict.fromkeys(cell.tags for cell in given)]
    first_rows = {(places[tags][0][lemma]): None for lemma, tags, _, _ in given}
    grid.rows = list(first_rows)
    in_sheets.describe(grid, part_of)
    for part in parts:
        part.lemmas = list(map(lemma_of, part.lemmas))
    return grid


def _find_lemma_tags(
    parts: list[Part], cells: Sequence[tuple[str, TagSet, object, object]]
) -> None:
    for part in parts:
        row_of = {lemma: row for row, lemma in enumerate(part.lemmas)}
        column_of = {tags: column for column, tags in enumerate(part.columns)}
        own = [cell for cell in cells if cell[1] in column_of]
        rows = np.array([row_of[cell[0]] for cell in own], int)
        columns = np.array([column_of[cell[1]] for cell in own], int)
        part.lemma_tags = find_lemma_tags(part, rows, columns)


def _without_lemma_tags(part: Part) -> set[frozenset[str]]:
    """Queries that only leave out a tag such as gender. The table's own columns answer these."""
    found = set()
    for members in map(frozenset, map(units, part.columns)):
        optional = members.intersection(part.lemma_tags)
        found |= {members - optional, *(members - {tag} for tag in optional)}
    return found


def _add_inferred_columns(grid: ParadigmGrid, counts: Mapping[TagSet, int]) -> None:
    taken = {frozenset(units(tags)) for tags in grid.columns}
    seen = [{tags: counts[tags] for tags in part.columns if tags in counts} for part in grid.parts]
    for part, own in zip(grid.parts, seen, strict=True):
        # In the full table of one word, every column is seen once and none is missing.
        if len(part.lemmas) == 1 and len(own) >= MIN_WHOLE_PARADIGM:
            continue
        room = min(MAX_COLUMNS - len(taken), (MAX_CELLS - grid.size) // len(part.lemmas))
        found = infer_columns(
            own, room, [list(other) for other in seen if other and other is not own]
        )
        answered = taken | _without_lemma_tags(part)
        inferred = [tags for tags in found if frozenset(units(tags)) not in answered]
        taken.update(frozenset(units(tags)) for tags in inferred)
        part.columns += inferred
        part.inferred = len(inferred)


def nearest_part(tags: TagSet, columns: dict[str, list[TagSet]]) -> str:
    """The part of speech that a tag set outside the grid belongs to."""
    name = part_of_speech(tags)
    if name is not None and name in columns:
        return name
    wanted = set(units(tags))
    return min(sorted(columns), key=lambda p: min(len(wanted ^ set(units(c))) for c in columns[p]))


def _add_fresh_columns(
    columns: dict[str, list[TagSet]], part_of: dict[TagSet, str], tag_sets: Iterable[TagSet]
) -> None:
    """Adds each of these tag sets that is new to the part of speech that it is nearest to."""
    fresh = {tags: nearest_part(tags, columns) for tags in tag_sets if tags not in part_of}
    if len(part_of) + len(fresh) > MAX_COLUMNS:
        raise LimitError(f"the added tag sets pass the limit of {MAX_COLUMNS:,} in all")
    for tags in sorted(fresh):
        columns[fresh[tags]].append(tags)
    part_of |= fresh


def _add_rows(rows: dict[str, set[str]], lemmas: Iterable[tuple[str, str | None]]) -> None:
    """Adds empty rows. A lemma with no part of speech joins each one whose lemmas end alike."""
    lemmas = list(lemmas)
    if not lemmas:
        return
    known = {unicodedata.normalize("NFC", word): word for part in rows.values() for word in part}
    names = {name.casefold(): name for name in rows}
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for name, words in rows.items():
        for word in words:
            for length in range(min(len(word), 5) + 1):
                endings[word[len(word) - length :]][name] += 1
    for lemma, given in lemmas:
        check_word_text(lemma)
        if not lemma:
            raise InputError("a lemma to add is empty")
        spelling = known.get(unicodedata.normalize("NFC", lemma))
        if given is not None:
            if given.casefold() not in names:
                given = part_of_speech(parse_tags(given)) or word_class(given) or given
            if given.casefold() not in names:
                raise InputError(
                    f"{lemma!r} has the part of speech {given!r}; "
                    f"the table has {', '.join(sorted(rows))}"
                )
            rows[names[given.casefold()]].add(spelling or lemma)
        elif spelling is None:
            tails = (endings.get(lemma[start:]) for start in range(len(lemma)))
            votes = next((votes for votes in tails if votes and votes.total() >= 5), endings[""])
            for name, count in votes.items():
                if 4 * count >= max(votes.values()):
                    rows[name].add(lemma)


def _add_predictions(
    rows: dict[str, set[str]],
    columns: dict[str, list[TagSet]],
    part_of: dict[TagSet, str],
    predictions: Sequence[OutsideRow],
) -> dict[tuple[str, TagSet], OutsideRow]:
    """Each cell's first prediction. An outside system may answer for tags that the table lacks."""
    if not predictions:
        return {}
    texts = sorted({row.tags for row in predictions})
    if len(texts) > MAX_COLUMNS:
        raise LimitError(f"the predictions pass the limit of {MAX_COLUMNS:,} tag sets")
    inventory = TagInventory([tags for part in columns.values() for tags in part])
    resolved = {text: inventory.resolve(text, admit_new=True) for text in texts}
    _add_fresh_columns(columns, part_of, resolved.values())
    known = {unicodedata.normalize("NFC", word): word for part in rows.values() for word in part}
    cells: dict[tuple[str, TagSet], OutsideRow] = {}
    for row in predictions:
        lemma = known.setdefault(unicodedata.normalize("NFC", row.lemma), row.lemma)
        rows[part_of[resolved[row.tags]]].add(lemma)
        cells.setdefault((lemma, resolved[row.tags]), row)
    return cells
