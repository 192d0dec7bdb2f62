"""Accuracy on dev sets must not slip. The floors sit a little under what is measured."""

import pytest

from fst_analogy.evaluation.datasets import find_runs
from fst_analogy.evaluation.trials import Trial, measure


@pytest.mark.parametrize(
    ("language", "size", "inflect", "analyze"),
    [
        ("turkish", "low", 41, 51),
        ("swahili", "low", 73, 77),
        ("german", "medium", 82, 72),
        ("hebrew", "medium", 80, 85),
        ("navajo", "medium", 41, 43),
        ("icelandic", "high", 90, 91),
    ],
)
def test_dev_accuracy(data, language, size, inflect, analyze):
    (run,) = find_runs(data / "sigmorphon2018", [size], [language])
    result = measure(Trial(run), "inflect", ["dev"])
    assert result["inflect", "dev"]["given_back"] == 100
    assert result["inflect", "dev"]["accuracy"] >= inflect
    assert result["analyze", "dev"]["accuracy"] >= analyze
