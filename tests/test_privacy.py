"""An archive holds the language, and nothing else that the user's files had."""

import openpyxl
import pytest
from conftest import run, sample
from sheets import GRID, VERBS, as_csv, as_xlsx

from fst_analogy import InputError, InputWarning, Morphology

SPEAKERS = [
    ["code", "name", "full name", "gender", "village"],
    ["ANN", "Annelies", "Annelies Roth", "f", "Oberau"],
    ["BER", "Bertram", "Bertram Kolb", "m", "Unterau"],
    ["COR", "Cordula", "Cordula Veit", "f", "Oberau"],
]


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("speaker", "{name}"),
        ("Sprecher", "{name}"),
        ("person", "{name}"),
        ("to ask", "{lemma}? ask {name}"),
        ("Anmerkung", "{lemma}? ask {name}"),
        ("Anmerkung", "{name} sagt {lemma}"),
        ("Frage", "{lemma}?"),
    ],
)
def test_a_column_of_notes_or_names_leaves_no_trace(nouns, heading, text, tmp_path):
    rows = [
        [*row, text.format(lemma=row[0], name=SPEAKERS[1 + n % 2][1])] for n, row in enumerate(GRID)
    ]
    rows[0][-1] = heading
    path = as_csv(tmp_path / "x.csv", [["Told by Annelies"], *rows])
    assert Morphology.learn(path).archive.data == nouns.archive.data


def test_the_index_has_no_gloss_or_note(nouns):
    assert not any(text in repr(nouns.archive.grid()) for text in ("railway", "wife", "mass noun"))


def test_a_hidden_worksheet_and_one_of_speakers_are_named_as_left_out(nouns, tmp_path):
    book = openpyxl.load_workbook(
        path := as_xlsx(tmp_path / "x.xlsx", Nouns=GRID, Speakers=SPEAKERS, Taboo=VERBS)
    )
    book["Taboo"].sheet_state = "hidden"
    book.save(path)
    with pytest.warns(InputWarning) as caught:
        assert Morphology.learn(path).archive.data == nouns.archive.data
    said = " ".join(str(warning.message) for warning in caught)
    assert "sheet Taboo is left out: it is hidden" in said
    assert "sheet Speakers is left out" in said
    nouns.save_sheet(tmp_path / "y.xlsx", into=path, sheets="Nouns")
    assert openpyxl.load_workbook(tmp_path / "y.xlsx")["Taboo"].sheet_state == "hidden"
    run("compile", path, "--sheet", "taboo", "-o", tmp_path / "x.far")
    assert Morphology.load(tmp_path / "x.far").counts["lemmas"] == 4
    with pytest.raises(InputError, match="has no sheet 'verbs'; it has Nouns, Speakers, Taboo"):
        Morphology.learn(path, sheets="Verbs")


def test_only_the_frequencies_that_answers_need_are_kept(tmp_path):
    private = "Annelies", "0171555123", "annelies@example.org", "room42s", "chlamydia"
    diary = "cats perhaps walked to Annelies : 0171555123 annelies@example.org room42s\n"
    (path := tmp_path / "diary.txt").write_text(diary * 20 + "the doctor said chlamydia\n")
    learnt = Morphology.learn(sample("english"), frequencies=path)
    kept = learnt.archive.grid().frequencies
    assert {"cats", "walked", "perhaps"} <= set(kept)
    assert not {word.lower() for word in kept} & {word.lower() for word in private}
    assert not any(learnt.lookup.analyzer.listed_for(word) for word in private)
    assert learnt.update().archive.data == learnt.archive.data
