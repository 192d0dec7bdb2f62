import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, Morphology
from fst_analogy.formats.files.decoding import decode, split_lines
from fst_analogy.formats.tables.lists import read_lemmas, read_tag_sets
from fst_analogy.formats.text.frequencies import to_counts
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import TagMap
from fst_analogy.tags.sets import parse_tags

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")

ROWS = [
    ("café", "cafés", "N;PL"),
    ("auswandern", "wandert aus", "V;PRS;3;SG"),
    ("nan", "None", "V;NOM(2,SG);PST"),
    ("C#", "C#s", "N;PL"),
    ("#tag", "#tags", "N;PL"),
]
CLEAN = "".join("\t".join(row) + "\n" for row in ROWS)


def as_csv(delimiter, **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(ROWS)
    return out.getvalue()


SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n\t\t\n"),
    "stray spaces": CLEAN.replace("\t", " \t\u00a0").replace("\n", " \n"),
    "empty margins": "".join(f"\t{line}\t\t\n" for line in CLEAN.splitlines()),
    "tags second": "".join(f"{lemma}\t{tags}\t{form}\n" for lemma, form, tags in ROWS),
    "tags first": "".join(f"{tags}\t{lemma}\t{form}\n" for lemma, form, tags in ROWS),
    "header": "Lemma\tForm\tTags\n" + CLEAN,
    "header with its own order": "id\tform\tlemma\tMSD\n"
    + "".join(f"1\t{form}\t{lemma}\t{tags}\n" for lemma, form, tags in ROWS),
    "title and comments": "My verbs\t\t\n# a comment\nlemma\tform\tfeatures\n" + CLEAN + "#end\n",
    "title of several fields": "Exported\t2024\nlemma\tform\ttags\n" + CLEAN,
    "segmentations": "".join(f"{a}\t{b}\t{c.replace(';', '|', 1)}\ta|b\n" for a, b, c in ROWS),
    "empty tags": CLEAN.replace("N;PL", "N; PL;;;"),
    "tabs, all quoted": as_csv("\t", quoting=csv.QUOTE_ALL),
    "commas": as_csv(","),
    "commas, all quoted": as_csv(",", quoting=csv.QUOTE_ALL),
    "semicolons": "sep=;\n" + as_csv(";"),
    "semicolons, unquoted": CLEAN.replace("\t", ";"),
    "x.gz": gzip.compress(CLEAN.encode()),
    "x.xz": lzma.compress(CLEAN.encode()),
}


