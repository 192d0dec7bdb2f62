"""Decides which of a table's tags are the same, and which tag sets make one part of speech."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from fst_analogy.records import Triple
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import TagSet, parse_tags, stated_part
from fst_analogy.tags.universal import UPOS

MIN_SHARED_LEMMAS = 0.25
"""Two tags are of one part of speech only if this share of the rarer one's lemmas has both."""
MIN_RELATIVE_OVERLAP = 0.7
"""Their overlap must also be at least this share of the largest overlap that one of them has."""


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
    """The part of speech of each tag set.

    That is the one which its tags name. Failing that, each first tag is a part of speech, and two
    are merged if nearly the same lemmas have them. A few nouns that are verbs too do not merge the
    two. The columns that stand `together` in a sheet's row are one part, unless each names its own.
    """
    names = _stated_parts(cells)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for lemma, tags, _, _ in cells:
        if names[tags] is None:
            lemmas[categories(tags)[0]].add(lemma)
    common = sorted(lemmas, key=lambda first: (-len(lemmas[first]), first))[:500]
    overlaps, closest = {}, dict.fromkeys(common, 0.0)
    for large, small in combinations(common, 2):
        if (shared := len(lemmas[large] & lemmas[small])) > MIN_SHARED_LEMMAS * len(lemmas[small]):
            overlap = overlaps[large, small] = shared / len(lemmas[large] | lemmas[small])
            closest |= {first: max(closest[first], overlap) for first in (large, small)}
    merged = {first: first for first in lemmas}
    for (large, small), overlap in overlaps.items():
        is_close = overlap >= MIN_RELATIVE_OVERLAP * min(closest[large], closest[small])
        if merged[small] == small and is_close:
            merged[small] = merged[large]
    found = {tags: name or merged[categories(tags)[0]] for tags, name in names.items()}
    taken: dict[TagSet, str] = {}
    for group in together:
        stated = {tags: names.get(tags, stated_part(tags)) for tags in group}
        if all(stated.values()):
            found |= {tags: name for tags, name in stated.items() if name and tags not in found}
            continue
        name = next((taken[tags] for tags in group if tags in taken), _fresh_name(group, taken))
        kin = {found[tags] for tags in group if tags in found and not stated[tags]}
        taken |= dict.fromkeys(group, name)
        found = {tags: name if old in kin else old for tags, old in found.items()} | taken
    return found


def _stated_parts(
    cells: Collection[tuple[str, TagSet, object, object]],
) -> dict[TagSet, str | None]:
    """The part of speech that each tag set names, if any.

    The `n` of `n.sg.nom` is no noun if the same lemmas have `m.sg.nom`. So a label does not count
    where most of its lemmas also have tag sets that name no part of speech at all.
    """
    names = {tags: stated_part(tags) for tags in {cell[1] for cell in cells}}
    unnamed = {tags for tags, name in names.items() if not name and tags[0].upper() not in UPOS}
    if not unnamed:
        return names
    lemmas: dict[str | None, set[str]] = defaultdict(set)
    for lemma, tags, _, _ in cells:
        if names[tags] or tags in unnamed:
            lemmas[names[tags]].add(lemma)
    doubted = {name for name, own in lemmas.items() if 2 * len(own & lemmas[None]) > len(own)}
    return {tags: None if name in doubted else name for tags, name in names.items()}


def _fresh_name(group: Sequence[TagSet], taken: dict[TagSet, str]) -> str:
    """The tag that starts all these columns, such as a worksheet's title; else `words`."""
    if len(group) > 1 and len({tags[0] for tags in group}) == 1:
        return group[0][0]
    count = len(set(taken.values()))
    return f"words{count + 1}" if count else "words"
