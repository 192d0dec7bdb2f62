"""Compiling from treebanks, counts, frequency lists and lists with no tags."""

import math

import pytest
from conftest import ROOT, from_data, refusal, run, sample
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import Morphology, UnknownTagError, acceptor, best_output
from fst_analogy.formats.text.frequencies import to_counts
from fst_analogy.formats.triples import read_table

TREEBANK = ROOT / "tests" / "texts" / "english.conllu"
ENGLISH = read_table(sample("english")).triples


@pytest.fixture(scope="module")
def treebank():
    return Morphology.learn([TREEBANK, TREEBANK])


def saved(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8", newline="")
    return tmp_path / "file"


def test_a_treebank_gives_its_words_and_not_its_ranges_empty_nodes_or_missing_lemmas(treebank):
    assert treebank.analyze("saws")[0][::2] == ("saw", "NOUN;Number=Plur", "attested")
    assert treebank.inflect("-", "PUNCT") == "-"
    assert not any(map(treebank.knows, ["didn't", "elided", "wth", "_"]))


def test_a_capital_that_only_starts_a_sentence_is_not_learnt(treebank):
    assert treebank.inflect("dog", "NOUN;Number=Plur") == "dogs"
    found = treebank.inflections("the", "DET;Definite=Def")
    assert [r.form for r in found if r.source == "attested"] == ["the"]
    assert treebank.lemmatize_batch(["Dogs", "Bill", "bill"]) == ["dog", "Bill", "bill"]


def test_a_word_that_is_once_a_name_keeps_its_commoner_reading(tmp_path):
    text = TREEBANK.read_text() * 3 + "1\tThe\tThe\tPROPN\t_\t_\t0\troot\t_\t_\n"
    learnt = Morphology.learn(saved(tmp_path, text))
    assert [r.lemma for r in learnt.analyze("The", 2)] == ["the", "The"]
    assert learnt.inflect("the", "DET;Definite=Def") == "the"


def test_counts_weigh_the_readings_in_the_transducer(treebank):
    assert best_output(acceptor("general") @ treebank.fst("ANALYZE"))[0] == "general"
    assert best_output(acceptor("saw") @ treebank.fst("ANALYZE"))[0] == "see"
    assert math.exp(-treebank.analyze("saw")[0].cost) == pytest.approx(2 / 3, abs=0.1)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: text.replace("\n\n", "\n" + "\t" * 9 + "\n"),
        lambda text: text.replace("\t_\t_\n", "\t\t\n"),
    ],
)
def test_a_treebank_reads_the_same_as_people_save_it(change, tmp_path):
    changed = read_table(saved(tmp_path, change(TREEBANK.read_text())))
    assert changed.counted() == read_table(TREEBANK).counted()


def test_a_broken_line_of_a_treebank_is_named(tmp_path):
    path = saved(tmp_path, TREEBANK.read_text().replace("\tsaws\t", " saws "))
    assert "line 7: expected CoNLL-U's 10 fields" in refusal("compile", path, "-o", tmp_path / "x")


def test_a_treebank_and_a_table_compile_together():
    both = Morphology.learn([TREEBANK, sample("english")])
    assert both.lemmatize_batch(["mice", "n't"]) == ["mouse", "not"]
    assert both.lemmatize("mice", "NOUN") == "mouse"


@pytest.mark.parametrize(
    "text",
    [
        "lemma\tform\ttags\tcount\nlearn\tlearnt\tV;PST\t3\nlearn\tlearned\tV;PST\t1200\n",
        'freq,lemma,form,tags\n3,learn,learnt,V;PST\n"1,200",learn,learned,V;PST\n',
        "learn\tlearnt\tV;PST\t3\nlearn\tlearned\tV;PST\t1200\n",
        "learn\tlearnt\tV;PST\n" * 3 + "learn\tlearned\tV;PST\n" * 1200,
    ],
)
def test_the_commonest_variant_is_the_best_form(text, tmp_path):
    learnt = Morphology.learn(saved(tmp_path, text))
    assert learnt.inflect("learn", "V;PST") == "learned"
    assert learnt.update([("go", "went", "V;PST")]).archive.grid().counts[0][2] == [1200, 3]


def test_a_correction_comes_before_a_common_form(tmp_path):
    learnt = Morphology.learn(saved(tmp_path, "lemma,form,tags,count\ngo,goed,V;PST,1000000000\n"))
    assert learnt.update([("go", "went", "V;PST")], keep=True).inflect("go", "V;PST") == "went"


@pytest.mark.parametrize(
    "text",
    [
        "the\t9\ncats\t2\n",
        "word,count\nthe,9\ncats,2\n",
        "      9 the\n      2 cats\n",
        "the 9\ncats 2\n",
        "rank\tword\tfrequency\n1\tthe\t9\n2\tcats\t2\n",
        "the the the cats the the the\nthe the cats the\n",
    ],
)
def test_frequencies_are_read_as_people_write_them(text, tmp_path):
    assert to_counts(saved(tmp_path, text)) == {"the": 9, "cats": 2}


def test_each_word_of_a_list_with_no_counts_counts_once(tmp_path):
    assert to_counts(saved(tmp_path, "the\nof\nand\n")) == {"the": 1, "of": 1, "and": 1}


