"""Each real tool's first answer must be ours, on known and unknown words."""

import random
import re
import subprocess
from functools import cache

import pynini
import pytest
from conftest import DATA, ROOT, compiled, need_tool, refusal, run, sample

from fst_analogy import LeftOutWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import export
from fst_analogy.streams import ApertiumAnalyzer

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")


def output_of(command, lines):
    done = subprocess.run(
        command, input="".join(f"{x}\n" for x in lines), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def first_answers(text):
    rows = [
        block.strip("\n").split("\n")[0].split("\t")
        for block in re.split(r"\n\n+", text.strip("\n"))
    ]
    return [None if "+?" in "".join(row) else row[1] for row in rows]


def with_att(path, key, queries):
    subprocess.run(["hfst-txt2fst", path, "-o", f"{path}.net"], check=True)
    subprocess.run(["hfst-fst2fst", "-w", f"{path}.net", "-o", f"{path}.ol"], check=True)
    return first_answers(output_of(["hfst-lookup", "-q", f"{path}.ol"], queries))


def with_hfst(path, key, queries):
    return first_answers(output_of(["hfst-optimized-lookup", path], queries))


def with_foma(path, key, queries):
    return first_answers(output_of(["flookup", *["-i"] * (key != "ANALYZE"), path], queries))


def every_foma_answer(path, key, queries):
    blocks = output_of(["flookup", *["-i"] * (key != "ANALYZE"), path], queries).split("\n\n")
    return [{line.split("\t")[1] for line in block.splitlines()} for block in blocks[:-1]]


def with_lttoolbox(path, key, queries):
    lines = output_of(["lt-proc", "-c", "-g", path], [f"^{query}$" for query in queries])
    return [line.split("/")[0] for line in lines.splitlines()]


def with_fst(path, key, queries):
    fst = pynini.Fst.read(str(path))
    lattices = (pynini.shortestpath(pynini.escape(query) @ fst) for query in queries)
    return [lattice.string() if lattice.num_states() else None for lattice in lattices]


TOOLS = {
    "fst": (with_fst, None),
    "att": (with_att, ("hfst-lookup", "hfst")),
    "hfst": (with_hfst, ("hfst-optimized-lookup", "hfst")),
    "foma": (with_foma, ("flookup", "foma")),
    "lttoolbox": (with_lttoolbox, ("lt-comp", "lttoolbox-dev")),
}


def check(morphology, target, key, known, unknown, folder):
    tool, package = TOOLS[target]
    if package:
        need_tool(*package)
    export(morphology, target, folder / "out", key)
    rows, lookup = known + unknown, morphology.lookup
    if (target, key) == ("lttoolbox", "ANALYZE"):
        check_running_text(morphology, folder / "out", "".join(f"{r.form}\n" for r in rows))
        return
    # Other cases and spellings are the library's; the tools run the transducer alone.
    if key == "ANALYZE":
        queries = [row.form for row in rows]
        found = [lookup.analyzer.readings(form, 0) for form in queries]
        ours = [[morphology.spell(r.lemma, r.tags) for r in each] for each in found]
    else:
        queries = [morphology.spell(row.lemma, row.tags) for row in rows]
        found = [lookup.inflector.readings(row.lemma, row.tags, 9) for row in rows]
        found = [[r for r in each if r.source == "attested"] or each[:1] for each in found]
        ours = [[reading.form for reading in each] for each in found]
    assert sum(map(bool, ours)) >= 0.9 * len(known)
    if target == "foma":
        expected = [
            {*a} if r and r[0].source != "guessed" else {"+?"}
            for a, r in zip(ours, found, strict=True)
        ]
        theirs = every_foma_answer(folder / "out", key, queries)
    else:
        expected, theirs = [next(iter(a), None) for a in ours], tool(folder / "out", key, queries)
    assert list(zip(queries, theirs, strict=True)) == list(zip(queries, expected, strict=True))


def check_running_text(morphology, path, text):
    """lt-proc cuts the units that our own stream does, and has the transducer's best for each."""
    unit = r"\^((?:\\.|[^/])*)/((?:\\.|[^/$])*)(?:\\.|[^$])*\$"
    theirs = output_of(["lt-proc", "-c", path], [text])
    ours = ApertiumAnalyzer(morphology, n=1)(text + "\n")
    assert re.sub(unit, r"^\1$", theirs) == re.sub(unit, r"^\1$", ours)
    for form, first in re.findall(unit, theirs):
        best = morphology.lookup.analyzer.readings(form, 1) if re.search(r"[^\W\d]", form) else []
        assert first == (morphology.spell(best[0].lemma, best[0].tags) if best else f"*{form}")


@pytest.mark.parametrize("language", ["english", "spanish", "german"])
def test_the_lttoolbox_export_on_running_text(language, tmp_path):
    need_tool("lt-comp", "lttoolbox-dev")
    export(compiled(language), "lttoolbox", tmp_path / "out", "ANALYZE")
    rng = random.Random(0)
    words = [row.form for row in read_table(sample(language), sample(language, "gold")).triples]
    gaps = [" "] * 5 + [", ", ". ", "; ", "? ¿", " — ", "-", "'", "” “", "+", "=", " 3.14 ", "\n"]
    text = "cats, dogs pienso, bailamos. y pienso "
    text += "".join(rng.choice(words) + rng.choice(gaps) for _ in range(2000))
    text += (ROOT / "tests" / "texts" / "spanish.txt").read_text("utf-8")
    check_running_text(compiled(language), tmp_path / "out", output_of(["apertium-destxt"], [text]))


def test_foma_has_every_reading_of_the_lexicon(english, tmp_path):
    need_tool("foma", "foma")
    export(english.update([("leave", "leaves", "V;PRS;3;SG")]), "foma", tmp_path / "x", "ANALYZE")
    assert every_foma_answer(tmp_path / "x", "ANALYZE", ["leaves", "walked"]) == [
        {"leaf<N><PL>", "leave<V><PRS><3><SG>"},
        {"walk<V><PST>", "walk<V.PTCP><PST>"},
    ]


@pytest.mark.parametrize("key", ["INFLECT", "ANALYZE"])
@pytest.mark.parametrize("target", TOOLS)
def test_a_sample(target, key, tmp_path):
    known, unknown = (read_table(sample("spanish", name)).triples for name in ("train", "gold"))
    check(compiled("spanish"), target, key, known, unknown, tmp_path)


@cache
def real(language):
    """The language, 1,000 rows of known lemmas and 1,000 of unknown ones."""
    train, more = (
        read_table(DATA / "sigmorphon2018" / f"{language}-train-{size}").triples
        for size in ("medium", "high")
    )
    lemmas, columns = {row.lemma for row in train}, {row.tags for row in train}
    rows = [row for row in more if row.tags in columns]
    halves = ([row for row in rows if (row.lemma in lemmas) == known] for known in (True, False))
    return Morphology.learn(train), *(random.Random(0).sample(half, 1000) for half in halves)


@pytest.mark.parametrize("key", ["INFLECT", "ANALYZE"])
@pytest.mark.parametrize("target", TOOLS)
@pytest.mark.parametrize("language", ["spanish", "bulgarian"])
def test_real_languages(data, language, target, key, tmp_path):
    morphology, known, unknown = real(language)
    check(morphology, target, key, known, unknown, tmp_path)


@pytest.mark.parametrize("target", ["att", "hfst", "foma"])
def test_awkward_words_stay_text(target, tmp_path):
    words = ["nan", "c#", "a[b]", "a\\b", "a<b", "0", "@", "ε", "a b", "@0@", "?", "%"]
    morphology = Morphology.learn([(word, f"{word}s", "N;IN+ESS;x y") for word in words])
    rows = [reading for word in words for reading in morphology.paradigm(word)]
    for key in "INFLECT", "ANALYZE":
        check(morphology, target, key, rows, [], tmp_path)


def test_greek_epsilon_in_lttoolbox(tmp_path):
    morphology = Morphology.learn([("ε", "εs", "N;PL"), ("με", "μεs", "N;PL")])
    for key in "INFLECT", "ANALYZE":
        check(morphology, "lttoolbox", key, morphology.paradigm("με"), [], tmp_path)


def test_unseen_characters(english, tmp_path):
    need_tool("hfst-lookup", "hfst")
    export(english, "att", tmp_path / "x")
    assert with_att(tmp_path / "x", "INFLECT", ["語ž<V><PST>"]) == [english.inflect("語ž", "V;PST")]
    with pytest.warns(LeftOutWarning, match="--alphabet"):
        export(english, "hfst", tmp_path / "y", alphabet="語")
    assert with_hfst(tmp_path / "y", "INFLECT", ["žorb<V><PST>", "語k<V><PST>"]) == [
        "žorbed",
        "語ked",
    ]


def test_the_command_says_what_it_leaves_out(english_far, tmp_path):
    need_tool("foma", "foma")
    command = "export", english_far, "-o", tmp_path / "x", "--to"
    assert "no guesser" in run(*command, "foma").stderr
    assert "foma has no weights" in refusal(*command, "foma", "--fst", "GUESSER")
    assert "apt install hfst" in refusal(*command, "hfst", env={"PATH": ""})
    assert "has no 'OTHER'" in refusal(*command, "fst", "--fst", "OTHER")


def test_foma_gets_a_prediction_in_a_cell_that_analogy_would_not_fill(tmp_path):
    need_tool("flookup", "foma")
    rows = [
        (lemma, lemma + ending, f"N;{case};{gender}")
        for lemma, gender in (("pat", "FEM"), ("kil", "FEM"), ("mur", "MASC"), ("tas", "MASC"))
        for case, ending in (("NOM", ""), ("GEN", "en"), ("DAT", "om"), ("ACC", "et"))
    ]
    learnt = Morphology.learn(rows, predictions=[("pat", "pates", "N;GEN;MASC")])
    assert learnt.archive.manifest.lemma_tags == ["FEM", "MASC"]
    with pytest.warns(LeftOutWarning):
        export(learnt, "foma", tmp_path / "out")
    assert every_foma_answer(tmp_path / "out", "INFLECT", ["pat<N><GEN><MASC>"]) == [{"pates"}]


def test_the_tags_first_export_gives_the_inflectors_answers(english, english_far, tmp_path):
    path = tmp_path / "turned.fst"
    assert run("export", english_far, "--to", "fst", "--tags-first", "-o", path).returncode == 0
    turned = pynini.Fst.read(str(path))
    for lemma, _, tags in [*read_table(sample("english", "gold")).triples, ("go", "", "V;PST")]:
        query = english.spell(lemma, tags).removeprefix(lemma) + lemma
        assert pynini.shortestpath(query @ turned).string() == english.inflect(lemma, tags)
    assert "goes with" in refusal("export", english_far, "--to", "att", "--tags-first", "-o", "x")
