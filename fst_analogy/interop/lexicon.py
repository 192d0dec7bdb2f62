"""Takes an analyser's lexicon as a table to learn from."""

import warnings
from collections import Counter
from typing import Any

from fst_analogy import labels
from fst_analogy.archive.archive import Archive
from fst_analogy.archive.container import THEIR_ANALYSER, THEIR_GENERATOR
from fst_analogy.equations.paths import count_paths, is_acyclic
from fst_analogy.equations.strings import one_byte
from fst_analogy.errors import InputError, LeftOutWarning, LimitError
from fst_analogy.interop.algebra import is_empty, not_negative, one_analysis, retagger
from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.composing import TagMapSource, prepare
from fst_analogy.interop.compounds import simple_words
from fst_analogy.interop.tag_map import TagMap, report_unmapped
from fst_analogy.learning.their_transducer import with_source
from fst_analogy.limits import MAX_FORMS, MAX_WORD
from fst_analogy.morphology import Morphology
from fst_analogy.records import Progress, Triple, silent
from fst_analogy.tags.sets import TagSet, join_tags

_KEPT = "are not learnt, and only the streams and exports have them"


def lexicon_rows(analyser: Any, tag_map: TagMapSource = None) -> list[Triple]:
    """Lists the analyser's lexicon as sorted rows of lemma, form and our tags.

    An analysis gives a row only if it has exactly one lemma, and tags that the map can convert.
    """
    return _lexicon(*prepare(analyser, tag_map))[0]


def learn_from(
    analyser: Any, tag_map: TagMapSource = None, progress: Progress = silent
) -> Morphology:
    """Compiles the analyser's lexicon as a table, which adds a guesser for unknown words.

    The archive also keeps the original transducer and its tags, so it can replace the analyser.
    """
    analyser, tag_map = prepare(analyser, tag_map)
    rows, uses = _lexicon(analyser, tag_map)
    learnt = Morphology.learn(rows, progress=progress)
    lines = [[list(a), list(b)] for a, b in tag_map.lines]
    theirs = analyser.theirs._replace(tag_map=lines, columns={})
    for sequence in sorted(uses, key=lambda sequence: (-uses[sequence], sequence)):
        for way in tag_map.to_ours(sequence):
            if learnt.knows_tags(text := join_tags(way)):
                column = join_tags(learnt.lookup.inventory.resolve(text))
                theirs.columns.setdefault(column, []).append(list(sequence))
    key = THEIR_ANALYSER if analyser.generator is None else THEIR_GENERATOR
    own = analyser.fst if analyser.generator is None else analyser.generator
    fsts = {key: not_negative(own), **analyser.sections}
    return Morphology(
        Archive(with_source(learnt.far, fsts, theirs, analyser.symbols, analyser.alphabet))
    )


def _lexicon(analyser: Analyser, tag_map: TagMap) -> tuple[list[Triple], Counter[TagSet]]:
    """Returns the rows, and the number of entries for each of the analyser's tag sequences."""
    converted = {tags: tag_map.to_ours(tags) for tags in analyser.tag_sequences}
    sequences = [tags for tags, ways in converted.items() if ways]
    if not sequences:
        raise InputError("no analysis is a lemma with tags that the tag map converts")
    unmapped = [tags for tags, ways in converted.items() if not ways]
    report_unmapped("the analyser's", unmapped, tag_map.their_tags, _KEPT)
    if not is_empty(analyser.fst @ (one_byte().star - one_analysis().optimize())):
        _warn(f"analyses with text after a tag, such as compounds and clitics, {_KEPT}")
    numbered = ((tags, (str(number),)) for number, tags in enumerate(sequences))
    whole = analyser.fst @ retagger(numbered, old_leading=analyser.leading)
    if not is_acyclic(whole):
        _warn(f"words made by a loop, such as numbers and compounds, {_KEPT}")
    listed = simple_words(whole)
    if (count := count_paths(listed)) > MAX_FORMS:
        raise LimitError(f"the analyser has {count:,} forms; the limit is {MAX_FORMS:,}")
    ours = [join_tags(converted[tags][0]) for tags in sequences]
    rows, uses, unfit = set(), Counter[TagSet](), 0
    for form, analysis in {path[:2] for path in listed.paths().items()}:
        lemma, _, number = analysis[:-1].partition("<")
        row = Triple(labels.unescape(lemma), labels.unescape(form), ours[int(number)])
        if all(labels.is_word(word.strip()) and len(word) <= MAX_WORD for word in row[:2]):
            rows.add(row)
            uses[sequences[int(number)]] += 1
        else:
            unfit += 1
    if unfit:
        _warn(f"{unfit:,} entries that are blank, too long or not text {_KEPT}")
    return sorted(rows), uses


def _warn(message: str) -> None:
    warnings.warn(message, LeftOutWarning, stacklevel=4)