@pytest.mark.parametrize(("common", "rare"), [("leaf", "leave"), ("leave", "leaf")])
def test_frequencies_choose_among_lemmas_and_variants_and_outlast_an_update(common, rare):
    rows = [("leaf", "leaf", "N;SG"), ("leaf", "leaves", "N;PL"), ("leave", "leave", "V;NFIN")]
    rows += [("leave", "leaves", "V;3;SG"), ("x", rare + "z", "N;PL"), ("x", common + "z", "N;PL")]
    counts = {"leaves": 50, common: 900, rare: 4, common + "z": 2}
    learnt = Morphology.learn(rows, frequencies=counts).update([("y", "ys", "N;PL")])
    assert learnt.lemmatize("leaves") == common
    assert learnt.inflect("x", "N;PL") == common + "z"


def test_a_frequent_word_that_fits_no_paradigm_is_not_cut(english):
    counts = {"perhaps": 500, "this": 900, "thi": 1, "zorbs": 300, "zorb": 400}
    learnt = Morphology.learn(ENGLISH, frequencies=counts)
    assert english.lemmatize("perhaps") == "perhap"
    assert learnt.lemmatize_batch(["perhaps", "this", "zorbs"]) == ["perhaps", "this", "zorb"]
    assert best_output(acceptor("perhaps") @ learnt.fst("ANALYZE")) == ("perhaps", "_")
    assert not learnt.knows("perhaps")


@pytest.mark.parametrize("line", ["{}\t{}\n", "{},{}\n", "{}\t{}\t12\n", "{1}\t{0}\n"])
def test_a_list_of_lemmas_and_forms_needs_no_tags(line, tmp_path):
    learnt = Morphology.learn(saved(tmp_path, "".join(line.format(*row) for row in ENGLISH)))
    assert learnt.analyze("mice")[0][::2] == ("mouse", "_", "attested")
    assert learnt.lemmatize_batch(["zorbed", "zorbing"]) == ["zorb", "zorb"]


def test_words_beside_their_translations_are_no_such_list(tmp_path):
    path = saved(tmp_path, "perro\tdog\ngato\tcat\ncasa\thouse\n")
    assert "expected a lemma, a form and tags" in refusal("compile", path, "-o", tmp_path / "x")
    assert run("compile", path, "--columns", "lemma,form", "-o", tmp_path / "x").returncode == 0


def test_given_tags_keep_their_readings(treebank, english):
    assert treebank.lemmatize("saw", tags="NOUN") == "saw"
    assert treebank.lemmatize("saw", tags="V;PST") == "see"
    assert {r.tags for r in treebank.analyze("general", tags="adj")} == {"ADJ"}
    assert [r.tags for r in english.analyze("zorbs", 1, "NOUN|Number=Plur")] == ["N;PL"]
    assert english.analyze_batch(["Zorbs"], 1, tags="VERB")[0][0].tags.startswith("V;")


def test_tags_that_no_reading_has_are_given_up_in_turn(english):
    assert english.analyze("walked", 1, "VERB;PL")[0].tags.startswith("V;")
    assert english.analyze("perhaps", 1, "ADV")[0][::2] == ("perhaps", "_", "guessed")
    assert english.lemmatize("mice", "Case=Acc") == "mouse"
    with pytest.raises(UnknownTagError, match="NUON"):
        english.analyze("mice", tags="NUON")


@pytest.mark.parametrize("word", ["as", "his", "not", "Москва", "NASA"])
def test_a_word_unlike_the_tables_is_left_alone(english, word):
    assert english.analyze(word)[0][::2] == (word, "_", "guessed")
    assert english.inflect(word, "_") == word


@given(st.text("abcdeis", min_size=4, max_size=9))
def test_leaving_alone_is_always_among_the_answers(english, word):
    assert (word, word, "_") in [r[:3] for r in english.analyze(word, 200)]


def test_a_real_table_does_not_mangle_function_words(data):
    learnt = Morphology.learn(data / "sigmorphon2018" / "english-train-high")
    words = ["is", "this", "not", "was", "James"]
    assert learnt.lemmatize_batch(words) == words
    assert learnt.lemmatize("zorbs") == "zorb"


@pytest.mark.parametrize(
    ("name", "bare", "tagged"), [("en_partut", 96.5, 98.5), ("wo_wtb", 92.5, 94)]
)
def test_real_treebanks(data, name, bare, tagged):
    learnt = from_data(f"ud2.5/{name}-ud-train.conllu")
    scores = learnt.evaluate(data / "ud2.5" / f"{name}-ud-dev.conllu")
    assert scores["accuracy"] > bare
    assert scores["accuracy_given_upos"] > tagged
    assert scores["accuracy"] > scores["unseen_accuracy"] > 70


def test_a_table_given_twice_is_still_a_table(tmp_path):
    path = sample("english")
    once, twice = Morphology.learn(path), Morphology.learn([path, path])
    words = ["is", "was", "this", "walked", "Smith"]
    assert twice.lemmatize_batch(words) == once.lemmatize_batch(words)
    said = run("compile", path, path, "-o", tmp_path / "x.far").stderr
    assert "taken for a table; if they are counted from text, give --running-text" in said
    said = run("compile", path, "--running-text", "-o", tmp_path / "x.far").stderr
    assert "taken for running text" in said
    assert Morphology.load(tmp_path / "x.far").update().archive.manifest.is_corpus


def test_a_treebank_is_running_text_however_short():
    path = ROOT / "tests" / "texts" / "english.conllu"
    assert Morphology.learn(path).archive.manifest.is_corpus
    assert not Morphology.learn(path, running_text=False).archive.manifest.is_corpus
