import subprocess

import pynini
import pytest
from conftest import APERTIUM, ROOT, compiled, need_apertium, run

from fst_analogy import InputError, LeftOutWarning, Morphology, acceptor, best_output
from fst_analogy.interop import (
    TagMap,
    analyser_readings,
    back_off,
    import_analyser,
    learn_from,
    lexicon_rows,
    reinflector,
)

APERTIUM_TAGS = ROOT / "grammars" / "apertium" / "tags.tsv"
pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

TAGS = TagMap([("+N", "N"), ("+V", "V"), ("+Sg", "SG"), ("+Pl", "PL"), ("+Past", "PST")])
THEIRS = pynini.string_map(
    [
        ("oxen", "ox+N+Pl", "40"),
        ("ox", "ox+N+Sg", "0"),
        ("saw", "saw+N+Sg", "2"),
        ("saw", "see+V+Past", "1"),
        ("bees", "bee+N+Pl", "0"),
    ]
)


def test_a_tag_map_is_many_to_many():
    tags = TagMap.load(APERTIUM_TAGS)
    assert tags.to_ours(("vblex", "pron", "pii", "p1", "pl")) == [
        ("V", "IND", "PST", "IPFV", "1", "PL")
    ]
    assert tags.to_ours(("n", "mf", "sp")) == [("N", "SG"), ("N", "PL")]
    assert tags.to_ours(("vblex", "unheard")) == []
    assert tags.to_theirs(("V", "IND", "PST", "1", "PL", "IPFV")) == ("vblex", "pii", "p1", "pl")
    assert tags.to_theirs(("V", "NEG", "IMP")) is None
    assert best_output("ir<vblex><pp><f>" @ tags.transducer()) == ("ir", "V.PTCP;PST;FEM")


@pytest.mark.parametrize(
    "text",
    [
        "+V+Past\tV;PST\n+Rare\t-\n",
        '\ufeff# ours\r\n+V +Past\t"V;PST"\r\n+Rare\t\r\n',
        "+V+Past,V;PST\n+Rare,\n",
        '+V+Past;"V;PST"\n+Rare;\n',
    ],
)
def test_a_tag_map_however_it_was_saved(text, tmp_path):
    (tmp_path / "map").write_bytes(text.encode())
    assert TagMap.load(tmp_path / "map").lines == [
        (("+V", "+Past"), ("V", "PST")),
        (("+Rare",), ()),
    ]


def test_back_off(english, tmp_path):
    with pytest.warns(LeftOutWarning, match="the tag map lacks 3, NFIN, PRS, V.PTCP"):
        back_off(THEIRS, english, TAGS).save(tmp_path / "x.far")
    both = Morphology.load(tmp_path / "x.far")

    def answers(word):
        return [(both.spell(r.lemma, r.tags), r.source) for r in both.analyze(word)]

    assert answers("saw") == [("see+V+Past", "attested"), ("saw+N+Sg", "attested")]
    assert both.analyze("oxen")[0].cost == 40
    assert answers("Bees") == [("bee+N+Pl", "attested")]
    assert answers("went")[0] == ("go+V+Past", "guessed")
    assert answers("blicked")[0] == ("blick+V+Past", "guessed")
    stock = pynini.Far(str(tmp_path / "x.far"))["ANALYZE"]
    for word in "saw", "oxen", "went", "blicked":
        best = both.analyze(word)[0]
        assert best_output(acceptor(word) @ stock) == (best.lemma, best.tags)
    with pytest.raises(InputError, match="has no 'INFLECT'"):
        both.inflect("go", "+V;+Past")


def test_negative_weights_keep_their_order(english):
    theirs = pynini.string_map([("ab", "a<N>", "-1"), ("ab", "b<N>", "-3")])
    assert [r.lemma for r in back_off(theirs, english).analyze("ab")] == ["b", "a"]


def test_reinflection(english):
    forms = reinflector(THEIRS, english, TAGS)
    assert forms.inflect("saw", "V.PTCP;PRS") == "seeing"
    assert forms.inflect("saw", "N;PL") == "saws"
    assert forms.inflect("unknown", "N;PL") is None
    changes = reinflector(THEIRS, english, TAGS, ["sg"])
    assert changes.inflect("bees", "SG") == "bee"
    assert best_output(acceptor("bees", "SG") @ changes.fst()) == ("bee", "")
    with pytest.raises(InputError, match="only the columns"):
        changes.paradigm("bees")


