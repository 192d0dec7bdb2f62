"""Learns a `Chain` from attested forms: the groups of tags, the stems, and then each side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from fst_analogy.grammar.chain import Chain, Edge, Side, Values
from fst_analogy.grammar.harmony import Attached, find_harmonies, with_symbols
from fst_analogy.grammar.slots import Example, find_slots

MIN_LEMMAS_WITH_AFFIX = 0.7
"""An ending such as `-mak` is no part of the stem if this share of the lemmas has it. Endings that
differ only in their vowels count together."""
MIN_FORMS_WITHOUT_AFFIX = 0.25
"""This share of the forms must also lack the whole of that ending."""
MIN_CHANGING_STEMS, MIN_CHANGING_SHARE = 2, 1 / 3
"""A last letter changes before an affix if that is its commonest outcome, in two stems or more. A
third of the stems with that letter must also change somewhere, or those that do are exceptions."""


class Row(NamedTuple):
    lemma: str
    form: str
    tags: frozenset[str]


class _Joint(NamedTuple):
    """One side of a form: where its stem meets its affixes."""

    values: Values
    stem: str
    edge: Edge
    letter: str
    """What the stem's last letter has become. It is empty if the letter was dropped."""
    affix: str


def learn_chain(part: str, rows: Sequence[Row], vowels: str, glides: str = "") -> Chain:
    bare = Side(vowels, glides, [], [], [], {})
    pairs = [(row.lemma, row.form) for row in rows]
    chain = Chain(
        part,
        find_groups(row.tags for row in rows),
        bare._replace(lemma_affixes=_lemma_affixes([(a[::-1], b[::-1]) for a, b in pairs], vowels)),
        bare._replace(lemma_affixes=_lemma_affixes(pairs, vowels)),
    )
    stems = [chain.stem_of(lemma) for lemma, _ in pairs]
    # A short stem may occur twice in a form. The one nearer the side without affixes counts.
    is_prefixing = sum(map(str.endswith, (form for _, form in pairs), stems)) > len(rows) / 2
    values = {tags: chain.values(tags) for tags in {row.tags for row in rows}}
    before, after = [], []
    for (_, form, tags), stem in zip(rows, stems, strict=True):
        if found := _locate(stem, form, is_prefixing):
            start, end, lacks_first, lacks_last = found
            before.append(_joint(values[tags], stem[::-1], form[:start][::-1], lacks_first, vowels))
            after.append(_joint(values[tags], stem, form[end:], lacks_last, vowels))
    return chain._replace(
        prefixes=_learn_side(chain.prefixes, before), suffixes=_learn_side(chain.suffixes, after)
    )


def find_groups(tag_sets: Iterable[frozenset[str]]) -> list[list[str]]:
    """Sorts tags into groups of which no tag set has two. A tag that all have is in no group."""
    distinct = set(tag_sets)
    counts = Counter(tag for tags in distinct for tag in tags)
    together = {pair for tags in distinct for pair in combinations(sorted(tags), 2)}
    groups: list[list[str]] = []
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        if counts[tag] < len(distinct):
            free = [g for g in groups if all((min(tag, t), max(tag, t)) not in together for t in g)]
            # The commoner a group's tags are, the less likely it is that they avoid this by chance.
            if home := max(free, key=lambda group: sum(map(counts.__getitem__, group)), default=[]):
                home.append(tag)
            else:
                groups.append([tag])
    return groups


def _lemma_affixes(pairs: Sequence[tuple[str, str]], vowels: str) -> list[str]:
    shape = str.maketrans(dict.fromkeys(vowels, "\0"))
    lost = Counter[str]()
    for lemma, form in pairs:
        kept = next(n for n in range(len(lemma), -1, -1) if lemma[:n] in form)
        lost[lemma[kept:].translate(shape) if kept else ""] += 1
    common = (end for end, n in lost.items() if end and n >= MIN_FORMS_WITHOUT_AFFIX * len(pairs))
    for end in sorted(common, key=len, reverse=True):
        endings = [w[-len(end) :] for w, _ in pairs if w.translate(shape).endswith(end, 1)]
        if len(endings) >= MIN_LEMMAS_WITH_AFFIX * len(pairs):
            return sorted(set(endings))
    return []


def _locate(stem: str, form: str, from_right: bool) -> tuple[int, int, bool, bool] | None:
    """Where a form has its stem, and whether that lacks its first letter and its last."""
    for lacks_first, lacks_last in (False, False), (False, True), (True, False), (True, True):
        core = stem[lacks_first : len(stem) - lacks_last]
        if core and (start := form.rfind(core) if from_right else form.find(core)) >= 0:
            return start, start + len(core), lacks_first, lacks_last
    return None


def _joint(values: Values, stem: str, rest: str, is_changed: bool, vowels: str) -> _Joint:
    """A consonant that gives way to a consonant is replaced by it. Any other letter is dropped."""
    edge = Edge.of(stem, vowels)
    if not is_changed:
        return _Joint(values, stem, edge, edge.letter, rest)
    if rest[:1].isalpha() and edge.letter not in vowels and rest[0] not in vowels:
        return _Joint(values, stem, edge, rest[0], rest[1:])
    return _Joint(values, stem, edge, "", rest)


def _learn_side(side: Side, joints: Sequence[_Joint]) -> Side:
    if not joints:
        return side
    columns: dict[Values, list[Attached]] = defaultdict(list)
    for joint in joints:
        columns[joint.values].append((joint.edge, joint.affix))
    side = side._replace(harmonies=find_harmonies(columns.values(), side.vowels))
    symbols = with_symbols(side, Counter((joint.edge, joint.affix) for joint in joints))
    side = side._replace(stem_changes=_stem_changes(joints, symbols))
    examples = Counter(Example(j.values, j.edge.letter, "", symbols[j.affix]) for j in joints)
    return side._replace(slots=find_slots(side, examples))


def _stem_changes(joints: Sequence[_Joint], symbols: dict[str, str]) -> dict[str, dict[str, str]]:
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for stem, following, new in sorted({(j.stem, symbols[j.affix][:1], j.letter) for j in joints}):
        outcomes[stem[-1], following][new] += 1
    stems = Counter(stem[-1] for stem in {joint.stem for joint in joints})
    changing = Counter(stem[-1] for stem in {j.stem for j in joints if j.letter != j.edge.letter})
    changes: dict[str, dict[str, str]] = {}
    for (letter, following), seen in outcomes.items():
        new, count = seen.most_common(1)[0]
        is_common = changing[letter] >= MIN_CHANGING_SHARE * stems[letter]
        if new != letter and count >= MIN_CHANGING_STEMS and is_common:
            changes.setdefault(letter, {})[following] = new
    return changes
