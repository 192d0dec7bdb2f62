"""The lexicon, in either direction: each row's stems, then its class or its exceptions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from fst_analogy.archive.weights import ATTESTED, FILLED, GUESSED, INFERRED, TIER_MARGINS
from fst_analogy.compiler import weighing
from fst_analogy.compiler.branches import Branch, Cell
from fst_analogy.compiler.tails import find_sharing
from fst_analogy.equations.equation import DELETE, INSERT, Equation
from fst_analogy.paradigms.arrays import Integers, Mask, numbered
from fst_analogy.paradigms.entries import Entries

COMMON_PREFIX = 8
"""Every inflection must try each prefix, as it is written before the tags are read. One that
fewer entries have waits for the tags, with the rest of its form."""
SHORT_STEM = 3
"""Many words start as a shorter stem does, so it writes the lemma's end after the form's."""
RUNNER_UP = 0.25
"""The inflector lists no less likely form. The analyser does, as a text may have it."""


class Lexicon:
    def __init__(
        self, lemmas: Sequence[str], entries: Entries, equations: Sequence[Equation]
    ) -> None:
        self._lemmas, self._entries = lemmas, entries
        pieces = [equation.split_ending() for equation in equations]
        self._shapes, shapes = numbered([head for head, _ in pieces])
        self._endings, endings = numbered([ending for _, ending in pieces])
        self._shape, self._ending = shapes[entries.equations], endings[entries.equations]
        self._head = entries.rows * len(self._shapes) + self._shape
        self._stems: dict[tuple[int, bool], tuple[str, str]] = {}

    def listed(self, weights: Integers) -> Branch:
        """An inflector's, with no classes, so that each entry keeps its weight."""
        branch = Branch(inflect=True)
        self._add_exceptions([branch, branch], True, np.arange(len(weights)), weights)
        return branch

    def share(self, is_open: Mask) -> None:
        """Finds the classes for `branches`. `is_open` tells the entries of cells open to fill."""
        entries = self._entries
        # An attested form is an entry twice: once in its row's class, and once to say so.
        is_best, is_attested = entries.places == 0, entries.tiers == ATTESTED
        has_filled = np.isin(self._head, self._head[is_best & (entries.tiers == FILLED)])
        copies = np.flatnonzero(is_attested & is_best & has_filled & is_open)
        self._of = np.concatenate([np.arange(len(is_best)), copies])
        self._tiers = np.concatenate([entries.tiers, np.full(len(copies), FILLED)])
        groups = np.where(is_best[self._of], self._head[self._of] * GUESSED + self._tiers, -1)
        tails = (self._ending * (entries.columns.max() + 1) + entries.columns)[self._of]
        self._sharing = find_sharing(groups, tails * GUESSED + self._tiers)

    def branches(self, inflect: bool, weights: Integers, rivals: Integers) -> list[Branch]:
        """Of the entries with one number in `rivals`, the lightest by `weights` stays so.

        The guesses are a branch of their own. An inflector leaves unlikely runners-up out.
        """
        sharing, of, tiers, count = self._sharing, self._of, self._tiers, len(weights)
        costs, is_own = weights[of] % TIER_MARGINS, np.arange(len(of)) < count
        of_slot, of_group = weighing.factor(
            costs, sharing, is_own, self._slot_rivals(inflect), int(not inflect)
        )
        in_class = sharing.slots >= 0
        of_row = tiers * TIER_MARGINS + of_group[sharing.groups]
        stated = np.where(in_class, of_row + of_slot[sharing.slots], weights[of])[:count]
        final = weighing.keep_firsts(weights, stated, in_class[:count], rivals)
        is_exception = ~in_class[:count] | (final < stated)
        if inflect:
            is_exception &= (self._entries.places == 0) | (self._entries.probabilities >= RUNNER_UP)

        branches = [Branch(inflect), Branch(inflect)]
        members = np.flatnonzero(in_class)
        classes = self._classes(members, of_slot)
        for at in members[np.unique(sharing.groups[members], return_index=True)[1]].tolist():
            steps, ending = self._stem(int(self._head[of[at]]), inflect)
            branch = branches[bool(tiers[at] == INFERRED)]
            branch.add_class(steps, classes[sharing.classes[at]], ending, int(of_row[at]))
        self._add_exceptions(branches, inflect, np.flatnonzero(is_exception), final)
        return [branch for branch in branches if branch]

    def _classes(self, members: Integers, of_slot: Integers) -> dict[int, list[Cell]]:
        sharing, classes = self._sharing, defaultdict(list)
        slots, firsts = np.unique(sharing.slots[members], return_index=True)
        at = self._of[members[firsts]]
        fields = sharing.classes[members[firsts]], self._entries.columns[at], self._ending[at]
        for number, column, ending, weight in _rows(*fields, of_slot[slots]):
            classes[number].append((column, self._endings[ending], weight))
        return classes

    def _add_exceptions(
        self, branches: list[Branch], inflect: bool, chosen: Integers, weights: Integers
    ) -> None:
        entries, is_common = self._entries, self._common_prefixes()
        fields = self._head, self._shape, self._ending, entries.columns, entries.tiers, weights
        for at, head, shape, ending, column, tier, weight in _rows(
            chosen, *(field[chosen] for field in fields)
        ):
            if inflect and not is_common[shape]:
                steps, text = DELETE + self._lemmas[head // len(self._shapes)], entries.forms[at]
            else:
                (steps, then), text = self._stem(head, inflect), self._endings[ending]
                if then:
                    steps, text = steps + DELETE + text + then, ""
            branches[tier == INFERRED].add(steps, (column, text, weight))

    def _slot_rivals(self, inflect: bool) -> Integers:
        """Within a class, the tails that read the same."""
        read: Integers = (self._entries.columns if inflect else self._ending)[self._of]
        return read

    def _stem(self, head: int, inflect: bool) -> tuple[str, str]:
        """The head's steps for its own row; and to analyse, those that follow the form's ending."""
        if (found := self._stems.get((head, inflect))) is None:
            row, shape = divmod(head, len(self._shapes))
            if inflect:
                found = self._shapes[shape].bind(self._lemmas[row]) or "", ""
            else:
                whole = self._shapes[shape].bind(self._lemmas[row], inverse=True) or Equation()
                steps, ending = whole.split_ending()
                is_short = len(self._lemmas[row]) - len(ending) < SHORT_STEM
                found = (steps, INSERT + ending) if is_short else (whole, "")
            self._stems[head, inflect] = found
        return found

    def _common_prefixes(self) -> list[bool]:
        """For each shape of head, whether what it writes first is."""
        prefixes = [shape.prefix for shape in self._shapes]
        _, kinds = numbered(prefixes)
        counts = np.bincount(kinds[self._shape], minlength=len(prefixes))[kinds].tolist()
        return [not p or count >= COMMON_PREFIX for p, count in zip(prefixes, counts, strict=True)]


def _rows(*columns: Integers) -> Iterator[tuple[int, ...]]:
    return zip(*(column.tolist() for column in columns), strict=True)
