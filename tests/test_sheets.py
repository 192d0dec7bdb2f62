"""Wide sheets and workbooks are read as their writers meant them."""

import csv
import random
import re
import shlex
from datetime import date

import openpyxl
import pytest
from conftest import run, sample
from hypothesis import given
from hypothesis import strategies as st
from sheets import GRID, NOUNS, VERBS, as_csv, as_xlsx, evidence

from fst_analogy import InputError, InputWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.tags.glosses import GlossWriter, categories

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")


def test_a_wide_sheet_has_variants_and_rows_to_fill(tmp_path):
    learnt = Morphology.learn(as_csv(tmp_path / "x.csv", VERBS))
    for lemma in "learn", "burn":
        found = learnt.inflections(lemma, "V;PST", 2)
        assert [r[1::3] for r in found] == [(lemma + end, "attested") for end in ("ed", "t")]
    assert learnt.inflections("jump", "V;PST", 1)[0][1::3] == ("jumped", "filled")


def test_gender_steers_forms_and_a_gloss_stays_out(nouns, tmp_path):
    assert [nouns.inflect(w, "NOM.PL") for w in ("Bahn", "Film", "Lied")] == [
        "Bahnen",
        "Filme",
        "Lieder",
    ]
    assert sorted(nouns.info()["columns"]) == ["DAT.PL", "GEN.SG", "NOM.PL"]
    assert not nouns.knows("railway")
    changed = [[*row[:2], "f", *row[3:]] if row[0] == "Film" else row for row in GRID]
    assert (
        Morphology.learn(as_csv(tmp_path / "x.csv", changed)).inflect("Film", "NOM.PL") == "Filmen"
    )


@pytest.mark.parametrize(
    "write",
    [
        lambda path: as_csv(path, GRID, delimiter=";"),
        lambda path: as_csv(path, GRID, delimiter="\t"),
        lambda path: as_csv(path, [["German nouns"], [], *GRID], quoting=csv.QUOTE_ALL),
        lambda path: as_csv(
            path, [[str(n) if n else "No", *r[1::-1], *r[2:]] for n, r in enumerate(GRID)]
        ),
        lambda path: as_csv(path, [["Wort", "Bedeutung", "Geschlecht", *GRID[0][3:]], *GRID[1:]]),
        lambda path: as_csv(path, [GRID[0], [*GRID[1][:-1], "two\nlines"], *GRID[2:]]),
        lambda path: as_xlsx(path, Sheet1=[[], *(["", *row] for row in GRID)]),
    ],
    ids=["semicolons", "tabs", "title", "numbers", "German", "note", "workbook"],
)
def test_a_sheet_gives_the_same_as_people_save_it(nouns, write, tmp_path):
    assert list(Morphology.learn(write(tmp_path / "x")).cells()) == list(nouns.cells())


def test_a_heading_may_span_columns(tmp_path):
    head = [["lemma", "present", "", "past", ""], ["", "1sg", "2sg", "1sg", "2sg"]]
    rows = [[f"{s}ar", f"{s}o", f"{s}as", f"{s}é", f"{s}aste"] for s in ("cant", "bail", "habl")]
    assert (
        Morphology.learn(as_csv(tmp_path / "x", head + rows)).inflect("mirar", "past 2sg")
        == "miraste"
    )


def test_a_workbook_has_a_sheet_for_each_part_of_speech(tmp_path):
    verbs = [["lemma", "past", "3SG"], *VERBS[1:]]
    path = as_xlsx(tmp_path / "x.xlsx", Nouns=GRID, Verbs=verbs, About=[["By us"], ["2026"]])
    with pytest.warns(InputWarning, match="sheet About is left out"):
        learnt = Morphology.learn(path)
    assert learnt.analyze("jumped")[0][:3] == ("jump", "jumped", "V;past")
    assert learnt.inflect("Bahn", "NOM.PL") == learnt.inflect("Bahn", "N;NOM;PL") == "Bahnen"
    for name in "back.xlsx", "back.csv":
        learnt.save_sheet(tmp_path / name)
        assert list(Morphology.learn(tmp_path / name).cells()) == list(learnt.cells())


def test_forms_with_no_lemma_are_refused(tmp_path):
    with pytest.raises(InputError, match="cell A6: there are forms, and the lemma is empty"):
        read_table(as_csv(tmp_path / "x", [*VERBS, ["", "went", "goes"]]))


def test_a_paradigm_keeps_the_tables_order(nouns):
    assert [r.tags for r in nouns.paradigm("Bahn")] == GRID[0][3:6]


def test_a_column_that_parts_a_lemmas_rows_adds_its_tag(tmp_path):
    for heading, now, later in ("tense", "present", "future"), ("aika", "nyt", "tuleva"):
        rows = [
            [f"{stem}ar", tense, stem + first, stem + second]
            for stem in ("cant", "bail", "habl", "mir")
            for tense, first, second in ((now, "o", "as"), (later, "aré", "arás"))
        ]
        learnt = Morphology.learn(as_csv(tmp_path / "x", [["lemma", heading, "1sg", "2sg"], *rows]))
        assert learnt.analyze("cantarás")[0][:3] == ("cantar", "cantarás", f"{later};2sg")
        assert learnt.counts["lemmas"] == 4


