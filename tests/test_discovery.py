"""Learning from a word list. The words here are model-labelled."""

import json
import subprocess

import pytest
from conftest import APERTIUM, ROOT, compiled, need_apertium, need_tool, refusal, run, sample

from fst_analogy import InputError, Morphology, acceptor, best_output
from fst_analogy.interop import back_off, export

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

CHANGING = [
    (stem.replace("ie", "e") + "ar", stem + ending, f"V;IND;PRS;{person}")
    for stem in ("cierr", "nieg", "tiembl", "apriet", "siembr")
    for ending, person in (("o", "1;SG"), ("as", "2;SG"), ("a", "3;SG"), ("an", "3;PL"))
]
ENDINGS = "ar o as a amos an é ó aron aba aban aré ará aría ando ado e en"
WORDS = {
    stem + ending: 900 - 30 * place
    for stem in ("tuite", "chate", "bloque", "cant")
    for place, ending in enumerate(ENDINGS.split())
} | {"desde": 5000, "rápido": 800, "Madrid": 700, "2024": 90, "x@y.es": 3}
FIRST_SINGULAR = "V;IND;PRS;1;SG"


@pytest.fixture(scope="module")
def spanish_far(tmp_path_factory):
    compiled("spanish").update(CHANGING).save(
        path := tmp_path_factory.mktemp("discovery") / "spanish.far"
    )
    path.with_name("words.txt").write_text("".join(f"{w}\t{n}\n" for w, n in WORDS.items()))
    return path


def test_new_lemmas_are_listed_with_the_forms_that_were_seen():
    found = compiled("spanish").discover(WORDS)
    likely = [each for each in found if each.probability > 0.5]
    assert {each[:2] for each in likely} == {("tuitear", "V"), ("chatear", "V"), ("bloquear", "V")}
    assert [each.probability for each in found] == sorted((x[3] for x in found), reverse=True)
    assert all(each.forms[0] == each.lemma and set(each.forms) <= WORDS.keys() for each in likely)
    assert compiled("spanish").discover({"desde": 1}) == compiled("spanish").discover({}) == []


@pytest.mark.parametrize(
    "text", ["\n".join(WORDS), (" ".join(WORDS) + ".\n") * 2], ids=["list", "text"]
)
def test_the_words_may_be_a_bare_list_or_running_text(spanish_far, text):
    lines = run("discover", spanish_far, "-", "-n", 2, stdin=text).stdout.splitlines()
    assert len(lines) == 2
    assert {line.split("\t")[0] for line in lines} < {"tuitear", "chatear", "bloquear"}


@pytest.mark.parametrize("saved_as", [str, lambda text: "\ufeff" + text.replace("\t", ",")])
def test_an_update_keeps_the_class_of_each_line(spanish_far, tmp_path, saved_as):
    lines = run(
        "discover", spanish_far, spanish_far.with_name("words.txt"), "-n", 3
    ).stdout.splitlines(True)
    kept = [line for line in lines if "bloquear" not in line]
    (path := tmp_path / "new.csv").write_text(
        saved_as("".join(kept) + "zempar\tV\tV_cerrar\t1\t\nzenar\tV\tV_cantar\t1\t\n")
    )
    run("update", spanish_far, "--lemmas", path, "-o", tmp_path / "x.far")
    for grown in (saved := Morphology.load(tmp_path / "x.far")), saved.update():
        assert grown.inflections("zempar", FIRST_SINGULAR, 1)[0][1::3] == ("ziempo", "filled")
        assert grown.analyze("tuiteo")[0][::4] == ("tuitear", "filled")
        assert not grown.knows("bloqueo")
        assert grown.inflect("zenar", FIRST_SINGULAR) == "zeno"


@pytest.mark.parametrize(
    ("line", "cause"), [("zar\tV\tV_nada", "which the archive lacks"), ("zer\tV\tV_cantar", "~ar")]
)
def test_a_class_that_cannot_be_is_refused(spanish_far, tmp_path, line, cause):
    (tmp_path / "new").write_text(line)
    assert cause in refusal(
        "update", spanish_far, "--lemmas", tmp_path / "new", "-o", tmp_path / "x"
    )