def saved(tmp_path, content, name="x.txt"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(name, tmp_path):
    assert read_table(saved(tmp_path, SAVED[name], name)).triples == ROWS


def test_duplicate_rows_are_counted_and_give_the_same_inflector():
    once, twice = (Morphology.learn(rows).archive for rows in (ROWS, ROWS + ROWS[:2]))
    assert once.fst_bytes("INFLECT") == twice.fst_bytes("INFLECT")
    assert [counts for *_, counts in twice.grid().counts] == [[2], [2]]


def test_quotes_between_tabs_are_part_of_the_word(tmp_path):
    assert read_table(saved(tmp_path, '"a"\t"as\tN;PL\n')).triples == [('"a"', '"as', "N;PL")]


def test_missing_forms_are_counted_and_not_learnt(tmp_path):
    gaps = "".join(f"x\t{gap}\tN;PL\n" for gap in ("", "-", "–", "----"))
    table = read_table(saved(tmp_path, CLEAN + gaps))
    assert (table.triples, table.unused["with a missing form"], table.absent) == (
        ROWS,
        1,
        [("x", "", "N;PL")] * 3,
    )


def test_another_encoding_needs_naming(tmp_path):
    path = saved(tmp_path, ("\n" + CLEAN).encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2.*--encoding"):
        read_table(path)
    assert read_table(path, encoding="cp1252").triples == ROWS


def test_an_ambiguous_order_needs_naming(tmp_path):
    path = saved(tmp_path, "go\tmennyt\twent\nbe\tkolmas\tis\n")
    with pytest.raises(InputError, match="--columns"):
        read_table(path)
    assert read_table(path, columns="lemma,tags,form").triples[0] == ("go", "went", "mennyt")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no rows"),
        ("lemma\tform\ttags\n", "has no rows"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
        ("kind\tkindness\tADJ:N\t-ness\n", "derivations"),
        (CLEAN + "go\twent\n", r"x.txt, line 6: .*found 2"),
        ("go goes V;3;SG\nsee sees V;3;SG\n", r"line 1: .*found 1"),
        ("go went V;PST\n" + CLEAN, r"line 1: .*found 1"),
        (CLEAN + "go\twent\t\n", "line 6: there are no tags"),
        (CLEAN + "\twent\tV;PST\n", "line 6: the lemma is empty"),
        (CLEAN + "go\twent\taway\tV;PST\n", "line 6: expected 3 fields, found 4"),
        (CLEAN + "go\twent\tV;NOM(1\n", "line 6: the brackets"),
        (CLEAN + "go\twe\x07nt\tV;PST\n", r"line 6: .*U\+0007"),
        (CLEAN + f"go\t{'o' * 256}\tV;PST\n", "line 6: .*limit for a word is 255"),
        ('a,as,N;PL\nb,"bs,N;PL\n', "line 2: bad quoting"),
        (CLEAN + "go\twent\tV;PST\tor so\n", "line 6: expected 3 fields, found 4"),
        (CLEAN * 3 + "Lema\tForma\tRasgos\n" + CLEAN, "line 16: a header stands among the rows"),
        ("walk\twalked\t1\ncat\tcats\t3\n", "numbers is never tags"),
        ("lemma,form,gloss\nir,fue,went\ncasa,casas,houses\n", "no column holds tags"),
        ("ID,Language_ID,Parameter_ID,Form\n1,eng,go,went\n", "add the columns Lexeme"),
        ("1,to sing,cantar,canto,cantas\n2,to eat,comer,como,comes\n", "wide table"),
        (b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "as an Excel workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Excel or Word"),
        (CLEAN.encode("utf-16-le").replace(b"\xe9", b"e"), "--encoding"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, content))


def test_a_truncated_compressed_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_table(saved(tmp_path, SAVED["x.gz"][:-9], "x.gz"))


def test_rows_from_a_program_are_checked():
    with pytest.raises(InputError, match="row 2: expected three strings"):
        Morphology.learn([ROWS[0], ("a", None, "N")])


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("V;NOM(2,SG);ACC(3;SG)", ("V", "NOM(2,SG)", "ACC(3;SG)")),
        (
            "V.PTCP;PFV/PRF;IN+ESS;a:b;not{NOM};x y",
            ("V.PTCP", "PFV/PRF", "IN+ESS", "a:b", "not{NOM}", "x y"),
        ),
        ("N|GEN;SG;SG;;", ("N", "GEN", "SG", "SG")),
    ],
)
def test_tags_are_kept_whole(text, tags):
    assert parse_tags(text) == tags


@pytest.mark.parametrize(
    "text",
    [
        "go\tV\nbase\tN\n",
        "My words\t\n\t\nLemma\tPart of speech\ngo\tV\nbase\tN\n",
        "1\tgo\tV\t120\n2\tbase\tN\t7\n",
        "Palabra,Clase\ngo,V\nbase,N\n",
        "V\tgo\nN\tbase\n",
        "go V\nbase N\n",
        "id;pos;lemma;gloss\r\n1;V;go;move\r\n2;N;base;foot\r\n",
    ],
)
def test_a_lemma_list_as_people_save_it(tmp_path, text):
    assert read_lemmas(saved(tmp_path, text)) == [("go", "V", ""), ("base", "N", "")]


@pytest.mark.parametrize(
    "text",
    [
        "base\nlemma\n",
        "My Spanish verbs\nbase\nlemma\n",
        "Verbs:\nbase\nlemma\n",
        "Nouns\nbase\nlemma\n",
        "1. base\n2. lemma\n",
        "• base\n• lemma\n",
        "Verbos\n\nbase\nlemma\n",
        "base,a foot\nlemma,a word\n",
        "base\t12\nlemma\t3\n",
        "New words\nlemma,gloss\nbase,foot\nlemma,word\n",
    ],
)
def test_a_lemma_list_with_no_parts_of_speech(tmp_path, text):
    assert read_lemmas(saved(tmp_path, text)) == [("base", None, ""), ("lemma", None, "")]


@pytest.mark.parametrize(
    "text",
    [
        "V;PST\nN;NOM(1,SG)\n",
        'To add\nnote,tags\npast,V;PST\nmine,"N;NOM(1,SG)"\n',
        'tags;note\n"V;PST";past\n"N;NOM(1,SG)";mine\n',
        "V,PST\nN,NOM(1,SG)\n",
        "Cells to add\n1\tV\tPST\n2\tN\tNOM(1,SG)\n",
        '"V;PST"\t"past"\n"N;NOM(1,SG)"\t"mine"\n',
    ],
)
def test_a_list_of_tag_sets_as_people_save_it(tmp_path, text):
    assert read_tag_sets(saved(tmp_path, text)) == ["V;PST", "N;NOM(1,SG)"]


