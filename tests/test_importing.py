import subprocess

import pynini
import pytest
import pywrapfst
from conftest import need_tool, refusal
from pynini.lib import features, paradigms

from fst_analogy import InputError, acceptor
from fst_analogy.interop import import_analyser

# A generator, as lexc makes them. The flags keep `un-` to adjectives.
LEXC = """Multichar_Symbols +N +A +Pl +Neg @P.NEG.ON@ @D.NEG@ @R.NEG.ON@
LEXICON Root
@P.NEG.ON@:@P.NEG.ON@un Stems ;
Stems ;
LEXICON Stems
café Noun ;
ice% cream Noun ;
fair Adjective ;
LEXICON Noun
@D.NEG@+N:@D.NEG@ # ;
@D.NEG@+N+Pl:@D.NEG@s # ;
LEXICON Adjective
@D.NEG@+A:@D.NEG@ # ;
@R.NEG.ON@+A+Neg:@R.NEG.ON@ # ;
"""
EXPECTED = {
    "cafés": {"café<+N><+Pl>"},
    "ice creams": {"ice cream<+N><+Pl>"},
    "fair": {"fair<+A>"},
    "unfair": {"fair<+A><+Neg>"},
    "uncafé": set(),
}


def outputs(source, word, **options):
    return set((acceptor(word) @ import_analyser(source, **options).fst).paths().ostrings())


def att(tmp_path, *lines):
    (tmp_path / "x.att").write_text("\n".join(line.replace("|", "\t") for line in lines), "utf-8")
    return tmp_path / "x.att"


