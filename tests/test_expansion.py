"""`expand` gives the likely forms of a word's lemmas, and nothing for a lemma that is a guess."""

import pytest
from conftest import LANGUAGES, compiled, from_data, half_filled, refusal, run

from fst_analogy import InputError, Morphology
from fst_analogy.interop import export


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_attested_form_gives_its_whole_paradigm(language):
    morphology = half_filled(language)
    for cell in [cell for cell in morphology.cells() if cell.source == "attested"][::5]:
        found = morphology.expand(cell.form, min_probability=0)
        part = cell.tags.split(";")[0].split(".")[0]
        row = {r.form for r in morphology.paradigm(cell.lemma) if r.tags.startswith(part)}
        assert found[0] == cell.form
        assert len(found) == len(set(found))
        assert row | {cell.lemma} <= set(found)
        lemmas = {reading.lemma for reading in morphology.analyze(cell.form)}
        assert all(lemmas & {r.lemma for r in morphology.analyze(form, 50)} for form in found)


@pytest.mark.parametrize("word", ["desde", "instagrameamos", "pensa", "Madrid", "12", "a@b.es"])
def test_a_suspected_lemma_gives_nothing(word):
    assert compiled("spanish").expand(word) == [word]


def test_a_query_is_taken_as_people_type_it():
    spanish = compiled("spanish")
    for typed in "Pienso", "PIENSO", " pienso\n", "pensare":
        assert {typed.strip(), "pensar", "pensamos"} <= set(spanish.expand(typed))
    assert spanish.expand(" ") == []


def test_a_higher_least_probability_gives_fewer_forms():
    spanish = half_filled("spanish")
    attested = {r.form for r in spanish.paradigm("pensar") if r.source == "attested"}
    assert set(spanish.expand("pensar", 1)) == attested | {"pensar"} < set(spanish.expand("pensar"))
    with pytest.raises(InputError, match="from 0 to 1"):
        spanish.expand("pienso", 2)


def test_unnamed_parts_of_speech_do_not_mix():
    rows = [(noun, noun + "s", "plural") for noun in ("dog", "cat", "hat", "pen")]
    rows += [(verb, verb + "ed", "past") for verb in ("walk", "talk", "jump", "kick")]
    assert Morphology.learn(rows).expand("dogs") == ["dogs", "dog"]


def test_a_lemma_that_is_only_another_lemmas_form_is_expanded_too():
    rows = [("see", "saw", "V;PST"), ("see", "sees", "V;PRS")]
    rows += [("saw", "sawed", "V;PST"), ("saw", "saws", "V;PRS")]
    assert set(Morphology.learn(rows).expand("saw")) == {"saw", "see", "sees", "sawed", "saws"}


def test_a_treebanks_irregular_words_are_expanded(data):
    english = from_data("ud2.5/en_partut-ud-train.conllu")
    assert {"be", "is", "were", "been"} <= set(english.expand("was"))


def test_the_command_answers_from_an_image_as_from_its_archive(english, english_far, tmp_path):
    export(english, "lookup", tmp_path / "x.fsta")
    expected = "".join("\t".join(english.expand(w)) + "\n" for w in ("mice", "", "zorbed"))
    for path in english_far, tmp_path / "x.fsta":
        assert run("expand", path, stdin="mice\n\nzorbed\n").stdout == expected
    export(english, "lookup", tmp_path / "y.fsta", "ANALYZE")
    assert "needs both" in refusal("expand", tmp_path / "y.fsta", stdin="a\nb\n")
