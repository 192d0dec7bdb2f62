"""What production does to an archive, and what a valid checksum cannot rule out."""

import gzip
import json
import multiprocessing
import random
import resource
import struct
import subprocess
import sys
import threading
import time
import zlib

import pynini
import pytest
from conftest import COMMAND, ROOT, refusal, sample
from xopen import xopen

from fst_analogy import ArchiveError, Morphology
from fst_analogy.archive.archive import Archive, seal
from fst_analogy.archive.packing import pack


def repacked(morphology, grid=None, **fsts):
    archive = morphology.archive
    fsts = {key: fst.arcsort().write_to_string() for key, fst in fsts.items()}
    kept = {key: bytes(archive.fst_bytes(key)) for key in archive.transducers}
    return Morphology(
        Archive(pack(kept | fsts, grid or archive.index(), archive.manifest.to_bytes()))
    )


def test_an_archive_of_format_1_opens_whole():
    old = Morphology.load(ROOT / "tests" / "archives" / "version-1.far")
    assert old.info()["format_version"] == 1
    assert [old.inflect(lemma, "V;PST") for lemma in ("go", "talk", "žorb")] == [
        "went",
        "talked",
        "žorbed",
    ]
    assert old.analyze("cafés")[0][:3] == ("café", "cafés", "N;PL")
    assert old.explain("talk", "V;PST")[0].analogies
    assert pynini.shortestpath("go<V><PST>" @ old.fst()).string() == "went"
    assert (
        old.update([("talk", "spoke", "V;PST")]).counts["attested_cells"]
        == old.counts["attested_cells"] + 1
    )


def test_an_update_migrates_a_version_1_archive_whole():
    old = Morphology.load(ROOT / "tests" / "archives" / "version-1.far")
    new = old.update()
    assert new.info()["format_version"] == 3
    assert new.archive.grid().attested == old.archive.grid().attested
    assert [cell[:3] for cell in new.cells()] == [cell[:3] for cell in old.cells()]
    for key in "LEXICON", "GUESSER":
        assert old.fst(key).num_states() > 0 < new.fst(key).num_states()


def test_a_version_2_archive_opens_whole():
    kept = Morphology.load(ROOT / "tests" / "archives" / "version-2.far")
    assert kept.info()["format_version"] == 2
    for morphology in kept, kept.update():
        asked = [(lemma, "V;PST") for lemma in ("go", "talk", "gling", "žorb")] + [("news", "PL")]
        assert morphology.inflect_batch(asked) == ["went", "talked", "glang", "žorbed", None]
        assert morphology.analyze("cafés")[0][:3] == ("café", "cafés", "PL")
        assert morphology.explain("talk", "V;PST")[0].analogies
        assert pynini.shortestpath("go<V><PST>" @ morphology.fst()).string() == "went"
        grid = morphology.archive.grid()
        assert (grid.probabilities, grid.frequencies) == ([0.6], {"went": 9, "cats": 4})
        assert [counts for *_, counts in grid.counts] == [[2]]


def test_a_version_3_archive_opens_whole():
    kept = Morphology.load(ROOT / "tests" / "archives" / "version-3.far")
    assert kept.info()["format_version"] == 3
    assert [lexeme.lemma for lexeme in kept.grammar.lexemes].count("bank") == 2
    for morphology in kept, kept.update():
        asked = [(lemma, "V;PST") for lemma in ("go", "talk", "žorb")] + [("news", "N;PL")]
        assert morphology.inflect_batch(asked) == ["went", "talked", "žorbed", None]
        assert morphology.analyze("cafés")[0][:3] == ("café", "cafés", "N;PL")
        assert {"banks", "banken"} <= set(morphology.expand("bank"))
        assert morphology.explain("talk", "V;PST")[0].analogies
        assert pynini.shortestpath("go<V><PST>" @ morphology.fst()).string() == "went"
        assert morphology.archive.grid().frequencies == {"went": 9, "cats": 4}


