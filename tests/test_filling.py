import random

import numpy as np
import pytest
from conftest import LANGUAGES, sample

from fst_analogy import InputError, LimitError, Morphology, Triple, is_analogy
from fst_analogy.evaluation.datasets import find_runs
from fst_analogy.evaluation.fitting import fit_ranker
from fst_analogy.filling import adapting, ranker
from fst_analogy.filling.budget import cells_to_fill
from fst_analogy.filling.features import FEATURES
from fst_analogy.filling.filler import PASSES, Filler, fill
from fst_analogy.filling.inferred_columns import infer_columns
from fst_analogy.filling.layout import lay_out
from fst_analogy.formats.triples import read_table


def rows_of(language):
    return read_table(sample(language)).triples


def best(morphology, lemma, tags):
    reading = morphology.inflections(lemma, tags)[0]
    return reading.form, reading.source


@pytest.mark.parametrize("language", LANGUAGES)
def test_cells_left_out_are_filled(language):
    rows = rows_of(language)
    random.Random(0).shuffle(rows)
    held, kept = rows[: len(rows) // 4], rows[len(rows) // 4 :]
    assert Morphology.learn(kept).evaluate(held)["accuracy"] >= 82


def test_a_stem_change_comes_from_a_sibling():
    rows = [*rows_of("spanish"), ("soñar", "sueñas", "V;IND;PRS;2;SG")]
    assert best(Morphology.learn(rows), "soñar", "V;IND;PRS;3;PL") == ("sueñan", "filled")


def test_a_missing_column_comes_by_tag_difference():
    rows = [row for row in rows_of("turkish") if row.tags != "N;ABL;PL"]
    unseen = Morphology.learn(rows)
    assert "N;ABL;PL" not in unseen.archive.manifest.table_columns()
    assert best(unseen, "ev", "PL;ABL;N") == ("evlerden", "guessed")
    assert best(unseen, "araba", "N;ABL;PL") == ("arabalardan", "guessed")
    asked = Morphology.learn(rows, tags=["PL;ABL;N"])
    assert best(asked, "okul", "N;ABL;PL") == ("okullardan", "filled")
    assert asked.analyze("okullardan")[0].tags == "N;ABL;PL"


def test_added_lemmas_get_rows_in_their_part_of_speech():
    german = Morphology.learn(sample("german"), lemmas=["Lösung", ("kochen", "v")])
    assert best(german, "Lösung", "N;NOM;PL") == ("Lösungen", "filled")
    assert best(german, "kochen", "V.PTCP;PST") == ("gekocht", "filled")
    assert best(german, "kochen", "N;NOM;PL")[1] == "guessed"
    with pytest.raises(InputError, match="'ADJ'"):
        Morphology.learn(sample("german"), lemmas=[("gut", "ADJ")])


def test_the_plausible_combinations_of_tags_are_inferred():
    seen = [("N", case, n) for case in ("NOM", "ACC", "DAT") for n in ("SG", "PL")]
    for count in 1, 20:
        assert infer_columns(dict.fromkeys(seen[:-1], count), 9) == [("N", "DAT", "PL")]
    assert infer_columns(dict.fromkeys(seen, 1), 9) == []
    adjectives = {("ADJ", "NOM", "SG"): 1, ("ADJ", "ACC", "SG"): 1}
    assert infer_columns(adjectives, 9, [seen]) == [("ADJ", "DAT", "SG")]


def test_inferred_columns_do_not_make_a_random_sample_look_defective(data):
    ukrainian = Morphology.learn(data / "sigmorphon2018" / "ukrainian-train-high")
    assert ukrainian.counts["inferred_columns"] > 20
    sources = [cell.source for cell in ukrainian.cells() if cell.tags.startswith("N;")]
    # Only the nouns that have no plural at all are in doubt.
    assert sources.count("guessed") < 0.05 * len(sources)


def test_a_query_without_the_gender_is_not_taken_for_a_new_column():
    cells = [("NOM", ""), ("GEN", "s"), ("DAT", "e")]
    rows = [
        (f"{stem}{n}", f"{stem}{n}{ending}", f"N;{gender}{case}")
        for stem, gender in [("ta", "FEM;"), ("bo", "MASC;"), ("ki", "")]
        for n in "abcdefgh"
        for case, ending in (cells if gender else cells[:2])
    ]
    assert best(Morphology.learn(rows), "taa", "N;DAT") == ("taae", "attested")


def test_an_inferred_tag_set_has_the_order_of_its_neighbours():
    seen = [("V", "PRS", p, "POS") for p in "123"] + [("V", "NEG", "PRS", p) for p in "12"]
    assert infer_columns(dict.fromkeys(seen, 1), 9) == [("V", "NEG", "PRS", "3")]


def test_tags_outside_unimorph_are_grouped_by_the_lemmas_they_share():
    rows = [("go", "went", "VBD"), ("go", "goes", "VBZ"), ("cat", "cats", "NNS")]
    parts = lay_out([Triple(*row) for row in rows]).parts
    assert [(part.lemmas, len(part.columns)) for part in parts] == [(["cat"], 1), (["go"], 2)]


def test_a_grid_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="2,050,000,000 cells"):
        Morphology.learn([(f"w{i}", f"w{i}s", f"N;T{i % 20_000}") for i in range(102_500)])


