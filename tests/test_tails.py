"""The sharing of tails, and the weights that shared forms get."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy.compiler import tails
from fst_analogy.compiler.tails import find_sharing
from fst_analogy.compiler.weighing import factor, keep_firsts
from fst_analogy.grammar.costs import cost_of, strictly_rising

STEMS, COLUMNS = 12, 40


def regular():
    """Each form's stem, ending and column, in a class with no exceptions."""
    stems, columns = np.divmod(np.arange(STEMS * COLUMNS), COLUMNS)
    return stems, columns.copy(), columns


def share(stems, endings, columns):
    return find_sharing(stems, endings, columns, np.ones(len(stems), bool))


def test_a_class_has_one_tail():
    stems, endings, columns = regular()
    sharing = share(stems, endings, columns)
    assert set(sharing.tails) == {0}
    assert (sharing.slots.tolist(), sharing.groups.tolist()) == (columns.tolist(), stems.tolist())


def test_too_few_stems_share_nothing():
    few = slice((tails.MIN_GROUPS - 1) * COLUMNS)
    assert set(share(*(numbers[few] for numbers in regular())).slots) == {-1}


def test_stems_with_different_exceptions_still_share_their_other_blocks():
    stems, endings, columns = regular()
    endings[columns == 0] = 100 + np.arange(STEMS)
    unshared = columns[share(stems, endings, columns).slots < 0]
    assert set(unshared) == set(range(tails.BLOCK_WIDTHS[-1]))


@given(st.lists(st.tuples(st.integers(0, STEMS * COLUMNS - 1), st.integers(-1, 2)), max_size=30))
def test_a_group_has_exactly_the_endings_of_its_tail(changes):
    stems, endings, columns = regular()
    for at, change in changes:
        endings[at] += COLUMNS * (1 + change)
        stems[at] = stems[at] if change >= 0 else -1
    sharing = share(stems, endings, columns)
    assert (sharing.slots[stems < 0] < 0).all()
    for group in set(sharing.groups) - {-1}:
        own = sharing.groups == group
        (tail,), (_,) = set(sharing.tails[own]), set(stems[own])
        same_tail = sharing.tails == tail
        assert {*zip(sharing.slots[own], endings[own], strict=True)} == {
            *zip(sharing.slots[same_tail], endings[same_tail], strict=True)
        }


def test_a_cost_that_is_a_rows_plus_a_columns_is_found_again():
    stems, endings, columns = regular()
    costs = np.where(stems < 3, cost_of(0.47), 0) + np.where(columns < 5, cost_of(0.63), cost_of(1))
    everything = np.ones(len(costs), bool)
    of_ending, of_group = factor(costs, share(stems, endings, columns), everything, columns, 0)
    assert np.abs(of_ending + of_group - costs).max() < cost_of(0.9)
    assert (of_group[stems >= 3] == 0).all()


def test_endings_that_read_the_same_get_different_costs():
    stems, endings, columns = regular()
    costs, everything = np.full(len(stems), cost_of(0.47)), np.ones(len(stems), bool)
    of_ending, _ = factor(costs, share(stems, endings, columns), everything, columns // 4, 1)
    assert all(len(set(of_ending[columns // 4 == read])) == 4 for read in range(COLUMNS // 4))
    assert of_ending.min() >= 1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 6), st.booleans()), min_size=1))
def test_the_best_answer_stays_first_and_alone(forms):
    queries, stated, is_shared = map(np.array, zip(*forms, strict=True))
    wanted = 1 + np.arange(len(forms))
    final = keep_firsts(wanted, np.where(is_shared, stated, wanted), is_shared, queries)
    for query in set(queries):
        best, *others = np.flatnonzero(queries == query)
        assert all(final[best] < final[other] for other in others)
        assert all(final[other] == stated[other] for other in others if is_shared[other])
    assert (final[is_shared] <= stated[is_shared]).all() and final.min() >= 0


def test_costs_rise_within_a_run_and_no_further_than_needed():
    costs, places = np.array([5, 5, 3, 9, 2, 2]), np.array([0, 1, 2, 3, 0, 1])
    assert strictly_rising(costs, places).tolist() == [5, 6, 7, 9, 2, 3]
