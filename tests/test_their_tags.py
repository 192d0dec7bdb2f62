"""Learning from analysers as they are really written, and answering in their own tags."""

import subprocess

import pynini
import pytest
from conftest import need_tool, run
from test_exporting import with_att, with_foma, with_fst, with_hfst

from fst_analogy import Morphology
from fst_analogy.interop import TagMap, back_off, export, learn_from, lexicon_rows, reinflector
from fst_analogy.streams import ApertiumAnalyzer, ApertiumGenerator, HfstLookup

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

NOUNS = ["cat", "dog", "car", "cart", "art", "boat", "house"]
GIELLA = TagMap([("+N", "N"), ("+V", "V"), ("+Sg", "SG"), ("+Pl", "PL"), ("+Prt", "PST")])


def lexc(tmp_path, symbols, root, endings, tool="hfst"):
    need_tool("hfst-lexc" if tool == "hfst" else "foma", tool)
    stems = "".join(f"{noun} Noun ;\n" for noun in NOUNS)
    text = f"Multichar_Symbols {symbols}\nLEXICON Root\n{root}\nLEXICON Nouns\n{stems}"
    (tmp_path / "x.lexc").write_text(f"{text}LEXICON Noun\n{endings}\n")
    script = (
        "hfst-lexc -q x.lexc -o out"
        if tool == "hfst"
        else "foma -q -e 'read lexc x.lexc' -e 'save stack out' -s"
    )
    subprocess.run(script, shell=True, cwd=tmp_path, check=True, capture_output=True)
    return tmp_path / "out"


def plain_rows(singular="N;SG", plural="N;PL"):
    return {
        (noun, noun + end, tags) for noun in NOUNS for end, tags in [("", singular), ("s", plural)]
    }


@pytest.mark.parametrize("tool", ["hfst", "foma"])
@pytest.mark.parametrize("joint", ["", "%#:0", "%-", "s", "+N+Cmp%#:0"])
def test_nouns_that_can_also_compound_are_learnt(tmp_path, joint, tool):
    endings = f"+N+Sg:0 # ;\n+N+Pl:s # ;\n{joint} Nouns ;"
    source = lexc(tmp_path, "+N +V +Sg +Pl +Prt +Cmp", "Nouns ;\ndig+V+Prt:dug # ;", endings, tool)
    assert set(lexicon_rows(source, GIELLA)) == {*plain_rows(), ("dig", "dug", "V;PST")}


def test_compounds_that_loop_to_the_start_and_numbers():
    stem = pynini.string_map(NOUNS)
    nouns = stem.plus + (pynini.cross("", "<N><SG>") | pynini.cross("s", "<N><PL>"))
    address = (
        pynini.union(*"acdegorst").plus + "@" + pynini.accep("x").plus + pynini.cross("", "<N><SG>")
    )
    assert set(lexicon_rows(nouns.optimize())) == plain_rows()
    assert set(lexicon_rows((nouns | address).optimize())) >= plain_rows()


@pytest.fixture
def giella(tmp_path):
    root = "Nouns ;\nbeana+N+Pl:beatnagat # ;\ncat+Interj:cat%! # ;"
    source = lexc(tmp_path, "+N +Sg +Pl +Interj", root, "+N+Sg:0 # ;\n+N+Pl:s # ;")
    learn_from(source, GIELLA).save(tmp_path / "x.far")
    return Morphology.load(tmp_path / "x.far")


def test_queries_and_output_are_in_their_tags(giella, tmp_path):
    assert [giella.inflect("beana", tags) for tags in ("N;PL", "+N+Pl", "+N;+Pl")] == [
        "beatnagat"
    ] * 3
    best = giella.analyze("blicks")[0]
    assert (best.tags, giella.spell(best.lemma, best.tags)) == ("N;PL", "blick+N+Pl")
    command = "inflect", tmp_path / "x.far"
    assert run(*command, stdin="beana\t+N+Pl\n").stdout == "beana\tbeatnagat\t+N+Pl\n"
    out = run(*command, "--format", "hfst", stdin="beana+N+Pl\nblick+N+Pl\ncat+Interj\n").stdout
    assert [line.split("\t")[1] for line in out.split("\n\n")[:3]] == [
        "beatnagat",
        "blicks",
        "cat!",
    ]
    out = HfstLookup(giella).analyze(["beatnagat", "blicks", "cat!"], 1)
    assert out.split()[1::3] == ["beana+N+Pl", "blick+N+Pl", "cat+Interj"]
    assert ApertiumGenerator(giella)("^Beana+N+Pl$") == "Beatnagat"


