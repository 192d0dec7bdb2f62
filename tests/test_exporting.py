"""Each real tool's first answer must be ours, on known and unknown words."""

import random
import re
import subprocess
from functools import cache

import pynini
import pytest
from conftest import DATA, compiled, need_tool, refusal, run, sample

from fst_analogy import LeftOutWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import export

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


def with_lttoolbox(path, key, queries):
    if key == "ANALYZE":
        lines = output_of(["lt-proc", "-c", path], queries).splitlines()
        return [re.split(r"[/$]", line)[1] if "/*" not in line else None for line in lines]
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
    rows = known + unknown
    if key == "ANALYZE":
        # lt-proc cuts running text into words, so no guess of its can span a space.
        forms = [
            r.form
            for r in rows
            if target != "lttoolbox" or r.form.isalpha() or morphology.knows(r.form)
        ]
        queries = [form for form in forms if form == form.lower()]
        best = [next(iter(found), None) for found in morphology.analyze_batch(queries, 1)]
        ours = [r and morphology.spell(r.lemma, r.tags) for r in best]
    else:
        rows = [row for row in rows if row.lemma == row.lemma.lower()]
        queries = [morphology.spell(row.lemma, row.tags) for row in rows]
        best = [morphology.inflections(row.lemma, row.tags, 1)[0] for row in rows]
        ours = [reading.form for reading in best]
    if target == "foma":
        ours = [x if r and r.source != "guessed" else None for x, r in zip(ours, best, strict=True)]
    assert sum(answer is not None for answer in ours) >= 0.9 * len(known)
    assert list(zip(queries, tool(folder / "out", key, queries), strict=True)) == list(
        zip(queries, ours, strict=True)
    )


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
        export(english, "hfst", tmp_path / "x", alphabet="語")
    assert with_hfst(tmp_path / "x", "INFLECT", ["žorb<V><PST>", "語k<V><PST>"]) == [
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


def test_hfst_lines(english_far):
    out = run("inflect", english_far, "--format", "hfst", stdin="go<V><PST>\ngo<V><X>\n").stdout
    assert out == "go<V><PST>\twent\t0.000000\n\ngo<V><X>\tgo<V><X>+?\tinf\n\n"
    assert run("analyze", english_far, "--format", "hfst", "mice").stdout.startswith(
        "mice\tmouse<N><PL>\t0.0"
    )


def test_apertiums_stream(tmp_path):
    compiled("german").save(tmp_path / "de.far")
    text = "[<b>]Tage\\/macht auf, Tage[</b>]\n"
    out = run("analyze", tmp_path / "de.far", "--format", "apertium", "-n", 1, stdin=text).stdout
    untagged = re.sub(r"(<[A-Z0-9]+>)+", "", out)
    assert untagged == "[<b>]^Tage/Tag$\\/^macht auf/aufmachen$, ^Tage/Tag$[</b>]\n"
    text = "[^x$] ^Tag<N><DAT><PL>$, ^Tag<X>$ ^*wort$\n"
    out = run("inflect", tmp_path / "de.far", "--format", "apertium", stdin=text).stdout
    assert out == "[^x$] Tagen, #Tag *wort\n"


def test_the_kernels_hfst_lines_are_the_librarys_readings(english, english_far):
    words = ["found", "Found", "blicked", "a<bs", "cafe\u0301s", "žorbing"]
    expected = "".join(
        "".join(
            f"{w}\t{english.spell(r.lemma, r.tags)}\t{r.cost:.6f}\n" for r in english.analyze(w)
        )
        + "\n"
        for w in words
    )
    assert run("analyze", english_far, "--format", "hfst", *words).stdout == expected
