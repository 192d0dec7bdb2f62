"""A table's columns are read rightly, or refused with an option that works."""

import random
import re

import pytest
from conftest import LANGUAGES, run, sample
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import InputError, InputWarning, Morphology
from fst_analogy.formats.triples import read_table

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.InputWarning")


def read(tmp_path, text, **options):
    (tmp_path / "x").write_text(text, encoding="utf-8")
    return read_table(tmp_path / "x", **options).triples


LAYOUTS = {
    "a number first": "{n}\t{lemma}\t{form}\t{tags}",
    "an identifier first": "W{n:03},{lemma},{form},{tags}",
    "a count third": "{lemma}\t{form}\t{count}\t{tags}",
    "a count after cut tags": "{lemma};{form};{tags};{count}",
    "a count after tags cut by commas": "{lemma},{form},{commas},{count}",
    "a share and a date": "{lemma}\t0.{count}\t{form}\t{tags}\t2024-01-{n}",
    "the part of speech apart": "{lemma}\t{form}\t{pos}\t{features}",
    "the part of speech before the form": "{lemma}\t{pos}\t{form}\t{features}",
    "a column for each tag": "{lemma}\t{form}\t{tabs}",
    "cut tags before the form": "{lemma};{tags};{form}",
    "a translation": "{lemma}\t{form}\t{tags}\tto do thing {lemma_n}",
    "a translation second": "{lemma}\tmeaning {lemma_n}\t{form}\t{tags}",
    "a source": "{lemma}\t{form}\t{tags}\twiktionary",
    "a language first": "ENG;{lemma};{form};{tags}",
    "a speaker and a time": "{lemma}\t{form}\t{tags}\tP{count}\t2024-01-01T10:00:{count}Z",
    "forms first": "{form}\t{lemma}\t{tags}",
    "forms first, after a number": "{n},{form},{lemma},{tags}",
    "lemma\tform\tpos\tfeatures": "{lemma}\t{form}\t{pos}\t{features}",
    "lemma,form,tags": "{lemma},{form},{commas}",
    "lemma;tags;form": "{lemma};{tags};{form}",
    "lemma\tform\tgloss": "{lemma}\t{form}\t{tags}",
    "Lema\tForma\tEtiquetas": "{lemma}\t{form}\t{tags}",
    "LEMA\tFORMA\tETIQUETAS": "{lemma}\t{form}\t{tags}",
    "лемма\tформа\tпризнаки": "{lemma}\t{form}\t{tags}",
    "Nr.,Grundform,Wort,Merkmale": "{n},{lemma},{form},{tags}",
    "word\tform\ttags": "{lemma}\t{form}\t{tags}",
    ",lemma,form,tags": "{n},{lemma},{form},{tags}",
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sample_in_any_layout_reads_as_the_clean_file(language, name, tmp_path):
    rows = read_table(sample(language)).triples
    lemmas = list(dict.fromkeys(row.lemma for row in rows))
    is_header = " " not in name
    lines = [name] * is_header + [
        LAYOUTS[name].format(
            **row._asdict(),
            n=n,
            count=n * 7 % 40,
            lemma_n=lemmas.index(row.lemma),
            pos=row.tags.partition(";")[0],
            features=row.tags.partition(";")[2],
            commas=row.tags.replace(";", ","),
            tabs=row.tags.replace(";", "\t"),
        )
        for n, row in enumerate(rows, 1)
    ]
    assert read(tmp_path, "\n".join(lines)) == rows


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("1\twalk\twalked\tV;PST", "walk walked V;PST"),
        ("walk\twalked\t12\tV;PST", "walk walked V;PST"),
        ("walk;walked;V;PST;12", "walk walked V;PST"),
        ("walk\twalks\tV\t3;SG", "walk walks V;3;SG"),
        ("walk\twalks\tV\t3\tSG", "walk walks V;3;SG"),
        ("walk\twalked\tVERB\tTense=Past\nand\tand\tCCONJ\t_", "walk walked VERB;Tense=Past"),
        ("walk\twalked\tverb\tpast", "walk walked verb;past"),
        ("walk\twalked\tpast", "walk walked past"),
        ("go\tpast\twent\nsee\tpast\tsaw\nsee\tthird\tsees", "go went past"),
        ("lemma,form,tags\nwalk,walks,V,3,SG", "walk walks V;3;SG"),
        ("lemma,form,person,number\nwalk,walks,3,sg", "walk walks 3;sg"),
        ("kot\tkota\tN;GEN;SG\tMASC;ANIM\nbyć\tjest\tV;3;SG", "kot kota N;GEN;SG;MASC;ANIM"),
        ("WALK\tWALKED\tVBD\nCAT\tCATS\tNNS", "WALK WALKED VBD"),
        ("form\tforms\tN;PL\nlemma\tlemmas\tN;PL", "form forms N;PL"),
        ("Forma\tLema\tRasgos\nfue\tir\tV;PST", "ir fue V;PST"),
        ("gatos\tgato+N+M+PL\ngata\tgato+N+F+SG", "gato gatos N;M;PL"),
        ("gato+N+M+PL:gatos\ngato+N+F+SG:gata", "gato gatos N;M;PL"),
        ("gatos:gato<n><m><pl>\ngata:>:gato<n><f><sg>", "gato gatos n;m;pl"),
        ("gtos\tgtos+?\tinf\ngatos\tgato+n+pl\t0.5\nvoy\tir+v+sg\t2.0", "gato gatos n;pl"),
        ("gato\tgatos\tN;PL\tgat+o+s\ngato\tgata\tN;SG\tgat+a", "gato gatos N;PL"),
        ("#go\twent\tV;PST\nwalk\twalked\tV;PST", "walk walked V;PST"),
    ],
)
def test_a_tiny_table(text, row, tmp_path):
    assert read(tmp_path, text)[0] == tuple(row.split())


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("walked\twalk\tV;PST\ncats\tcat\tN;PL", "walk walked V;PST"),
        ("7\twalked\twalk\tV;PST\n9\ttalked\ttalk\tV;PST", "walk walked V;PST"),
        ("go\tmennyt\tgone\nsee\tkolmas\tsees", "go gone mennyt"),
        ("ir\tvoy\tV;SG\t1\nir\tvas\tV;SG\t2\nir\tva\tV;SG\t3", "ir voy V;SG;1"),
    ],
)
def test_where_there_is_doubt_the_first_option_named_works(text, row, tmp_path):
    with pytest.raises(InputError, match="--columns") as caught:
        read(tmp_path, text)
    columns = re.search(r"--columns (\S+)", str(caught.value))[1]
    assert read(tmp_path, text, columns=columns)[0] == tuple(row.split())


