from itertools import product

import definition
import pytest
from conftest import refusal, run
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import (
    LimitError,
    is_analogy,
    levenshtein_automaton,
    ratio,
    solution_acceptor,
    solve,
    solve_batch,
)

words = st.text("abé", max_size=4)


@st.composite
def balanced(draw):
    """Equations whose letters add up, as few random ones do."""
    b, c = draw(st.text("abé語", min_size=1, max_size=5)), draw(st.text("abé", max_size=4))
    letters = draw(st.permutations(b + c))
    return "".join(letters[: draw(st.integers(max(0, len(letters) - 6), len(letters)))]), b, c


def costs_of(fst):
    """Pynini hands weights over as text, with fewer digits than they have."""
    return {text: round(4096 * float(weight)) / 4096 for _, text, weight in fst.paths().items()}


FIRST = [
    ("release", "releasing", "take", "taking"),
    ("kataba", "maktub", "darasa", "madrus"),
    ("aslama", "muslim", "arsala", "mursil"),
    ("كتب", "كاتب", "درس", "دارس"),
    ("sagen", "gesagt", "machen", "gemacht"),
    ("Mann", "Männer", "Wald", "Wälder"),
    ("foot", "feet", "goose", "geese"),
    ("adil", "keadilan", "aman", "keamanan"),
    ("食べる", "食べた", "見る", "見た"),
    ("a[b]", "a[b]\\", "#[", "#[\\"),
]


@pytest.mark.parametrize(("a", "b", "c", "x"), FIRST)
def test_first_answers(a, b, c, x):
    assert solve(a, b, c, 1)[0].word == solve(a, b, c)[0].word == x
    costs = costs_of(solution_acceptor(a, b, c))
    assert min(costs, key=costs.get) == x


def test_the_definition_admits_more_than_the_first_answer():
    found = [solution.word for solution in solve("kalb", "kulaib", "masjid")]
    assert "musaijid" in found
    assert len(found) == 309


def test_no_solution():
    assert solve("abc", "abd", "efg") == []
    assert solve_batch([("abc", "abd", "efg")]) == [None]
    assert solution_acceptor("abc", "abd", "efg").num_states() == 0


def test_ratio():
    assert ratio("makan", "makanan") == ratio("main", "mainan") == ((("a", -1), ("n", -1)), 2)


@given(words, words, words, words)
def test_the_verifier_follows_the_definition(a, b, c, d):
    for terms in (a, b, c, d), (a, a + b, c, c + b), (a, a + b, c, b + c):
        assert is_analogy(*terms) == definition.holds(*terms)


@settings(max_examples=300)
@given(balanced() | st.tuples(words, st.text("abé", min_size=1, max_size=3), words))
def test_both_solvers_are_sound_complete_and_equal(terms):
    native = solve(*terms)
    assert sorted(word for word, _ in native) == sorted(definition.all_solutions(*terms))
    assert dict(native) == costs_of(solution_acceptor(*terms))
    assert [cost for _, cost in native] == sorted(cost for _, cost in native)
    for n in 1, 2, 5:
        assert solve(*terms, n) == native[:n]
    assert solve_batch([terms]) == [native[0].word if native else None]


@given(words, st.integers(0, 3))
def test_an_automaton_accepts_the_strings_at_exactly_its_distance(word, far):
    strings = ("".join(s) for n in range(len(word) + far + 1) for s in product("abé", repeat=n))
    expected = {text for text in strings if definition.distance(word, text) == far}
    assert set(costs_of(levenshtein_automaton(word, far, "abé"))) == expected


def test_neighbours_narrow_the_solutions():
    terms, near = ("kalb", "kulaib", "masjid"), [("musaijid", 2)]
    expected = [s for s in solve(*terms) if definition.distance(s.word, "musaijid") == 2]
    assert expected
    assert solve(*terms, neighbours=near) == expected
    assert costs_of(solution_acceptor(*terms, near)) == dict(expected)


def test_words_longer_than_a_machine_word():
    stem = "".join(chr(0x430 + i % 30) for i in range(100))
    assert solve("sagen", "gesagt", f"{stem}en", 1)[0].word == f"ge{stem}t"
    with pytest.raises(LimitError, match="127"):
        solve("a", "b", "a" * 128)


def test_an_equation_too_large_is_refused_but_gives_its_best_few():
    terms = "x", "xabcdefghijklm", "nopqrstuvwyzx"
    assert "--max-steps" in refusal("solve", "", *terms[1:], "--max-steps", 100_000)
    assert run("solve", *terms, "-n", 1).stdout == "nopqrstuvwyzxabcdefghijklm\n"
    with pytest.raises(LimitError, match="max_states"):
        solution_acceptor(*terms)


def test_the_command():
    assert run("solve", "release", "releasing", "take").stdout.startswith("taking\n")
    assert run("solve", "abc", "abd", "efg").stdout == ""
    lines = "foot\tfeet\tgoose\nwrong\na : as :: cafe\u0301 : x\n"
    done = run("solve", "-n", 1, stdin=lines)
    assert done.stdout == "geese\n\n\ncafés\n\n"
    assert "line 2" in done.stderr
