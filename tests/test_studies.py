import json
import math
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from conftest import LANGUAGES, lacking, need_tool, refusal, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, Morphology, Triple, is_analogy, studies
from fst_analogy.evaluation.datasets import SIZES
from fst_analogy.formats.text.vectors import read_vectors
from fst_analogy.formats.text.words import read_sentences
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import analyser_readings
from fst_analogy.neural.augmentation import affix_rule
from fst_analogy.tags import schema

INDONESIAN = Path("/usr/share/apertium/apertium-ind-zlm/ind-zlm.automorf.bin")
words = st.text("abc", min_size=1, max_size=5)


def stats(*args, **options):
    done = run("stats", *args, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def folder(tmp_path):
    for language in LANGUAGES:
        shutil.copy(sample(language), tmp_path / f"{language}-train-low")
        for split in "dev", "test":
            shutil.copy(sample(language, "gold"), tmp_path / f"{language}-{split}")
    return tmp_path


def test_the_affix_rules_of_figure_3_13():
    french = affix_rule(Triple("amoindrir", "amoindrît", "V"))
    assert french.apply("if")[:2] == ("aifrir", "aifrît")
    german = affix_rule(Triple("einschließen", "schlösset ein", "V"))
    assert german.apply("raft")[:2] == ("einsraftließen", "sraftlösset ein")
    assert affix_rule(Triple("go", "went", "V")) is None


def test_only_rare_rules_are_multiplied_and_a_seed_fixes_the_rows():
    common = [(f"a{x}k", f"a{x}ked", "V;PST") for x in "bcdefghijl"]
    table = [*common, ("carry", "carried", "V;PST")]
    made = studies.augment_by_rules(table, seed=3)
    assert len(made) == 5
    assert all(re.fullmatch(r"c(\w{1,4})ry c\1ried V;PST", " ".join(row)) for row in made)
    assert studies.augment_by_rules(table[::-1], seed=3) == made != studies.augment_by_rules(table)


def test_augmenting_by_analogy_gives_right_rows_that_the_table_lacks():
    rows = read_table(sample("spanish")).triples
    kept = [row for number, row in enumerate(rows) if number % 4]
    text = "".join("\t".join(row) + "\n" for row in kept)
    out = run("stats", "augment", "-", "--by", "analogy", stdin=text).stdout
    made = {tuple(line.split("\t")) for line in out.splitlines()}
    assert len(made & set(rows)) > 0.95 * len(made) > 80
    assert not made & set(kept)


def test_coverage():
    train = [("cat", "cats", "N;PL"), ("cut", "cuts", "N;PL")]
    counts = studies.coverage(train, dev=[("ox", "oxen", "N;PL")], test=[("ox", "ox", "N;SG")])
    assert [counts[key] for key in ("characters", "lemmas", "tags", "rules")] == [5, 2, 2, 1]
    assert [counts[f"characters_unseen_{split}"] for split in ("dev", "test")] == [4, 2]
    assert [counts[f"{kind}_test_not_dev"] for kind in ("lemmas", "tag_sets")] == [0, 1]


@pytest.mark.parametrize(("exceptions", "strict"), [(4, 1), (5, 0)])
def test_ten_items_tolerate_four_exceptions(exceptions, strict):
    rows = [(f"w{n}", f"w{n}{'en' if n < exceptions else 's'}", "N;PL") for n in range(10)]
    assert studies.tolerance([*rows, ("go", "went", "V;PST")]) == {
        "productive": 1,
        "unproductive": 1,
        "rules": 2,
        "strictly_productive": strict,
    }


@pytest.mark.parametrize(
    ("tag", "dimensions"),
    [
        ("IN+ESS", ["case", "case"]),
        ("PFV/PRF", ["aspect", "aspect"]),
        ("NOM(1;SG)", ["argument marking", "number", "person"]),
        ("DAT(PL)", ["case", "number"]),
        *((tag, ["argument marking"]) for tag in ("ARGNO1S", "ARGIO3")),
        *((tag, ["language-specific"]) for tag in ("LGSPEC3", "LGSPEC02")),
        *((tag, ["evidentiality"]) for tag in ("VISU", "RPHT")),
        *((tag, ["person"]) for tag in ("PROXI", "OBVI")),
        *((tag, ["politeness"]) for tag in ("MPOL", "STELV")),
        *((tag, ["case"]) for tag in ("LOC", "PROXM")),
        ("NDEF", ["definiteness"]),
        ("BANT01", ["gender"]),
        ("PROX", ["deixis"]),
        ("PLL", []),
    ],
)
def test_the_schema_knows_the_tags_that_tables_use(tag, dimensions):
    assert sorted(dimension for dimension, _ in schema.features(tag)) == dimensions


def test_complexity_of_english_verbs():
    tags = "V;NFIN", "V;PST", "V;3;SG;PRS", "V;V.PTCP;PST", "V;V.PTCP;PRS"
    found = studies.complexity([("a", "a", text) for text in tags])
    assert (round(found["complexity"], 4), found["estimated"]) == (0.2183, 1.75)


@pytest.mark.parametrize(
    ("table", "study", "key", "place", "within", "share"),
    [
        ("D.8", studies.complexity, "listed", 2, 0.0006, 0.97),
        ("D.9", studies.complexity, "estimated", 2, 0.006, 0.97),
        ("D.10", studies.tolerance, "productive", 0, 2, 0.75),
    ],
)
def test_agreement_with_the_thesiss_appendix(data, table, study, key, place, within, share):
    thesis = (data.parent / "papers" / "fam-2023-thesis.txt").read_text("utf-8")
    text = thesis.partition(f"\nTable {table}:")[2].partition("\nTable D.9:")[0]
    lines = [line.split("\t") for line in text.partition("\nTable D.10:")[0].splitlines()]
    printed = {fields[0]: fields[1:] for fields in lines if len(fields) == 10}
    hits = [
        abs(row[key] - float(printed[row["language"]][3 * SIZES.index(row["size"]) + place]))
        <= within
        for row in studies.survey(study, data / "sigmorphon2018", sizes=["low", "medium"])
        if all(printed.get(row["language"], [""])[:6])
    ]
    assert sum(hits) >= share * len(hits) > 90


def test_surveys_of_a_folder_and_of_one_file(folder):
    each = stats("tolerance", folder, "--each")
    assert (
        each[0] == {"language": "english", "size": "low"} | stats("tolerance", sample("english"))[0]
    )
    rules = [row["rules"] for row in each]
    summary = {"figure": "rules", "size": "low", "min": min(rules), "max": max(rules)}
    assert summary | {"mean": sum(rules) / 4} in stats("tolerance", folder)
    assert "lemmas_unseen_test\tlow" in run("stats", "data", folder).stdout


def test_correlation():
    rows = [
        {"language": str(n), "size": "low", "complexity": n, "estimated": -(n**3)} for n in range(5)
    ]
    runs = [row | {"accuracy": 10 * row["complexity"]} for row in rows]
    true, estimated = studies.correlations(rows, {"system": "x", "languages": runs})
    assert (true["pearson"], estimated["spearman"]) == pytest.approx((1, -1))
    assert -1 < estimated["pearson"] < -0.8
    with pytest.raises(InputError, match="three languages"):
        studies.correlations(rows[:2], {"system": "x", "languages": runs})


def test_correlation_command(folder):
    found = stats("correlation", folder, "--system", "morpheme", "-j1", "--cache", folder / "c")
    assert [(r["measure"], r["languages"]) for r in found] == [("complexity", 4), ("estimated", 4)]


def test_learning_curves_keep_the_same_languages_throughout(folder):
    options = "--system", "holistic", "--with-dev", "--cache", folder / "c", "-j1"
    plot = folder / "curves.png"
    points = stats("curves", folder, "--rows", 10, "--rows", 450, *options, "--plot", plot)
    assert [(p["with_dev"], p["rows"], p["languages"]) for p in points] == [
        (with_dev, rows, 2) for with_dev in (False, True) for rows in (10, 450)
    ]
    assert points[0]["accuracy"] < points[1]["accuracy"] <= points[2]["accuracy"] == 100
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "from 1 to 546" in refusal("stats", "curves", folder, "--rows", 999)
    assert ".svg" in refusal("stats", "curves", folder, "--plot", folder / "x.doc")


def test_the_saturation_fit_of_a_known_law():
    every, dense = studies.saturation_fits(Counter({(4, 4): 9, (16, 8): 1, (100, 20): 2}))
    assert (every["grids"], dense["grids"]) == (12, 10)
    assert (every["slope"], every["intercept"]) == pytest.approx((-0.5, math.log10(2)))


def test_saturation_falls_with_size_as_the_thesis_found(data, tmp_path):
    plot = tmp_path / "x.svg"
    fits = stats("saturation", data / "words" / "indonesian.txt", "--words", 2000, "--plot", plot)
    assert fits[0]["slope"] == pytest.approx(-0.48, abs=0.03)
    assert "slope -0.4" in plot.read_text()


@settings(max_examples=50)
@given(st.lists(words, min_size=2, max_size=9, unique=True))
def test_a_word_is_explained_exactly_when_an_analogy_exists(vocabulary):
    folds = studies.explain_unseen([[word] for word in vocabulary], folds=len(vocabulary))

    def explained(d):
        seen = [word for word in vocabulary if word != d]
        return any(is_analogy(a, b, c, d) for a in seen for b in seen for c in seen)

    assert sum(fold["form"] for fold in folds) == sum(map(explained, vocabulary))


def test_an_analogy_of_form_may_fail_in_morphology_and_in_meaning(tmp_path):
    # Only the last word of each line is ever unseen. `corner` is no comparative.
    (tmp_path / "corpus").write_text(
        "Tall taller small corn, smaller!\ntall taller small corn corner"
    )
    plain = [(word, word, "ADJ") for word in ("tall", "small")]
    nouns = [(word, word, "N") for word in ("corn", "corner")]
    table = [*plain, *nouns, *[(word, word + "er", "ADJ;CMPR") for word, _, _ in plain]]
    Morphology.learn(table).save(tmp_path / "x.far")
    (tmp_path / "vectors").write_text(
        "7 4\ntall 1 0 0 0\ntaller 1 0 0 1\nSmall 0 1 0 0\nsmaller 0 1 0 1\n"
        "corn 0 0 1 0\ncorner -1 -1 -1 -1\nother 9 9 9 9\n"
    )
    levels = "--analyser", tmp_path / "x.far", "--vectors", tmp_path / "vectors"
    total = stats("unseen", tmp_path / "corpus", "--folds", 2, *levels)[-1]
    keys = "unseen", "form", "morphology_known", "morphology", "meaning_known", "meaning", "both"
    assert [total[key] for key in keys] == [2, 2, 2, 1, 2, 1, 1]


def test_meaning_needs_the_nearest_word():
    vectors = {"a": [1, 0, 0], "as": [1, 0, 1], "b": [0, 1, 0], "bs": [0, 1, 0.2], "z": [0, 1, 1]}
    corpus = [["a", "as", "b", "bs"], ["a", "as", "b"]]
    for rival, explained in ([0, 1, 1], 0), ([0, -1, -1], 1):
        folds = studies.explain_unseen(corpus, vectors=vectors | {"z": rival}, folds=2)
        assert sum(fold["meaning"] for fold in folds) == explained


@pytest.mark.parametrize(
    ("text", "cause"),
    [("2 3\ncat 1 2\n", "line 2: expected a word and 3"), ("cat 1 nan\n", "line 1"), ("", "none")],
)
def test_bad_vectors_are_refused(tmp_path, text, cause):
    (tmp_path / "v").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "v", {"cat"})