def test_the_lexicon_leaves_out_loops_and_compounds_and_says_so():
    numbers = pynini.accep("1").plus + pynini.cross("", "<N><SG>")
    theirs = (
        pynini.string_map([("cats", "cat<N><PL>"), ("del", "de<P>+el<D>"), ("a", "a<X>")]) | numbers
    )
    with pytest.warns(LeftOutWarning) as caught:
        rows = lexicon_rows(theirs, TagMap([("N", "N"), ("SG", "SG"), ("PL", "PL")]))
    assert ("cat", "cats", "N;PL") in rows
    assert len(rows) <= 2
    said = " ".join(str(warning.message) for warning in caught)
    assert all(cause in said for cause in ("lacks X", "compounds", "loop"))


def test_learning_gives_a_guesser(english):
    learnt = learn_from(english.fst("LEXICON"))
    assert learnt.inflect("go", "V;PST") == "went"
    assert learnt.inflect("blick", "V;PST") == "blicked"


def test_the_commands(english_far, tmp_path):
    THEIRS.write(str(tmp_path / "x.fst"))
    (tmp_path / "map").write_text("+N\tN\n+Sg\tSG\n+Pl\tPL\n")
    out, options = tmp_path / "x.far", ("--tag-map", tmp_path / "map", "-o", tmp_path / "x.far")
    assert (
        "tag map lacks"
        in run("compose", "backoff", tmp_path / "x.fst", english_far, *options).stderr
    )
    lines = run("analyze", out, "--format", "hfst", "-n", 1, stdin="oxen\nblicks\n").stdout
    assert lines.startswith("oxen\tox+N+Pl\t40.000000\n\nblicks\tblick+N+Pl\t")
    run("compose", "reinflect", tmp_path / "x.fst", english_far, "--change", "SG", *options)
    assert run("inflect", out, "bees", "SG").stdout == "bees\tbee\tSG\n"
    run("compose", "learn", tmp_path / "x.fst", *options)
    assert run("inflect", out, "ox", "N;PL").stdout == "ox\toxen\tN;PL\n"


@pytest.fixture(scope="module")
def apertium():
    need_apertium()
    return import_analyser(APERTIUM)


def test_back_off_leaves_apertiums_answers_unchanged(apertium):
    both = back_off(apertium, compiled("spanish"), APERTIUM_TAGS)
    words = ["cantaba", "dámelo", "del", "casas", "echo de menos", "a partir de", "1234", "fue"]
    done = subprocess.run(
        ["lt-proc", APERTIUM], input="\n".join(words) + "\n", capture_output=True, text=True
    )
    for word, line in zip(words, done.stdout.splitlines(), strict=True):
        assert {both.spell(r.lemma, r.tags) for r in both.analyze(word)} == set(
            line[1:-1].split("/")[1:]
        )
    guess = both.analyze("instagramearemos")[0]
    assert (both.spell(guess.lemma, guess.tags), guess.source) == (
        "instagramear<vblex><fti><p1><pl>",
        "guessed",
    )


def test_reinflection_with_apertium(apertium):
    forms = reinflector(apertium, compiled("spanish"), APERTIUM_TAGS, ["1;PL"])
    assert forms.inflect_batch([("cantará", "1;PL"), ("eres", "1;PL")]) == ["cantaremos", "somos"]


def test_apertiums_lexicon(apertium):
    rows = lexicon_rows(apertium, APERTIUM_TAGS)
    assert ("cantar", "cantábamos", "V;IND;PST;IPFV;1;PL") in rows
    assert len(rows) > 100_000


def test_a_tag_before_the_lemma_is_read_as_a_tag():
    readings = analyser_readings(pynini.cross("enipaw", "<PV>nipaw<V>"))
    assert readings("enipaw") == [("nipaw", ("PV", "V"))]


@pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")
def test_a_weighted_loop_fits_no_range_of_weights(english):
    theirs = pynini.accep("a", weight=1).plus + pynini.cross("", "<N><SG>")
    with pytest.raises(InputError, match="weighted loop"):
        back_off(theirs, english).fst("ANALYZE", weights=(0, 100))
