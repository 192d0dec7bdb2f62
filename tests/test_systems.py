"""The papers' systems, outside predictions, and the hybrid."""

import json
import shutil

import pytest
from conftest import refusal, run, sample
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from fst_analogy import InputError, Morphology, Triple, solve
from fst_analogy.evaluation.affixing import align
from fst_analogy.evaluation.holistic import HolisticSystem
from fst_analogy.evaluation.morpheme import MorphemeSystem
from fst_analogy.evaluation.predictions import score
from fst_analogy.formats.triples import read_table

words = st.text("abc", min_size=1, max_size=6)


def column(tags, text):
    return [Triple(*pair.split(":"), tags) for pair in text.split()]


# Figure 3.15 of the thesis.
ENGLISH = column("V;3;SG", "age:ages watch:watches revise:revises") + column("V;PST", "age:aged")


@given(words, words)
def test_an_alignment_is_a_cheapest_one(a, b):
    links = align(a, b)
    assert ["".join(side) for side in zip(*links, strict=True)] == [a, b]
    cost = sum(11 * (x != y) if x and y else 10 for x, y in links)
    assert cost == Levenshtein.distance(a, b, weights=(10, 10, 11))


@pytest.mark.parametrize("system", [HolisticSystem, MorphemeSystem])
def test_the_thesiss_examples(system):
    english = system(ENGLISH)
    assert english.inflect("illustrate", "V;3;SG") == "illustrates"
    assert english.inflect("fetch", "V;3;SG") == "fetches"
    assert english.inflect("fetch", "V;FUT") == "fetch"
    assert english.analyze("analyses")[:3] == ("analyse", "analyses", "V;3;SG")


@pytest.mark.parametrize("system", [HolisticSystem, MorphemeSystem])
def test_a_prefixing_language_goes_by_beginnings(system):
    rows = column("V", "pukul:memukul baca:membaca beli:membeli tulis:menulis")
    assert system(rows).inflect("pilis", "V") == "memilis"


def test_the_baseline_adds_the_commonest_prefix_to_the_longest_ending():
    rows = column("PTCP", "sagen:gesagt machen:gemacht reden:geredet studieren:studiert")
    rows += column("PL", "frau:frauen kind:kinder bild:bilder")
    assert MorphemeSystem(rows).inflect("baden", "PTCP") == "gebadet"


def test_tied_donors_vote():
    rows = column("PL", "xa:xan ya:yas za:zas")
    assert HolisticSystem(rows).inflect("wa", "PL") == "was"


@given(st.lists(st.tuples(words, words), min_size=1, max_size=8), words, words)
def test_the_oracle_is_what_solving_every_equation_gives(pairs, lemma, other):
    system = HolisticSystem([Triple(a, b, "N") for a, b in pairs])
    found = {x.word for a, b in pairs for x in solve(a, b, lemma, 1) if x.word} or {lemma}
    assert system.inflect(lemma, "N") in found
    for form in *found, other:
        assert system.oracle([Triple(lemma, form, "N")]) == 100 * (form in found)


@pytest.mark.parametrize(("system", "published"), [("holistic", 64.1), ("morpheme", 63.5)])
def test_dev_accuracy_is_near_the_published_test_accuracy(data, system, published):
    report = Morphology.benchmark(
        data / "sigmorphon2018", system=system, sizes=["medium"], split="dev", jobs=1
    )
    assert report["accuracy"] == pytest.approx(published, abs=2)


def test_predictions_are_matched_in_any_order_and_spelling():
    gold = column("N;PL", "café:cafés ox:oxen cat:cats dog:dogs")
    said = column("pl;n", "ox:oxes cafe\u0301:cafés cat:cats cat:catz")
    assert score(said, gold) == {"accuracy": 50, "levenshtein": 5 / 4}
    with pytest.raises(InputError, match="answers any"):
        score(column("V", "go:go"), gold)


def test_predictions_in_the_golds_order_answer_their_own_lines(tmp_path):
    (tmp_path / "said").write_text("find\tfound\tV;PST\nfound\tfound\tV;NFIN\n")
    gold = "find\tfound\tV;PST\nfound\tfound\tV;PRS\n"
    out = run("score", tmp_path / "said", "--task", "analyze", "--json", stdin=gold).stdout
    assert json.loads(out) == pytest.approx(
        {"accuracy": 100, "levenshtein": 0, "precision": 0.75, "recall": 0.75, "f1": 0.75}
    )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "net").mkdir()
    for language in "german", "turkish":
        shutil.copy(sample(language), tmp_path / f"{language}-train-low")
        gold = sample(language, "gold").read_text("utf-8")
        wrong = "".join(
            "{}\t{}x\t{}\n".format(*row) for row in read_table(sample(language, "gold")).triples
        )
        # The outside system is perfect on German dev and Turkish test, and wrong elsewhere.
        for split in "dev", "test":
            (tmp_path / f"{language}-{split}").write_text(gold, "utf-8")
            is_right = (language, split) in (("german", "dev"), ("turkish", "test"))
            said = gold if is_right else wrong
            (tmp_path / "net" / f"{language}-low-{split}").write_text(said, "utf-8")
    return tmp_path


def test_the_hybrid_chooses_on_dev_and_reports_on_test(folder):
    def runs(system, *more):
        command = "benchmark", folder, "--system", system, "--json", "--cache", folder / "cache"
        return json.loads(run(*command, "-j1", *more).stdout)["languages"]

    outside = "--predictions", folder / "net"
    assert [r["accuracy"] for r in runs("predictions", *outside)] == [0, 100]
    german, turkish = runs("hybrid", "--among", "morpheme", *outside)
    assert (german["chosen"], german["accuracy"]) == (str(folder / "net"), 0)
    assert (turkish["chosen"], turkish["accuracy"]) == ("morpheme", runs("morpheme")[1]["accuracy"])
    holistic = runs("holistic")[1]
    assert holistic["oracle"] == 100


def test_a_training_file_with_no_form_is_named(folder):
    (folder / "german-train-low").write_text("a\t-\tN;PL\n")
    with pytest.raises(InputError, match="german-train-low has no form"):
        Morphology.benchmark(folder, system="holistic", jobs=1)


def test_training_with_dev(folder):
    plain, more = (
        Morphology.benchmark(folder, system="morpheme", with_dev=x, jobs=1) for x in (False, True)
    )
    assert plain["accuracy"] < more["accuracy"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--with-dev", "--split", "dev"], "cannot be scored or chosen on dev"),
        (["--with-dev", "--system", "hybrid"], "cannot be scored or chosen on dev"),
        (["--system", "predictions"], "one --predictions folder"),
        (["--predictions", "."], "goes with"),
        (["--system", "hybrid", "--predictions", "absent"], "german-low-dev is missing"),
    ],
)
def test_a_benchmark_that_makes_no_sense_is_refused(folder, options, cause):
    assert cause in refusal("benchmark", folder, *options)