@pytest.mark.parametrize(
    ("target", "tool"), [("att", with_att), ("hfst", with_hfst), ("foma", with_foma)]
)
def test_exports_are_in_their_tags(giella, target, tool, tmp_path):
    need_tool("foma", "foma")
    pairs = {"beana+N+Pl": "beatnagat", "cat+Interj": "cat!"}
    pairs |= {} if target == "foma" else {"blick+N+Pl": "blicks"}
    for key, asked in ("INFLECT", pairs), ("ANALYZE", {form: a for a, form in pairs.items()}):
        export(giella, target, tmp_path / key, key)
        assert tool(tmp_path / key, key, list(asked)) == list(asked.values())


def test_an_update_remembers_them_and_wins(giella, tmp_path):
    grown = giella.update([("cat", "kine", "+N+Pl"), ("ox", "oxen", "N;PL")])
    assert HfstLookup(grown).inflect(["cat+N+Pl", "ox+N+Pl", "cat+N+Sg"], 5).split()[1::3] == [
        "kine",
        "oxen",
        "cat",
    ]
    export(grown, "fst", tmp_path / "x.fst", "ANALYZE")
    assert with_fst(tmp_path / "x.fst", "ANALYZE", ["kine"]) == ["cat<+N><+Pl>"]


OMORFI = TagMap([("[UPOS=NOUN]", "N"), ("[NUM=SG]", "SG"), ("[NUM=PL]", "PL")])


def omorfi_in_lexc(tmp_path):
    endings = "%][UPOS=NOUN][NUM=SG]:0 # ;\n%][UPOS=NOUN][NUM=PL]:s # ;"
    return lexc(tmp_path, "[WORD_ID= [UPOS=NOUN] [NUM=SG] [NUM=PL]", "[WORD_ID=:0 Nouns ;", endings)


def omorfi_letter_by_letter(_):
    rows = plain_rows("[NUM=SG]", "[NUM=PL]")
    return pynini.string_map(
        (f, pynini.escape(f"[WORD_ID={lemma}][UPOS=NOUN]{t}")) for lemma, f, t in rows
    )


@pytest.mark.parametrize("make", [omorfi_in_lexc, omorfi_letter_by_letter])
def test_a_lemma_inside_a_tag_is_found(make, english, tmp_path):
    source = make(tmp_path)
    assert set(lexicon_rows(source, OMORFI)) == plain_rows()
    for morphology in learn_from(source, OMORFI), back_off(source, english, OMORFI):
        assert morphology.lemmatize("boats") == "boat"
        analyses = [f"[WORD_ID={lemma}][UPOS=NOUN][NUM=PL]" for lemma in ("boat", "blick")]
        assert HfstLookup(morphology).analyze(["boats", "blicks"], 1).split()[1::3] == analyses
        need_tool("hfst-lookup", "hfst")
        export(morphology, "att", tmp_path / "x.att", "ANALYZE")
        assert with_att(tmp_path / "x.att", "ANALYZE", ["boats", "blicks"]) == analyses
    assert HfstLookup(learn_from(source, OMORFI)).inflect(analyses).split()[1::3] == [
        "boats",
        "blicks",
    ]


def test_tags_before_the_lemma(english, tmp_path):
    source = lexc(
        tmp_path, "PV/e+ +N +Sg +Pl", "Nouns ;\nPV/e+:e%- Nouns ;", "+N+Sg:0 # ;\n+N+Pl:s # ;"
    )
    tags = TagMap([("PV/e+", "DEF"), ("+N", "N"), ("+Sg", "SG"), ("+Pl", "PL")])
    assert ("cat", "e-cats", "DEF;N;PL") in lexicon_rows(source, tags)
    learnt = learn_from(source, tags)
    assert HfstLookup(learnt).inflect(["PV/e+cat+N+Pl", "PV/e+blick+N+Pl"]).split()[1::3] == [
        "e-cats",
        "e-blicks",
    ]
    assert HfstLookup(learnt).analyze(["e-blicks"], 1).split()[1] == "PV/e+blick+N+Pl"
    both = back_off(source, english, tags)
    assert both.analyze("e-cats")[0][:3] == ("cat", "e-cats", "PV/e+;+N;+Pl")
    assert ApertiumAnalyzer(both)("e-cats") == "^e-cats/PV/e+cat+N+Pl$"
    assert reinflector(source, english, tags, ["SG"]).inflect("e-cats", "SG") == "cat"
