import json

import pynini
import pytest
from conftest import refusal, run, sample
from hypothesis import given
from hypothesis import strategies as st
from test_grids import INDONESIAN

from fst_analogy import InputError, build_grids, fill_grid, find_clusters, load_grids, save_grids
from fst_analogy.formats.text import nlg
from fst_analogy.formats.text.words import read_words
from fst_analogy.interop import analyser_check

LIST = "\n".join(INDONESIAN) + "\n"
WORDS = ["makan", "café", "None", "C#", "anak-anak"]


@pytest.mark.parametrize(
    "text",
    [
        "makan\ncafé\nNone\nC#\nanak-anak",
        "\ufeff# most frequent first\r\n makan \r\n\r\ncafé\r\nNone\r\nC#\r\nanak-anak\r\n",
        "word\tcount\n" + "".join(f"{word}\t12\n" for word in WORDS),
        "".join(f"{word} 12\n" for word in WORDS),
        "".join(f"     12 {word}\n" for word in WORDS),
        "".join(f"{word},12\n" for word in WORDS),
        "".join(f'"{word}";"12"\n' for word in WORDS),
        "".join(f"{word},\n" for word in WORDS),
        "".join(f"{word}\tNN\n" for word in WORDS),
    ],
)
def test_a_word_list_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "words").write_bytes(text.encode())
    assert read_words(tmp_path / "words") == WORDS


def test_running_text_is_cut_into_lower_case_words(tmp_path):
    (tmp_path / "text").write_text("Anak-anak makan, lalu minum.\nनमस्ते, don't!", encoding="utf-8")
    assert read_words(tmp_path / "text") == ["anak-anak", "makan", "lalu", "minum", "नमस्ते", "don't"]


cells = st.none() | st.lists(st.sampled_from(["None", ":", "#", "\\", " ", "a"]), min_size=1).map(
    lambda parts: "".join(parts[:9]).strip() or None
)


@given(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=2, max_size=3))
def test_any_word_survives_nlgs_format(rows):
    assert nlg.parse_rows([(1, nlg.format_rows(rows))], "x") == [rows]


def test_a_ragged_grid_is_refused():
    with pytest.raises(InputError, match="x, line 7"):
        nlg.parse_rows([(7, "a : b :: c : d : e")], "x")


def test_clusters_then_grids_equals_grids():
    clusters = run("clusters", "--format", "nlg", stdin=LIST).stdout
    assert "main : mainan :: makan : makanan :: minum : minuman\n" in clusters
    direct = run("grids", "--format", "nlg", stdin=LIST).stdout
    assert run("grids", "--format", "nlg", stdin=f"# saved\n{clusters}").stdout == direct
    assert direct.count("None") == 4
    assert run("fill", stdin=direct).stdout == run("fill", stdin=LIST).stdout


def test_tables_line_up_in_wide_scripts():
    out = run("clusters", stdin="見る\n見た\n食べる\n食べた\n").stdout
    assert "見る   : 見た\n食べる : 食べた\n" in out


def test_json_lines_and_statistics():
    grid = json.loads(run("grids", "--format", "jsonl", stdin=LIST).stdout)
    assert (grid["size"], grid["saturation"], len(grid["rows"])) == (16, 0.75, 4)
    tagged = run("clusters", sample("english"), "--features", "both", "--format", "jsonl").stdout
    first = json.loads(tagged.splitlines()[0])
    assert len(first["tags"]) == len(first["pairs"]) == first["size"]
    assert "70-79%" in run("grids", "--stats", stdin=LIST).stdout


def test_fill_checks_its_words(tmp_path):
    (tmp_path / "valid").write_text("belian\n")
    pynini.cross("dimain", "main<V>").write(str(tmp_path / "x.fst"))
    checks = "--check", tmp_path / "valid", "--analyser", tmp_path / "x.fst"
    lines = run("fill", *checks, "--format", "jsonl", stdin=LIST).stdout.splitlines()
    valid = {fields["word"]: fields["valid"] for fields in map(json.loads, lines)}
    assert valid == {"belian": True, "dimain": True, "memain": False, "mebeli": False}
    assert run("fill", *checks, "--valid-only", stdin=LIST).stdout.count("\n") == 2
    (tmp_path / "x.fst").write_bytes((tmp_path / "x.fst").read_bytes()[:-9])
    assert "not a whole OpenFst" in refusal("fill", *checks, stdin=LIST)


def test_analysers_of_every_labelling(english_far):
    symbols = pynini.SymbolTable()
    for symbol in "<eps>", "c", "é":
        symbols.add_symbol(symbol)
    named = pynini.accep("c é", token_type=symbols).set_input_symbols(symbols)
    for fst in pynini.accep("cé"), pynini.accep("cé", token_type="utf8"), named:
        assert [analyser_check(fst)(word) for word in ("cé", "éc", "x")] == [True, False, False]
    assert [analyser_check(english_far)(word) for word in ("went", "blicked")] == [True, False]


def test_derive(tmp_path):
    (tmp_path / "words").write_text(LIST)
    first, second, _ = run("derive", tmp_path / "words", "dimain", "zzz", "-n", 1).stdout.split(
        "\n", 2
    )
    assert first.endswith(":: main : dimain")
    assert second == ""


def test_stock_pynini_runs_an_archive_of_grids(tmp_path):
    path = tmp_path / "grids.far"
    assert run("grids", "-o", path, stdin=LIST).returncode == 0
    far = dict(pynini.Far(str(path)))
    assert list(far) == ["COLUMNS", "GRID", "MANIFEST", "WORDS"]
    weights = {word: float(weight) for word, _, weight in far["WORDS"].paths().items()}
    assert (len(weights), weights["makan"], weights["dimain"]) == (16, 0, 16)
    ((grid, predictions),) = load_grids(path)
    assert predictions == list(fill_grid(grid))
    column = {word: c for (_, c), word in grid.cells.items()}
    step = f"<G0><C{column['makanan']}><C{column['dimakan']}>"
    for word, expected in ("minuman", "diminum"), ("mainan", "dimain"), ("tulisan", "ditulis"):
        assert pynini.shortestpath(f"{word}{step}" @ far["COLUMNS"]).string() == expected
    assert (f"tulis{step}" @ far["COLUMNS"]).num_states() == 0
    assert run("grids", path).stdout == run("grids", stdin=LIST).stdout
    assert "grids" in run("info", path).stdout
    assert "holds grids" in refusal("analyze", path, "makan")


def test_an_export_past_its_limit_is_refused(tmp_path):
    grids = [(grid, []) for grid in build_grids(find_clusters(INDONESIAN))]
    with pytest.raises(InputError, match="--max-exported"):
        save_grids(grids, tmp_path / "x.far", max_pairs=5)


def test_the_files_that_nlg_wrote(data):
    folder = data / "nlg-output"
    theirs = (folder / "indonesian-1000.clusters").read_text().splitlines()
    assert (
        run("clusters", folder / "indonesian-1000.clusters", "--format", "nlg").stdout.splitlines()
        == theirs
    )
    grids = (folder / "indonesian-1000.grids").read_text()
    assert run("grids", folder / "indonesian-1000.grids", "--format", "nlg").stdout == grids[:-1]
    assert " :: " in run("fill", folder / "indonesian-1000.grids").stdout
