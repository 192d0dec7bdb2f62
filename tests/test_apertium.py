"""An archive in the place of `lt-proc`, inside Apertium's own Spanish-English pipeline."""

import html
import random
import re
import select
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import APERTIUM, COMMAND, ROOT, compiled, need_apertium, run

from fst_analogy import Morphology
from fst_analogy.interop import back_off, export, learn_from
from fst_analogy.streams import ApertiumAnalyzer, ApertiumGenerator

pytestmark = [
    pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning"),
    pytest.mark.xdist_group("apertium"),
]

TAGS = ROOT / "grammars" / "apertium" / "tags.tsv"
GENERATOR = APERTIUM.with_name("spa-eng.autogen.bin")
ENGLISH = APERTIUM.with_name("eng-spa.automorf.bin")
MODE = Path("/usr/share/apertium/modes/spa-eng.mode")
TEXT = (ROOT / "tests" / "texts" / "spanish.txt").read_text("utf-8")
"""Model-labelled: a language model wrote these lines for the test."""


def page():
    """The same lines, with markup between words, inside phrases and across lines."""
    rng = random.Random(0)
    gaps = [" "] * 6 + [" <b>", "</b> ", "\n", '<a href="/x?a[1]=^$">', " <br/>\n"]
    lines = (
        re.sub(" ", lambda _: rng.choice(gaps), html.escape(x, False)) for x in TEXT.splitlines()
    )
    return "<html><body>\n" + "".join(f"<p>{line}</p>\n" for line in lines) + "</body></html>\n"


def shell(stages, text, marks="-g"):
    command = ["bash", "-o", "pipefail", "-c", " | ".join(stages), "mode", marks]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def ours(command, path, *options):
    return shlex.join([*COMMAND, command, str(path), "--format", "apertium", *options])


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    need_apertium()
    folder = tmp_path_factory.mktemp("apertium")
    back_off(APERTIUM, compiled("spanish"), TAGS).save(folder / "analyser.far")
    learn_from(GENERATOR).save(folder / "generator.far")
    return folder / "analyser.far", folder / "generator.far"


@pytest.mark.parametrize("replaced", ["analyser", "generator", "both"])
@pytest.mark.parametrize("form", ["txt", "html"])
def test_the_translation_is_the_same_byte_for_byte(archives, form, replaced):
    theirs = [f"apertium-des{form}", *MODE.read_text().strip().split(" | "), f"apertium-re{form}"]
    stages = list(theirs)
    if replaced != "generator":
        stages[1] = ours("analyze", archives[0])
    if replaced != "analyser":
        assert "autogen" in stages[-3]
        stages[-3] = ours("inflect", archives[1])
    text = TEXT if form == "txt" else page()
    expected = shell(theirs, text)
    assert b"*" not in expected, "Apertium must know every word"
    assert shell(stages, text) == expected


