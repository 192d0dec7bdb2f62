"""Paralex lexicons and CLDF forms tables."""

import json

import pytest

from fst_analogy import InputError, Morphology
from fst_analogy.formats.triples import read_table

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


def test_a_label_is_kept_whole(tmp_path):
    labels = ["ma1", "ma3", "ka:t", "ka:n"]
    rows = "".join(
        f"{n}{c},{w},{c},{w}{end}\n"
        for n, w in enumerate(labels)
        for c, end in (("sg", ""), ("pl", "lo"))
    )
    (path := tmp_path / "forms.csv").write_text("form_id,lexeme,cell,orth_form\n" + rows)
    assert list(dict.fromkeys(row.lemma for row in read_table(path).triples)) == labels


FILES = {
    "de_paradigms.csv": """form_id,lexeme,cell,phon_form,orth_form,defectiveness_tag
1,L1,nom.sg,b a n k,Bank,
2,L1,nom.pl,b e n k e,Bänke,
3,L2,nom.sg,b a n k,Bank,
4,L3,nom.sg,m i l x,Milch,
5,L3,nom.pl,m i l x e,Milche,mass
""",
    "more/part2.csv": """form_id,lexeme,cell,phon_form,orth_form,defectiveness_tag
6,L2,nom.pl,b a n k e n,Banken,
7,L4,inf,z a g e n,sagen,
8,L4,prs.1sg,s a g e,,
""",
    "words.csv": "lexeme_id,label,POS\nL1,Bank,noun\n"
    "L2,Bank,commonNoun\nL3,Milch,noun\nL4,sagen,verb\n",
    "slots.csv": "cell_id,unimorph\nnom.sg,N;NOM;SG\nnom.pl,N;NOM;PL\n"
    "inf,\nprs.1sg,V;IND;PRS;1;SG\n",
}


@pytest.fixture
def package(tmp_path):
    (tmp_path / "more").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    paths = {"forms": list(FILES)[:2], "lexemes": "words.csv", "cells": "slots.csv"}
    resources = [{"name": name, "path": path} for name, path in paths.items()]
    (tmp_path / "de.package.json").write_text(json.dumps({"resources": resources}, indent=1))
    return tmp_path / "de.package.json"


def test_a_package_is_read_through_its_own_list_of_tables(package):
    table = read_table(package)
    assert set(table.triples) == {
        ("Bank", "Bank", "N;NOM;SG"),
        ("Bank", "Bänke", "N;NOM;PL"),
        ("Bank", "Banken", "N;NOM;PL"),
        ("Milch", "Milch", "N;NOM;SG"),
        ("sagen", "sagen", "V;inf"),
        ("sagen", "sage", "V;IND;PRS;1;SG"),
    }
    assert table.absent == [("Milch", "", "N;NOM;PL")]
    parts = [package.parent / name for name in list(FILES)[:2]]
    assert read_table(*parts).triples == read_table(package, *parts).triples == table.triples


def test_a_lexeme_and_a_cell_can_be_asked_for_by_their_identifiers(package):
    learnt = Morphology.learn(package)
    for each in learnt, learnt.update([("Tag", "Tage", "N;NOM;PL")]):
        asked = [("L1", "nom.pl"), ("L2", "N;NOM;PL"), ("L3", "nom.pl"), ("L4", "prs.1sg")]
        assert each.inflect_batch(asked) == ["Bänke", "Banken", None, "sage"]
        assert [each.inflect(*query) for query in asked] == ["Bänke", "Banken", None, "sage"]
        assert [r[:2] for r in each.paradigm("L2")] == [("Bank", "Bank"), ("Bank", "Banken")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2", "is no Paralex package"),
        ('{"resources": [{"name": "forms", "path": 3}]}', "is no Paralex package"),
        ('{"resources": [{"name": "forms", "path": "../x.csv"}]}', "outside its folder"),
        ('{"resources": [{"name": "forms", "path": "gone.csv"}]}', "cannot read .*gone.csv"),
    ],
)
def test_a_bad_package_is_refused(text, cause, tmp_path):
    (path := tmp_path / "package.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(path)


def test_lexemes_that_turn_out_to_be_one_add_their_counts(tmp_path):
    lines = "form_id,lexeme,cell,orth_form,frequency", "1,bank_1,sg,bank,5", "2,bank_2,sg,bank,3"
    (tmp_path / "forms.csv").write_text("\n".join(lines))
    assert list(read_table(tmp_path / "forms.csv").counted().values()) == [8]