@pytest.mark.parametrize(
    ("tool", "script"),
    [
        ("hfst-lexc", "hfst-lexc -q x.lexc -o out"),
        ("hfst-lexc", "hfst-lexc -q x.lexc | hfst-invert | hfst-fst2fst -w -o out"),
        ("hfst-lexc", "hfst-lexc -q x.lexc | hfst-fst2txt -o out"),
        ("foma", "foma -q -e 'read lexc x.lexc' -e 'save stack out' -s"),
        ("hfst-lexc", "hfst-lexc -q x.lexc | gzip > out"),
        ("hfst-lexc", "hfst-lexc -q x.lexc | hfst-fst2txt | xz > out"),
        (
            "hfst-lexc",
            "hfst-lexc -q x.lexc -o acceptor.default.hfst; python3 -m zipfile -c out acc* x.lexc",
        ),
        ("foma", "foma -q -e 'read lexc x.lexc' -e 'save stack x.gz' -s; gunzip < x.gz > out"),
        ("foma", "foma -q -e 'read lexc x.lexc' -e 'write att out' -s"),
    ],
)
def test_hfst_and_foma_with_flag_diacritics(tool, script, tmp_path):
    need_tool(tool, tool.partition("-")[0])
    (tmp_path / "x.lexc").write_text(LEXC, "utf-8")
    subprocess.run(script, shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert {word: outputs(tmp_path / "out", word) for word in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    ("first", "second", "passes"),
    [
        ("@U.F.a@", "@U.F.a@", True),
        ("@U.F.a@", "@U.F.b@", False),
        ("@N.F.a@", "@U.F.a@", False),
        ("@N.F.a@", "@U.F.b@", True),
        ("@N.F.a@", "@R.F@", True),
        ("@P.F.a@", "@R.F.b@", False),
        ("@P.F.a@", "@D.F.b@", True),
        ("@P.F.a@", "@D.F@", False),
        ("@C.F@", "@R.F@", False),
    ],
)
def test_each_kind_of_flag(first, second, passes, tmp_path):
    path = att(
        tmp_path, f"0|1|{first}|{first}", "1|2|a|a", f"2|3|{second}|{second}", "3", "0|3|b|b"
    )
    assert outputs(path, "a") == ({"a"} if passes else set())


def test_the_identity_symbol_copies_what_the_alphabet_lacks(tmp_path):
    same = "@_IDENTITY_SYMBOL_@"
    path = att(tmp_path, f"0|0|{same}|{same}", "0|1|s|+Pl|0.5", "1")
    assert outputs(path, "ž語s") == {"ž語<+Pl>"}
    assert outputs(path, "ss") == set()


def test_sections_and_both_meanings_of_epsilon(tmp_path):
    path = att(tmp_path, "0|1|a|a|0|", "1|2|ε|<n>|0|", "2|0", "--", "0|1|b|b", "1|2|ε|<v>", "2")
    assert (outputs(path, "a"), outputs(path, "b")) == ({"a<n>"}, {"b<v>"})
    assert outputs(att(tmp_path, "0|1|μ|μ", "1|2|ε|ε", "2|3|@0@|<pr>", "3"), "με") == {"με<pr>"}


def test_openfst_files_and_fars(tmp_path):
    fst = pynini.cross("cafés", "café<N><PL>")
    fst.write(str(tmp_path / "x.fst"))
    (tmp_path / "x.txt").write_text(fst.print())
    with pynini.Far(str(tmp_path / "x.far"), "w") as far:
        far["A"], far["B"] = pynini.accep("a"), pynini.invert(fst)
    for source in fst, tmp_path / "x.fst", tmp_path / "x.txt":
        assert outputs(source, "cafés") == {"café<N><PL>"}
    assert outputs(tmp_path / "x.far", "cafés", entry="B") == {"café<N><PL>"}
    with pytest.raises(InputError, match="--entry; it has A, B"):
        import_analyser(tmp_path / "x.far")


def test_other_types_of_fst_and_far(tmp_path):
    fst = pynini.cross("cafés", "café<N><PL>")
    pywrapfst.convert(fst, "const").write(str(tmp_path / "const"))
    with pynini.Far(str(tmp_path / "list"), "w", far_type="stlist") as far:
        far["A"], far["B"] = pynini.accep("a"), fst
    assert outputs(tmp_path / "const", "cafés") == {"café<N><PL>"}
    assert outputs(tmp_path / "list", "cafés", entry="B") == {"café<N><PL>"}
    for path in tmp_path / "const", tmp_path / "list":
        path.write_bytes(path.read_bytes()[:-40])
        with pytest.raises(InputError, match="not a whole OpenFst"):
            import_analyser(path, "B")


@pytest.mark.parametrize("token_type", ["byte", "utf8"])
@pytest.mark.parametrize("words", [["niño", "col·le"], ["niño"], ["ºª", "Ü"], ["é·", "語"]])
def test_labels_that_are_code_points_or_bytes(words, token_type, tmp_path):
    pairs = [(f"{word}s", f"{word}<N><PL>") for word in words]
    fst = pynini.string_map(pairs, input_token_type=token_type, output_token_type=token_type)
    (tmp_path / "x.txt").write_text(fst.optimize().print())
    for source in fst, tmp_path / "x.txt":
        assert [outputs(source, form) for form, _ in pairs] == [{a} for _, a in pairs]


def test_a_pynini_paradigm():
    number = features.Feature("num", "sg", "pl")
    noun = features.Category(number)
    singular, plural = (features.FeatureVector(noun, f"num={n}") for n in ("sg", "pl"))
    stem = paradigms.make_byte_star_except_boundary()
    slots = [(stem, singular), (paradigms.suffix("+s", stem), plural)]
    paradigm = paradigms.Paradigm(noun, slots, singular, ["café", "cat"])
    assert outputs(paradigm, "cafés") == {"café<[num=pl]>"}


def test_symbols_from_another_process_are_refused(tmp_path):
    pynini.cross("went", "go[PST]").write(str(tmp_path / "x.fst"))
    with pytest.raises(InputError, match="bracketed"):
        import_analyser(tmp_path / "x.fst")


def test_bad_files_and_missing_programs(tmp_path):
    (tmp_path / "x.bin").write_bytes(b"LTTB")
    learn = "compose", "learn", "-o", tmp_path / "x.far"
    assert "apt install lttoolbox-dev" in refusal(*learn, tmp_path / "x.bin", env={"PATH": ""})
    assert "line 1: not a transducer" in refusal(*learn, att(tmp_path, "some words"))
    assert "accepts no word" in refusal(*learn, att(tmp_path, "0|1|a|a"))
