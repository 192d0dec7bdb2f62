"""A lookup image answers as its archive does, and no file can make it crash."""

import pickle
import random
import struct
import subprocess
import sys
from functools import cache

import pytest
import spacy
from conftest import LANGUAGES, ROOT, compiled, refusal, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import ArchiveError, InputError, Morphology
from fst_analogy.archive.image import IMAGE_VERSION, Image, sealed, to_image
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import export


@cache
def both(language):
    morphology = compiled(language)
    return morphology, Morphology(Image(to_image(morphology.archive).data))


@pytest.fixture(scope="module")
def image(english_far, tmp_path_factory):
    path = tmp_path_factory.mktemp("images") / "english.fsta"
    assert run("export", english_far, "--to", "lookup", "-o", path).returncode == 0
    return path


@st.composite
def queries(draw):
    language = draw(st.sampled_from(LANGUAGES))
    row = draw(st.sampled_from(read_table(sample(language)).triples))
    recase = draw(st.sampled_from([str, str.upper, str.title, str.lower]))
    start = draw(st.text("abzé'’İ\u0301\u00ad<1. ", max_size=3))
    return language, start + recase(row.lemma), start + recase(row.form), row.tags


@settings(max_examples=300)
@given(queries(), st.sampled_from([None, 1, 4]))
def test_an_image_and_its_archive_give_the_same_answers(query, n):
    language, lemma, form, tags = query
    answers = [
        (
            each.inflections(lemma, tags, n or 2),
            each.analyze(form, n),
            each.analyze(form, n, tags),
            each.lemmatize_batch([form, lemma]),
            each.analyze_text(f"{lemma}, {form}"),
        )
        for each in both(language)
    ]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("stream", ["triples", "jsonl", "hfst", "apertium", "conllu"])
def test_the_commands_take_an_image(english_far, image, stream):
    args = "--format", stream, "--text", "The Mice zorbed."
    from_image = run("analyze", image, *args).stdout
    assert from_image == run("analyze", english_far, *args).stdout
    assert "mouse" in from_image.lower()


def test_an_image_is_smaller_and_says_what_it_cannot_do(english, english_far, image):
    assert image.stat().st_size < english_far.stat().st_size / 2
    assert run("inflect", image, "go", "V;PST").stdout == "go\twent\tV;PST\n"
    assert Morphology.load(image).info()["transducers"] == english.info()["transducers"]
    for command in [
        ["explain", image, "go", "V;PST"],
        ["update", image, sample("english"), "-o", image.with_name("x.far")],
        ["export", image, "--to", "fst", "-o", image.with_name("x.fst")],
    ]:
        assert "is a lookup image" in refusal(*command)


@pytest.mark.parametrize("suffix", ["", ".xz"])
def test_one_direction(english, suffix, tmp_path):
    for _ in range(2):
        export(english, "lookup", path := tmp_path / f"x.fsta{suffix}", "ANALYZE")
    analyser = pickle.loads(pickle.dumps(Morphology.load(path)))
    assert analyser.analyze("Mice") == english.analyze("Mice")
    with pytest.raises(InputError, match="has no 'INFLECT'"):
        analyser.inflect("go", "V;PST")


def test_an_image_keeps_a_least_probability(english_far, tmp_path):
    wary = Morphology.load(english_far, min_probability=0.99)
    export(wary, "lookup", tmp_path / "x.fsta")
    assert compiled("english").inflect("spling", "V;PST")
    assert Morphology.load(tmp_path / "x.fsta").inflect("spling", "V;PST") is None


def test_an_image_does_not_replace_an_archive_nor_an_archive_an_image(english, image, tmp_path):
    english.save(path := tmp_path / "x.far")
    with pytest.raises(ArchiveError, match="will not replace"):
        export(english, "lookup", path)
    with pytest.raises(ArchiveError, match="will not replace"):
        english.save(image)


def test_spacy_takes_an_image_and_saves_it(image, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("fst_analogy", config={"archive": str(image)})
    nlp.to_disk(tmp_path / "pipeline")
    assert [token.lemma_ for token in spacy.load(tmp_path / "pipeline")("mice went")] == [
        "mouse",
        "go",
    ]


def test_a_saved_pipeline_does_not_replace_a_file_of_another_kind(image, tmp_path):
    (notes := tmp_path / "language.far").write_text("my notes")
    component = spacy.blank("en").add_pipe("fst_analogy", config={"archive": str(image)})
    with pytest.raises(ArchiveError, match="will not replace"):
        component.to_disk(tmp_path)
    assert notes.read_text() == "my notes"


def test_a_kept_image_opens():
    kept = Morphology.load(ROOT / "tests" / "archives" / f"image-{IMAGE_VERSION}.fsta")
    assert kept.inflect_batch([("go", "V;PST"), ("žorb", "V;PST")]) == ["went", "žorbed"]
    assert kept.analyze("Cafés")[0][:3] == ("café", "cafés", "N;PL")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:12], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b"\0", "checksum does not match"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum does not match"),
        (lambda data: data[:8] + b"\x63" + data[9:], "version 99"),
    ],
)
def test_damage_gets_one_clear_line(image, damage, message, tmp_path):
    (path := tmp_path / "x.fsta").write_bytes(damage(image.read_bytes()))
    assert message in refusal("analyze", path, "mice")


def test_nonsense_under_a_valid_checksum_never_crashes_the_reader(image):
    data, rng, refused = image.read_bytes(), random.Random(0), 0
    (directory_size,) = struct.unpack_from("<Q", data, 24)
    for _ in range(600):
        contents = bytearray(data[32:])
        for _ in range(rng.choice([1, 1, 30])):
            at = rng.randrange(rng.choice([directory_size + 40, len(contents)]))
            contents[at] = rng.choice([0, 1, 255, rng.randrange(256)])
        try:
            forged = Morphology(Image(sealed(directory_size, bytes(contents))))
            forged.analyze_batch(["blicked", "Mice", "mÍce"], 9)
            forged.inflections("blick", "V;PST", 9)
        except (ArchiveError, InputError):
            refused += 1
    assert 200 < refused < 600


@pytest.mark.parametrize("fate", ["cut short", "overwritten", "deleted"])
def test_a_loaded_image_outlives_its_file(image, fate, tmp_path):
    (path := tmp_path / "x.fsta").write_bytes(image.read_bytes())
    morphology = Morphology.load(path)
    if fate == "deleted":
        path.unlink()
    else:
        path.write_bytes(b"" if fate == "cut short" else bytes(path.stat().st_size))
    assert (morphology.lemmatize("mice"), morphology.inflect("go", "V;PST")) == ("mouse", "went")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_forked_worker_shares_the_images_pages(tmp_path):
    both("spanish")[1].save(image := tmp_path / "x.fsta")
    script = """
import os, struct, sys
from fst_analogy import Morphology
morphology = Morphology.load(sys.argv[1])
data = morphology.archive.data
if os.fork():
    sys.exit(os.wait()[1])
morphology.analyze_batch(["pienso", "Zorbó"]), morphology.inflect("ir", "V;IND;PRS;1;PL")
size = os.sysconf("SC_PAGE_SIZE")
first, pages = id(data) // size + 2, len(data) // size - 3
with open("/proc/self/pagemap", "rb") as file:
    file.seek(8 * first)
    entries = struct.unpack(f"{pages}Q", file.read(8 * pages))
# Bit 56 says that this process alone has the page.
print(pages, sum(entry >> 56 & 1 for entry in entries))
"""
    pages, own = map(int, subprocess.check_output([sys.executable, "-c", script, image]).split())
    assert (pages > 5, own) == (True, 0)
