"""The thesis's neural systems. Those that train need PyTorch."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest
from conftest import COMMAND, need_torch, refusal, run, sample
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import InputWarning, Morphology, Triple, studies
from fst_analogy.archive.weights import FILLED
from fst_analogy.evaluation.seq2seq import NeuralSystem
from fst_analogy.evaluation.trials import given_back
from fst_analogy.filling import teaching
from fst_analogy.filling.entries import Entries, Entry
from fst_analogy.filling.layout import lay_out
from fst_analogy.formats.triples import read_table
from fst_analogy.neural.settings import Settings
from fst_analogy.neural.vocabulary import Vocabulary
from fst_analogy.records import silent

TINY = Settings(embedding=16, hidden=32, rate=0.02, patience=4)
QUICK = {"system": "seq2seq", "patience": 2, "rate": 0.005, "jobs": 1}
ENDINGS = {"north": {"N;SG": "", "N;PL": "s"}, "south": {"N;SG": "o", "N;PL": "i"}}


def table(language, count, seed):
    rng = random.Random(seed)
    return [
        Triple(lemma, lemma + ending, tags)
        for _ in range(count)
        for lemma in ["".join(rng.sample("abdek", rng.randint(2, 3)))]
        for tags, ending in ENDINGS[language].items()
    ]


def pairs(count, seed):
    return list(map(NeuralSystem([], []).inflection, table("south", count, seed)))


@pytest.fixture
def train():
    need_torch()
    from fst_analogy.neural.training import train

    return train


@pytest.fixture
def folder(tmp_path):
    need_torch()
    for language in ENDINGS:
        for seed, (name, count) in enumerate([("train-low", 100), ("dev", 20), ("test", 20)]):
            lines = ("\t".join(row) + "\n" for row in table(language, count, seed))
            (tmp_path / f"{language}-{name}").write_text("".join(lines))
    return tmp_path


@given(st.text("abžж", max_size=8))
def test_unseen_letters_come_back_in_order(word):
    vocabulary = Vocabulary([(["<N>", "a"], "b")])
    source = ["<N>", "<unseen>", *word]
    assert vocabulary.decode(vocabulary.encode(source), source) == ["<N>", *word]


def test_a_network_inflects_and_carries_an_unseen_letter_through(train):
    network = train(pairs(600, 0), [], TINY._replace(epochs=10, dropout=0, rate=0.01))
    found = network.translate([["<N>", "<PL>", *"bad"], ["<N>", "<SG>", *"kžb"]])
    assert list(map("".join, found)) == ["badi", "kžbo"]


def test_a_stopped_training_goes_on_to_the_same_network(train, tmp_path):
    rows, dev, settings = pairs(40, 0), pairs(10, 1), TINY._replace(epochs=4)
    steps = []

    def interrupt(stage, done, total):
        if done == 9:
            raise KeyboardInterrupt

    def weights(translator):
        return [own.tolist() for own in translator.network.parameters()]

    with pytest.raises(KeyboardInterrupt):
        train(rows, dev, settings, tmp_path / "saved", interrupt)
    resumed = train(rows, dev, settings, tmp_path / "saved", lambda _, n, __: steps.append(n))
    assert steps == list(range(8, 16))
    assert weights(resumed) == weights(train(rows, dev, settings))
    assert weights(resumed) != weights(train(rows, dev, settings._replace(seed=1)))


def test_training_stops_when_dev_gets_no_better(train):
    steps = []
    train(pairs(10, 0), [("a", "жж")], TINY, None, lambda _, done, __: steps.append(done))
    assert TINY.patience < len(steps) < 30


def test_what_the_networks_read_and_write():
    rows = read_table(sample("english")).triples
    system, row = NeuralSystem(rows, [], "english", grid_id=True), Triple("go", "went", "V;PST")
    assert system.inflection(row) == (["[english]", "grid V", "<V>", "<PST>", "g", "o"], "went")
    assert system.inflection(Triple("ox", "", "N;PST"))[0][1] == "grid N"
    assert system.analysis(row) == (["[english]", *"went"], ["<V>", "<PST>", "=|=", "g", "o"])


@pytest.mark.parametrize(
    "variant",
    [
        {"augment": "rules", "grid_id": True},
        {"augment": "analogy"},
        {"task": "analyze"},
        {"task": "analyze", "separate": True},
    ],
    ids=str,
)
def test_each_variant_learns_a_regular_language(folder, variant):
    report = Morphology.benchmark(folder, languages=["south"], **QUICK, **variant)
    assert report["accuracy"] >= 90
    assert report.get("f1", 1) >= 0.9


def test_a_family_shares_a_model_that_tells_its_languages_apart(folder):
    (folder / "families.csv").write_text("\ufefflanguage,family\r\nNorth,Polar\r\nsouth,polar\r\n")
    command = "benchmark", folder, "--system", "seq2seq", "--patience", 2, "--rate", 0.005
    done = run(*command, "--families", folder / "families.csv", "--json", "--cache", folder / "c")
    assert min(found["accuracy"] for found in json.loads(done.stdout)["languages"]) >= 90
    (kept,) = (folder / "c").iterdir()
    assert len(json.loads(kept.read_text())) == 2


def test_ctrl_c_leaves_a_checkpoint_and_no_traceback(folder):
    command = [*COMMAND, "benchmark", folder, "--system", "seq2seq", "--cache", folder / "c", "-j1"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as job:
        while job.poll() is None and not any(folder.glob("c/*/*.pt")):
            time.sleep(0.1)
        os.killpg(job.pid, signal.SIGINT)
        assert "Traceback" not in job.stderr.read()
    assert job.returncode == 1
    assert any(folder.glob("c/*/*.pt"))


def test_it_joins_the_hybrid_and_the_curves_and_shows_its_steps(folder):
    stages, quick = [], {k: QUICK[k] for k in ("patience", "rate")} | {"languages": ["north"]}
    points = studies.learning_curves(
        folder, systems=["seq2seq"], rows=[4, 200], progress=lambda s, *_: stages.append(s), **quick
    )
    assert points[0]["accuracy"] < 50 < points[1]["accuracy"]
    assert "Benchmarking, at training step 10" in stages
    (folder / "net").mkdir()
    for split in "dev", "test":
        lines = (f"{row.lemma}\t{row.form}x\t{row.tags}\n" for row in table("north", 20, 1))
        (folder / "net" / f"north-low-{split}").write_text("".join(lines))
    rivals = {"among": ["seq2seq"], "predictions": [folder / "net"], "jobs": 1}
    hybrid = Morphology.benchmark(folder, system="hybrid", **rivals, **quick)
    assert hybrid["languages"][0]["chosen"] == "seq2seq"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--system", "archive", "--augment"], "go with the system seq2seq"),
        (["--separate"], "goes with --task analyze"),
        (["--grid-id", "--task", "analyze"], "goes with --task inflect"),
        (["--rate", "0"], "between 0 and 1"),
        (["--families", "-"], "none of the languages"),
    ],
)
def test_a_variant_that_makes_no_sense_is_refused(folder, options, cause):
    assert cause in refusal("benchmark", folder, "--system", "seq2seq", *options, stdin="a\tb\n")


def without(*args):
    script = "import sys; sys.modules['torch'] = None; import fst_analogy.__main__"
    argv = [sys.executable, "-P", "-c", script, *args]
    return subprocess.run(argv, capture_output=True, text=True)


def test_a_taught_archive_is_like_any_other_and_keeps_its_teacher(tmp_path, monkeypatch):
    need_torch()
    monkeypatch.setattr(teaching, "SETTINGS", teaching.SETTINGS._replace(epochs=3))
    monkeypatch.setattr(teaching, "MIN_ATTESTED", 0)
    rows, said = read_table(sample("english")).triples[::3], [("gling", "glang", "V;PST", 0.2)]
    plain, taught = (Morphology.learn(rows, predictions=said, teacher=t) for t in (None, "neural"))
    assert list(taught.cells()) != list(plain.cells())
    assert given_back(taught, rows) == 100
    assert taught.inflect("gling", "V;PST") == "glang"
    assert taught.update().archive.data == taught.archive.data
    assert taught.update(teacher="none").archive.data == plain.archive.data
    taught.save(far := tmp_path / "x.far")
    assert without("inflect", far, "zorb", "V;PST").stdout == "zorb\tzorbed\tV;PST\n"
    assert "give --teacher none" in without("update", far, "-o", far).stderr
    assert without("update", far, "-o", far, "--teacher", "none").returncode == 0


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "b", "N;PL")],
        [("12", "12.", "NUM;PL"), ("7", "7", "NUM;SG"), ("8", "8-", "NUM;PL")],
        [("<a", "<a b", "N;PL"), ("[é]", "[é]", "N;SG"), ("x" * 255, "y", "N;DU")],
    ],
)
def test_the_teacher_takes_any_table(rows, monkeypatch):
    need_torch()
    monkeypatch.setattr(teaching, "MIN_ATTESTED", 0)
    assert (
        given_back(Morphology.learn(rows, teacher="neural"), list(map(Triple._make, rows))) == 100
    )


def test_a_table_that_is_too_small_to_teach_from_keeps_its_own_answers():
    need_torch()
    rows = read_table(sample("english")).triples[:300:3]
    with pytest.warns(InputWarning, match="the teacher is not used"):
        taught = Morphology.learn(rows, teacher="neural")
    assert list(taught.cells()) == list(Morphology.learn(rows).cells())


def test_the_teacher_corrects_what_the_network_has_learnt_better(monkeypatch):
    """Analogy, doubtful, has filled the plural of every other row wrongly."""
    need_torch()
    monkeypatch.setattr(teaching, "MIN_ATTESTED", 0)
    rows = list(dict.fromkeys(table("south", 200, 0)))
    grid = lay_out([row for number, row in enumerate(rows) if number % 4 != 1])
    plural, lemmas = grid.columns.index(("N", "PL")), grid.lemmas
    empty = sorted(lemmas.index(row.lemma) for row in rows[1::4])
    filled = Entries.of([Entry(row, plural, lemmas[row] + "o", FILLED, 0.5, 0) for row in empty])
    taught = teaching.teach(grid, filled, silent)
    best = [form for form, place in zip(taught.forms, taught.places, strict=True) if not place]
    assert sum(
        form == lemmas[row] + "i" for form, row in zip(best, empty, strict=True)
    ) > 0.5 * len(empty)


def test_without_pytorch_the_rest_works_and_the_remedy_is_named(tmp_path):
    for name in "train-low", "dev", "test":
        (tmp_path / f"english-{name}").write_bytes(sample("english").read_bytes())
    command = "benchmark", tmp_path, "--cache", tmp_path / "cache", "--system"
    assert "english\tlow\t100.00" in without(*command, "archive").stdout
    assert without(*command, "seq2seq").stderr.endswith("`pip install '.[neural]'`\n")
