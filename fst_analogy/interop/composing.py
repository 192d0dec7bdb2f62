"""Combines a compiled language with another toolkit's analyser, by back-off or reinflection.

Throughout `interop`, "theirs" means that analyser's, and "ours" means the compiled language's.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from fst_analogy.archive.archive import Archive
from fst_analogy.archive.manifest import FORMAT_VERSION, Casing, Manifest, Spelling, Theirs
from fst_analogy.archive.packing import pack, serialize
from fst_analogy.archive.weights import BACK_OFF, MARGIN
from fst_analogy.discovery.patterns import Pattern, to_text
from fst_analogy.errors import InputError
from fst_analogy.interop.algebra import any_tags, any_word, is_empty, not_negative, retagger
from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.importing import import_analyser
from fst_analogy.interop.tag_map import TagMap, report_foreign, report_unmapped
from fst_analogy.morphology import Morphology
from fst_analogy.openfst import import_pynini
from fst_analogy.records import StrPath
from fst_analogy.tags.sets import (
    NO_TAGS,
    TagInventory,
    TagSet,
    join_tags,
    parse_tags,
    part_of_speech,
)

if TYPE_CHECKING:
    from pynini import Fst

TagMapSource = TagMap | StrPath | None

UNMAPPED_COST = 1.5
"""The extra cost of a reading whose tags the tag map cannot convert. It lets a close runner-up that
can be converted win. If the map has only nouns, for example, `blicks` is still analysed as a plural
noun when the verb is slightly likelier."""
_ANY_SPELLING = Spelling(None, {})


def prepare(
    source: Any, tag_map: TagMapSource, ours: Iterable[str] = ()
) -> tuple[Analyser, TagMap]:
    """Imports the analyser and loads the tag map.

    Without a map, each of their tags converts to our tag of the same name. `ours` lists our tags;
    if it is empty, all their tags are kept.
    """
    analyser = import_analyser(source)
    if tag_map is None:
        theirs = {tag for tags in analyser.tag_sequences for tag in tags}
        return analyser, TagMap.identity(sorted(ours or theirs))
    tag_map = tag_map if isinstance(tag_map, TagMap) else TagMap.load(tag_map)
    return analyser.with_tags(tag_map.their_tags), tag_map


def back_off(analyser: Any, morphology: Morphology, tag_map: TagMapSource = None) -> Morphology:
    """Builds an analyser that gives the readings of `analyser`, or else those of `morphology`.

    The readings of `morphology` are converted to the tags of `analyser`.
    """
    pynini = import_pynini()
    manifest = _checked_manifest(morphology)
    has_map = tag_map is not None
    analyser, tag_map = prepare(analyser, tag_map, manifest.tags)
    if not has_map:
        report_foreign(manifest.tags, {tag for tags in analyser.tag_sequences for tag in tags})
    # Prefer a sequence of tags that the analyser really writes for a column, as it has the right
    # order and any extra tags. If the map's own conversion is not among those, take the shortest.
    in_use: dict[frozenset[str], list[TagSet]] = defaultdict(list)
    for sequence in sorted(analyser.tag_sequences, key=len):
        for tags in tag_map.to_ours(sequence):
            in_use[frozenset(tags)].append(sequence)
    converted: dict[TagSet, TagSet | None] = {}
    for column in map(parse_tags, manifest.columns):
        plain, known = tag_map.to_theirs(column), in_use[frozenset(column)]
        converted[column] = plain if plain in known or not known else known[0]
    pairs = [(column, theirs) for column, theirs in converted.items() if theirs]
    if not pairs:
        raise InputError("the tag map converts none of the archive's tag sets")
    mapped = {tag for _, ours in tag_map.lines for tag in ours}
    unmapped = [c for c in map(parse_tags, manifest.table_columns()) if not converted[c]]
    report_unmapped("the archive's", unmapped, mapped, "will not be guessed")

    # A reading that their tags cannot express keeps its path, with the tag `<_>`, so that the word
    # stays unknown. If the path were dropped, a far worse guess would take its place.
    retag = retagger([*pairs, ((NO_TAGS,), (NO_TAGS,))], new_leading=analyser.leading)
    if untagged := [(column, (NO_TAGS,)) for column, theirs in converted.items() if not theirs]:
        retag |= retagger(untagged) + pynini.accep("", weight=UNMAPPED_COST)
    ours = pynini.accep("", weight=BACK_OFF) + morphology.fst("ANALYZE") @ retag.rmepsilon()
    union = pynini.union(pynini.accep("") + not_negative(analyser.fst), ours.arcsort("ilabel"))
    sequences = [*analyser.tag_sequences, *(theirs for _, theirs in pairs)]
    names = sorted({*analyser.symbols, *(tag for sequence in sequences for tag in sequence)})
    return _composed(
        {"ANALYZE": union, **analyser.sections},
        analyser,
        manifest._replace(
            job="back-off",
            inferred=[],
            tags=names,
            columns=sorted({join_tags(theirs) for _, theirs in pairs}),
            symbols={
                tag: analyser.symbols.get(tag, _in_their_style(tag, analyser)) for tag in names
            },
            form_spelling=manifest.form_spelling._replace(normal_form=None),
            theirs=analyser.theirs,
            casing=_retagged(manifest.casing, converted),
            patterns=to_text(_retagged_patterns(morphology, converted)),
        ),
    )


def reinflector(
    analyser: Any, morphology: Morphology, tag_map: TagMapSource = None, changes: Iterable[str] = ()
) -> Morphology:
    """Builds an inflector that takes an inflected form, and a change of tags, to another form.

    It applies `analyser`, changes the tags, and then applies the inflector of `morphology`. A
    change such as `1;PL` selects, among the columns that have those tags, the column that differs
    least from the form's tags. By default the changes are the table's columns.
    """
    pynini = import_pynini()
    manifest = _checked_manifest(morphology)
    analyser, tag_map = prepare(analyser, tag_map, manifest.tags)
    columns = [parse_tags(text) for text in manifest.columns]
    inventory = TagInventory(columns)
    asked = list(dict.fromkeys(map(inventory.resolve, changes)))
    asked = asked or list(map(parse_tags, manifest.table_columns()))
    # Sequences of tags for which every change leads to the same column need not be told apart. Each
    # such group is replaced by a single tag, which is the group's number.
    groups: dict[tuple[TagSet | None, ...], list[TagSet]] = defaultdict(list)
    for sequence in analyser.tag_sequences:
        ways = tag_map.to_ours(sequence)
        groups[tuple(_target(ways, change, columns) for change in asked)].append(sequence)
    unmapped = groups.pop((None,) * len(asked), [])
    if not groups:
        raise InputError("no tag set of the analyser leads to a column of the archive")
    report_unmapped("the analyser's", unmapped, tag_map.their_tags, "cannot be reinflected")

    numbered = ((tags, (str(n),)) for n, group in enumerate(groups.values()) for tags in group)
    grouping = retagger(numbered, old_leading=analyser.leading)
    # Their weights are divided by 256, so that they break ties among a form's readings but do not
    # outweigh our tiers. In the tropical semiring, `power` multiplies a weight.
    lightened = pynini.arcmap(not_negative(analyser.fst), map_type="power", power=MARGIN)
    lemmatizer = (lightened @ grouping).optimize() + any_tags()
    change = retagger(
        ((str(n), *tags), target)
        for n, targets in enumerate(groups)
        for tags, target in zip(asked, targets, strict=True)
        if target
    )
    # Restrict our inflector to their lemmas first. The composition then explores each dead end of
    # the guesser once for a lemma, and not again for each of its forms.
    lemmas = pynini.project(lemmatizer @ (any_word() + pynini.cross(any_tags(), "")), "output")
    lemmas = pynini.arcmap(lemmas, map_type="rmweight").optimize() + any_tags()
    inflector = (lemmas.optimize() @ change).optimize() @ morphology.fst("INFLECT")
    fst = lemmatizer.rmepsilon() @ inflector.optimize().arcsort("ilabel")
    if is_empty(fst):
        raise InputError("the archive inflects none of the analyser's lemmas")
    return _composed(
        {"INFLECT": fst.optimize().arcsort("ilabel")},
        analyser,
        manifest._replace(
            job="reinflection",
            inferred=[],
            columns=[join_tags(tags) for tags in asked],
            lemma_spelling=_ANY_SPELLING,
            symbols={},
            theirs=Theirs(),
        ),
    )


def _checked_manifest(morphology: Morphology) -> Manifest:
    manifest = morphology.archive.manifest
    if manifest.job:
        raise InputError(f"give a compiled language, not the result of {manifest.job}")
    return manifest


def _target(ways: list[TagSet], change: TagSet, columns: list[TagSet]) -> TagSet | None:
    """Finds the column to which a change leads, or None if there is no such column.

    `ways` are the possible conversions of a form's tags into ours. The column must have the
    change's tags and the form's part of speech. A change that is itself a column leads to that
    column; otherwise the column that differs from the form in the fewest tags wins.
    """
    options = [
        (len(set(tags) ^ set(column)), number)
        for tags in ways
        for number, column in enumerate(columns)
        if set(change) <= set(column) and part_of_speech(column) == part_of_speech(tags)
    ]
    if options and change in columns:
        return change
    return columns[min(options)[1]] if options else None


def _in_their_style(tag: str, analyser: Analyser) -> str:
    """Spells a tag that the analyser lacks in its style: in `<>` if all its tags are written so."""
    bracketed = all(symbol.startswith("<") for symbol in analyser.symbols.values())
    return f"<{tag}>" if bracketed else tag


def _retagged(casing: Casing, converted: dict[TagSet, TagSet | None]) -> Casing:
    names = {join_tags(ours): join_tags(theirs) for ours, theirs in converted.items() if theirs}
    capitalised, inner = (
        [names[c] for c in own if c in names] for own in (casing.capitalised, casing.inner_capitals)
    )
    return Casing(casing.dotted_i, capitalised, inner)


def _retagged_patterns(
    morphology: Morphology, converted: dict[TagSet, TagSet | None]
) -> list[Pattern]:
    """The inflection classes, with their cells renamed to the analyser's tags.

    An archive that was exported with only one direction has no grid, and so no classes.
    """
    names = {join_tags(ours): join_tags(theirs) for ours, theirs in converted.items() if theirs}
    patterns = (
        own._replace(cells={names[tags]: cell for tags, cell in own.cells.items() if tags in names})
        for own in (morphology.patterns if morphology.far.has_grid else [])
    )
    return [pattern for pattern in patterns if pattern.cells]


def _composed(fsts: dict[str, "Fst"], analyser: Analyser, manifest: Manifest) -> Morphology:
    alphabet = "".join(sorted({*manifest.alphabet, *analyser.alphabet}))
    manifest = manifest._replace(
        format_version=FORMAT_VERSION,
        alphabet=alphabet,
        counts={},
        options={},
        is_corpus=False,
    )
    data = {key: serialize(fst) for key, fst in fsts.items()}
    return Morphology(Archive(pack(data, None, manifest.to_bytes())))
