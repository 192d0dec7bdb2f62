"""Classes, questions for a speaker, and source that the real compilers take."""

import json
import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import ROOT, compiled, need_tool, run, sample
from test_grammar import SPANISH

from fst_analogy import LeftOutWarning, Morphology
from fst_analogy.formats.triples import read_table
from fst_analogy.interop import TagMap, export

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

ENDINGS = {"V;1": "o", "V;2": "as", "V;3": "a", "V;4": "amos", "V;5": "áis", "V;6": "an"}


def verbs(stems, vowel="a"):
    return [
        (f"{stem}{vowel}r", stem + ending.replace("a", vowel), tags)
        for stem in stems.split()
        for tags, ending in ENDINGS.items()
    ]


ROWS = [
    *verbs("cant bail mir habl"),
    *verbs("com beb corr", "e"),
    ("dar", "doy", "V;1"),
    *verbs("d")[1:],
]


def test_classes_come_largest_first_with_their_exceptions():
    first, second = Morphology.learn(ROWS[1:]).classes()
    assert (first.exemplar, first.members) == (
        "bailar",
        ["cantar", "bailar", "mirar", "hablar", "dar"],
    )
    assert first.exceptions == [("dar", "doy", "V;1")]
    assert (second.patterns["V;4"], second.forms["V;4"]) == ("~er → ~emos", "comemos")


def test_the_principal_part_is_the_cell_that_tells_classes_apart():
    rows = [
        (stem, stem + ending, tags)
        for stems, endings in (("bak tak nak", "e en en"), ("bok tok nok", "e er ern"))
        for stem in stems.split()
        for ending, tags in zip(endings.split(), ("N;DAT", "N;PL", "N;DAT;PL"), strict=True)
    ]
    lemma, part = Morphology.learn(rows).principal_parts()
    assert (lemma.entropy, part) == (pytest.approx(2 / 3), ("N", "N;PL", pytest.approx(0)))


def test_classes_as_a_table_a_page_and_json(tmp_path):
    Morphology.learn([*ROWS, ("<b>r", "<b>o", "V;1")]).save(path := tmp_path / "x.far")
    lines = run("classes", path).stdout.splitlines()
    start = lines.index("V_comer: 3 lemmas like comer")
    assert lines[start + 4].split() == ["V;4", "comemos", "~er", "→", "~emos"]
    assert lines[start + 7] == "    members: comer, beber, correr"
    page = run("classes", path, "--format", "html").stdout
    assert "~er → ~emos" in page and "&lt;b&gt;r" in page and "<b>r" not in page
    assert len(json.loads(run("classes", path, "-n", 1, "--format", "json").stdout)["classes"]) == 1


def test_questions_are_about_doubtful_lemmas_and_not_about_given_cells(tmp_path):
    Morphology.learn(ROWS[2:], lemmas=["vivir", "zzz"]).save(path := tmp_path / "x.far")
    asked = [line.split("\t") for line in run("elicit", path, "-n", 2).stdout.splitlines()]
    assert {lemma for lemma, _, _ in asked} == {"vivir", "zzz"}
    assert len({(r.lemma, r.tags) for r in Morphology.load(path).elicit(99)}) == 2 + 2 * len(
        ENDINGS
    )
    assert Morphology.learn(ROWS).elicit() == []


def test_elicited_answers_teach_more_than_random_ones(data):
    rows = read_table(data / "sigmorphon2018" / "friulian-train-high").triples
    lemmas = sorted({row.lemma for row in rows})[:100]
    gold = {(row.lemma, row.tags): row for row in rows if row.lemma in lemmas}
    shuffled = random.Random(0).sample(list(gold.values()), 300)
    learnt = Morphology.learn(shuffled[:150], lemmas=lemmas)
    for _ in range(3):
        learnt = learnt.update(
            [gold[r.lemma, r.tags] for r in learnt.elicit(50) if (r.lemma, r.tags) in gold]
        )
    ours, chance = (
        100 - each.evaluate(gold.values())["accuracy"]
        for each in (learnt, Morphology.learn(shuffled, lemmas=lemmas))
    )
    assert ours < 0.6 * chance


def lexicon(morphology):
    rows = (morphology.paradigm(lemma) for lemma in set(morphology.archive.grid().lemmas))
    return {
        (morphology.spell(r.lemma, r.tags), r.form)
        for row in rows
        for r in row
        if r.source != "guessed"
    }


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


