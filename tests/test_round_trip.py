"""A sheet goes out filled and comes back edited. No guess is attested, and nothing is lost."""

import csv
import subprocess
from datetime import date
from itertools import chain
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from conftest import ROOT, need_tool, refusal, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st
from sheets import GRID, NOUNS, VERBS, as_csv, as_xlsx, attested, evidence, rows_in

from fst_analogy import ArchiveError, InputError, LeftOutWarning, Morphology
from fst_analogy.formats.triples import read_table

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")

RELEASED = ROOT / "tests" / "archives"


@pytest.fixture(scope="module")
def filled(nouns, tmp_path_factory):
    nouns.save_sheet(path := tmp_path_factory.mktemp("filled") / "x.csv", into=NOUNS)
    return rows_in(path)


def test_only_the_blanks_change_and_each_guess_is_marked(nouns, filled):
    for ours, theirs in zip(filled, GRID, strict=True):
        guesses = [f"{nouns.inflect(theirs[0], tags)}?" for tags in GRID[0][3:6]]
        assert ours == [*theirs[:3], *map(lambda a, b: a or b, theirs[3:6], guesses), theirs[6]]


@settings(max_examples=150)
@given(
    order=st.permutations(range(1, len(GRID))),
    height=st.integers(1, len(GRID)),
    columns=st.permutations(range(7)),
    deleted=st.sets(st.integers(1, 6), max_size=5),
    retype=st.sampled_from([str, str.lower, str.title]),
    kind=st.sampled_from(["csv", "csv", "csv", "xlsx"]),
)
def test_no_sorting_or_deleting_attests_a_guess_or_loses_a_form(
    filled, tmp_path_factory, order, height, columns, deleted, retype, kind
):
    kept = [at for at in columns if at not in deleted or at == 4]
    rows = [[filled[n][at] for at in kept] for n in [0, *order[:height]]]
    rows[0] = list(map(retype, rows[0]))
    path = tmp_path_factory.mktemp("x") / f"x.{kind}"
    path = as_csv(path, rows) if kind == "csv" else as_xlsx(path, Nouns=rows)
    lemmas, cells = {GRID[n][0] for n in order[:height]}, {GRID[0][at] for at in kept}
    assert evidence(path) == {
        (lemma, form, retype(tags))
        for lemma, form, tags in evidence(NOUNS)
        if lemma in lemmas and tags in cells
    }


def test_a_sheet_whose_lemmas_were_deleted_is_refused(filled, tmp_path):
    for heading in "GEN.SG", "NOM.SG":
        rows = [row[1:] for row in filled]
        rows[0][2] = heading
        with pytest.raises(InputError, match="lemma"):
            read_table(as_csv(tmp_path / "x", rows))


def test_compiling_the_edited_sheet_gives_just_what_it_now_says(nouns, filled, tmp_path):
    edits = {
        "Filme?": "Filme",
        "Filmes?": "Films!",
        "Berge": "",
        "Weg": "Steg",
        "Wege": "Stege",
        "Wegen": "Stegen",
    }
    rows = [[edits.get(text, text) for text in row] for row in filled if row[0] != "Tag"]
    before, after = attested(nouns), attested(Morphology.learn(as_csv(tmp_path / "x.csv", rows)))
    assert {form for _, form, _ in after - before} == {"Filme", "Films", "Stege", "Stegen"}
    assert {form for _, form, _ in before - after} == {
        "Berge",
        "Wege",
        "Wegen",
        "Tages",
        "Tage",
        "Tagen",
    }


def test_filling_again_replaces_a_marked_form_only_when_asked_to(nouns, tmp_path):
    rows = [
        [text or {"Film": "Filmer?", "Uhr": "*Uhrs"}.get(row[0], "") for text in row]
        for row in GRID
    ]
    nouns.save(far := tmp_path / "x.far")
    path = as_csv(tmp_path / "x.csv", rows)
    assert "3 marked forms are not our best" in run("cells", far, "--into", path, "-o", path).stderr
    assert rows_in(path)[9][3:] == ["Filmer?"] * 4
    assert "your edits" in refusal("cells", far, "--into", path, "-o", path, "--refresh")
    run("cells", far, "--into", path, "-o", path, "--refresh", "--force")
    assert rows_in(path)[9][3:] == ["Filmes?", "Filme?", "Filmen?", "Filmer?"]
    assert rows_in(path)[25][3:] == ["*Uhrs"] * 4


