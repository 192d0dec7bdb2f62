"""A word typed otherwise than the table has it."""

import math
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from conftest import compiled, run
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table

PLURALS = {
    "greek": "θάλασσα θάλασσες, ώρα ώρες, χώρα χώρες, λόγος λόγοι, παιδί παιδιά",
    "ukrainian": "сім'я сім'єю, ім'я ім'ям, рука рукою, хата хатою, ніч ніччю",
    "russian": "ребёнок ребёнка, стол стола, сор сора, край края, ёжик ёжиков",
    "latin": "rēx rēgibus, rosa rosīs, lēx lēgibus, via viīs",
    "arabic": "بَيْت بُيُوت, كِتَاب كُتُب, قَلَم أَقْلَام",
    "hebrew": "בית בתים, ספר ספרים, איש אנשים",
    "persian": "کتاب کتاب\u200cها, پای پاها, خانه خانه\u200cها",
    "spanish": "año años, niño niños, casa casas, gato gatos, perro perros",
    "german": "Fuß Füße, Maß Maße, Masse Massen",
    "polish": "stół stoły, żółw żółwie, kot koty",
    "romanian": "oraș orașe, țară țări, pom pomi",
    "irish": "Éireannach na_hÉireannaigh, Sasanach na_Sasanaigh, bád na_báid, cat na_cait",
    "english": "son-in-law sons-in-law, ice_cream ice_creams, wife wives, cat cats, dog dogs",
}


@cache
def tiny(language):
    pairs = (pair.split() for pair in PLURALS[language].split(", "))
    return Morphology.learn([(a.replace("_", " "), b.replace("_", " "), "N;X") for a, b in pairs])


@pytest.mark.parametrize(
    ("language", "lemma", "tags", "form"),
    [
        ("turkish", "İş", "N;ACC;SG", "İşi"),
        ("turkish", "DİL", "N;ACC;SG", "DİLİ"),
        ("turkish", "KIZ", "N;ACC;SG", "KIZI"),
        ("turkish", "İZMİR", "N;LOC;SG", "İZMİRDE"),
        ("turkish", "TREN", "N;ACC;SG", "TRENİ"),
        ("turkish", "Irmak", "N;NOM;PL", "Irmaklar"),
        ("spanish", "BAILAR", "V;IND;PRS;1;SG", "BAILO"),
        ("spanish", "Bailar", "V;IND;FUT;1;SG", "Bailaré"),
        ("english", "PONY", "N;PL", "PONIES"),
        ("english", "GLIDE", "V;PST", "GLIDED"),
        ("english", "SING", "V.PTCP;PRS", "SINGING"),
        ("english", "İmam", "N;PL", "İmams"),
        ("english", "iPad", "N;PL", "iPads"),
        ("english", "McFly", "N;PL", "McFlies"),
        ("german", "Tanzen", "V.PTCP;PST", "Getanzt"),
        ("german", "TANZEN", "V.PTCP;PST", "GETANZT"),
        ("german", "haus", "N;NOM;PL", "häuser"),
        ("german", "LÖSUNG", "N;NOM;PL", "LÖSUNGEN"),
    ],
)
def test_a_form_takes_its_lemmas_case(language, lemma, tags, form):
    morphology = compiled(language)
    assert morphology.inflect(lemma, tags) == form
    assert morphology.inflect_batch([(lemma, tags)]) == [form]
    assert morphology.explain(lemma, tags)[0].reading.form == form
    assert form in [reading.form for reading in morphology.candidates(lemma, tags)]


def test_an_acronym_may_keep_its_ending_small(english):
    assert [r.form for r in english.inflections("GPU", "N;PL", 2)] == ["GPUS", "GPUs"]


def test_guesses_for_another_case_leave_a_known_word_its_probability(english):
    named = english.update([("Jones", "Joneses", "N;PL")])
    for first, *rest in named.inflections("Jones", "N;PL", 3), named.analyze("Joneses", 4):
        assert first.source == "attested"
        assert 0 < sum(math.exp(-reading.cost) for reading in rest) < 0.1


def test_a_row_in_capitals_has_its_analogies(english):
    assert {r.form for r in english.paradigm("GO")} == {"GO", "GOES", "WENT", "GONE", "GOING"}
    assert english.explain("WALK", "V;PST")[0].analogies


@pytest.mark.parametrize(
    ("form", "lemma"),
    [("häuser", "Haus"), ("LÖSUNGEN", "Lösung"), ("Getanzt", "Tanzen")],
)
def test_german_in_another_case(form, lemma):
    assert compiled("german").lemmatize(form) == lemma


@pytest.mark.parametrize(
    ("language", "form", "lemma"),
    [
        ("ukrainian", "сім’єю", "сім'я"),
        ("ukrainian", "імʼям", "ім'я"),
        ("ukrainian", "нiччю", "ніч"),
        ("ukrainian", "СІМ`ЄЮ", "сім'я"),
        ("persian", "كتاب\u200cها", "کتاب"),
        ("persian", "کتابها", "کتاب"),
        ("persian", "پاهـــا", "پای"),
        ("english", "wi\u00adves", "wife"),
        ("english", "wives\u200b", "wife"),
        ("english", "\u200ewi\u2060ves\u200f", "wife"),
        ("english", "sons\u2011in\u2010law", "son-in-law"),
        ("english", "ice\u00a0creams", "ice cream"),
        ("english", "ｗｉｖｅｓ", "wife"),
        ("english", "wіvеs", "wife"),
        ("german", "FÜSSE", "Fuß"),
        ("german", "FÜẞE", "Fuß"),
        ("greek", "ΘΆΛΑΣΣΕΣ", "θάλασσα"),
    ],
)
def test_what_only_looks_different_is_the_tables_own_word(language, form, lemma):
    best = tiny(language).analyze(form)[0]
    assert (best.lemma, best.source) == (lemma, "attested")
    assert tiny(language).knows(form)
    assert tiny(language).analyze_batch([form]) == [tiny(language).analyze(form)]