def by_hfst(folder):
    need_tool("hfst-lexc", "hfst")
    output("hfst-lexc", "-q", "x.lexc", "-o", "x.hfst", cwd=folder)
    listed = output(
        "hfst-fst2strings", "-X", "obey-flags", "-X", "quote-special", "x.hfst", cwd=folder
    )
    pairs = (line.replace("@_SPACE_@", " ").split(":") for line in listed.splitlines())
    return {tuple(side.replace("@_COLON_@", ":") for side in pair) for pair in pairs}


def by_foma(folder):
    need_tool("foma", "foma")
    output(
        "foma",
        "-q",
        "-e",
        "read lexc x.lexc",
        "-e",
        "eliminate flags",
        "-e",
        "print pairs > pairs",
        "-s",
        cwd=folder,
    )
    return {tuple(line.split("\t")) for line in (folder / "pairs").read_text().splitlines()}


def by_lttoolbox(folder):
    need_tool("lt-comp", "lttoolbox-dev")
    need_tool("hfst-txt2fst", "hfst")
    output("lt-comp", "rl", "x.dix", "x.bin", cwd=folder)
    (folder / "att").write_text(output("lt-print", "-H", "x.bin", cwd=folder).replace("\t\n", "\n"))
    output("hfst-txt2fst", "att", "-o", "x.hfst", cwd=folder)
    listed = output("hfst-fst2strings", "-X", "quote-special", "x.hfst", cwd=folder)
    pairs = (line.replace("@_SPACE_@", " ").split(":") for line in listed.splitlines())
    return {tuple(side.replace("@_COLON_@", ":") for side in pair) for pair in pairs}


def check_sources(morphology, folder):
    for target in "lexc", "dix":
        export(morphology, target, folder / f"x.{target}")
    assert by_hfst(folder) == by_foma(folder) == lexicon(morphology)
    need_tool("apertium-validate-dictionary", "apertium-dev")
    assert output("apertium-validate-dictionary", "x.dix", cwd=folder) == ""
    symbols = ElementTree.parse(folder / "x.dix").iter("sdef")
    ours = {f"<{s.get('n')}>": f"<{s.get('c', s.get('n'))}>" for s in symbols}
    assert lexicon(morphology) == {
        (re.sub("<[^<>]+>", lambda tag: ours[tag[0]], analysis), form)
        for analysis, form in by_lttoolbox(folder)
    }


def test_any_tag_makes_a_valid_dix(tmp_path):
    tags = ["V;3", "V;p3", "N;Case=Nom", "N;Case_Nom", "N;IN+ESS", "N;-x", "N;падеж", "N;a&b"]
    learnt = Morphology.learn([("go", f"go{chr(97 + n)}", own) for n, own in enumerate(tags)])
    with pytest.warns(LeftOutWarning, match="3 is p3_, Case=Nom is Case_Nom_"):
        check_sources(learnt, tmp_path)


@pytest.mark.parametrize("target", ["foma", "lexc"])
def test_foma_finds_a_letter_with_combining_marks(target, tmp_path):
    need_tool("flookup", "foma")
    # The plural adds a mark to the stem's last letter, and the diminutive has marks of its own.
    rows = [
        (stem, prefix + stem + suffix, tags)
        for stem in ("bɛ\u0303ta", "kɔ", "mɔ\u0303", "ɔlɛ")
        for prefix, suffix, tags in [("", "\u0301", "N;PL"), ("n\u0329", "ɛ\u0303", "N;DIM")]
    ]
    export(Morphology.learn(rows), target, tmp_path / "x")
    if target == "lexc":
        output("foma", "-q", "-e", "read lexc x", "-e", "save stack x", "-s", cwd=tmp_path)
    for lemma, form, tags in rows:
        analysis = f"{lemma}<{tags.replace(';', '><')}>"
        for options, query, answer in ([], form, analysis), (["-i"], analysis, form):
            command = ["flookup", "-x", *options, tmp_path / "x"]
            assert subprocess.check_output(command, input=query + "\n", text=True).split() == [
                answer
            ]


@pytest.mark.parametrize("language", ["spanish", "german"])
def test_sources_compile_to_the_lexicon(language, tmp_path):
    check_sources(Morphology.learn(read_table(sample(language)).triples[::2]), tmp_path)


