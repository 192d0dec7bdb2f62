"""Takes an analyser's lexicon as a table to learn from."""

import warnings
from typing import Any

from fst_analogy import labels
from fst_analogy.errors import InputError, LeftOutWarning, LimitError
from fst_analogy.interop.algebra import any_tags, any_word, is_empty, one_byte, retagger
from fst_analogy.interop.composing import TagMapSource, prepare
from fst_analogy.interop.tag_map import report_unmapped
from fst_analogy.limits import MAX_CELLS, MAX_WORD
from fst_analogy.morphology import Morphology
from fst_analogy.records import Progress, Triple, silent
from fst_analogy.tags import join_tags
from fst_analogy.transducers.paths import count_paths, without_cycles


def lexicon_rows(analyser: Any, tag_map: TagMapSource = None) -> list[Triple]:
    """Every form that is analysed as one lemma and tags that the map converts, sorted."""
    analyser, tag_map = prepare(analyser, tag_map)
    converted = {tags: tag_map.to_ours(tags) for tags in analyser.tag_sequences}
    pairs = [(tags, ways[0]) for tags, ways in converted.items() if ways]
    if not pairs:
        raise InputError("no analysis is a lemma and then tags that the tag map converts")
    unmapped = [tags for tags, ways in converted.items() if not ways]
    report_unmapped("the analyser's", unmapped, tag_map.their_tags, "are not learnt")
    if not is_empty(analyser.fst @ (one_byte().star - (any_word() + any_tags()).optimize())):
        _warn("analyses with text after a tag, such as compounds and clitics, are not learnt")
    whole = analyser.fst @ retagger(pairs)
    listed = without_cycles(whole)
    if sum(map(listed.num_arcs, listed.states())) < sum(map(whole.num_arcs, whole.states())):
        _warn("words made by a loop, such as numbers, are endless in number and are not learnt")
    if (count := count_paths(listed)) > MAX_CELLS:
        raise LimitError(f"the analyser has {count:,} forms; the limit is {MAX_CELLS:,}")
    rows = set()
    for form, analysis, _ in listed.paths().items():
        lemma, tags = labels.decode(analysis.encode())
        rows.add(Triple(lemma, labels.unescape(form), join_tags(tags)))
    words = [
        r for r in rows if all(labels.is_word(w.strip()) and len(w) <= MAX_WORD for w in r[:2])
    ]
    if len(words) < len(rows):
        _warn(f"{len(rows) - len(words):,} entries are blank, too long or not text; not learnt")
    return sorted(words)


def learn_from(
    analyser: Any, tag_map: TagMapSource = None, progress: Progress = silent
) -> Morphology:
    """Compiles the analyser's lexicon, and with it the guesser that it never had."""
    return Morphology.learn(lexicon_rows(analyser, tag_map), progress=progress)


def _warn(message: str) -> None:
    warnings.warn(message, LeftOutWarning, stacklevel=3)
