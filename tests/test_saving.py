"""No command or call destroys a file, or another's correction."""

import shutil
import subprocess

import pynini
import pytest
from conftest import COMMAND, need_tool, refusal, run, sample

from fst_analogy import ArchiveError, Morphology, save_grids
from fst_analogy.grids import Grid
from fst_analogy.interop import export


@pytest.fixture
def table(tmp_path):
    return shutil.copy(sample("german"), tmp_path / "a.tsv")


@pytest.mark.parametrize(
    "command",
    [
        "compile TRAIN",
        "update FAR",
        "export FAR --to att",
        "export FAR --to fst",
        "compose learn FAR --entry LEXICON",
        "compose backoff FAR FAR",
        "grids TRAIN --features tags",
        "fill TRAIN --features tags",
    ],
)
def test_a_command_replaces_its_own_output_and_a_table_only_when_forced(
    command, table, english_far
):
    names = {"TRAIN": sample("english"), "FAR": english_far}
    args = [*(names.get(word, word) for word in command.split()), "-o", table]
    assert "will not replace" in refusal(*args)
    assert table.read_bytes() == sample("german").read_bytes()
    assert run(*args, "--force").returncode == 0
    assert table.read_bytes() != sample("german").read_bytes()
    assert run(*args).returncode == 0


def test_no_call_replaces_a_table(english, table):
    grid = Grid.of([["walk", "walks"], ["talk", "talks"]])
    for write in (
        english.save,
        english.view("go").save,
        lambda path: export(english, "att", path),
        lambda path: save_grids([(grid, [])], path),
    ):
        with pytest.raises(ArchiveError, match="will not replace"):
            write(table)
    assert table.read_bytes() == sample("german").read_bytes()
    english.save(table, overwrite=True)
    assert Morphology.load(table).inflect("go", "V;PST") == "went"


def test_neither_another_far_nor_an_archive_is_taken_for_ones_own(english, tmp_path):
    with pynini.Far(str(tmp_path / "thrax.far"), "w") as far:
        far["RULE"] = pynini.accep("a")
    with pytest.raises(ArchiveError, match="not an fst-analogy archive"):
        english.save(tmp_path / "thrax.far")
    english.save(tmp_path / "x.far")
    with pytest.raises(ArchiveError, match="not an OpenFst transducer"):
        export(english, "fst", tmp_path / "x.far")


@pytest.mark.parametrize(
    ("target", "tool", "package"),
    [
        ("hfst", "hfst-txt2fst", "hfst"),
        ("foma", "foma", "foma"),
        ("lttoolbox", "lt-comp", "lttoolbox-dev"),
    ],
)
def test_an_export_can_be_repeated(english_far, tmp_path, target, tool, package):
    need_tool(tool, package)
    for _ in range(2):
        assert run("export", english_far, "--to", target, "-o", tmp_path / "x").returncode == 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("new/", "names a folder"),
        ("new/.", "names a folder"),
        ("", "names a folder"),
        ("loop", "levels of symbolic links"),
        ("loop/x.far", "levels of symbolic links"),
        ("a.tsv/x.far", "Not a directory"),
        ("x" * 300, "name too long"),
    ],
)
def test_a_path_that_names_no_file(name, cause, table, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert cause in refusal("compile", table, "-o", name, cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tsv", "loop"]


def test_a_dash_is_standard_output(english, tmp_path):
    command = [*COMMAND, "compile", sample("english"), "-o", "-"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout == english.archive.data
    assert not list(tmp_path.iterdir())


def test_of_two_updates_of_one_file_the_later_fails(english, tmp_path):
    path = tmp_path / "x.far"
    english.save(path)
    first, second = (Morphology.load(path).update([("go", x, "V;PST")]) for x in ("goed", "yode"))
    first.save(path)
    with pytest.raises(ArchiveError, match="was changed while this update ran"):
        second.save(path)
    first.update([("ox", "oxen", "N;PL")]).save(path)
    assert Morphology.load(path).inflect_batch([("go", "V;PST"), ("ox", "N;PL")]) == [
        "goed",
        "oxen",
    ]


def test_every_update_that_succeeds_is_kept(english, tmp_path):
    path, running = tmp_path / "x.far", {}
    english.save(path)
    for lemma in "walk", "go", "find", "dream":
        (tmp_path / lemma).write_text(f"{lemma}\t{lemma}x\tV;PST\n")
        command = [*COMMAND, "update", path, tmp_path / lemma, "-o", path]
        running[lemma] = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    said = {lemma: process.communicate()[1] for lemma, process in running.items()}
    after = Morphology.load(path)
    kept = {lemma for lemma in running if after.inflect(lemma, "V;PST") == f"{lemma}x"}
    assert kept == {lemma for lemma, process in running.items() if process.returncode == 0} != set()
    assert all("run the update again" in said[lemma] for lemma in running.keys() - kept)


def test_overwriting_does_not_discard_another_update_unless_asked_to(english, tmp_path):
    english.save(path := tmp_path / "x.far")
    first, second = (Morphology.load(path).update([("go", x, "V;PST")]) for x in ("goed", "yode"))
    first.save(path)
    with pytest.raises(ArchiveError, match="was changed while this update ran"):
        second.save(path, overwrite=True)
    assert Morphology.load(path).inflect("go", "V;PST") == "goed"
    second.save(path, discard_other_updates=True)
    assert Morphology.load(path).inflect("go", "V;PST") == "yode"