def test_words_in_sources_stay_text(tmp_path):
    words = [
        "a!b",
        "x;y",
        "100%",
        "a:b",
        "END",
        "Lexicon",
        "R&D",
        'a"b',
        "a b",
        "#1",
        "a--b",
        "@x@",
        "a<b",
    ]
    check_sources(
        Morphology.learn([(w, w + "0s", "N;1.PL") for w in words] + [("b", "b", "N;SG")]), tmp_path
    )


@pytest.mark.parametrize(
    "language", ["swahili-train-medium", "spanish-train-low", "german-train-low"]
)
def test_real_languages_compile_to_the_lexicon(data, language, tmp_path):
    check_sources(Morphology.learn(data / "sigmorphon2018" / language), tmp_path)
    assert ("@U.Prefix" in (tmp_path / "x.lexc").read_text()) == language.startswith("swahili")


def test_a_source_is_short_and_marks_what_is_unsure(tmp_path):
    stems = " ".join(a + b + c for a in "bcdfglmpt" for b in "aiou" for c in "lmnt")
    rivals = [("baz", "bazo", "V;1"), ("daz", "dazi", "V;1"), ("gaz", "gazu", "V;1")]
    export(Morphology.learn(verbs(stems) + rivals, lemmas=["zzz"]), "lexc", tmp_path / "x.lexc")
    text = (tmp_path / "x.lexc").read_text()
    assert "balar:bal V_balar ;\n" in text
    assert re.search(r"^zzz.* ! unsure: zzz", text, re.MULTILINE)
    assert text.count("\n") < len(verbs(stems)) / 4


def test_a_tag_map_gives_a_source_its_tags(tmp_path):
    giella = TagMap([("+N", "N"), ("+Sg", "SG"), ("+Pl", "PL")])
    with pytest.warns(LeftOutWarning, match="are left out"):
        export(compiled("english"), "lexc", tmp_path / "x.lexc", tag_map=giella)
    assert ("mouse+N+Pl", "mice") in by_hfst(tmp_path)
    compiled("spanish").save(tmp_path / "x.far")
    tags = ROOT / "grammars" / "apertium" / "tags.tsv"
    run("export", tmp_path / "x.far", "--to", "dix", "--tag-map", tags, "-o", tmp_path / "x.dix")
    assert ("pensar<vblex><pri><p1><sg>", "pienso") in by_lttoolbox(tmp_path)


def test_a_subclass_includes_what_it_shares_with_its_parent(tmp_path):
    learnt = Morphology.learn(SPANISH)
    check_sources(learnt, tmp_path)
    lexc = (tmp_path / "x.lexc").read_text()
    assert "cerrar:cierr V_pensar_e_ie ;\n" in lexc
    assert "LEXICON V_pensar_e_ie ! a subclass of V_cantar; the stem with e → ie\n" in lexc
    assert lexc.count(":amos # ;") == (tmp_path / "x.dix").read_text().count("<l>amos</l>") == 1


def test_a_source_carries_the_genders_of_a_sheet(tmp_path):
    sheet = tmp_path / "x.csv"
    nouns = ["Band,n,Band,Bänder", "Band,m,Band,Bände", "Tag,m,Tag,Tage", "Arm,m,Arm,Arme"]
    nouns += ["Kind,n,Kind,Kinder", "Bild,n,Bild,Bilder"]
    sheet.write_text("pos,lemma,gender,SG,PL\n" + "".join(f"noun,{row}\n" for row in nouns))
    learnt = Morphology.learn(sheet)
    for target in "lexc", "dix":
        export(learnt, target, tmp_path / f"x.{target}")
    assert by_hfst(tmp_path) == by_foma(tmp_path) == by_lttoolbox(tmp_path)
    assert by_hfst(tmp_path) > {("Band<N><n><PL>", "Bänder"), ("Band<N><m><PL>", "Bände")}
    tag_map = TagMap([("+N", "N"), ("+Sg", "SG"), ("+Pl", "PL"), ("+Msc", "m")])
    with pytest.warns(LeftOutWarning, match="lacks the traits n,"):
        export(learnt, "lexc", tmp_path / "x.lexc", tag_map=tag_map, overwrite=True)
    assert by_hfst(tmp_path) > {("Band+N+Pl", "Bänder"), ("Band+N+Msc+Pl", "Bände")}
