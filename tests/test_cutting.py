"""Cutting plain text with an archive. The sentences and tables here are model-labelled."""

import re
from functools import cache
from itertools import groupby

import pytest
from conftest import compiled, from_data, run
from hypothesis import given, settings
from hypothesis import strategies as st
from test_treebanks import ud_tool

from fst_analogy import InputError, Morphology


def treebank(tmp_path, *sentences):
    """A `+` glues two tokens. A token is `form`, `form/lemma`, or `form=word,word`."""
    lines = []
    for sentence in sentences:
        number = 0
        for token, glue in re.findall(r"([^ +]+)([ +]?)", sentence):
            misc, (text, _, words) = "SpaceAfter=No" if glue == "+" else "_", token.partition("=")
            if words := words and words.split(","):
                lines.append(
                    f"{number + 1}-{number + len(words)}\t{text}" + "\t_" * 7 + f"\t{misc}"
                )
            for word in words or [text]:
                number, (form, _, lemma) = number + 1, word.partition("/")
                fields = [str(number), form, lemma or form, "X", "_", "_", "0", "root", "_"]
                lines.append("\t".join([*fields, "_" if words else misc]))
        lines.append("")
    (path := tmp_path / "x.conllu").write_text("\n".join(lines) + "\n")
    return path


def forms(morphology, text):
    return " ".join(word.form for word in morphology.analyze_text(text))


def lemmas(morphology, text):
    return " ".join(word.lemma for word in morphology.analyze_text(text))


def table(*pairs):
    return Morphology.learn([(*pair.split("/")[::-1], f"X;T{n}") for n, pair in enumerate(pairs)])


def from_treebank(name):
    return from_data(f"ud2.5/{name}-ud-train.conllu")


def test_clitics_and_elisions_that_a_table_has_are_cut_off():
    clitics = {"we": "we", "'re": "be", "it": "it", "'s": "be", "n't": "not", "o'clock": "o'clock"}
    rows = [(lemma, form, "V;NFIN") for form, lemma in (clitics | {"do": "do"}).items()]
    english = compiled("english").update(rows, keep=True)
    assert lemmas(english, "We're sure it’s good, don't") == "we be sure it be good , do not"
    assert forms(english, "Zorblax's o'clock O'Brien") == "Zorblax 's o'clock O'Brien"
    french = table("l'/le", "n'/ne", "est/être", "arbre/arbre", "aujourd'hui/aujourd'hui")
    assert (
        forms(french, "L'arbre n’est l'hôtel aujourd'hui.")
        == "L' arbre n’ est l' hôtel aujourd'hui ."
    )


def test_known_numbers_with_endings_and_abbreviations_stay_whole():
    learnt = table("1991-ben/1991", "1987'de/1987", "ben/ben", "e.g./e.g.", "1,000/1,000")
    assert lemmas(learnt, "(1991-ben 1987'de, e.g. 1,000,000.") == "( 1991 1987 , e.g. 1,000,000 ."


@pytest.mark.parametrize(
    ("pairs", "text", "expected"),
    [
        (
            "手紙/手紙 を/を 書きます/書く 書き/書き ます/ます",
            "手紙を書きます。",
            "手紙 を 書く 。",
        ),
        ("手紙/手紙 を/を 書きます/書く", "テレビを書きます", "テレビ を 書く"),
        ("ฉัน/ฉัน กิน/กิน ข้าว/ข้าว", "ฉันกินข้าว ฉันชอบข้าว", "ฉัน กิน ข้าว ฉัน ชอบ ข้าว"),
        ("我/我 喜欢/喜欢 北京/北京 北京大学/北京大学", "我喜欢北京大学", "我 喜欢 北京大学"),
    ],
)
def test_a_script_without_spaces_is_cut_by_the_lexicon(pairs, text, expected):
    assert lemmas(table(*pairs.split()), text) == expected


@pytest.mark.parametrize(
    "expected",
    ["माता-पिता|,", "10\u202f000|€", "'|apple|'", "«|3.5|%|»", "well-known|...", "B2B|!", "a|--|b"],
)
def test_without_known_words_unicode_decides(english, expected):
    assert [w.form for w in english.analyze_text(expected.replace("|", ""))] == expected.split("|")


def test_a_narrow_space_before_punctuation_is_a_space(english):
    assert forms(english, "mice\u202f! 10\u202fkm") == "mice ! 10 km"


