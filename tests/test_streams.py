"""Apertium's and HFST's streams on an archive of our own."""

import re

import pytest
from conftest import compiled, run
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import Morphology
from fst_analogy.streams import ApertiumAnalyzer, ApertiumGenerator, HfstLookup


def untagged(text):
    return re.sub(r"(<[A-Z0-9.]+>)+", "", text)


@pytest.mark.parametrize(
    ("text", "units"),
    [
        (
            "[<b>]Tage\\/macht auf, Tage[</b>]\n",
            "[<b>]^Tage/Tag$\\/^macht auf/aufmachen$, ^Tage/Tag$[</b>]\n",
        ),
        ("Tage[\n<p>\n]Tage[a\\]b]", "^Tage/Tag$[\n<p>\n]^Tage/Tag$[a\\]b]"),
        ("[[t:b:1]]Tage[[/]]", "[[t:b:1]]^Tage/Tag$[[/]]"),
        ("macht[\n]auf", "^macht auf/aufmachen$[\n]"),
        ("MACHT AUF Macht auf TAGE", "^MACHT AUF/AUFMACHEN$ ^Macht auf/Aufmachen$ ^TAGE/TAG$"),
        ("macht aufmachen", "^macht/machen$ ^aufmachen/aufmachen$"),
        ("3.14, 1,5.", "^3.14/*3.14$, ^1,5/*1,5$."),
        ("Tage\0Tage\r\n", "^Tage/Tag$\0^Tage/Tag$\r\n"),
        ("Tage [ offen", "^Tage/Tag$ [ offen"),
    ],
)
def test_analysis(text, units):
    assert untagged(ApertiumAnalyzer(compiled("german"), n=1)(text)) == units


def test_what_would_be_syntax_in_a_lemma_is_escaped_and_comes_back():
    morphology = Morphology.learn([(w, f"{w}s", "N;PL") for w in ("C#", "C++", "a/b", "a<b", "go")])
    text = "C#s C++s a\\/bs a\\<bs"
    analysed = ApertiumAnalyzer(morphology)(text)
    assert untagged(analysed) == "^C#s/C\\#$ ^C++s/C\\+\\+$ ^a\\/bs/a\\/b$ ^a\\<bs/a\\<b$"
    assert ApertiumGenerator(morphology)(re.sub(r"\^(\\.|[^/])*/", "^", analysed)) == text


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("^pensar<V><IND><PRS><1><SG># en$", "pienso en"),
        ("^Pensar# en<V><IND><PRS><1><SG>$", "Pienso en"),
        ("^hablar<V><NFIN>+lo<prn>$", "hablarlo"),
        ("^BAILAR<V><IND><PRS><1><SG>$", "BAILO"),
        ("^@foo<n>$ ^*foo$ ^hablar<X>$", "\\@foo *foo #hablar"),
        ("[^x$\n]\\^hablar<V><NFIN>\\$ ^", "[^x$\n]\\^hablar<V><NFIN>\\$ ^"),
    ],
)
def test_generation(text, forms):
    assert ApertiumGenerator(compiled("spanish"))(text) == forms


pieces = st.sampled_from(
    [*"[]\\^$ \n\0.3", "[[", "]]", "macht", " auf", "Tage", "^Tag<N><DAT><PL>$", "<", "\ufdd2"]
)


@pytest.mark.parametrize("kind", [ApertiumAnalyzer, ApertiumGenerator])
@given(st.lists(pieces, max_size=12).map("".join), st.integers(1, 4))
def test_the_answer_does_not_depend_on_how_the_text_arrives(kind, text, size):
    stream = kind(compiled("german"))
    out = "".join(stream.feed(text[at : at + size]) for at in range(0, len(text), size))
    assert out + stream.flush() == kind(compiled("german"))(text)


@pytest.mark.parametrize("command", ["analyze", "inflect"])
@pytest.mark.parametrize("piece", ["[", "^", "\\[", "1.", "a", "^a<"])
def test_a_million_unclosed_marks_lose_nothing(english_far, command, piece):
    """The limit is only there to end a run that would take hours."""
    text = piece * 1_000_000
    done = run(command, english_far, "--format", "apertium", stdin=text, timeout=120)
    assert done.returncode == 0
    assert re.sub(r"(?<!\\)(\^|/[^$]*\$)|\\", "", done.stdout).replace("^", "") == re.sub(
        r"[\^\\]", "", text
    )


def test_a_bad_byte_in_running_text_is_reported_after_the_rest(english_far):
    done = run("analyze", english_far, "--format", "apertium", "-n", 1, stdin=b" went \xe9 mice")
    assert (done.returncode, untagged(done.stdout)) == (1, " ^went/go$ ? ^mice/mouse$")
    assert "--encoding" in done.stderr


def test_hfst_lines(english, english_far):
    out = run("inflect", english_far, "--format", "hfst", stdin="go<V><PST>\ngo<V><X>\n").stdout
    assert out == "go<V><PST>\twent\t0.000000\n\ngo<V><X>\tgo<V><X>+?\tinf\n\n"
    assert HfstLookup(english).analyze(["mice"]).startswith("mice\tmouse<N><PL>\t0.0")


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