def test_bad_lists_name_the_line(tmp_path):
    with pytest.raises(InputError, match="line 2: the lemma is empty"):
        read_lemmas(saved(tmp_path, "go\tV\n\tN\n"))
    with pytest.raises(InputError, match="several lemmas on a line"):
        read_lemmas(saved(tmp_path, "go, see, walk\n"))
    with pytest.raises(InputError, match="line 2: a quoted cell holds"):
        read_lemmas(saved(tmp_path, 'go\tV\n"ice\ncream"\tN\n'))
    with pytest.raises(InputError, match="line 1: cannot tell whether 'New York' is a title"):
        read_lemmas(saved(tmp_path, "New York\nParis\nRome\n"))


@pytest.mark.parametrize(
    "text",
    [
        "<n>\tN\n<vblex><pp>\tV.PTCP;PST\n",
        "Our tag map\nApertium\tUniMorph\n<n>\tN\n<vblex><pp>\tV.PTCP;PST\n",
        "Fila\tSuyas\tNuestras\n1\t<n>\tN\n2\t<vblex><pp>\tV.PTCP\tPST\n",
        "#<adj>\tADJ\n<n>\tN\n<vblex><pp>\tV.PTCP;PST\n",
        "N,<n>\r\nV.PTCP;PST,<vblex><pp>\r\n",
        'theirs;ours\nn;N\nvblex pp;"V.PTCP;PST"\n',
    ],
)
def test_a_tag_map_as_people_save_it(tmp_path, text):
    assert TagMap.load(saved(tmp_path, text)).lines == [
        (("n",), ("N",)),
        (("vblex", "pp"), ("V.PTCP", "PST")),
    ]


@given(st.lists(st.text("a\r\né", max_size=4)), st.integers(1, 5))
def test_lines_do_not_depend_on_how_the_bytes_arrive(pieces, size):
    stream = io.BytesIO((text := "".join(pieces)).encode())
    batches = split_lines(decode(iter(lambda: stream.read(size), b""), "utf-8"), "x")
    assert [line for lines in batches for line in lines] == text.splitlines()


def test_a_file_longer_than_one_read(tmp_path):
    lines = CLEAN.replace("\n", "\r\n") * 12_000
    assert read_table(saved(tmp_path, lines.encode("utf-16"))).triples == ROWS * 12_000
    with pytest.raises(InputError, match="line 60001: not utf-8"):
        read_table(saved(tmp_path, lines.encode() + b"caf\xe9\tx\tN\n"))


def test_lists_of_lemmas_and_tag_sets(tmp_path):
    assert read_lemmas(saved(tmp_path, "\ufeffLemma\r\n# note\r\ngo\r\nice cream\tN\r\n")) == [
        ("go", None, ""),
        ("ice cream", "N", ""),
    ]
    assert read_lemmas(saved(tmp_path, "go,V\ncat,N\n")) == [("go", "V", ""), ("cat", "N", "")]
    assert read_tag_sets(saved(tmp_path, 'tags\n"V;PST"\nN;PL \n')) == ["V;PST", "N;PL"]


WORDS = "lemma form tags pos tense gender notes walk walks go Tag Tage? *x V;PST N 1 12 PL past #"
FIELDS = st.sampled_from([*WORDS.split(), "", "a b", "# c", '"', '"a\nb"', "x(", "-", "?", "go+V"])


@settings(max_examples=600)
@given(
    st.lists(st.lists(FIELDS, min_size=1, max_size=6), max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from(
        [None, None, None, "lemma,form,tags", "lemma,trait,form,form", "tags,lemma,PL"]
    ),
)
def test_any_file_is_read_and_filled_or_clearly_refused(
    english, tmp_path_factory, rows, between, columns
):
    path = saved(tmp_path_factory.mktemp("x"), "\n".join(map(between.join, rows)))
    try:
        table = read_table(path, columns=columns)
        english.save_sheet(path, into=path, columns=columns)
    except InputError as error:
        assert str(path) in str(error) or "--columns" in str(error)
    else:
        assert read_table(path, columns=columns).triples == table.triples


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ("1.250 0.250 2.5", [5, 1, 10]),
        ("1.250 750 25", [1250, 750, 25]),
        ("1,250 1.0 2", [1250, 1, 2]),
    ],
)
def test_a_mark_means_the_same_in_a_whole_column_of_counts(counts, expected, tmp_path):
    lines = map("\t".join, zip(["the", "cat", "dog"], counts.split(), strict=True))
    (tmp_path / "x").write_text("\n".join(lines))
    assert list(to_counts(tmp_path / "x").values()) == expected


def test_a_private_character_beside_a_mark_is_read(tmp_path):
    (tmp_path / "x").write_text("go\twent\U0010ffff!\tV;PST\nwalk\twalked\tV;PST\n", "utf-8")
    assert read_table(tmp_path / "x").triples[0].form == "went\U0010ffff"
