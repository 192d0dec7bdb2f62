"""Wide sheets and forms tables in; the filled sheet out, and back in."""

import csv
import io
import random
import re

import openpyxl
import pytest
from conftest import ROOT, refusal, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, InputWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.glosses import GlossWriter, categories

NOUNS = ROOT / "grammars" / "german" / "nouns.csv"
GRID = list(csv.reader(NOUNS.read_text("utf-8").splitlines()))
VERBS = [
    ["verb", "V;PST", "V;3;SG;PRS"],
    ["walk", "walked", "walks"],
    ["learn", "learned, learnt", ""],
    ["burn", "burned/burnt", "burns"],
    ["jump", "", ""],
]


def as_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def as_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([text or None for text in row])
    book.save(path)
    return path


def rows_in(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8"))))


def attested(morphology):
    return {cell[:3] for cell in morphology.cells() if cell.source == "attested"}


@pytest.fixture(scope="module")
def nouns():
    return Morphology.learn(NOUNS)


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
        assert list(learnt.update(tmp_path / name).cells()) == list(learnt.cells())
    assert openpyxl.load_workbook(tmp_path / "back.xlsx").sheetnames == ["Nouns", "Verbs"]


def test_forms_with_no_lemma_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 6: there are forms, and the lemma is empty"):
        read_table(as_csv(tmp_path / "x", [*VERBS, ["", "went", "goes"]]))


def test_the_sheet_comes_back_as_it_was_with_its_blanks_filled(nouns, tmp_path):
    nouns.save_sheet(tmp_path / "x.csv")
    for ours, theirs in zip(rows_in(tmp_path / "x.csv"), GRID, strict=True):
        assert all(b == (a or b) for a, b in zip(theirs, ours, strict=False))
        assert all(ours[3:6])
    nouns.save(tmp_path / "x.far")
    assert "may hold your edits" in refusal("cells", tmp_path / "x.far", "-o", tmp_path / "x.csv")
    assert (
        run("cells", tmp_path / "x.far", "--format", "csv").stdout
        == (tmp_path / "x.csv").read_bytes().decode()
    )


def test_only_changed_and_confirmed_cells_come_back_as_evidence(nouns, tmp_path):
    nouns.save_sheet(path := tmp_path / "x.xlsx")
    book = openpyxl.load_workbook(path)
    cells = {row[0].value: row for row in book.active.iter_rows()}
    assert (
        cells["Uhr"][4].fill.fgColor.rgb
        != cells["Berg"][5].fill.fgColor.rgb
        != cells["Arm"][4].fill.fgColor.rgb
    )
    cells["Film"][3].value, cells["Uhr"][4].value, cells["Uhr"][6].value = (
        "Films",
        "Uhren!",
        "checked",
    )
    book.save(path)
    fresh = {("Film", "Films", "GEN.SG"), ("Uhr", "Uhren", "NOM.PL")}
    updated = nouns.update(path)
    # The file says which were guesses, so neither a later archive nor none at all is misled.
    for each in updated, updated.update(path), Morphology.learn(path):
        assert attested(each) == attested(nouns) | fresh
    updated.update([("Zug", "Züge", "NOM.PL")], remove="Arm").save_sheet(tmp_path / "y.csv")
    rows = rows_in(tmp_path / "y.csv")
    assert [row[0] for row in rows] == [row[0] for row in GRID if row[0] != "Arm"] + ["Zug"]
    assert next(row for row in rows if row[0] == "Uhr")[4:7:2] == ["Uhren", "checked"]


def test_an_extract_of_a_sheet_loses_none_of_the_rest(nouns, tmp_path):
    path = as_csv(
        tmp_path / "x.csv",
        [["lemma", "NOM.PL", "GEN.SG"], ["Uhr", "Uhren", "Uhr"], ["Film", "Filme", ""]],
    )
    nouns.update(path).save_sheet(tmp_path / "y.csv")
    assert [row[:3] for row in rows_in(tmp_path / "y.csv")] == [row[:3] for row in GRID]


@pytest.mark.parametrize("name", ["x.csv", "x.xlsx"])
def test_any_table_can_be_a_sheet_and_return(english, name, tmp_path):
    partial = Morphology.learn(read_table(sample("english")).triples[::2])
    partial.save_sheet(tmp_path / name)
    assert attested(Morphology.learn(tmp_path / name)) == attested(partial)


@settings(max_examples=15)
@given(st.sampled_from("=+-@'\"#"), st.sampled_from(["csv", "xlsx"]))
def test_words_stay_text(tmp_path_factory, start, suffix):
    rows = [
        (start + w, start + w + end, tags)
        for w in ("SUM(1)", "abc", "def")
        for end, tags in (("s", "N;PL"), ("m", "N;DAT"))
    ]
    learnt, path = Morphology.learn(rows[1:]), tmp_path_factory.mktemp("x") / f"x.{suffix}"
    learnt.save_sheet(path)
    if suffix == "csv":
        assert not any(text.startswith(tuple("=+-@")) for row in rows_in(path) for text in row)
    else:
        assert {
            c.data_type for row in openpyxl.load_workbook(path).active for c in row if c.value
        } == {"s"}
    assert attested(Morphology.learn(path)) == set(rows[1:])


def test_a_paradigm_keeps_the_tables_order(nouns):
    assert [r.tags for r in nouns.paradigm("Bahn")] == GRID[0][3:6]


PARALEX = """cell,orth_form,lexeme,phon_form,form_id
inf,walk,{0},w o k,1
pst.1sg,walked,{0},w o k t,2
inf,talk,{1},t o k,3
pst.1sg,#MISSING#,{1},#MISSING#,4
inf,must,{2},m a s t,5
pst.1sg,#DEF#,{2},#DEF#,6
"""


@pytest.mark.parametrize(
    "lexemes", ["walk talk must", "walk_1 talk_v must_2", "L01 L02 L03", "7 8 9"]
)
def test_a_paralex_lexeme_may_be_an_identifier(lexemes, tmp_path):
    (path := tmp_path / "forms.csv").write_text(PARALEX.format(*lexemes.split()))
    learnt = Morphology.learn(path)
    assert [learnt.inflect(w, "pst.1sg") for w in ("talk", "must")] == ["talked", None]


def test_the_table_of_lexemes_gives_labels(tmp_path):
    (path := tmp_path / "en_forms.csv").write_text(PARALEX.format(1, 2, 3))
    (tmp_path / "en_lexemes.csv").write_text("lexeme_id,label\n1,walken\n2,talken\n3,musten\n")
    assert read_table(path).triples[1] == ("walken", "walked", "pst.1sg")


@pytest.mark.parametrize(
    "text",
    [
        "ID,Language_ID,Parameter_ID,Form,Lexeme\n1,eng,1SG.PST,walked,walk\n",
        "ID,Language_ID,Parameter_ID,Form,Cell\n1,eng,walk,walked,1SG.PST\n",
        "ID,Language_ID,Parameter_ID,Form\n1,eng,walk.1SG.PST,walked\n",
    ],
)
def test_cldf_forms_tables(text, tmp_path):
    (path := tmp_path / "forms.csv").write_text(text)
    assert read_table(path).triples == [("walk", "walked", "1SG.PST")]
    path.write_text(text + text.splitlines()[1].replace("eng", "deu"))
    with pytest.raises(InputError, match="several languages"):
        read_table(path)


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