def test_found_lemmas_are_in_the_transducers_and_the_exports_but_not_in_the_table(tmp_path):
    Morphology.learn(sample("spanish"), frequencies=WORDS).save(tmp_path / "x.far")
    learnt = Morphology.load(tmp_path / "x.far")
    assert learnt.counts["found_lemmas"] >= 3
    for each in learnt, learnt.update():
        assert each.analyze("chatearemos")[0][::4] == ("chatear", "filled")
        assert "attested" not in {reading.source for reading in each.analyze("tuiteo", 9)}
    assert best_output(acceptor("tuitearéis") @ learnt.fst("ANALYZE"))[0] == "tuitear"
    assert {r.lemma for r in learnt.cells()} == {r.lemma for r in compiled("spanish").cells()}
    assert learnt.classes() and learnt.principal_parts() and learnt.elicit(1) == []
    assert learnt.explain("tuitear", FIRST_SINGULAR)[0].reading.form == "tuiteo"
    for to in "lexc", "dix", "json":
        export(learnt, to, tmp_path / to)
        assert "tuitear" in (tmp_path / to).read_text()
    found = [
        x["lemma"]
        for x in json.loads((tmp_path / "json").read_text())["lexemes"]
        if (x["found"] or 0) > 0.5
    ]
    assert sorted(found) == ["bloquear", "chatear", "tuitear"]


@pytest.mark.parametrize("stem", ["ziemp", "zemp"])
def test_the_list_decides_the_class_of_a_lemma(spanish_far, stem):
    forms = ["zempar", "zempamos", "zempé", "zempó", "zempando", "zempado", "zemparon", "zemparé"]
    words = dict.fromkeys([*forms, stem + "o", stem + "a", stem + "an"], 9)
    learnt = Morphology.load(spanish_far).update(frequencies=words)
    assert learnt.inflect("zempar", "V;IND;PRS;2;SG") == stem + "as"
    assert learnt.lemmatize(stem + "as") == "zempar"
    assert not learnt.update(remove="zempar").knows("zempamos")


def test_a_candidate_that_occurs_is_likelier_in_filling():
    rows = [(w, w + "en", "N;PL") for w in ("bak", "dol", "mir")]
    rows += [(w, w + "s", "N;PL") for w in ("gak", "pol", "tir")] + [("fum", "fum", "N;SG")]
    for form in "fumen", "fums":
        assert Morphology.learn(rows, frequencies={form: 3}).inflect("fum", "N;PL") == form


@pytest.mark.xdist_group("apertium")
def test_beside_an_analyser_only_what_it_lacks_is_listed_and_compiles(tmp_path):
    need_apertium()
    need_tool("hfst-lexc", "hfst")
    tags, far = ROOT / "grammars" / "apertium" / "tags.tsv", tmp_path / "x.far"
    back_off(APERTIUM, compiled("spanish"), tags).save(far)
    words = "\n".join(WORDS)
    listed = run("discover", far, "-", stdin=words).stdout
    assert "tuitear" in listed and "bloquear" not in listed
    for to in "dix", "lexc":
        (tmp_path / to).write_text(run("discover", far, "-", "--format", to, stdin=words).stdout)
    script = """apertium-validate-dictionary dix; lt-comp lr dix bin >&2; echo tuiteo | lt-proc bin
        hfst-lexc -q lexc | hfst-invert > hfst && echo tuiteo | hfst-lookup -q hfst"""
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.count("tuitear<vblex><pri><p1><sg>") == 2, done.stderr


def test_an_archive_of_one_direction_says_that_it_has_no_classes(tmp_path):
    export(compiled("spanish"), "far", tmp_path / "x.far", "ANALYZE")
    with pytest.raises(InputError, match="has no grid"):
        Morphology.load(tmp_path / "x.far").discover(WORDS)
