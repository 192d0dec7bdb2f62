"""Decides which of a table's tags are the same, and which tag sets make one part of speech."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from fst_analogy.glosses import categories
from fst_analogy.records import Triple
from fst_analogy.tags import TagSet, parse_tags, part_of_speech, word_class

_SHARED = 0.25
"""Of the rarer tag's lemmas, the least share that two tags of one part of speech have in common."""
_NEARLY_AS_CLOSE = 0.7
"""They also overlap about as much as each does with its closest other tag."""


def spell_alike(triples: Collection[Triple]) -> dict[str, TagSet]:
    """Each text's tags, with `pst` spelt as the commoner `PST`, unless their forms differ."""
    counts = Counter(triple.tags for triple in triples)
    parsed = {text: parse_tags(text) for text in counts}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, tags in parsed.items():
        for tag in tags:
            spellings[tag.casefold()][tag] += counts[text]
    usual = {
        tag: min(seen, key=lambda tag: (-seen[tag], tag))
        for seen in spellings.values()
        for tag in seen
        if len(seen) > 1
    }
    for tag in _contrasting(triples, parsed, usual) if usual else ():
        del usual[tag]
    return {text: tuple(usual.get(tag, tag) for tag in tags) for text, tags in parsed.items()}


def _contrasting(
    triples: Collection[Triple], parsed: dict[str, TagSet], usual: dict[str, str]
) -> set[str]:
    """The tags whose case matters: in one tag set, or mostly giving a lemma another form."""
    cells: dict[tuple[str, TagSet], dict[TagSet, str]] = defaultdict(dict)
    merged = {text: tuple(usual.get(tag, tag) for tag in tags) for text, tags in parsed.items()}
    for lemma, form, text in triples:
        cells[lemma, merged[text]].setdefault(parsed[text], form)
    votes: Counter[str] = Counter()
    for cell in cells.values():
        for (a, one), (b, other) in combinations(list(cell.items())[:10], 2):
            for x, y in zip(a, b, strict=True):
                if x != y:
                    votes.update(dict.fromkeys((x, y), 1 if one != other else -1))
    together = {
        tag
        for tags in parsed.values()
        for tag in tags
        if usual.get(tag, tag) != tag and usual[tag] in tags
    }
    rows = Counter(tag for triple in triples for tag in parsed[triple.tags])
    return together | {tag for tag, count in votes.items() if count > max(1, rows[tag] / 2)}


def name_parts(
    cells: Collection[tuple[str, TagSet, object, object]], together: Iterable[Sequence[TagSet]] = ()
) -> dict[TagSet, str]:
    """The part of speech that the tags name; failing that the first tag, merged with those that
    the same lemmas have. That a few nouns are verbs too does not make the two one.
    The columns that stand `together` in a sheet are one part."""
    names = {t: part_of_speech(t) or word_class(t[0]) for t in {cell[1] for cell in cells}}
    lemmas: dict[str, set[str]] = defaultdict(set)
    for lemma, tags, _, _ in cells:
        if names[tags] is None:
            lemmas[categories(tags)[0]].add(lemma)
    common = sorted(lemmas, key=lambda first: (-len(lemmas[first]), first))[:500]
    overlaps, closest = {}, dict.fromkeys(common, 0.0)
    for large, small in combinations(common, 2):
        if (shared := len(lemmas[large] & lemmas[small])) > _SHARED * len(lemmas[small]):
            overlap = overlaps[large, small] = shared / len(lemmas[large] | lemmas[small])
            closest |= {first: max(closest[first], overlap) for first in (large, small)}
    merged = {first: first for first in lemmas}
    for (large, small), overlap in overlaps.items():
        is_close = overlap >= _NEARLY_AS_CLOSE * min(closest[large], closest[small])
        if merged[small] == small and is_close:
            merged[small] = merged[large]
    found = {tags: name or merged[categories(tags)[0]] for tags, name in names.items()}
    taken: dict[TagSet, str] = {}
    for group in together:
        if unnamed := [tags for tags in group if not (part_of_speech(tags) or word_class(tags[0]))]:
            count = len(set(taken.values()))
            name = next(
                (taken[t] for t in unnamed if t in taken), f"words{count + 1 if count else ''}"
            )
            kin = {found[tags] for tags in unnamed if tags in found and tags not in taken}
            taken |= dict.fromkeys(unnamed, name)
            found = {tags: name if old in kin else old for tags, old in found.items()} | taken
        found |= {t: part_of_speech(t) or word_class(t[0]) or "" for t in group if t not in found}
    return found
