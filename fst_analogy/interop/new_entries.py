"""Writes the lemmas that were found in a word list as entries for a maintainer's lexc or dix."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from fst_analogy.discovery.patterns import Pattern
from fst_analogy.errors import InputError
from fst_analogy.grammar.lexemes import free_name
from fst_analogy.interop.continuations import Continuation, Ending, Section, StemEntry, Symbols
from fst_analogy.interop.dix import format_dix
from fst_analogy.interop.lexc import format_lexc
from fst_analogy.morphology import Morphology
from fst_analogy.records import NewLemma


def format_entries(morphology: Morphology, lemmas: Iterable[NewLemma], to: str) -> str:
    """Writes a whole `lexc` or `dix` file with these lemmas and only the paradigms they need."""
    if to not in ("lexc", "dix"):
        raise InputError(f"entries are written as lexc or dix, not {to!r}")
    notation = morphology.lookup.notation
    patterns = {pattern.name: pattern for pattern in morphology.patterns}

    def symbols(tags: str) -> Symbols:
        names = notation.to_theirs(tags)
        return tuple(notation.symbol(name) if to == "lexc" else name.strip("+") for name in names)

    taken = {"root", "end", "lexicon"}
    section = Section(free_name("New", taken), [], {})
    names: dict[tuple[str, str], str] = {}
    for lemma, _, class_name, probability, forms in lemmas:
        comment = f"{probability:.0%}, seen as {', '.join(forms)}"
        for stem, changes, endings in _stems(patterns[class_name], lemma):
            if (class_name, changes) not in names:
                name = names[class_name, changes] = free_name(f"{class_name} {changes}", taken)
                own = [Ending("", suffix, symbols(tags)) for suffix, tags in endings]
                section.continuations[name] = Continuation([], own)
            section.stems.append(StemEntry(lemma, (), stem, names[class_name, changes], comment))
            comment = ""
    return "".join((format_lexc if to == "lexc" else format_dix)([section]))


def _stems(pattern: Pattern, lemma: str) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Yields each of the lemma's stems as (text, label, endings).

    The text includes any prefix. The label names that prefix and the stem's alternations, and is
    empty for the plain stem. Each ending is a suffix with its tags.
    """
    stems, endings = pattern.stems(pattern.base_of(lemma)), defaultdict(list)
    for tags, (prefix, suffix, alternations) in pattern.cells.items():
        endings[prefix, alternations].append((suffix, tags))
    for (prefix, alternations), own in endings.items():
        yield prefix + stems[alternations], " ".join([prefix, *map(str, alternations)]), own