def test_a_form_that_the_user_deleted_does_not_come_back_as_theirs(nouns, tmp_path):
    path = as_csv(tmp_path / "x.csv", [[text * (text != "Berge") for text in row] for row in GRID])
    nouns.save_sheet(tmp_path / "y.csv", into=path)
    assert evidence(tmp_path / "y.csv") == evidence(path) < evidence(NOUNS)


def test_a_copy_for_printing_has_no_marks_and_replaces_nothing(nouns, tmp_path):
    path = as_csv(tmp_path / "x.csv", GRID)
    nouns.save_sheet(tmp_path / "print.csv", into=path, marks=False)
    assert rows_in(tmp_path / "print.csv")[9][3:6] == ["Filmes", "Filme", "Filmen"]
    with pytest.raises(InputError, match="is the sheet itself"):
        nouns.save_sheet(path, into=path, marks=False, overwrite=True)
    with pytest.raises(ArchiveError, match="may hold your edits"):
        nouns.save_sheet(tmp_path / "print.csv", into=path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            'My nouns\r\n\r\nlemma;notes;NOM.PL\r\nTür ;"a;\r\n\r\n""b""";{}\r\nTag;;Tage',
            "utf-8-sig",
        ),
        ('lemma\tNOM.PL\tnotes\nTür\t{}\t"a" b\n\n# c\nTag\tTage\n', "utf-16"),
        (",lemma,NOM.PL\r,Tür,{}\r,Tag,Tage\r", "cp1252"),
        ("Tür\t{}\tNOM.PL\nTag\tTage\tNOM.PL\n", "utf-8"),
    ],
)
def test_a_text_file_keeps_every_other_byte(nouns, text, encoding, tmp_path):
    (path := tmp_path / "x.txt").write_bytes(text.format("").encode(encoding))
    nouns.save_sheet(
        tmp_path / "y.txt", into=path, encoding="cp1252" if "cp" in encoding else "utf-8"
    )
    assert (tmp_path / "y.txt").read_bytes() == text.format("Türen?").encode(encoding)


NOTES = st.lists(st.sampled_from([*'",;\n\t#( x', "DAT(1", "Maria"]), max_size=4).map("".join)


@given(st.lists(NOTES, min_size=3, max_size=3), st.sampled_from(",;\t"), st.sampled_from([0, 1]))
def test_whatever_the_notes_hold_they_come_back(
    nouns, filled, tmp_path_factory, notes, between, quoting
):
    def with_notes(rows):
        first = ["notes", "", *notes, *[""] * len(rows)]
        return [[note, *row[:6], note] for note, row in zip(first, rows, strict=False)]

    path = tmp_path_factory.mktemp("x") / "x.csv"
    nouns.save_sheet(path, into=as_csv(path, with_notes(GRID), delimiter=between, quoting=quoting))
    with path.open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file, delimiter=between)) == with_notes(filled)
    assert evidence(path) == evidence(NOUNS)


@pytest.fixture
def workbook(tmp_path):
    """The nouns as Excel would save them, with much that is not ours to touch."""
    with xlsxwriter.Workbook(path := tmp_path / "mine.xlsx") as book:
        sheet, yellow = book.add_worksheet("Nouns"), book.add_format({"bg_color": "yellow"})
        sheet.merge_range("A1:H1", "Our nouns", yellow)
        for number, row in enumerate(GRID, 1):
            sheet.write_row(number, 0, row)
        sheet.write_blank("D11", None, yellow)
        sheet.write_formula("F5", '=E5&"n"', None, "Bergen")
        sheet.write_formula("F16", '=" "', None, " ")
        sheet.write_string("G3", "0007")
        sheet.write_datetime("G4", date(2024, 3, 1), book.add_format({"num_format": "d mmm yyyy"}))
        sheet.write_url("G5", "https://example.org/berg")
        sheet.write_rich_string("G6", "an ", book.add_format({"italic": True}), "old", " word")
        sheet.write_comment("E11", "ask Annelies")
        sheet.data_validation("C3:C30", {"validate": "list", "source": list("mfn")})
        readme = book.add_worksheet("README")
        readme.write_column("A1", ["Counts", 3, 4])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=README!$A$2:$A$3"})
        readme.insert_chart("C1", chart)
    return path