def test_two_speakers_rows_and_homonyms_add_no_tags(tmp_path):
    head = ["lemma", "Sprecher", "gender", "GEN.SG", "NOM.PL"]
    rows = [
        [w, name, "m", f"{w}es", f"{w}e"] for w in ("Tag", "Weg", "Berg") for name in ("Al", "Bo")
    ]
    found = evidence(as_csv(tmp_path / "x", [head, *rows, ["Tag", "Al", "n", "Tags", "Tags"]]))
    assert {tags for _, _, tags in found} == {"GEN.SG", "NOM.PL"}


@pytest.mark.parametrize(("one", "many"), [("Singular", "Plural"), ("Einzahl", "Mehrzahl")])
@pytest.mark.parametrize("kind", ["csv", "merged"])
def test_each_row_of_a_heading_is_a_tag(one, many, kind, tmp_path):
    head = [["lemma", one, "", many, "", "notes"], ["", "Nom", "Dat", "Nom", "Dat", ""]]
    rows = [[w, w, w, f"{w}e", f"{w}en", ""] for w in ("Tag", "Weg", "Berg")]
    path = as_csv(tmp_path / "x", head + rows)
    if kind == "merged":
        book = openpyxl.load_workbook(path := as_xlsx(tmp_path / "x.xlsx", Nouns=head + rows))
        for cells in "A1:A2", "B1:C1", "D1:E1", "F1:F2":
            book.active.merge_cells(cells)
        book.save(path)
    assert {("Tag", "Tag", f"{one};Dat"), ("Tag", "Tagen", f"{many};Dat")} < evidence(path)
    assert len(evidence(path)) == 12


def test_a_form_that_is_merged_over_two_cells_is_in_both(tmp_path):
    book = openpyxl.load_workbook(
        path := as_xlsx(tmp_path / "x.xlsx", Nouns=[["Our nouns"], *GRID])
    )
    book.active.merge_cells("A1:G1")
    book.active.merge_cells("E9:F9")
    book.save(path)
    assert evidence(path) == evidence(NOUNS) | {("Burg", "Burgen", "DAT.PL")}


def with_cell(tmp_path, text):
    """The nouns, with this in the blank cell E10, for the plural of `Film`."""
    rows = [[*row[:4], text, *row[5:]] if row[0] == "Film" else row for row in GRID]
    return as_xlsx(tmp_path / "x.xlsx", Nouns=rows)


@pytest.mark.parametrize(
    ("text", "forms", "is_named"),
    [
        ("Filme!", ["Filme"], False),
        ("Filme?!", ["Filme"], False),
        ("Filme, Films?", ["Filme"], True),
        ("Filme_x000D_\nFilms", ["Filme", "Films"], False),
        ("Film(e)s", ["Filmes", "Films"], False),
        ("Filme\\?", ["Filme?"], False),
        ("???", [], False),
        *((text, ["Filme"], True) for text in ("Filme (rare)", "Filme[JS]", "Filme - check")),
        *((text, [], True) for text in ("*Filmer", "Filme?", "Filme ?", "?Filme", "Filme (?)")),
        *((text, [], True) for text in ("(Filme)", "Filme?n", "Filme? ask Maria", "Filme？")),
        *((text, [], True) for text in ("ask JS", "not attested", "TODO", "frag Maria: Filme")),
    ],
)
def test_marks_and_notes_are_no_part_of_a_word(text, forms, is_named, tmp_path):
    done = run("compile", path := with_cell(tmp_path, text), "-o", tmp_path / "x.far")
    assert evidence(path) - evidence(NOUNS) == {("Film", form, "NOM.PL") for form in forms}
    assert ("(cell E10)" in done.stderr) == is_named


@pytest.mark.parametrize(
    "value", ["#REF!", "#VALUE!", "#BEZUG!", date(2024, 3, 1), '=A10&"e"', 45352]
)
def test_what_a_spreadsheet_put_in_a_forms_place_is_an_error(value, tmp_path):
    with pytest.raises(InputError, match="sheet Nouns, cell E10: "):
        read_table(with_cell(tmp_path, value))
    rows = [("Tag", "Tage", "N;PL"), ("Film", str(value).replace("45352", "1-Mar"), "N;PL")]
    with pytest.raises(InputError, match="line 2: "):
        read_table(as_csv(tmp_path / "x.csv", rows))


def test_a_periphrasis_is_no_note(tmp_path):
    head = ["lemma", "PRF", "IMP.POL", "будущее", "PST"]
    rows = [
        [f"{s}en", f"hat ge{s}t", f"{s}en Sie", f"wird {s}en", f"{s}te"]
        for s in ("sag", "mal", "lach")
    ]
    rows.append(["sein", "ist gewesen", "seien Sie", "wird sein", "war"])
    assert len(evidence(as_csv(tmp_path / "x", [head, *rows]))) == 16


