"""Archives of one direction, compressed archives, and lookup without the compiler's packages."""

import subprocess
import sys

import pytest
from conftest import refusal, run

from fst_analogy import ArchiveError, InputError, Morphology


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".bz2"])
def test_one_direction_is_a_smaller_sealed_archive(english, english_far, suffix, tmp_path):
    path = tmp_path / f"analyser.far{suffix}"
    for _ in range(2):
        assert (
            run("export", english_far, "--to", "far", "--fst", "ANALYZE", "-o", path).returncode
            == 0
        )
    assert path.stat().st_size < english_far.stat().st_size / (5 if suffix else 1.5)
    analyser = Morphology.load(path)
    assert analyser.analyze_batch(["Mice", "zorbed"]) == english.analyze_batch(["Mice", "zorbed"])
    with pytest.raises(InputError, match="has no 'INFLECT'"):
        analyser.inflect("go", "V;PST")
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(ArchiveError):
        Morphology.load(path)


def test_an_inflector_alone_inflects_and_says_what_it_cannot_do(english_far, tmp_path):
    run("export", english_far, "--to", "far", "-o", tmp_path / "x.far")
    assert run("inflect", tmp_path / "x.far", "go", "V;PST").stdout == "go\twent\tV;PST\n"
    assert "has no grid" in refusal("paradigm", tmp_path / "x.far", "go")


def test_a_compressed_archive_is_updated_in_place(english, tmp_path):
    english.save(path := tmp_path / "x.far.gz")
    assert run("update", path, "-", "-o", path, stdin="zorb\tzarb\tV;PST\n").returncode == 0
    assert path.read_bytes()[:2] == b"\x1f\x8b"
    assert Morphology.load(path).inflect("zorb", "V;PST") == "zarb"


@pytest.mark.parametrize(
    ("args", "printed"),
    [
        (["inflect", "GO", "V;PST"], "WENT"),
        (["inflect", "go", "V;PTS"], "nearest known tags"),
        (["analyze", "--text", "--format", "conllu", "Mice, mіce."], "mouse"),
        (["expand", "went"], "gone"),
        (["explain", "go", "V;PST"], "needs numpy; install"),
    ],
)
def test_lookup_needs_none_of_the_heavy_packages(english_far, args, printed):
    heavy = "numpy pynini scipy rapidfuzz rich joblib pooch requests platformdirs threadpoolctl"
    script = (
        f"import sys; sys.modules |= dict.fromkeys({heavy.split()}); import fst_analogy.__main__"
    )
    argv = [sys.executable, "-P", "-c", script, args[0], english_far, *args[1:]]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert printed in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
