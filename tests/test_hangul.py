"""Korean is reasoned with as letters, and answered in the table's spelling."""

import random
from functools import cache
from unicodedata import is_normalized, normalize

import pytest
from conftest import need_tool
from hypothesis import given
from hypothesis import strategies as st
from korean import VERBS, paradigm
from test_exporting import with_att

from fst_analogy import LimitError, Morphology, acceptor, best_output
from fst_analogy.equations import equation as steps
from fst_analogy.equations.equation import Alphabet, Equation
from fst_analogy.equations.syllables import on_syllables
from fst_analogy.equations.transducer import Continuation, Head, compile_equations
from fst_analogy.hangul import FINALS, INITIALS, VOWELS, to_letters, to_syllables
from fst_analogy.interop import export

UNSEEN = [row for verb in VERBS[2::3] for row in paradigm(verb)]
TABLE = [row for verb in VERBS if verb not in VERBS[2::3] for row in paradigm(verb)]
random.Random(0).shuffle(TABLE)
TRAIN, UNFILLED = TABLE[:400], TABLE[400:]


def spelt(rows, form):
    return [(normalize(form, lemma), normalize(form, word), tags) for lemma, word, tags in rows]


@cache
def korean(form):
    return Morphology.learn(spelt(TRAIN, form))


def test_a_final_consonant_is_added_inside_a_syllable():
    learnt = Morphology.learn([paradigm(verb)[1] for verb in ("가", "사", "자", "먹", "읽", "차")])
    assert learnt.inflect("타다", "V;PST;POL") == "탔어요"
    assert best_output(acceptor("타다", "V;PST;POL") @ learnt.fst()) == ("탔어요", "")
    assert best_output(acceptor("탔어요") @ learnt.fst("ANALYZE")) == ("타다", "V;PST;POL")
    assert str(learnt.explain("타다", "V;PST;POL")[0].analogies[0]).endswith(":: 타다 : 탔어요")


@pytest.mark.parametrize("task", ["inflect", "analyze"])
@pytest.mark.parametrize("rows", [TRAIN, UNFILLED, UNSEEN], ids=["attested", "filled", "guessed"])
def test_syllables_score_as_letters_do(rows, task):
    nfc, nfd = (korean(f).evaluate(spelt(rows, f), task)["accuracy"] for f in ("NFC", "NFD"))
    assert nfc >= nfd > 85


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_the_library_and_the_transducer_answer_alike_in_the_tables_spelling(form):
    inflector = korean(form).fst()
    for lemma, _, tags in spelt(UNSEEN[::4], form):
        answer = korean(form).inflect(lemma, tags)
        assert is_normalized(form, answer)
        assert best_output(acceptor(lemma, tags) @ inflector) == (answer, "")
    assert korean(form).inflect(to_letters("타다"), "V;COND") == normalize(form, "타면")


def test_an_export_guesses_with_syllables_that_the_table_lacks(tmp_path):
    need_tool("hfst-lookup", "hfst")
    learnt = Morphology.learn([paradigm(verb)[1] for verb in ("가", "사", "자", "먹", "읽", "차")])
    export(learnt, "att", tmp_path / "x")
    assert with_att(tmp_path / "x", "INFLECT", ["타다<V><PST><POL>"]) == ["탔어요"]


def test_the_limit_on_a_word_counts_letters():
    with pytest.raises(LimitError, match="limit for a word"):
        Morphology.learn([("각" * 100, "각" * 100 + "고", "V;CONJ")])


CONTEXTS = st.lists(
    st.sampled_from([steps.CONSONANT, steps.VOWEL, steps.LETTER, steps.CLUSTER + steps.VOWEL])
    | st.sampled_from("\u1161\u11af\u1100").map(steps.COPY.__add__),
    max_size=2,
)
EDITS = st.sampled_from(["", "\u11af", "\u1161", "\u1161\u11af", "\u1100\u1161"])


@given(
    CONTEXTS,
    EDITS,
    EDITS,
    st.lists(st.text("가갈골x", min_size=1, max_size=3), min_size=4, max_size=4),
)
def test_a_rule_on_syllables_does_what_it_does_on_letters(context, deleted, inserted, words):
    rule = Equation.of(steps.STEM, *context, steps.DELETE + deleted, steps.INSERT + inserted)
    heads = [Head(variant, 0, 0) for variant in on_syllables(rule)]
    fst = compile_equations(heads, [[Continuation("", "", 0)]], Alphabet("가x")) if heads else None
    for word in words:
        expected = rule.solve(to_letters(word), Alphabet(f"{INITIALS}{VOWELS}{FINALS}x", VOWELS))
        if expected is not None and any(0x1100 <= ord(c) < 0x1200 for c in to_syllables(expected)):
            expected = None  # It is not made of whole syllables.
        found = fst and best_output(acceptor(word) @ fst.arcsort())
        assert (found[0] if found else None) == (expected and to_syllables(expected))
