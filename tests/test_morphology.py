import math
import pickle
import unicodedata
from itertools import product

import pytest
from conftest import LANGUAGES, compiled, run, sample

from fst_analogy import InputError, LimitError, Morphology, Triple, UnknownTagError
from fst_analogy.equations.pairs import solutions
from fst_analogy.evaluation.trials import given_back
from fst_analogy.formats.triples import read_table


def pairs(readings):
    return [(reading.lemma, reading.tags) for reading in readings]


@pytest.mark.parametrize("language", LANGUAGES)
def test_training_rows_come_back_in_both_directions(language):
    assert given_back(compiled(language), read_table(sample(language)).triples) == 100


@pytest.mark.parametrize("language", LANGUAGES)
def test_unseen_lemmas_are_inflected_and_analysed(language):
    morphology, gold = compiled(language), sample(language, "gold")
    assert morphology.evaluate(gold)["accuracy"] >= 85
    assert morphology.evaluate(gold, "analyze")["accuracy"] >= 60


@pytest.mark.parametrize(
    ("language", "lemma", "tags", "form"),
    [
        ("english", "žorb", "V;PST", "žorbed"),
        ("english", "iPad", "N;PL", "iPads"),
        ("english", "Go", "V;PST", "Went"),
        ("english", "MOUSE", "N;PL", "MICE"),
        ("english", " go\u00a0", "PST; V", "went"),
        ("english", "go", "v;pst;", "went"),
        ("english", "cafe\u0301", "N;PL", "cafés"),
        ("english", "a<b", "N;PL", "a<bs"),
        ("english", "", "N;PL", None),
        ("spanish", "instagramear", "V;IND;PRS;1;PL", "instagrameamos"),
        ("german", "chatten", "V.PTCP;PST", "gechattet"),
        ("german", "aufhören", "V;IND;PRS;3;SG", "hört auf"),
        ("turkish", "tren", "N;LOC;PL", "trenlerde"),
    ],
)
def test_inflect(language, lemma, tags, form):
    assert compiled(language).inflect(lemma, tags) == form
    assert compiled(language).inflect_batch([(lemma, tags)]) == [form]


@pytest.mark.parametrize(
    ("form", "lemma", "source"),
    [
        ("cafés", "café", "attested"),
        (unicodedata.normalize("NFD", "cafés"), "café", "attested"),
        ("Tables", "table", "attested"),
        ("TABLES", "table", "attested"),
        ("blicked", "blick", "guessed"),
        ("BLICKED", "blick", "guessed"),
    ],
)
def test_analyze(english, form, lemma, source):
    best = english.analyze(form)[0]
    assert (best.lemma, best.source) == (lemma, source)
    assert english.lemmatize(form) == lemma
    assert english.analyze_batch([form]) == [english.analyze(form)]


def test_every_lexicon_reading_is_given(english):
    assert set(pairs(english.analyze("found"))) == {
        ("find", "V;PST"),
        ("find", "V.PTCP;PST"),
        ("found", "V;NFIN"),
    }


def test_an_exact_case_entry_comes_first():
    rows = [("Pole", "Poles", "N;PL"), ("pole", "poles", "N;PL"), ("Haus", "Häuser", "N;PL")]
    morphology = Morphology.learn(rows)
    assert [r.lemma for r in morphology.analyze("Poles")] == ["Pole", "pole"]
    assert [r.lemma for r in morphology.analyze("poles")] == ["pole"]
    assert morphology.lemmatize("HÄUSER") == "Haus"


def test_capitals_with_a_dotted_or_dotless_i():
    assert compiled("turkish").lemmatize("KIZLAR") == "kız"
    assert compiled("turkish").lemmatize("İşler") == "iş"


def test_variants_keep_their_order(english):
    readings = english.inflections("dream", "V;PST", 2)
    assert [(r.form, r.source) for r in readings] == [
        ("dreamed", "attested"),
        ("dreamt", "attested"),
    ]


def test_an_unknown_tag_is_named_with_the_nearest(english):
    with pytest.raises(UnknownTagError, match=r"'PTS'.*PST"):
        english.inflect("walk", "V;PTS")


def test_a_batch_goes_on_past_bad_queries(english):
    errors = []
    queries = [("walk", "V;PTS"), ("a\0", "V;PST"), ("x" * 10**6, "V;PST"), ("go", "V;PST")] * 1500
    forms = english.inflect_batch(queries, lambda at, error: errors.append(at))
    assert forms == [None, None, None, "went"] * 1500
    assert errors == [at for at in range(6000) if at % 4 != 3]


@pytest.mark.parametrize("word", ["a\0b", "a\nb", "\ud800", "a\ufdd0", "x" * 10**6])
def test_what_is_not_a_word_is_refused(english, word):
    with pytest.raises(InputError):
        english.analyze(word)
    with pytest.raises(InputError):
        english.inflect(word, "V;PST")


@pytest.mark.parametrize("n", [0, -1, 1001])
def test_the_number_of_answers_is_limited(english, n):
    with pytest.raises(LimitError):
        english.analyze("walked", n)