def test_only_the_cells_that_we_fill_differ_in_a_workbook(workbook, tmp_path):
    learnt = Morphology.learn(workbook)
    learnt.save_sheet(path := tmp_path / "filled.xlsx", into=workbook)
    with ZipFile(workbook) as before, ZipFile(path) as after:
        assert before.namelist() == after.namelist()
        assert "xl/charts/chart1.xml" in after.namelist()
        changed = {name for name in after.namelist() if before.read(name) != after.read(name)}
    assert changed <= {"xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"}
    old, new = (openpyxl.load_workbook(p, rich_text=True)["Nouns"] for p in (workbook, path))
    guesses = 0
    for a, b in zip(chain(*old["A1:H30"]), chain(*new["A1:H30"]), strict=True):
        guesses += (is_filled := a.value is None and b.value is not None)
        assert (
            str(b.value).endswith("?")
            if is_filled
            else (a.value, a.fill) == (b.value, b.fill.copy())
        )
        assert (a.number_format, a.comment, a.hyperlink) == (
            b.number_format,
            b.comment,
            b.hyperlink,
        )
    assert guesses == 26
    assert new["D11"].fill.fgColor == old["D11"].fill.fgColor != new["E11"].fill.fgColor
    assert evidence(path) == evidence(workbook) > evidence(NOUNS)