def test_nonsense_under_a_valid_checksum_never_crashes_the_reader(english):
    data, rng, refused = english.archive.data, random.Random(0), 0
    for _ in range(400):
        key = rng.choice(["ANALYZE", "INFLECT"])
        fst = english.archive.fst_bytes(key)
        # Often in the header, and on the boundaries of numbers.
        at = data.index(fst) + 2 + 4 * rng.randrange(rng.choice([30, len(fst) // 4 - 1]))
        value = struct.pack(
            "<i", rng.choice([-1, 0, 1, 60, 255, 256, 2**31 - 1, rng.randrange(999)])
        )
        try:
            forged = Morphology(Archive(seal(data[:at] + value + data[at + 4 :])))
            forged.inflections("blick", "V;PST", 9)
            forged.analyze("blicked", 9)
        except ArchiveError:
            refused += 1
    assert refused > 100


def test_a_lookup_ends_on_epsilon_cycles(english):
    looping = pynini.cross("", "x").star + pynini.cross("go<V><PST>", "went")
    assert (
        repacked(english, INFLECT=looping).inflections("go", "V;PST", 1000)[0].form.endswith("went")
    )


def test_a_lookup_gives_up_on_endless_ambiguity(english):
    dead_end = (
        pynini.union(pynini.cross("a", "b"), pynini.cross("a", "c")).star + "baaaaaaa<V><PST>"
    )
    with pytest.raises(ArchiveError, match="too many"):
        repacked(english, INFLECT=dead_end.optimize()).inflect("a" * 60, "V;PST")


@pytest.mark.parametrize(
    "change",
    [
        {"attested": [[10**6, 0, ["x"]]]},
        {"attested": [[-1, 0, ["x"]]]},
        {"attested": [[0, 6, ["x"]]]},
        {"attested": [[0, 0, ["x" * 999]]]},
        {"attested": [[1, 0, ["x"]], [0, 0, ["x"]]]},
        {"parts": []},
        {"vowels": 1},
        {"predicted": [[0, 6, "x"]]},
    ],
)
def test_a_grid_index_that_makes_no_sense_is_damage(english, change):
    fields = json.loads(zlib.decompress(english.archive.index())) | change
    with pytest.raises(ArchiveError, match="damaged"):
        repacked(english, zlib.compress(json.dumps(fields).encode())).explain("go", "V;PST")


@pytest.mark.parametrize(
    "change",
    [{"symbols": []}, {"tags": None}, {"counts": 1}, {"columns": ["V;PST"]}, {"columns": [1]}],
)
def test_a_manifest_that_makes_no_sense_is_damage(english, change):
    archive = english.archive
    manifest = json.dumps(json.loads(archive.manifest.to_bytes()) | change).encode()
    fsts = {key: bytes(archive.fst_bytes(key)) for key in archive.transducers}
    with pytest.raises(ArchiveError, match="damaged"):
        Morphology(Archive(pack(fsts, archive.index(), manifest))).paradigm("go")


def test_a_killed_compile_leaves_a_whole_archive(english, tmp_path):
    path, rng = tmp_path / "x.far", random.Random(0)
    english.save(path)
    for _ in range(6):
        with subprocess.Popen([*COMMAND, "compile", "-q", sample("german"), "-o", path]) as process:
            time.sleep(rng.uniform(0.1, 1.2))
            process.kill()
        assert Morphology.load(path).counts["attested_cells"] in (
            english.counts["attested_cells"],
            370,
        )


def test_forked_workers_use_the_parents_archive(english):
    english.explain("go", "V;PST")
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(
        target=lambda: answers.put((english.analyze("went"), english.paradigm("go")))
    )
    child.start()
    assert answers.get(timeout=60) == (english.analyze("went"), english.paradigm("go"))
    child.join()


@pytest.mark.parametrize("task", ["inflect", "analyze"])
def test_a_batch_releases_the_gil(english, task):
    call = getattr(english, f"{task}_batch")
    queries = [("blick", "V;PST") if task == "inflect" else "blicked"] * 4096
    call(queries)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    # Now the other thread runs only if this one lets go.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        released = any(call(queries) and ran for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert released


def test_a_million_lookups_leave_nothing_behind(english_far):
    script = """
import resource, sys
from fst_analogy import Morphology
m = Morphology.load(sys.argv[1])
for n in range(500_000):
    m.inflect(f"w{n}", "V;PST"), m.analyze(f"w{n}ed")
    if n in (1000, 499_999):
        print(open("/proc/self/statm").read().split()[1])
"""
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    before, after = map(
        int, subprocess.check_output([sys.executable, "-P", "-c", script, english_far]).split()
    )
    assert after - before < 500  # Pages.


@pytest.mark.parametrize(
    "rows",
    [
        "a\t" + "b" * 10**6 + "\tN\n",
        "a\tb\t" + "N;" * 65 + "\n",
        "".join(f"a\tb\tN;T{n}\n" for n in range(20_001)),
        "".join(f"w{n}\tw{n}s\tN;T{n % 20_000}\n" for n in range(102_500)),
    ],
    ids=["word", "tags", "columns", "cells"],
)
def test_past_a_limit_comes_a_quick_refusal(rows, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    options = "--columns", "lemma,form,tags", "-o", tmp_path / "x.far"
    assert "limit" in refusal("compile", "-", *options, stdin=rows, preexec_fn=cap)


def test_a_child_answers_if_it_is_forked_while_another_thread_makes_the_first_lookup(english_far):
    script = """
import os, signal, sys, threading, time
from fst_analogy import Morphology

def ask():
    return m.lemmatize("mіce"), m.inflect("go", "V;PST"), m.explain("go", "V;PST")[0].reading.form

sys.setswitchinterval(1e-5)
for _ in range(3):
    m, children = Morphology.load(sys.argv[1]), []
    (first := threading.Thread(target=ask)).start()
    while first.is_alive() and len(children) < 5:
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(ask() != ("mouse", "went", "went"))
        children.append(child)
        time.sleep(0.002)
    first.join()
    print(*(os.waitpid(child, 0)[1] for child in children))
"""
    printed = subprocess.check_output([sys.executable, "-P", "-c", script, english_far])
    assert set(printed.split()) == {b"0"}


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
@pytest.mark.parametrize("damage", ["cut short", "overwritten"])
def test_a_damaged_compressed_file_gets_one_line(english, suffix, damage, tmp_path):
    path = tmp_path / f"x.{suffix}"
    for data, command in [
        (english.archive.data, ["info", path]),
        (sample("english").read_bytes(), ["compile", path, "-o", tmp_path / "y.far"]),
    ]:
        with xopen(path, "wb", threads=0) as file:
            file.write(data)
        packed = path.read_bytes()
        path.write_bytes(packed[:-40] if damage == "cut short" else packed[:30] + packed[60:])
        assert str(path) in refusal(*command)


def test_a_small_file_that_unpacks_to_gigabytes_is_refused_in_little_memory(english, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))

    bomb = gzip.compress(english.archive.data[:64]) + gzip.compress(bytes(2**24)) * 200
    (path := tmp_path / "x.far.gz").write_bytes(bomb)
    assert "1,000,000,000 bytes, the limit" in refusal("info", path, preexec_fn=cap)
    assert "the limit" in refusal("compile", path, "-o", tmp_path / "y.far", preexec_fn=cap)
