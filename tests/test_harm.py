"""A guess replaces a word only where it is likelier than the word itself."""

import math
import pickle
from collections import Counter
from pathlib import Path

import pynini
import pytest
from conftest import ROOT, compiled, from_data, lacking, refusal, run

from fst_analogy import InputWarning, Morphology, acceptor, best_output
from fst_analogy.formats.files.decoding import read_lines
from fst_analogy.formats.tables.conllu import read_words
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import TagMap, back_off, learn_from
from fst_analogy.streams import ApertiumAnalyzer

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

INDONESIAN = Path("/usr/share/apertium/apertium-ind-zlm/ind-zlm.automorf.bin")
TEXT = "Desde ayer bailamos rápido, porque mañana instagramearemos nuestra casa"
LEMMAS = "Desde ayer bailar rápido , porque mañana instagramear nuestra casa"


def test_a_table_of_verbs_leaves_other_words_alone_in_every_kind_of_text(tmp_path):
    import spacy

    (spanish := compiled("spanish")).save(far := tmp_path / "x.far")
    assert spanish.lemmatize("rápido") != "rápido"
    assert [word.lemma for word in spanish.analyze_text(TEXT)] == LEMMAS.split()
    triples = run("analyze", far, "--text", "-n", 1, TEXT).stdout
    assert triples.split()[::3] == LEMMAS.split()
    conllu = run("analyze", far, "--text", "--format", "conllu", TEXT).stdout
    assert [line.split("\t")[2] for line in conllu.splitlines()[2:-1]] == LEMMAS.split()
    assert ApertiumAnalyzer(spanish)("desde rápido\n") == "^desde/*desde$ ^rápido/*rápido$\n"
    (nlp := spacy.blank("es")).add_pipe("fst_analogy", config={"archive": str(far)})
    assert [token.lemma_ for token in nlp(TEXT)] == LEMMAS.split()


def test_a_guess_does_not_leave_an_apostrophe_at_the_end_of_a_lemma(english):
    lemmas = [word.lemma for word in english.analyze_text("it's the government’s zorb-s")]
    assert lemmas == ["it's", "the", "government’s", "zorb-s"]


def test_a_word_that_is_known_to_be_a_verb_is_not_doubted():
    assert compiled("spanish").text.analyze("zorbo", 1, "VERB")[0].tags.startswith("V;")
    assert compiled("spanish").text.analyze("zorbo", 1)[0].tags == "_"


@pytest.mark.parametrize(("language", "name"), [("english", "en_partut"), ("greek", "el_gdt")])
def test_the_verbs_of_a_real_table_do_better_than_nothing(data, language, name):
    rows = read_table(data / "sigmorphon2018" / f"{language}-train-low").triples
    best = Morphology.learn([row for row in rows if row.tags.startswith("V")]).text.best
    words = read_words(read_lines(data / "ud2.5" / f"{name}-ud-dev.conllu"), name)
    right = Counter[str]()
    for _, form, lemma, *_ in words:
        right.update(
            ours=best(form).lemma.lower() == lemma.lower(), alone=form.lower() == lemma.lower()
        )
    assert right["ours"] >= right["alone"]


def test_back_off_gives_no_worse_guess_for_one_that_its_tags_lack(english):
    theirs = pynini.string_map([("oxen", "ox+N+Pl"), ("ox", "ox+N+Sg")])
    both = back_off(theirs, english, TagMap([("+N", "N"), ("+Sg", "SG"), ("+Pl", "PL")]))
    assert english.lemmatize("zorbing") == "zorb"
    assert both.analyze("zorbing", 5) == [] and both.lemmatize("zorbing") is None
    assert best_output(acceptor("zorbing") @ both.fst("ANALYZE"))[1] == "_"
    assert both.lemmatize("zorbs") == "zorb"


def test_back_off_without_a_map_says_that_the_tags_do_not_match(english):
    with pytest.warns(InputWarning, match="tags do not match.*PST.*pl"):
        back_off(pynini.string_map([("oxen", "ox<n><pl>")]), english)


@pytest.fixture(scope="module")
def indonesian():
    if not INDONESIAN.exists():
        lacking("needs Debian's apertium-ind-zlm")
    return learn_from(INDONESIAN)


@pytest.mark.xdist_group("indonesian")
def test_an_analyser_reads_what_its_inflector_writes(indonesian):
    (passive,) = (
        tags for tags in indonesian.archive.manifest.table_columns() if tags == "vblex;pasv"
    )
    for lemma in "tangkap", "beli", "cari":
        form = indonesian.inflect(lemma, passive)
        assert (lemma, form, passive) in [r[:3] for r in indonesian.analyze(form, 2)]


@pytest.mark.xdist_group("indonesian")
def test_a_passive_that_the_map_lacks_stays_unknown_to_apertium(data, indonesian):
    table = from_data("unimorph/ind")
    tags = TagMap(
        [("<n>", "N"), ("<sg>", "SG"), ("<pl>", "PL"), ("<vblex>", "V"), ("<actv>", "ACT")]
    )
    stream = ApertiumAnalyzer(back_off(INDONESIAN, table, tags))
    assert stream("dilakukan Mei ditempatkan\n").count("/*") == 3


@pytest.mark.parametrize("least", [0.3, 0.8])
def test_a_least_probability_holds_in_lookup_and_in_the_transducers(english, least, tmp_path):
    english.save(tmp_path / "x.far")
    limited = pickle.loads(pickle.dumps(Morphology.load(tmp_path / "x.far", min_probability=least)))
    analyser, inflector, dropped = limited.fst("ANALYZE"), limited.fst("INFLECT"), 0
    for (
        word
    ) in "mice walked zorbs zorbing blicked flang wugs ox spling glorves shrove gled".split():  # noqa: SIM905
        kept = [
            r
            for r in english.analyze(word, 5)
            if r.source == "attested" or math.exp(-r.cost) >= least
        ]
        assert limited.analyze(word, 5) == kept
        assert limited.lemmatize_batch([word]) == [kept[0].lemma if kept else None]
        expected = (kept[0].lemma, kept[0].tags) if kept else (word, "_")
        assert best_output(acceptor(word) @ analyser) == expected
        best = english.inflections(word, "V;PST", 1)[0]
        form = best.form if math.exp(-best.cost) >= least else None
        assert limited.inflect(word, "V;PST") == form
        assert pynini.shortestpath(f"{word}<V><PST>" @ inflector).string() == (form or "")
        dropped += not (kept and form)
    assert dropped or least < 0.5


def test_a_least_probability_holds_in_commands_and_sources(english_far, tmp_path):
    assert run("analyze", english_far, "--min-probability", 1, "zorbs", "mice").stdout.split() == [
        "mouse",
        "mice",
        "N;PL",
    ]
    Morphology.learn(ROOT / "grammars" / "german" / "nouns.csv").save(far := tmp_path / "x.far")
    run("export", far, "--to", "lexc", "-o", tmp_path / "all")
    run("export", far, "--to", "lexc", "--min-probability", 0.85, "-o", tmp_path / "sure")
    assert "unsure" in (tmp_path / "all").read_text()
    assert "unsure" not in (tmp_path / "sure").read_text()
    assert "json" in refusal(
        "export", english_far, "--to", "json", "--min-probability", 0.5, "-o", tmp_path / "x"
    )
