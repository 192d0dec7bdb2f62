"""Real files compile as they are, and accuracy on dev sets does not slip."""

import pytest
from conftest import from_data, refusal

from fst_analogy import Morphology
from fst_analogy.evaluation.datasets import find_runs
from fst_analogy.evaluation.trials import Trial, given_back, measure
from fst_analogy.filling.layout import lay_out
from fst_analogy.formats.triples import read_table


@pytest.mark.parametrize(
    ("language", "size", "inflect", "analyze"),
    [
        ("turkish", "low", 42.5, 52.5),
        ("swahili", "low", 71, 77),
        ("german", "medium", 82.5, 73.5),
        ("hebrew", "medium", 84, 88),
        ("navajo", "medium", 45, 51),
        ("icelandic", "high", 91.5, 92.5),
    ],
)
def test_dev_accuracy(data, language, size, inflect, analyze):
    """The floors sit a little under what is measured, with weights that never saw the language."""
    (found,) = find_runs(data / "sigmorphon2018", [size], [language])
    result = measure(Morphology, Trial(found), "inflect", ["dev"])
    assert result["inflect", "dev"]["given_back"] == 100
    assert result["inflect", "dev"]["accuracy"] >= inflect
    assert result["analyze", "dev"]["accuracy"] >= analyze


@pytest.mark.parametrize(
    "name",
    [
        *(f"unimorph/{name}" for name in ("gle", "ind", "isl", "khk.segmentations", "tgl")),
        *(f"sigmorphon2023/{name}.trn" for name in ("arz", "jap")),
    ],
)
def test_a_published_file_compiles_with_no_option(data, name):
    assert given_back(from_data(name), read_table(data / name).triples[::7]) == 100


def test_layered_tags_keep_swahilis_cells_apart(data):
    grid = lay_out(read_table(data / "sigmorphon2023" / "swa.trn").triples)
    assert len({column for _, column, _ in grid.attested}) == 5687


def test_derivations_are_refused_by_name(data, tmp_path):
    path = data / "unimorph" / "gle.derivations"
    assert "derivations (such as" in refusal("compile", path, "-o", tmp_path / "x.far")
