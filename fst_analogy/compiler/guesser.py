"""Compiles the grammar's rules. The rules of each guard make one branch."""

from collections import defaultdict
from collections.abc import Sequence

from fst_analogy.compiler.branches import Branch, Builder, Ending
from fst_analogy.equations.equation import DELETE, INSERT, Alphabet, Equation
from fst_analogy.equations.strings import one_byte
from fst_analogy.equations.syllables import on_syllables
from fst_analogy.grammar.grammar import Guard, Rule
from fst_analogy.openfst import import_pynini

MIN_SAVED_ATTEMPTS = 0.1
"""Rules with the same context share one trie of tags if that saves the average lookup at least this
many attempts. Otherwise each rule reads its own tags, which takes less room."""
MAX_TRIE_BYTES = 300_000
"""All such tries together may spell this many bytes of tags. The widest contexts get them."""


def guesser(rules: Sequence[Rule], tags: Sequence[str], alphabet: Alphabet) -> list[Branch]:
    """The branches for the rules of one direction."""
    branches, end = [], ""
    if rules and rules[0].inflects:
        # A rule reads the `<` that ends the lemma before it writes its suffix. Otherwise it would
        # write that suffix wherever its context occurs inside the lemma, and only then fail.
        tags, end = [labels.removeprefix("<") for labels in tags], DELETE + "<"
    for guard in Guard:
        own = [rule for rule in rules if rule.guard == guard]
        if own and (builder := _builder(own, tags, alphabet.is_syllabic)):
            branch = builder.compile(tags, guard.letters_among(alphabet), end)
            if guard == Guard.NAME:
                capitals = import_pynini().string_map(filter(str.isupper, alphabet.letters))
                branch = branch.restricted_to((capitals + one_byte().star).optimize())
            branches.append(branch)
    return branches


def _builder(rules: Sequence[Rule], tags: Sequence[str], is_syllabic: bool) -> Builder:
    # A rule's context is its equation without the letters that it adds last.
    contexts: dict[Equation, list[Ending]] = defaultdict(list)
    reaches: dict[str, float] = {}
    for rule in rules:
        variants = on_syllables(rule.equation) if is_syllabic else [rule.equation]
        for context, added in map(Equation.split_ending, variants):
            contexts[context].append(Ending(rule.column, added, rule.weight))
            reaches[context] = min(rule.reach / len(variants), reaches.get(context, 1))
    inflects, room = rules[0].inflects, MAX_TRIE_BYTES
    builder, is_chain = Builder(inflects), rules[0].guard == Guard.SLOTS
    for context in sorted(contexts, key=lambda context: -reaches[context]):
        endings = contexts[context]
        if not inflects:
            for column, added, weight in endings:
                builder.add(context + INSERT + added, Ending(column, "", weight))
        elif is_chain or (room > 0 and reaches[context] * (len(endings) - 1) >= MIN_SAVED_ATTEMPTS):
            room -= sum(len(tags[ending.column]) for ending in endings)
            lightest = min(ending.weight for ending in endings)
            builder.add_tail(
                context, lightest, [e._replace(weight=e.weight - lightest) for e in endings]
            )
        else:
            for ending in endings:
                builder.add(context, ending)
    return builder