@pytest.mark.parametrize(
    ("language", "form", "lemma"),
    [
        ("greek", "ΘΑΛΑΣΣΕΣ", "θάλασσα"),
        ("latin", "regibus", "rēx"),
        ("arabic", "بيوت", "بَيْت"),
        ("arabic", "اقلام", "قَلَم"),
        ("hebrew", "בָּתִּים", "בית"),
        ("russian", "ребенка", "ребёнок"),
        ("russian", "ребе\u0301нка", "ребёнок"),
        ("german", "Füsse", "Fuß"),
        ("polish", "stoly", "stół"),
        ("romanian", "ţări", "țară"),
        ("spanish", "anos", "año"),
    ],
)
def test_marks_on_one_side_find_the_word_and_are_never_certain(language, form, lemma):
    best = tiny(language).analyze(form)[0]
    assert (best.lemma, best.source) == (lemma, "guessed")
    assert math.exp(-best.cost) <= 0.7


def test_a_word_without_the_mark_may_be_a_word_of_its_own():
    spanish = tiny("spanish")
    assert spanish.inflect("ano", "N;X") == "anos"
    assert [r.lemma for r in spanish.analyze("anos")][:2] == ["año", "ano"]
    assert spanish.inflect("caña", "N;X") == "cañas"
    both = spanish.update([("ano", "anos", "N;X")])
    assert [r.lemma for r in both.analyze("anos")] == ["ano"]


def test_a_word_of_another_script_is_not_taken_for_one_that_looks_like_it():
    assert not tiny("russian").knows("copa")


@pytest.mark.parametrize(
    ("language", "lemma", "form"),
    [
        ("german", "FUSS", "FÜSSE"),
        ("latin", "rex", "regibus"),
        ("arabic", "بيت", "بيوت"),
        ("hebrew", "בַּיִת", "בתים"),
        ("greek", "ΘΑΛΑΣΣΑ", "ΘΑΛΑΣΣΕΣ"),
        ("ukrainian", "сім’я", "сім'єю"),
        ("english", "wi\u00adfe", "wives"),
        ("english", "ra\u00adt\u200b", "rats"),
        ("english", "ﬁg", "figs"),
        ("english", "Ice Cream", "Ice Creams"),
        ("english", "α-ray", "α-rays"),
        ("irish", "Francach", "na Francaigh"),
    ],
)
def test_inflection_follows_the_same_account(language, lemma, form):
    assert tiny(language).inflect(lemma, "N;X") == form


def test_the_streams_follow_it_too(tmp_path):
    tiny("ukrainian").save(tmp_path / "x.far")
    command = "analyze", tmp_path / "x.far", "-n", 1, "--format"
    assert run(*command, "hfst", stdin="Сім’єю\n").stdout.startswith("Сім’єю\tсім'я<N><X>\t")
    assert run(*command, "apertium", stdin="Сім’єю, ру\u200bкою").stdout == (
        "^Сім’єю/Сім'я<N><X>$, ^ру\u200bкою/рука<N><X>$"
    )


@pytest.mark.parametrize("language", ["arabic", "latin"])
def test_real_forms_without_their_marks(data, language):
    rows = read_table(data / "sigmorphon2018" / f"{language}-train-medium").triples[:400]
    morphology = Morphology.learn(rows)
    decomposed = (unicodedata.normalize("NFD", row.form) for row in rows)
    bare = ["".join(c for c in form if not unicodedata.combining(c)) for form in decomposed]
    found = morphology.analyze_batch(bare)
    hits = [row.lemma in [r.lemma for r in each] for row, each in zip(rows, found, strict=True)]
    assert sum(hits) >= 0.98 * len(rows)


letters = st.text("aáAiıIİßs'’\u0301\u00ad", min_size=1, max_size=4)


@settings(max_examples=150)
@given(st.lists(st.tuples(letters, letters), min_size=1, max_size=8), letters, st.integers(1, 4))
def test_every_call_gives_the_same_account_of_a_word(pairs, word, n):
    morphology = Morphology.learn([(lemma, form, "N") for lemma, form in pairs])
    for query in word, word.lower(), pairs[0][0], pairs[0][1].upper():
        readings = morphology.analyze(query)
        assert morphology.analyze_batch([query]) == [readings]
        assert not readings or morphology.lemmatize(query) == readings[0].lemma
        assert morphology.knows(query) == any(r.source != "guessed" for r in readings)
        forms = [r.form for r in morphology.inflections(query, "N", n)]
        assert morphology.inflect(query, "N") == next(iter(forms), None)
        assert len(set(forms)) == len(forms) <= n


@pytest.mark.parametrize("call", ["analyze", "lemmatize"])
def test_threads_that_bring_new_characters_get_the_same_answers(call):
    words = [f"{chr(code)}orbed" for code in range(0x100, 0x500) if chr(code).isupper()]
    alone, shared = (Morphology(compiled("english").archive) for _ in range(2))
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(getattr(shared, f"{call}_batch"), [words, words[::-1]] * 2))
    assert found[0] == found[1][::-1] == list(map(getattr(alone, call), words))
