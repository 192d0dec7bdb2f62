"""Two rows of a sheet with one lemma are two lexemes."""

import csv

import pytest
from conftest import ROOT

from fst_analogy import Morphology, acceptor, best_output
from fst_analogy.formats.triples import read_table

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

NOUNS = (ROOT / "grammars" / "german" / "nouns.csv").read_text("utf-8")
HOMONYMS = [
    "Bank,bench,f,Bank,Bänke,,",
    "Bank,bank,f,Bank,Banken,,",
    "Band,tape,n,Bandes,-,-,",
    "Band,volume,m,Bandes,Bände,,",
    "Hand,hand,f,Hand,Hände,Händen,",
    "Wand,wall,f,Wand,Wände,Wänden,",
]


def sheet(folder, rows=HOMONYMS, name="nouns.csv"):
    (folder / name).write_text(NOUNS + "\n".join(rows) + "\n", "utf-8")
    return folder / name


def lexemes(morphology, lemma):
    """The best form of each cell, for each lexeme."""
    entries = morphology.grammar.entries
    return [
        entries.take((entries.rows == row) & (entries.places == 0)).forms
        for row, lexeme in enumerate(morphology.grammar.lexemes)
        if lexeme.lemma == lemma
    ]


def forms_in(path, lemma):
    return [
        row[-4:-1] for row in csv.reader(path.read_text("utf-8").splitlines()) if row[0] == lemma
    ]


def test_each_has_its_own_forms_gaps_and_class(tmp_path):
    learnt = Morphology.learn(sheet(tmp_path))
    assert list(map(set, lexemes(learnt, "Bank"))) == [
        {"Bank", "Bänke", "Bänken"},
        {"Bank", "Banken"},
    ]
    assert list(map(set, lexemes(learnt, "Band"))) == [{"Bandes"}, {"Bandes", "Bände", "Bänden"}]
    assert sum("Bank" in each.members for each in learnt.classes()) == 2
    assert [r.form for r in learnt.inflections("Bank", "NOM.PL", 2)] == ["Bänke", "Banken"]
    assert learnt.inflect("Band", "DAT.PL") == "Bänden"
    assert [r.form for r in learnt.cells() if r.lemma == "Band"].count("Bände") == 1
    for tags in "GEN.SG", "NOM.PL", "DAT.PL":
        stock = best_output(acceptor("Bank", tags) @ learnt.fst("INFLECT"))
        assert stock == (learnt.inflect("Bank", tags), "")
    assert ("Bank", "Banken", "NOM.PL") in read_table(sheet(tmp_path)).triples


def test_a_repeated_row_is_one_lexeme(tmp_path):
    assert len(lexemes(Morphology.learn(sheet(tmp_path, HOMONYMS[:1] * 2)), "Bank")) == 1


def test_each_row_is_filled_from_its_own_lexeme_even_after_sorting(tmp_path):
    learnt = Morphology.learn(sheet(tmp_path))
    learnt.save_sheet(tmp_path / "filled.csv", into=sheet(tmp_path, HOMONYMS[::-1], "sorted.csv"))
    assert forms_in(tmp_path / "filled.csv", "Bank") == [
        ["Bank", "Banken", "Banken?"],
        ["Bank", "Bänke", "Bänken?"],
    ]
    assert forms_in(tmp_path / "filled.csv", "Band") == [
        ["Bandes", "Bände", "Bänden?"],
        ["Bandes", "-", "-"],
    ]


def test_a_plain_table_has_a_row_for_each(tmp_path):
    learnt = Morphology.learn(sheet(tmp_path))
    learnt.save_sheet(tmp_path / "plain.csv")
    again = Morphology.learn(tmp_path / "plain.csv")
    assert all(lexemes(again, lemma) == lexemes(learnt, lemma) for lemma in ("Bank", "Band"))


def test_an_update_corrects_the_right_one_and_removes_both(tmp_path):
    learnt = Morphology.learn(sheet(tmp_path))
    assert learnt.update().archive.data == learnt.archive.data
    edited = ["Bank,bank,f,Bank,Banken,Bankens,", HOMONYMS[0], *HOMONYMS[2:]]
    updated = learnt.update(sheet(tmp_path, edited, "edited.csv"))
    grid = updated.archive.grid()
    given = [
        {forms[0] for row, _, forms in grid.attested if row == own}
        for own, lemma in enumerate(grid.lemmas)
        if lemma == "Bank"
    ]
    assert given == [{"Bank", "Bänke"}, {"Bank", "Banken", "Bankens"}]
    assert lexemes(learnt.update(remove="Bank"), "Bank") == []


def test_two_copies_in_different_orders_have_the_same_lexemes(tmp_path):
    copies = [sheet(tmp_path), sheet(tmp_path, HOMONYMS[::-1], "sorted.csv")]
    assert lexemes(Morphology.learn(copies), "Bank") == lexemes(Morphology.learn(copies[0]), "Bank")


def test_a_homonym_is_filled_from_its_own_forms_and_not_from_its_namesake(tmp_path):
    rows = [
        "lemma,NOM.SG,NOM.PL,DAT.PL",
        "See,See,Seen,Seen",
        "Mutter,Mutter,Mütter,Müttern",
        "Mutter,Mutter,Muttern,",
        "Tag,Tag,Tage,Tagen",
        "Tau,Tau,Taue,Tauen",
    ]
    (path := tmp_path / "x.csv").write_text("\n".join(rows))
    cells = Morphology.learn(path).cells()
    assert [r.form for r in cells if r[::2][:2] == ("Mutter", "DAT.PL")] == ["Müttern", "Muttern"]
