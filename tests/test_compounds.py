"""Words built on known words, in the library and in stock Pynini."""

import pynini
import pytest

from fst_analogy import Morphology

NOUNS = "cat dog booth month path book hand door root moth myth human pan fan"
VERBS = "walk talk jump clean open seat treat cook look pick turn call fill play want melt"
STRONG = {"go": "went", "eat": "ate", "take": "took", "stand": "stood"}
PHRASES = "pick up,turn on,look after,call in,fill out"
ROWS = [
    *((noun, f"{noun}s", "N;PL") for noun in NOUNS.split()),
    *((noun, noun, "N;SG") for noun in NOUNS.split()),
    ("tooth", "teeth", "N;PL"),
    ("man", "men", "N;PL"),
    *((verb, f"{verb}ed", "V;PST") for verb in VERBS.split()),
    *((verb, past, "V;PST") for verb, past in STRONG.items()),
]
PHRASAL = [(p, p.replace(" ", "ed "), "V;PST") for p in PHRASES.split(",")]


@pytest.fixture(scope="module")
def english():
    return Morphology.learn(ROWS + PHRASAL)


def stock(fst, text):
    return pynini.shortestpath(pynini.accep(pynini.escape(text)) @ fst).string()


@pytest.mark.parametrize(
    ("lemma", "form", "tags"),
    [
        ("wisdom tooth", "wisdom teeth", "N;PL"),
        ("sawtooth", "sawteeth", "N;PL"),
        ("he-man", "he-men", "N;PL"),
        ("old man", "old men", "N;PL"),
        ("retake", "retook", "V;PST"),
        ("withstand", "withstood", "V;PST"),
        ("heat", "heated", "V;PST"),
        ("clean out", "cleaned out", "V;PST"),
        ("take off", "took off", "V;PST"),
        ("go out", "went out", "V;PST"),
        ("link up with", "linked up with", "V;PST"),
    ],
)
def test_a_word_inflects_as_its_head_does(english, lemma, form, tags):
    assert english.inflect(lemma, tags) == form
    assert english.analyze(form)[0][:3] == (lemma, form, tags)
    assert stock(english.fst("INFLECT"), english.spell(lemma, tags)) == form
    assert stock(english.fst("ANALYZE"), form) == english.spell(lemma, tags)


def test_the_table_says_how_far_a_head_is_followed(english):
    assert english.inflect("postman", "N;PL") == "postmans"
    men = [(f"{w}man", f"{w}men", "N;PL") for w in ("fire", "sea")]
    learnt = Morphology.learn(ROWS + men + [(f"w{n}t", f"w{n}ts", "N;PL") for n in range(200)])
    assert learnt.inflect("postman", "N;PL") == "postmen"
    assert learnt.inflect("superhuman", "N;PL") == "superhumans"
    weak = [(f"{w}take", f"{w}taked", "V;PST") for w in ("up", "mis")]
    assert Morphology.learn(ROWS + weak).inflect("retake", "V;PST") != "retook"


def test_without_phrases_the_last_word_is_the_head():
    assert Morphology.learn(ROWS).inflect("double take", "V;PST") == "double took"


def test_a_head_loses_its_capital_inside_a_compound():
    nouns = [
        (noun, f"{noun}en", "N;PL")
        for noun in ["Frau", "Bahn", "Uhr", "Zahl", "Tür", "Burg", "Form"]
    ]
    learnt = Morphology.learn([*nouns, ("Haus", "Häuser", "N;PL"), ("Mann", "Männer", "N;PL")])
    for lemma, form in ("Rathaus", "Rathäuser"), ("Kaufmann", "Kaufmänner"):
        assert learnt.inflect(lemma, "N;PL") == stock(learnt.fst(), f"{lemma}<N><PL>") == form
        assert learnt.lemmatize(form) == lemma


def test_both_halves_inflect_where_the_tables_compounds_do():
    def dative(noun):
        return noun[:-1] + "е" if noun.endswith("а") else noun + "у"

    nouns = "инженер химик механик физик врач поэт женщина диван автор завод школа работа"
    simple = nouns.split()
    pairs = [(0, 2), (4, 3), (5, 8), (6, 5), (7, 9), (10, 9)]
    rows = [(noun, dative(noun), "N;DAT;SG") for noun in simple]
    compounds = [
        (f"{simple[a]}-{simple[b]}", f"{dative(simple[a])}-{dative(simple[b])}", "N;DAT;SG")
        for a, b in pairs
    ]
    learnt = Morphology.learn(rows + compounds)
    for lemma, form in ("инженер-химик", "инженеру-химику"), ("женщина-врач", "женщине-врачу"):
        assert learnt.inflect(lemma, "N;DAT;SG") == form
        assert stock(learnt.fst(), f"{lemma}<N><DAT><SG>") == form
        assert learnt.lemmatize(form) == lemma
    assert Morphology.learn(rows).inflect("инженер-химик", "N;DAT;SG") == "инженер-химику"