def test_a_header_among_tags_that_are_plain_words_is_not_learnt(tmp_path):
    rows = "".join(f"{w}\t{w}ed\tmennyt\n{w}\t{w}s\tkolmas\n" for w in ("walk", "talk", "jump"))
    with pytest.raises(InputError, match="line 1: cannot tell whether this is a header"):
        read(tmp_path, "sana\tmuoto\tpiirteet\n" + rows)
    with pytest.warns(InputWarning, match="line 1 is set aside as a header: 'Sana, Muoto"):
        assert len(read(tmp_path, "Sana\tMuoto\tPiirteet\n" + rows)) == 6


@given(st.permutations(["lemma", "form", "tags", "skip", "id", "-"]))
def test_the_option_names_and_skips_columns(tmp_path_factory, names):
    row = {"lemma": "go", "form": "went", "tags": "past"}
    text = "\t".join(row.get(name, "X") for name in names)
    found = read(tmp_path_factory.mktemp("x"), text, columns=",".join(names))
    assert found == [("go", "went", "past")]


def test_real_tables_with_their_forms_first_are_never_read_backwards(data, tmp_path):
    for path in sorted(data.glob("sigmorphon2018/*-train-[lm]*")):
        rows = read_table(path).triples
        text = "".join(f"{form}\t{lemma}\t{tags}\n" for lemma, form, tags in rows)
        try:
            assert read(tmp_path, text) == rows, path
        except InputError as error:
            assert "give --columns form,lemma,tags if so" in str(error)


def test_the_summary_says_how_the_file_was_read(tmp_path):
    text = "My verbs\nid\tlemma\tform\tpos\tfeats\n7\twalk\twalked\tV\tPST\n"
    said = run("compile", "-", "-o", tmp_path / "x.far", stdin=text).stderr
    assert "line 1 is set aside as a title: 'My verbs'" in said
    assert "lemma 'walk' (column 2), form 'walked' (column 3), tags 'V;PST' (columns 4, 5)" in said
    assert "column 1 (id) is left out" in said


def test_tags_in_two_cases_are_one_column():
    rows = read_table(sample("english")).triples
    rng = random.Random(0)
    mixed = [row._replace(tags=row.tags.lower()) if rng.random() < 0.2 else row for row in rows]
    assert Morphology.learn(mixed).archive.data == Morphology.learn(rows).archive.data


def test_tags_whose_case_tells_forms_apart_stay_apart():
    rows = [
        (w, w + end, tags) for w in ("ba", "ku", "mi") for end, tags in [("x", "V;P"), ("y", "V;p")]
    ]
    assert [Morphology.learn(rows).inflect("zo", tags) for tags in ("V;P", "V;p")] == ["zox", "zoy"]


def test_an_update_says_that_a_tag_is_new(english_far, tmp_path):
    done = run("update", english_far, "-", "-o", tmp_path / "x.far", stdin="ox\toxen\tN;PLL\n")
    assert "the tag 'PLL' is new; the nearest known tags are PL," in done.stderr


def test_an_update_knows_its_own_lemmas_in_either_column(english, tmp_path):
    (tmp_path / "x").write_text("goed\tgo\tV;PST\n")
    assert english.update(tmp_path / "x").inflect("go", "V;PST") == "goed"


@pytest.mark.parametrize(
    "tags",
    [
        ("NN", "NNS", "VBD", "VBZ"),
        ("NOUN;Sing", "NOUN;Plur", "VERB;Past", "VERB;Pres"),
        ("yks", "mon", "imperf", "prees"),
    ],
)
def test_nouns_that_are_verbs_too_do_not_make_every_noun_one(tags):
    nouns = [
        (w, w + end, t)
        for w in ("walk", "talk", "cat", "dog")
        for end, t in zip(("", "s"), tags, strict=False)
    ]
    verbs = [
        (w, w + end, t)
        for w in ("walk", "talk", "add")
        for end, t in zip(("ed", "s"), tags[2:], strict=True)
    ]
    morphology = Morphology.learn(nouns + verbs)
    assert [r.form for r in morphology.paradigm("cat")] in (["cat", "cats"], ["cats", "cat"])
    assert not morphology.knows("cated")
    assert len(morphology.paradigm("walk")) == 4