def test_the_formal_solver_proposes_where_the_other_routes_are_unsure():
    grid = lay_out(rows_of("german")[::5])
    filler = Filler(grid, cells_to_fill(grid), ranker.shipped().weights[0])
    asked = [
        (number, w, c) for number, p in enumerate(grid.parts) for c in p.columns for w in p.lemmas
    ]
    formal = [
        [
            a
            for c in filler.solve(part, None, lemma, [], tags)
            for a in c.analogies
            if "formal" in a.route
        ]
        for part, lemma, tags in asked
    ]
    assert 0 < sum(map(bool, formal)) < len(asked) / 2
    assert all(is_analogy(*analogy[:4]) for found in formal for analogy in found)


def test_the_edit_model_picks_the_harmony_that_one_column_cannot_show():
    rng, harmony = random.Random(0), {"a": "a", "o": "a", "u": "a", "e": "e", "i": "e"}
    stems = ["".join(map(rng.choice, ["bdgkmt", "aeiou"] * 2 + ["lnrs"])) for _ in range(600)]
    rows = [
        Triple(stem, stem + "bcdfghjklm"[n % 10] + harmony[stem[3]], f"N;C{n % 10}")
        for n, stem in enumerate(stems[:200])
    ]
    rows += [Triple("kabal", "kabalpa", "N;PL"), Triple("kebel", "kebelpe", "N;PL")]
    grid = lay_out(rows)
    filler = Filler(grid, cells_to_fill(grid), weights := ranker.shipped().weights[0])
    share = FEATURES.index("edits: share of the probability")
    assert not filler.describe(0, 0, ("N", "PL"))[1][:, share].any()
    filler.fill_once(0, weights[0])
    right = []
    for row, lemma in enumerate(grid.lemmas):
        forms, features = filler.describe(0, row, ("N", "PL"))
        if len(forms) > 1:
            right.append(forms[features[:, share].argmax()] == f"{lemma}p{harmony[lemma[3]]}")
    assert len(right) > 100
    assert np.mean(right) > 0.8


def test_a_refitted_ranker_fills_another_language(tmp_path):
    for language in "english", "german", "turkish":
        for seed in range(4):
            rows = rows_of(language)
            random.Random(seed).shuffle(rows)
            for name, part in ("train-low", rows[:150]), ("dev", rows[150:]):
                text = "".join("\t".join(row) + "\n" for row in part)
                (tmp_path / f"{language}{seed}-{name}").write_text(text, encoding="utf-8")
    fitted = fit_ranker(find_runs(tmp_path), folds=2, jobs=1)
    rankers = ranker.Rankers.from_bytes(fitted.to_bytes())
    assert rankers.weights.shape == (3, PASSES, ranker.SIZE)
    assert sorted(rankers.held_out.values()) == [1] * 6 + [2] * 6
    rows = rows_of("spanish")
    grid = lay_out(rows[::2])
    found = fill(grid, cells_to_fill(grid), rankers.unaware_of("english0"))
    lemmas, columns = grid.lemmas, [";".join(tags) for tags in grid.columns]
    cells = zip(found.rows, found.columns, found.forms, found.places, strict=True)
    filled = {
        Triple(lemmas[row], form, columns[column])
        for row, column, form, place in cells
        if not place
    }
    assert np.mean([row in filled for row in rows[1::2]]) > 0.7


def test_each_benchmark_language_has_weights_that_never_saw_it(data):
    rankers = ranker.shipped()
    assert set(rankers.held_out) == {run.language for run in find_runs(data / "sigmorphon2018")}
    assert not np.array_equal(rankers.unaware_of("english"), rankers.unaware_of("tgl"))
    assert np.array_equal(rankers.unaware_of("tgl"), rankers.weights[0])


def test_the_ranker_adapts_to_a_language_and_the_archive_remembers(data, monkeypatch):
    train, dev = (read_table(data / "sigmorphon2020" / f"tgl.{n}").triples for n in ("trn", "dev"))
    adapted = Morphology.learn(train)
    assert set(FEATURES) >= set(adapted.archive.grid().leanings) != set()
    monkeypatch.setattr(adapting, "ATTESTED_CELLS", ())
    assert adapted.evaluate(dev)["accuracy"] > Morphology.learn(train).evaluate(dev)["accuracy"]
