"""Typos, second treebanks and scores, against the tools of Universal Dependencies."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, run

from fst_analogy import Morphology

TREEBANK = ROOT / "tests" / "texts" / "english.conllu"


def sentence(number, *words):
    """Each word is its form, lemma, UPOS, features, head, relation and last field."""
    rows = [word.split() for word in words]
    lines = [f"# sent_id = {number}", f"# text = {' '.join(row[0] for row in rows)}"]
    lines += [
        "\t".join([str(n), *row[:3], "_", *row[3:6], "_", row[6]]) for n, row in enumerate(rows, 1)
    ]
    return "\n".join(lines) + "\n\n"


TYPOS = (
    sentence(1, "tabels table NOUN Number=Plur|Typo=Yes 0 root CorrectForm=tables")
    + sentence(2, "note notebook NOUN Number=Sing|Typo=Yes 0 root _", "book _ X _ 1 goeswith _")
    + sentence(3, "chiars chair NOUN Number=Plur|Typo=Yes 0 root _")
    + sentence(4, "dogs dock NOUN Number=Plur|Typo=Yes 0 root CorrectForm=docks")
    + sentence(5, "book book NOUN Number=Sing 0 root _")
)


def ud_tool(name, *args):
    command = [Path(sys.executable).with_name(name), *args]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def with_typos(tmp_path):
    (tmp_path / "typos.conllu").write_text(TYPOS)
    return Morphology.learn([TREEBANK, tmp_path / "typos.conllu"])


def test_a_typo_is_analysed_but_never_produced(with_typos):
    for learnt in with_typos, with_typos.update():
        words = ["tabels", "chiars", "note book", "dogs"]
        assert learnt.lemmatize_batch(words) == ["table", "chair", "notebook", "dog"]
        assert "dock" in [reading.lemma for reading in learnt.analyze("dogs")]
        assert "notebook" not in [reading.lemma for reading in learnt.analyze("note", 20)]
        for lemma in "table", "chair", "cable":
            assert {r.form for r in learnt.inflections(lemma, "NOUN;Number=Plur", 9)} <= {
                lemma + "s",
                lemma,
            }
        assert "Typo=Yes" not in learnt.info()["tags"]


def test_valid_conllu_stays_valid(with_typos, tmp_path):
    with_typos.save(tmp_path / "x.far")
    bare = re.sub(r"(?m)^(\d+\t\w+)\t\w+", r"\1\t_", TYPOS)
    filled = run("analyze", tmp_path / "x.far", "--format", "conllu", stdin=bare).stdout
    assert "\ttabels\ttable\t" in filled
    for text in bare, filled:
        (tmp_path / "x.conllu").write_text(text)
        done = ud_tool("udvalidate", "--lang", "en", "--level", "3", tmp_path / "x.conllu")
        assert done.returncode == 0, done.stderr


def test_an_update_with_a_second_treebank_is_as_compiling_both(tmp_path):
    first, second = tmp_path / "a.conllu", tmp_path / "b.conllu"
    be = "{} be AUX Number=Sing|Tense=Pres 0 root _"
    first.write_text(TREEBANK.read_text() + sentence(1, be.format("is")) * 100)
    second.write_text(
        sentence(1, be.format("'s")) + sentence(2, "The The PROPN _ 0 root _") + TYPOS
    )
    both, updated = Morphology.learn([first, second]), Morphology.learn(first).update(second)
    assert updated.inflect("be", "AUX;Number=Sing;Tense=Pres") == "is"
    assert updated.lemmatize("The") == both.lemmatize("The")
    for key in "INFLECT", "ANALYZE":
        assert updated.archive.fst_bytes(key) == both.archive.fst_bytes(key)


@pytest.mark.parametrize("name", ["af_afribooms", "wo_wtb"])
def test_evaluate_agrees_with_the_scorer_of_universal_dependencies(data, name, tmp_path):
    train, gold = (data / "ud2.5" / f"{name}-ud-{split}.conllu" for split in ("train", "dev"))
    (tmp_path / "train").write_text("\n\n".join(train.read_text().split("\n\n")[:200]))
    (learnt := Morphology.learn(tmp_path / "train")).save(tmp_path / "x.far")
    bare = re.sub(r"(?m)^(\d+\t[^\t]+)(\t[^\t]+){4}", r"\1\t_\t_\t_\t_", gold.read_text())
    filled = run("analyze", tmp_path / "x.far", "--format", "conllu", stdin=bare).stdout
    (tmp_path / "filled").write_text(filled)
    table = ud_tool("udeval", "-v", gold, tmp_path / "filled").stdout
    theirs = dict(re.findall(r"(?m)^(\w+) *\| *([\d.]+)", table))
    ours = learnt.evaluate(gold)
    for own, its in ("accuracy", "Lemmas"), ("upos", "UPOS"), ("features", "UFeats"):
        assert ours[own] == pytest.approx(float(theirs[its]), abs=0.006)