def test_answers_are_distinct_and_sorted(english):
    readings = english.analyze("found", 8)
    assert len(set(pairs(readings))) == len(readings) > 3
    assert [r.cost for r in readings] == sorted(r.cost for r in readings)
    assert [r.source for r in readings] == sorted(r.source for r in readings)
    with pytest.raises(AttributeError):
        readings[0].lemma = "other"


def test_a_regular_guess_is_surer_than_a_wild_one():
    spanish = compiled("spanish")
    regular, wild = (spanish.inflections(w, "V;IND;PRS;1;SG")[0] for w in ("bailar", "xyz"))
    assert math.exp(-regular.cost) > 0.6 > 0.1 > math.exp(-wild.cost)


def test_paradigm(english):
    assert {r.form for r in english.paradigm("dream")} == {
        *("dream", "dreams", "dreamed", "dreamt", "dreaming")
    }
    row = compiled("german").paradigm("Lösung")
    assert {(r.form, r.source) for r in row} == {("Lösung", "guessed"), ("Lösungen", "guessed")}


@pytest.mark.parametrize("lemma", ["bailar", "hablar"])
def test_explain_gives_analogies_that_hold(lemma):
    spanish = compiled("spanish")
    answer = spanish.explain(lemma, "V;IND;PRS;1;PL")[0]
    assert answer.reading.form == spanish.inflect(lemma, "V;IND;PRS;1;PL")
    assert answer.analogies
    for a, b, c, d, _ in answer.analogies:
        assert d == answer.reading.form
        assert d in [x for x, _ in solutions(a, b, c, "aeiouáéíó")]


AWKWARD = ["nan", "null", "None", "C#", "a[b]", "a\\b", "a<b", "0", "@", "ε", "x<V>", '"q"', "a b"]


def test_awkward_words_and_tags_stay_text():
    tags = "N;a<b>;IN+ESS;{x} y;PL(1;2)"
    rows = [Triple(word, f"{word}s", tags) for word in AWKWARD]
    morphology = Morphology.learn(rows)
    assert given_back(morphology, rows) == 100
    assert morphology.inflect("y<N>", tags) == "y<N>s"


def test_output_keeps_a_spelling_that_is_in_no_normal_form():
    form = "\u0622\u0628\u0651\u064e"  # Composed, with its marks out of canonical order.
    morphology = Morphology.learn([("\u0628", form, "V;PST"), ("\u062a", "\u062a\u064e", "V;PST")])
    assert morphology.inflect("\u0628", "V;PST") == form
    for normal in "NFC", "NFD":
        assert morphology.analyze(unicodedata.normalize(normal, form))[0].source == "attested"


def test_thousands_of_prefix_strings_are_told_apart():
    slots = [["ni", "u", "a", "tu", "wa", "ki", "zi"], ["na", "li", "ta", "me", "nge"]]
    slots += [["ku", "vi", "ya", "pa", "mu", "ji"], ["ye", "o", "cho", "po"]]
    stems = ["soma", "dhuru", "fika", "beba", "ruka", "sifu"]
    cells = {"".join(x): ";".join(f"{n}{p}" for n, p in enumerate(x)) for x in product(*slots)}
    swahili = Morphology.learn(
        [(s, p + s, f"V;{tags}") for p, tags in cells.items() for s in stems]
    )
    found = [swahili.analyze(prefix + "gonga", 1)[0][:3] for prefix in cells]
    assert found == [("gonga", prefix + "gonga", f"V;{tags}") for prefix, tags in cells.items()]


def test_two_orders_of_tags_keep_their_own_forms():
    rows = [("a", "ax", "V;P;Q"), ("a", "ay", "V;Q;P"), ("b", "zz", "V;R;S"), ("c", "c", "V;S;R")]
    morphology = Morphology.learn(rows)
    assert [morphology.inflect("a", tags) for tags in ("V;P;Q", "V;Q;P")] == ["ax", "ay"]
    assert morphology.inflect("b", "V;S;R") == "zz"


def test_unknown_tags_can_be_ignored(tmp_path):
    compiled("english").save(path := tmp_path / "x.far")
    lenient = pickle.loads(pickle.dumps(Morphology.load(path, unknown_tags="ignore")))
    assert lenient.inflect("go", "V;PST;LGSPEC9") == "went"
    assert lenient.inflect_batch([("go", "FOO;v;PST"), ("go", "FOO")]) == ["went", None]
    with pytest.raises(UnknownTagError, match="FOO"):
        lenient.inflect("go", "FOO")
    with pytest.raises(InputError, match="error or ignore"):
        Morphology.load(path, unknown_tags="skip")
    done = run("inflect", path, "--unknown-tags", "ignore", stdin="go\tV;PST;FOO\n")
    assert (done.returncode, done.stdout) == (0, "go\twent\tV;PST;FOO\n")
    assert run("inflect", path, "go", "V;PST;FOO").returncode == 1
