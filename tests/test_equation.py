import pynini
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import InputError, acceptor, best_output, equation
from fst_analogy.equations.equation import (
    CLUSTER,
    CONSONANT,
    COPY,
    DELETE,
    INSERT,
    LETTER,
    STEM,
    VOWEL,
    Equation,
)
from fst_analogy.equations.pairs import solutions
from fst_analogy.equations.steps import to_transducer
from fst_analogy.equations.transducer import Compiler
from fst_analogy.equations.vowels import find_vowels

words = st.text("abñ語", min_size=1, max_size=7)


@pytest.mark.parametrize(
    ("a", "b", "c", "x"),
    [
        ("walk", "walked", "žorb", "žorbed"),
        ("release", "releasing", "take", "taking"),
        ("makan", "dimakan", "beli", "dibeli"),
        ("sagen", "gesagt", "machen", "gemacht"),
        ("adil", "keadilan", "aman", "keamanan"),
        ("sulat", "sumulat", "bili", "bumili"),
        ("foot", "feet", "goose", "geese"),
        ("Mann", "Männer", "Wald", "Wälder"),
        ("contar", "cuento", "mostrar", "muestro"),
        ("kataba", "maktub", "darasa", "madrus"),
        ("كتب", "كاتب", "درس", "دارس"),
        ("食べる", "食べた", "見る", "見た"),
        ("go", "went", "go", "went"),
        ("go", "went", "undergo", "underwent"),
        ("stop", "stopped", "beg", "begged"),
        ("стол", "столла", "дом", "домма"),
        ("ski", "skiing", "walk", "walking"),
        ("a[b]", "a[b]s", "c\\<#", "c\\<#s"),
    ],
)
def test_shortest_path_solves_the_equation(a, b, c, x):
    assert best_output(acceptor(c) @ equation(a, b)) == (x, "")
    assert solutions(a, b, c)[0][0] == x


def test_an_equation_can_have_no_solution():
    assert best_output(acceptor("efg") @ equation("abc", "abd")) is None
    assert solutions("abc", "abd", "efg") == []


def test_an_equation_is_a_pynini_transducer():
    assert isinstance(equation("a", "ab"), pynini.Fst)


@pytest.mark.parametrize("word", ["a\0b", "a" * 256])
def test_what_is_not_a_word_is_refused(word):
    with pytest.raises(InputError):
        equation(word, "b")


@given(words, words)
def test_the_donor_solves_its_own_equation(a, b):
    assert b in [x for x, _ in solutions(a, b, a)]


@given(words, words, words, words, st.booleans())
def test_the_native_twin_equals_the_transducer(a, b, c, more, related):
    if related:
        c = a[:2] + more[:2] + a[2:]
    lattice = acceptor(c) @ equation(a, b, "a")
    costs = {}
    for _, x, weight in lattice.paths().items():
        costs[x] = min(float(weight), costs.get(x, float("inf")))
    native = solutions(a, b, c, "a")
    assert bool(native) == bool(costs)
    if native:
        x, cost = native[0]
        assert cost == costs[x] == min(costs.values())
        assert all(costs[x] <= cost for x, cost in native)


steps = st.lists(
    st.sampled_from([CONSONANT, VOWEL, LETTER])
    | st.builds(str.__add__, st.sampled_from([COPY, DELETE, INSERT]), st.text("añ語", max_size=2)),
    max_size=2,
)


@given(steps, st.sampled_from([STEM, CLUSTER]), steps, st.lists(words, min_size=6, max_size=6))
def test_an_equation_and_its_transducer_agree(before, loop, after, others):
    solved = Equation.of(*before, loop, *after)
    fst = Compiler("abñ語", "a").compile([(solved, 0, 0)], [[("", "", 0)]])
    alone = to_transducer(solved, "abñ語", "a")
    for word in others:
        x = solved.solve(word, "a")
        assert best_output(acceptor(word) @ alone) == best_output(acceptor(word) @ fst)
        assert best_output(acceptor(word) @ fst) == (None if x is None else (x, ""))
        if x is not None:
            assert solved.bind(word, "a").inverse().solve(x) == word


def test_vowels_are_found_in_an_alphabet_with_no_list():
    words = [
        "დედა",
        "მამა",
        "ბებია",
        "გოგონა",
        "თოვლი",
        "ლომი",
        "ბიჭი",
        "კატა",
        "მელა",
        "დილა",
        "ღამე",
        "კარი",
    ]
    assert set("აეიო") == set(find_vowels(words))