def test_readings_come_in_lt_procs_order_however_the_text_arrives(archives):
    text = shell(["apertium-deshtml"], page() + page().upper()).decode()
    text += "[[t:b:1]]a partir[[/]] [[t:i:2]]de[[/]] ca\u00adsa 3casa \\[la\\]"
    expected = shell([f"lt-proc {APERTIUM}"], text).decode()
    stream, rng = ApertiumAnalyzer(Morphology.load(archives[0])), random.Random(0)
    cuts = sorted([0, len(text), *rng.sample(range(len(text)), len(text) // 5)])
    out = "".join(stream.feed(text[a:b]) for a, b in pairwise(cuts))
    assert (out + stream.flush()).split("$") == expected.split("$")


def test_images_stand_in_for_their_archives(archives, tmp_path):
    analyser, generator = (Morphology.load(path) for path in archives)
    export(analyser, "lookup", tmp_path / "analyser.fsta", "ANALYZE")
    export(generator, "lookup", tmp_path / "generator.fsta", "INFLECT")
    images = [Morphology.load(tmp_path / f"{name}.fsta") for name in ("analyser", "generator")]
    assert ApertiumAnalyzer(images[0])(TEXT) == ApertiumAnalyzer(analyser)(TEXT)
    units = "^House<n><pl>$ ^blick<vblex><past>$"
    assert ApertiumGenerator(images[1])(units) == ApertiumGenerator(generator)(units)


def test_dictionary_case(archives):
    text = shell(["apertium-destxt"], TEXT).decode()
    assert shell([ours("analyze", archives[0], "-w")], text) == shell(
        [f"lt-proc -w {APERTIUM}"], text
    )


def test_an_unknown_word_is_guessed_and_the_translation_goes_on(archives):
    stream = ApertiumAnalyzer(Morphology.load(archives[0]), n=1)
    assert stream("Instagramearemos.") == (
        "^Instagramearemos/Instagramear<vblex><fti><p1><pl>$^./.<sent>$"
    )
    assert ApertiumGenerator(Morphology.load(archives[1]))("^Blick<vblex><past>$") == "Blicked"


def test_a_section_that_puts_a_space_before_its_words():
    need_apertium()
    text = "John's dogs don't know I'm in the U.S. as well as 3rd.\n"
    stream = ApertiumAnalyzer(back_off(ENGLISH, compiled("english"), TAGS))
    assert stream(text) == shell([f"lt-proc {ENGLISH}"], text).decode()


@pytest.mark.parametrize(("theirs", "options"), [("-g", ()), ("-n", ("--no-marks",))])
def test_generation_as_lt_proc(archives, theirs, options):
    text = (
        "^@foo<n>$ ^\\@foo<n>$ ^*fo\\/o$ ^%foo$ ^=house<n><pl>$ \\^ \\<b\\> [<i>\n]"
        "[[t:b:1]]^House<n><pl>$ ^HOUSE<n><pl>$ ^hou[x]se<n><sg>$ ^house$ ^$ ^house<zz>$ "
        "^house<adj>$ ^3.14<num>$^.<sent>$ ^A<det><ind><sg>$ ^take<vblex><past># place$ "
        "^TAKE<vblex><past># PLACE$ ^NEW YORK<np><loc><sg>$ ^\\[<lpar>$\n"
    )
    assert shell([ours("inflect", archives[1], *options)], text) == shell(
        [f"lt-proc {theirs} {GENERATOR}"], text
    )


@pytest.mark.parametrize(
    ("command", "peer", "queries"),
    [
        ("analyze", f"lt-proc -z {APERTIUM}", ["casa", "", "a partir de hoy", "de[<b>] 3.[]"]),
        (
            "inflect",
            f"lt-proc -g -z {GENERATOR}",
            ["^house<n><pl>$[]", "", "[x]^go<vblex><past>$ "],
        ),
    ],
)
def test_a_client_that_waits_gets_each_answer_at_its_nul(archives, command, peer, queries):
    def session(argv):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen(shlex.split(argv), **pipes) as process:
            for query in queries:
                process.stdin.write(query.encode() + b"\0")
                answer = b""
                while not answer.endswith(b"\0"):
                    assert select.select([process.stdout], [], [], 60)[0], query
                    answer += process.stdout.read(1)
                yield answer
            process.stdin.close()
            yield process.stdout.read()

    archive = archives[command == "inflect"]
    assert list(session(ours(command, archive, "-z"))) == list(session(peer))


def test_a_correction_reaches_the_generators_stream(tmp_path):
    need_apertium()
    (tmp_path / "x.att").write_text(
        "0\t1\to\to\n1\t2\tx\tx\n2\t3\t<n>\t@0@\n3\t4\t<sg>\t@0@\n3\t4\t<pl>\ts\n4\n"
    )
    run("compose", "learn", tmp_path / "x.att", "--tag-map", TAGS, "-o", tmp_path / "x.far")
    run("update", tmp_path / "x.far", "-", "-o", tmp_path / "x.far", stdin="ox\toxen\tN;PL\n")
    generate = ApertiumGenerator(Morphology.load(tmp_path / "x.far"))
    assert generate("^ox<n><pl>$ ^ox<n><sg>$") == "oxen ox"