def test_a_treebanks_habits_overrule_unicode_and_outlast_an_update(tmp_path):
    hyphens = [
        f"{a}+-+{b}" for a, b in zip("long well far red", "term known off hot", strict=False)
    ]
    hyphens = [f"x{words}x" for words in hyphens if " " not in words]
    path = treebank(tmp_path, " ".join(hyphens), "e-mail du=de,le can+not no+. no+. no.")
    learnt = Morphology.learn(path)
    for each in learnt, learnt.update([("go", "went", "X")]):
        assert (
            forms(each, "blue-green e-mail Du Cannot no.")
            == "blue - green e-mail De le Can not no ."
        )


def test_the_words_of_a_multiword_token_share_its_offsets(tmp_path):
    learnt = Morphology.learn(treebank(tmp_path, "στο=σ/σε,το/ο σπίτι+."))
    assert [word[:4] for word in learnt.analyze_text(" Στο σπίτι.")] == [
        (1, 4, "Σ", "σε"),
        (1, 4, "το", "ο"),
        (5, 10, "σπίτι", "σπίτι"),
        (10, 11, ".", "."),
    ]
    learnt.save(tmp_path / "x.far")
    done = run("analyze", tmp_path / "x.far", "--text", "--format", "conllu", stdin="στο, στο")
    assert [line.split("\t")[:2] for line in done.stdout.splitlines()[2:6]] == [
        ["1-2", "στο"],
        ["1", "σ"],
        ["2", "το"],
        ["3", ","],
    ]


@given(st.text("ab A.-'’@:/é語の。1\n\u202f\u0301İ<", max_size=30))
def test_the_offsets_cover_every_character_once(text):
    spans = [span for span, _ in groupby(w[:2] for w in compiled("english").analyze_text(text))]
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert all(w.form == text[w.start : w.end] for w in compiled("english").analyze_text(text))


def test_what_is_no_text_is_refused(english):
    with pytest.raises(InputError, match="U\\+0001"):
        english.analyze_text("mice \x01")


@pytest.mark.xdist_group("treebanks")
@pytest.mark.xdist_group("treebanks")
@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("en_partut", "We're sure it's good", "we be sure it be good"),
        ("en_partut", "the company's report; don't", "the company 's report ; do not"),
        ("en_partut", "That's Zorblax's", "that be Zorblax 's"),
        ("tr_imst", "Milano'yu Kocaeli'ne Bolu'yu Londra'nın", "Milano Kocaeli Bolu Londra"),
        ("tr_imst", "1987'de 2031'de", "1987 2031"),
    ],
)
def test_text_is_cut_as_its_treebank_would(data, name, text, expected):
    assert lemmas(from_treebank(name), text) == expected


@pytest.mark.parametrize(("name", "floor"), [("ta_ttb", 80), ("wo_wtb", 91)])
def test_plain_text_is_scored_as_universal_dependencies_does(data, name, floor, tmp_path):
    from_treebank(name).save(tmp_path / "x.far")
    gold = data / "ud2.5" / f"{name}-ud-dev.conllu"
    text = "\n\n".join(re.findall(r"(?m)^# text = (.*)", gold.read_text()))
    output = run("analyze", tmp_path / "x.far", "--text", "--format", "conllu", stdin=text).stdout
    # The scorer needs a tree, so every word is made to depend on the first.
    head = lambda m: f"{m[1]}{m[2]}\t{int(m[1] != '1')}\t"  # noqa: E731
    (tmp_path / "x").write_text(re.sub(r"(?m)^(\d+)((?:\t[^\t]+){5})\t_\t", head, output))
    theirs = dict(
        re.findall(
            r"(?m)^(\w+) *\|.*?\|.*?\| *([\d.]+)",
            ud_tool("udeval", "-v", gold, tmp_path / "x").stdout,
        )
    )
    ours = dict(
        map(
            str.split,
            run("evaluate", tmp_path / "x.far", gold, "--task", "text").stdout.splitlines(),
        )
    )
    for own in "Tokens", "Words", "Lemmas", "UPOS":
        assert float(ours[f"{own.lower()}_f1"]) == pytest.approx(float(theirs[own]), abs=0.011)
    assert float(ours["lemmas_f1"]) > floor


@settings(max_examples=400)
@given(st.lists(st.text("aAé.,'(-", min_size=1, max_size=5), max_size=8))
def test_a_chunk_is_cut_alike_whatever_came_before_it(chunks):
    seasoned = dotted_words().text
    for chunk in chunks:
        assert seasoned.cut(chunk) == Morphology(dotted_words().archive).text.cut(chunk)


@cache
def dotted_words():
    return Morphology.learn([(word, word, "N") for word in ("a.", "'a", "é.a", "aa", "..", "A-")])