def test_a_filled_workbook_that_libreoffice_has_saved_compiles_alike(workbook, tmp_path):
    need_tool("soffice", "libreoffice-calc-nogui")
    learnt = Morphology.learn(workbook)
    learnt.save_sheet(tmp_path / "filled.xlsx", into=workbook)
    options = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"
    command = ["soffice", *options, "--convert-to", "xlsx", "--outdir", "saved", "filled.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = tmp_path / "saved" / "filled.xlsx"
    assert openpyxl.load_workbook(saved)["Nouns"]["E11"].value == "Filme?"
    assert Morphology.learn(saved).archive.data == learnt.archive.data
    learnt.save_sheet(saved, into=saved, refresh=True, overwrite=True)
    assert evidence(saved) == evidence(workbook)


def test_a_sheet_can_be_filled_into_the_other_format(nouns, filled, tmp_path):
    nouns.save_sheet(book := tmp_path / "x.xlsx", into=NOUNS)
    assert [[c or "" for c in row] for row in openpyxl.load_workbook(book).active.values] == filled
    with pytest.warns(LeftOutWarning, match="CSV holds only the values"):
        nouns.save_sheet(tmp_path / "y.csv", into=as_xlsx(tmp_path / "y.xlsx", Nouns=GRID))
    assert [row + [""] * (7 - len(row)) for row in rows_in(tmp_path / "y.csv")] == filled


def test_a_tab_of_verbs_leaves_the_nouns_as_they_were(nouns, tmp_path):
    path = as_xlsx(tmp_path / "x.xlsx", Nouns=GRID, Verbs=[["lemma", "past", "3SG"], *VERBS[1:]])
    updated = nouns.update(path)
    assert [cell[:3] for cell in updated.cells() if cell.lemma.istitle()] == [
        c[:3] for c in nouns.cells()
    ]
    assert updated.inflect("jump", "V;past") == "jumped"
    for each, options in (updated, {}), (Morphology.learn(path), {"sheets": "Nouns"}):
        each.save_sheet(tmp_path / "y.xlsx", into=path, overwrite=True, **options)
        book = openpyxl.load_workbook(tmp_path / "y.xlsx")
        assert (book.sheetnames, book["Nouns"]["E10"].value) == (["Nouns", "Verbs"], "Filme?")


@pytest.mark.parametrize("name", ["x.csv", "x.xlsx"])
def test_any_table_can_be_a_plain_sheet_and_return(name, tmp_path):
    for source in read_table(sample("english")).triples[::2], ROOT / "tests/texts/english.conllu":
        learnt = Morphology.learn(source)
        learnt.save_sheet(tmp_path / name, overwrite=True)
        assert attested(Morphology.learn(tmp_path / name)) == attested(learnt)


SIGNS = st.text("=+-@'\"#?!*(),/;\\ 1", max_size=2)


@settings(max_examples=40)
@given(SIGNS, SIGNS, st.sampled_from(["csv", "xlsx"]))
def test_words_stay_text(tmp_path_factory, start, end, suffix):
    rows = [
        ((start + w).strip(), (start + w + ending).strip(), tags)
        for w in ("SUM(1)", "abc", "def")
        for ending, tags in (("s" + end, "N;PL"), ("m", "N;DAT"))
    ]
    learnt, path = Morphology.learn(rows[1:]), tmp_path_factory.mktemp("x") / f"x.{suffix}"
    learnt.save_sheet(path)
    if suffix == "csv":
        assert not any(text.startswith(tuple("=+-@")) for row in rows_in(path) for text in row)
    else:
        cells = [cell for row in openpyxl.load_workbook(path).active for cell in row if cell.value]
        assert {cell.data_type for cell in cells} == {"s"}
    assert evidence(path) == set(rows[1:])


@pytest.mark.parametrize("command", ["cells", "elicit"])
def test_our_own_details_are_read_as_ours(nouns, command, tmp_path):
    nouns.save(far := tmp_path / "x.far")
    listed = run(command, far, "--details").stdout
    lemma, form, tags, *_ = next(x for x in listed.splitlines() if "filled" in x).split("\t")
    for text, fresh in (
        (listed, set()),
        (listed.replace(f"\t{form}\t{tags}", f"\tneu!\t{tags}"), {(lemma, "neu", tags)}),
    ):
        assert run("update", far, "-", "-o", tmp_path / "y.far", stdin=text).returncode == 0
        updated = Morphology.load(tmp_path / "y.far")
        assert attested(updated) == attested(nouns) | fresh
        assert updated.info()["tags"] == nouns.info()["tags"]


RELEASED_FORMS = {"Berges", "Berge", "Hundes", "Tages", "Tage", "Frau", "Frauen", "Bahn", "Uhren"}


@pytest.mark.parametrize("name", ["version-2.csv", "version-2.xlsx"])
def test_a_sheet_that_the_release_wrote_is_read_and_can_get_marks(name, tmp_path):
    assert {row.form for row in evidence(RELEASED / name)} == RELEASED_FORMS
    Morphology.learn(RELEASED / name).save_sheet(path := tmp_path / name, into=RELEASED / name)
    rows = rows_in(path) if "csv" in name else list(openpyxl.load_workbook(path).active.values)
    assert (rows[2][4], rows[2][-1] or "") == ("Filmes?", "")
    assert evidence(as_csv(tmp_path / "y", [row[:-1] for row in rows])) == evidence(RELEASED / name)


def test_the_releases_list_of_guesses_outlasts_a_sort_and_a_retyped_heading(tmp_path):
    head, *rows = rows_in(RELEASED / "version-2.csv")
    rows = [ours[:-1] + theirs[-1:] for ours, theirs in zip(sorted(rows), rows, strict=True)]
    rows = [[{"Filme": "Filme!", "Hunde": "Hünde"}.get(text, text) for text in row] for row in rows]
    head[4:6] = "Genitiv", "nom.pl"
    found = {row.form for row in evidence(as_csv(tmp_path / "x", [head, *rows]))}
    assert found == RELEASED_FORMS | {"Filme", "Hünde"}


def test_an_archive_of_format_2_gives_its_notes_back(tmp_path):
    old = Morphology.load(RELEASED / "version-2-notes.far.gz")
    old.save_sheet(tmp_path / "x.csv")
    ours = [[text.rstrip("?") for text in row] for row in rows_in(tmp_path / "x.csv")]
    assert ours == [row[:-1] for row in rows_in(RELEASED / "version-2.csv")]
    assert {row.form for row in evidence(tmp_path / "x.csv")} == RELEASED_FORMS
    Morphology.load(RELEASED / "version-2.far").save_sheet(tmp_path / "y.xlsx")
    assert "an animal" in [
        c for s in openpyxl.load_workbook(tmp_path / "y.xlsx") for r in s.values for c in r
    ]


def test_an_update_in_place_keeps_the_only_copy_of_the_notes(tmp_path):
    (far := tmp_path / "x.far.gz").write_bytes(
        data := (RELEASED / "version-2-notes.far.gz").read_bytes()
    )
    said = run("update", far, "-o", far).stderr
    [kept] = set(tmp_path.iterdir()) - {far}
    assert (kept.read_bytes(), str(kept) in said, "fst-analogy cells" in said) == (data, True, True)
    updated = Morphology.load(far)
    assert {form for _, form, _ in attested(updated)} == RELEASED_FORMS
    assert updated.inflect("Bahn", "NOM.PL") == "Bahnen"
    assert "annelies" not in repr(updated.archive.grid()).lower()


def test_what_is_no_sheet_is_not_filled(english_far, tmp_path):
    treebank = ROOT / "tests" / "texts" / "english.conllu"
    assert "no sheet to fill" in refusal("cells", english_far, "--into", treebank)
    assert "go with --into" in refusal("cells", english_far, "--refresh")