def test_a_question_or_a_command_keeps_its_own_punctuation(tmp_path):
    rows = [
        ("gelmek", "gelir mi?", "V;PRS;INTR"),
        ("tūlda", "tul!", "V;IMP;SG"),
        ("?", "?", "PUNCT"),
    ]
    assert evidence(as_csv(tmp_path / "x", rows, delimiter="\t")) == set(rows)


@pytest.mark.parametrize(
    "columns",
    [
        "lemma,skip,trait,GEN.SG,NOM.PL,DAT.PL",
        "lemma,skip,trait,form,form,form",
        ",".join(GRID[0]),
    ],
)
def test_the_option_describes_a_wide_sheet(nouns, columns, tmp_path):
    paths = [NOUNS]
    if "form" not in columns:
        paths += [
            as_csv(tmp_path / "bare", GRID[1:]),
            as_csv(tmp_path / "odd", [list("abcdefg"), *GRID[1:]]),
        ]
    for path in paths:
        assert list(Morphology.learn(path, columns=columns).cells()) == list(nouns.cells())


@pytest.mark.parametrize(
    "rows",
    [
        [row[:1] + row[3:6] for row in GRID[1:]],
        [row[4:6] for row in GRID if all(row[4:6])],
        [
            ["lemma", "PL", "Zettel"],
            ["Tag", "Tage", "wie Tag oder"],
            ["Weg", "Wege", "nie Weg gesagt"],
            ["Arm", "Arme", ""],
        ],
    ],
    ids=["no header", "no lemma", "notes or forms"],
)
def test_the_option_that_a_refusal_suggests_works_for_its_worksheet_alone(rows, tmp_path):
    path = as_xlsx(tmp_path / "x.xlsx", Verbs=VERBS, **{"Our nouns": rows})
    with pytest.raises(InputError, match="sheet Our nouns") as caught:
        Morphology.learn(path, sheets=["Verbs", "Our nouns"])
    option = shlex.split(str(caught.value).partition("--columns")[2])[0]
    learnt = Morphology.learn(path, columns=option)
    assert learnt.knows("walked")
    assert learnt.knows("Armen") or learnt.knows("Arme")


def test_a_row_above_the_header_is_not_dropped_as_a_title(tmp_path):
    with pytest.raises(InputError, match="line 1: a row stands above the header"):
        read_table(as_csv(tmp_path / "x", [GRID[4], *GRID[:4], *GRID[5:]]))


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("1SG.PST", "1 SG PST"),
        ("prs.ind.3pl", "prs ind 3 pl"),
        ("V.PTCP", "V.PTCP"),
        ("V.PTCP.PST", "V.PTCP PST"),
        ("PST-3SG.M", "PST 3 SG M"),
        *(
            (tag, tag)
            for tag in ("1DAY", "PSS1S", "BANTU1-2", "NOM(1.SG)", "Number=Sing", ".", "-LRB-")
        ),
    ],
)
def test_a_gloss_has_categories(tag, expected):
    assert categories([tag]) == tuple(expected.split())


@given(
    st.lists(
        st.sampled_from(["1", "3", "SG", "PL", "V", "PTCP", "A=b", "_"]), min_size=1, max_size=5
    )
)
def test_categories_are_written_so_that_they_are_read_back(wanted):
    assert categories(GlossWriter([("V", "1SG.PST.NEG")])(wanted)) == tuple(wanted)


def leipzig(tags):
    return re.sub(r"\b([123])\.", r"\1", tags.replace(";", "."))


def test_glosses_come_back_as_they_were_spelt():
    rows = [
        (w, f, leipzig(t)) for w, f, t in read_table(sample("spanish")).triples if "V.P" not in t
    ]
    learnt = Morphology.learn([row for row in rows if row[2] != "V.IND.FUT.2PL"])
    assert learnt.analyze("piensas")[0].tags == "V.IND.PRS.2SG"
    assert learnt.inflect("pensar", "V;IND;PRS;2;SG") == "piensas"
    assert learnt.inflections("cantar", "2PL.FUT.IND.V")[0].tags == "V.IND.FUT.2PL"
    assert learnt.lemmatize("piensas", "2SG") == "pensar"


def test_glosses_score_as_separate_tags_do(data):
    train, dev = (
        read_table(data / "sigmorphon2018" / f"turkish-{n}").triples
        for n in ("train-medium", "dev")
    )
    train = random.Random(0).sample(train, 300)
    plain = Morphology.learn(train).evaluate(dev)["accuracy"]
    train, dev = ([(w, f, leipzig(t)) for w, f, t in rows] for rows in (train, dev))
    assert Morphology.learn(train).evaluate(dev)["accuracy"] > plain - 1 > 60