@pytest.mark.parametrize(
    "text",
    [
        "Kera\tNN\npesta olahraga\tNN\n.\tZ\n\n12\tCD\nanak-anak\tNN\n",
        "A corpus\n\nKera\tNN\tx\npesta olahraga\tNN\tx\n\nanak-anak\tNN\tx\n",
        "word,pos\r\nKera,NN\r\npesta olahraga,NN\r\n,\r\nanak-anak,NN\r\n",
    ],
)
@pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")
def test_a_tagged_corpus_as_people_save_it(tmp_path, text):
    (tmp_path / "x").write_text(text, newline="")
    first = [(word, "NN") for word in ("kera", "pesta", "olahraga")]
    assert read_sentences(tmp_path / "x") == [first, [("anak-anak", "NN")]]


def test_parts_of_speech_keep_a_chance_pair_out_of_a_grid():
    verbs = [(v + end, "V") for v in ("walk", "jump", "pull") for end in ("", "s", "ing")]
    tokens = [*verbs, ("mix", "V"), ("mixs", "V"), ("new", "ADJ"), ("news", "N")]
    rows = studies.filling_confidence(tokens, "mixing".__eq__, saturations=[0.5])
    assert [(r["features"], r["generated"], r["valid"]) for r in rows] == [
        ("characters", 2, 1),
        ("pos", 1, 1),
    ]


def test_indonesian_with_apertiums_analyser(data):
    need_tool("lt-print", "lttoolbox-dev")
    if not INDONESIAN.exists():
        lacking("needs Debian's apertium-ind-zlm")
    assert analyser_readings(INDONESIAN)("makanan") == [("makan", ("vblex", "subst", "san", "sg"))]
    corpus = data / "indonesian-tagged" / "corpus.tsv"
    rows = stats("confidence", corpus, "--analyser", INDONESIAN, "--sentences", 400)
    plain, tagged = (r["valid"] / r["generated"] for r in rows if r["saturation"] == 0.5)
    assert 0 < plain < tagged
