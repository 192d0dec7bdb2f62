import pynini
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, acceptor, best_output, equation
from fst_analogy.equations.equation import (
    CLUSTER,
    CONSONANT,
    COPY,
    DELETE,
    INSERT,
    LETTER,
    ONE_OF,
    OWN_STEM,
    STEM,
    STEP_NAMES,
    STRETCH,
    SYLLABLE,
    VOWEL,
    Alphabet,
    Equation,
    Stretch,
)
from fst_analogy.equations.pairs import equations, solutions
from fst_analogy.equations.transducer import Continuation, Head, compile_equations, to_transducer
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


def outputs(word, fst):
    """Each output with its least weight."""
    found = {}
    for _, x, weight in (acceptor(word) @ fst).paths().items():
        found[x] = min(float(weight), found.get(x, float("inf")))
    return found


def check_one_meaning(solved, alphabet, others):
    alone = to_transducer(solved, alphabet)
    among_many = compile_equations([Head(solved, 0, 0)], [[Continuation("", "", 0)]], alphabet)
    for word in others:
        found = outputs(word, alone)
        assert found == outputs(word, among_many)
        cheapest = [x for x, weight in found.items() if weight == min(found.values())]
        assert solved.solve(word, alphabet) in (cheapest or [None])


def test_a_pairs_equation_solves_by_itself():
    assert equations("walk", "walked")[-1].solve("jump") == "jumped"
    assert equations("stop", "stopped")[0].solve("beg") == "begged"
    assert equations("sulat", "sumulat")[-1].solve("bili") == "bumili"
    assert equations("sagen", "gesagt")[0].describe() == "~en → ge~t"


@given(words, words, words, st.booleans())
def test_every_equation_of_a_pair_has_one_meaning(a, b, c, doubles):
    b = a + a[-1] + b if doubles else b
    others = [a, c, a[:2] + c + a[2:]]
    for each in equations(a, b, "a"):
        check_one_meaning(each, Alphabet(), others)
    for word in others:
        ours = {each.solve(word) for each in equations(a, b, "a")} - {None}
        assert bool(ours) == bool(solutions(a, b, word, "a"))
        assert ours <= outputs(word, equation(a, b, "a")).keys()


letters = st.sampled_from(["", "a", "b", "ñ"])
STEPS = {
    **{step: st.just(step) for step in (CONSONANT, VOWEL, CLUSTER, STEM, OWN_STEM, LETTER)},
    **{step: st.text("añ語", max_size=2).map(step.__add__) for step in (COPY, DELETE, INSERT)},
    STRETCH: st.builds(Stretch, st.integers(0, 6), letters, letters, letters).map(lambda s: s.step),
    ONE_OF: st.text("añ語]^-", min_size=1, max_size=3).map(ONE_OF.__add__),
    SYLLABLE: st.sampled_from(["IV", "IVF", "\u1100VF"]).map(SYLLABLE.__add__),
}
other_steps = st.lists(st.one_of(*STEPS.values()) | st.just(STEM), max_size=2)
mixed_words = st.lists(st.text("abñ語 zò가갔", min_size=1, max_size=4), min_size=8, max_size=8)


@pytest.mark.parametrize("step", STEP_NAMES, ids=STEP_NAMES.get)
@settings(max_examples=30)
@given(st.data(), other_steps, other_steps, mixed_words, st.sampled_from(["abñ語", "ab가"]))
def test_each_step_has_one_meaning(step, data, before, after, others, own):
    solved = Equation.of(*before, data.draw(STEPS[step]), *after)
    check_one_meaning(solved, Alphabet(own, "a"), others)
    check_one_meaning(Equation.of(STEM, data.draw(STEPS[step]), STEM), Alphabet(own, "a"), others)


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
