import multiprocessing
import os
import random
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pynini
import pytest
from conftest import compiled, need_tool, refusal, run, sample

from fst_analogy import ArchiveError, InputError, Morphology
from fst_analogy.archive.archive import Archive
from fst_analogy.archive.packing import pack
from fst_analogy.formats.triples import read_table

KEYS = ["ANALYZE", "GRID", "INFLECT", "MANIFEST"]


def test_stock_pynini_finds_sorted_standard_vector_fsts(english_far):
    far = pynini.Far(str(english_far))
    assert (far.far_type(), far.arc_type()) == ("sttable", "standard")
    entries = dict(far)
    assert list(entries) == KEYS
    for fst in entries.values():
        assert fst.verify()
        assert fst.fst_type() == "vector"
        assert fst.properties(pynini.I_LABEL_SORTED, False) == pynini.I_LABEL_SORTED


def test_openfst_tools_read_the_archive(english_far, tmp_path):
    need_tool("farextract", "libfst-tools")
    subprocess.run(["farextract", english_far], cwd=tmp_path, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == KEYS
    assert pynini.Fst.read(str(tmp_path / "INFLECT")) == compiled("english").fst("INFLECT")


def test_the_same_input_gives_the_same_bytes(tmp_path):
    rows = read_table(sample("german")).triples[::3]
    text = "".join("\t".join(row) + "\n" for row in rows)
    for seed in "12":
        run(
            "compile",
            "-",
            "-o",
            tmp_path / seed,
            stdin=text,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    # The index keeps the order of the rows, and the transducers do not depend on it.
    random.Random(0).shuffle(rows)
    for key in "INFLECT", "ANALYZE":
        assert Morphology.learn(rows).fst(key) == Morphology.load(tmp_path / "1").fst(key)


def test_every_truncation_and_flipped_byte_is_an_error(english_far):
    data, rng = english_far.read_bytes(), random.Random(0)
    # Half of them near the end, where the checksum and the table of entries are.
    places = [rng.randrange(len(data)) for _ in range(300)] + rng.sample(
        range(len(data))[-1500:], 250
    )
    for at in places:
        flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        for damaged in data[:at], flipped:
            with pytest.raises(ArchiveError, match=r"damaged|not a FAR|did not write"):
                Archive(damaged)


def test_other_files_are_named_for_what_they_are(tmp_path):
    with pynini.Far(str(tmp_path / "theirs.far"), "w") as far:
        far["INFLECT"] = pynini.accep("a")
    (tmp_path / "empty.far").touch()
    for path, cause in [
        (tmp_path / "theirs.far", "did not write it"),
        (tmp_path / "empty.far", "is empty"),
        (tmp_path / "absent.far", "No such file"),
        (sample("english"), "not a FAR"),
    ]:
        assert cause in refusal("info", path)


def test_a_newer_format_says_to_upgrade(english_far):
    manifest = Archive.load(english_far).manifest._replace(format_version=99)
    with pytest.raises(ArchiveError, match=r"version 99.*upgrade"):
        Archive(pack({}, b"", manifest.to_bytes()))


def test_an_unknown_key_lists_the_known(english):
    with pytest.raises(InputError, match="ANALYZE, GUESSER, INFLECT, LEXICON"):
        english.fst("GRID")


def test_a_failed_compile_leaves_the_earlier_archive(tmp_path):
    earlier = compiled("german").archive.data
    target = tmp_path / "out" / "x.far"
    target.parent.mkdir()
    target.write_bytes(earlier)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    assert "line 2" in refusal("compile", "-", "-o", target, stdin="a\tas\tN;PL\nb\tbs\n")
    full = run("compile", sample("english"), "-o", target, preexec_fn=small_disk)
    assert full.returncode == 1
    assert "cannot write" in full.stderr
    assert [path.read_bytes() for path in target.parent.iterdir()] == [earlier]


def test_a_save_that_runs_out_of_room_leaves_the_earlier_archive(english_far, tmp_path):
    earlier = compiled("german").archive.data
    (tmp_path / "x.far").write_bytes(earlier)
    script = (
        "import resource, sys, fst_analogy; m = fst_analogy.Morphology.load(sys.argv[1]);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)); m.save(sys.argv[2])"
    )
    command = [sys.executable, "-P", "-c", script, english_far, tmp_path / "x.far"]
    assert b"ArchiveError: cannot write" in subprocess.run(command, capture_output=True).stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_saving_keeps_a_link_and_the_permissions(english, tmp_path):
    (tmp_path / "real.far").touch(0o600)
    (tmp_path / "link.far").symlink_to("real.far")
    english.save(tmp_path / "link.far")
    assert (tmp_path / "link.far").is_symlink()
    assert (tmp_path / "real.far").stat().st_mode & 0o777 == 0o600
    assert Morphology.load(tmp_path / "real.far").inflect("go", "V;PST") == "went"


def test_lookup_needs_no_pynini_and_compile_says_how_to_get_it(english_far):
    script = """
import sys
sys.modules["pynini"] = sys.modules["pywrapfst"] = None
from fst_analogy import Morphology
m = Morphology.load(sys.argv[1])
print(m.inflect("go", "V;PST"), m.lemmatize("went"), "numpy" in sys.modules)
print(m.explain("blick", "V;PST")[0].reading.form, len(m.paradigm("go")))
Morphology.learn([("a", "as", "N;PL")])
"""
    done = subprocess.run([sys.executable, "-P", "-c", script, english_far], capture_output=True)
    assert done.stdout.split() == [b"went", b"go", b"False", b"blicked", b"5"]
    assert b"pip install pynini" in done.stderr


def answers(morphology, rows):
    return (
        morphology.inflect_batch([(row.lemma, row.tags) for row in rows]),
        [morphology.analyze(row.form) for row in rows],
        morphology.explain(rows[0].lemma, rows[0].tags),
    )


def test_threads_and_processes_agree_with_one_thread():
    jobs = [
        (compiled(name), read_table(sample(name, "gold")).triples) for name in ("german", "turkish")
    ]
    expected = [answers(*job) for job in jobs]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda job: answers(*job), jobs * 16)) == expected * 16
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.starmap(answers, jobs) == expected
