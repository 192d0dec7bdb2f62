"""CoNLL-U, plain text, JSON lines and spaCy."""

import gzip
import json
import pickle
import resource
import subprocess
import sys

import pytest
from conftest import ROOT, refusal, run

from fst_analogy import InputError, Morphology

TREEBANK = ROOT / "tests" / "texts" / "english.conllu"


@pytest.fixture(scope="module")
def treebank_far(tmp_path_factory):
    path = tmp_path_factory.mktemp("archives") / "treebank.far"
    Morphology.learn([TREEBANK, TREEBANK]).save(path)
    return path


def line(form, lemma="_", upos="_", feats="_"):
    return f"1\t{form}\t{lemma}\t{upos}\tXP\t{feats}\t0\troot\t_\tKey=Value\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (line("saw"), line("saw", "see", "VERB", "Tense=Past")),
        (line("saw", upos="NOUN"), line("saw", "saw", "NOUN", "Number=Sing")),
        (line("saw", lemma="saw"), line("saw", "saw", "NOUN", "Number=Sing")),
        (line("saw", feats="Number=Sing|X=Y"), line("saw", "saw", "NOUN", "Number=Sing|X=Y")),
        (line("saw", "odd", "INTJ"), line("saw", "odd", "INTJ")),
        (line("12"), line("12", "12", "NUM")),
        (line("x" * 300), line("x" * 300, "x" * 300, "X")),
    ],
    ids=range(7),
)
def test_what_conllu_has_constrains_it_and_stays(treebank_far, before, after):
    assert run("analyze", treebank_far, "--format", "conllu", stdin=before).stdout == after


def test_all_else_in_conllu_passes_through(treebank_far, tmp_path):
    (path := tmp_path / "x.conllu.gz").write_bytes(gzip.compress(TREEBANK.read_bytes()))
    done = run("analyze", treebank_far, "--format", "conllu", path)
    assert done.stdout == TREEBANK.read_text().replace("wth\t_", "wth\twth")


def test_a_bad_line_of_conllu_is_named_and_kept(treebank_far):
    done = run("analyze", treebank_far, "--format", "conllu", stdin="no tabs\n" + line("-"))
    assert (done.returncode, done.stdout) == (1, "no tabs\n" + line("-", "-", "PUNCT"))
    assert "line 1: expected CoNLL-U" in done.stderr


def test_unimorph_tags_are_written_as_universal_ones(english_far):
    done = run(
        "analyze", english_far, "--format", "conllu", stdin=line("mice") + line("as", upos="ADP")
    )
    assert done.stdout == line("mice", "mouse", "NOUN", "Number=Plur") + line("as", "as", "ADP")


def test_text_is_cut_into_sentences_and_tokens(english_far):
    text = "Mice (well-known) ate 3.5 pies,\nsee http://example.org/news. Dogs don't\n\nwalk"
    done = run("analyze", english_far, "--text", "--format", "conllu", stdin=text)
    blocks = [block.splitlines() for block in done.stdout.split("\n\n")[:-1]]
    assert [[row.split("\t")[1] for row in block[2:]] for block in blocks] == [
        "Mice ( well-known ) ate 3.5 pies , see http://example.org/news .".split(" "),  # noqa: SIM905
        ["Dogs", "don't"],
        ["walk"],
    ]
    assert blocks[0][1] == "# text = Mice (well-known) ate 3.5 pies, see http://example.org/news."
    assert blocks[0][2].split("\t")[2:4] == ["mouse", "NOUN"]
    assert (
        run("analyze", english_far, "--text", "mice!").stdout == "mouse\tmice\tN;PL\n\n!\t!\t_\n\n"
    )


def test_a_bad_line_of_text_does_not_cost_the_sentence_before_it(english_far):
    done = run("analyze", english_far, "--text", "--format", "conllu", stdin=b"Mice went.\n\xff\n")
    assert (done.returncode, done.stdout.splitlines()[1]) == (1, "# text = Mice went.")
    assert "line 2" in done.stderr


@pytest.mark.parametrize("piece", ["a-", ".", "a.", "é'"])
def test_a_long_chain_is_cut_in_little_memory(english_far, piece):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))

    done = run("analyze", english_far, "--text", stdin=piece * 200_000, preexec_fn=cap)
    forms = [row.split("\t")[1] for row in done.stdout.splitlines() if row]
    assert (done.returncode, "".join(forms)) == (0, piece * 200_000)


def test_json_lines_answer_each_query(english_far):
    done = run("analyze", english_far, "--format", "jsonl", "--tags", "N", stdin='mice\n"\n\n')
    mice, quote, blank = map(json.loads, done.stdout.splitlines())
    assert (mice["lemma"], mice["readings"][0]["tags"]) == ("mouse", "N;PL")
    assert (quote, blank["lemma"]) == ({"form": '"', "lemma": '"', "readings": []}, None)
    went = json.loads(run("inflect", english_far, "go", "V;PST", "--format", "jsonl").stdout)
    assert went["readings"] == [{"form": went["form"], "cost": 0, "source": "attested"}]
    assert "unknown tag" in refusal("analyze", english_far, "--tags", "NUON", stdin="a\nb\n")


def test_evaluate_scores_tokens(treebank_far):
    gold = (
        line("saw", "see", "VERB", "Tense=Past") * 2
        + line("saw", "saw", "NOUN")
        + line("zz", "q", "X")
    )
    scores = json.loads(run("evaluate", treebank_far, "--json", stdin=gold).stdout)
    assert (scores["tokens"], scores["accuracy"], scores["accuracy_given_upos"]) == (4, 50, 75)
    assert (scores["unseen_tokens"], scores["unseen_accuracy"]) == (1, 0)


@pytest.fixture
def nlp(english, tmp_path):
    import spacy

    english.save(tmp_path / "english.far")
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "perhaps"}]], {"POS": "ADV"})
    nlp.add_pipe("fst_analogy", config={"archive": str(tmp_path / "english.far")})
    return nlp


TEXT, LEMMAS = "Mice  perhaps went.", ["mouse", " ", "perhaps", "go", "."]


@pytest.mark.xdist_group("spacy")
def test_spacy_lemmatises_under_its_own_tags_in_several_processes(nlp):
    docs = [nlp(TEXT), *nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)]
    assert [[token.lemma_ for token in doc] for doc in docs] == [LEMMAS] * 5
    assert [token.lemma_ for token in pickle.loads(pickle.dumps(nlp))(TEXT)] == LEMMAS


@pytest.mark.xdist_group("spacy")
def test_a_saved_pipeline_has_its_archive_and_needs_no_import(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "english.far").unlink()
    script = f"import spacy; print([t.lemma_ for t in spacy.load('pipeline')({TEXT!r})])"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == f"{LEMMAS}\n"


@pytest.mark.xdist_group("spacy")
def test_spacy_can_have_tags_filled_in(nlp):
    data = nlp.get_pipe("fst_analogy").to_bytes()
    component = nlp.replace_pipe("fst_analogy", "fst_analogy", config={"fill_tags": True})
    with pytest.raises(InputError, match="name an archive"):
        nlp("mice")
    component.from_bytes(data)
    assert [(t.pos_, str(t.morph)) for t in nlp("mice.")] == [
        ("NOUN", "Number=Plur"),
        ("PUNCT", ""),
    ]
