"""The native lookup and stock Pynini must give the same best answer."""

import json
import math
import random
import subprocess
import sys
from collections import Counter

import pynini
import pytest
from conftest import LANGUAGES, compiled, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import InputError, Morphology, acceptor, best_output
from fst_analogy.archive.halves import split
from fst_analogy.archive.weights import GUESSED, TIER
from fst_analogy.formats.triples import read_table
from fst_analogy.runtime.oddities import oddity
from fst_analogy.runtime.spelling import key

# Nothing of ours but the archive.
STOCK = """
import json, sys, pynini
far = pynini.Far(sys.argv[1])
fsts = {key: far[key] for key in ("ANALYZE", "INFLECT")}
def best(key, text):
    lattice = pynini.accep(pynini.escape(text)) @ fsts[key]
    return pynini.shortestpath(lattice).string() if lattice.num_states() else None
json.dump([best(*query) for query in json.load(sys.stdin)], sys.stdout)
"""


def spelled(lemma, tags):
    return lemma + "".join(f"<{tag}>" for tag in tags.split(";"))


def best(readings, side):
    for reading in readings[:1]:
        return reading.form if side == "form" else spelled(reading.lemma, reading.tags)
    return None


def check_in_another_process(morphology, path, pairs, forms):
    morphology.save(path)
    loaded = Morphology.load(path, "ignore")
    # The library spells a query's tags as the column that it asks does. It puts them in order,
    # drops those that the table lacks, and adds any that belong to the lemma, such as a gender.
    answers = (loaded.knows_tags(tags) and loaded.inflections(w, tags, 1) for w, tags in pairs)
    pairs = [
        (w, found[0].tags if found else tags)
        for (w, tags), found in zip(pairs, answers, strict=True)
    ]
    queries = [("INFLECT", spelled(*pair)) for pair in pairs] + [("ANALYZE", f) for f in forms]
    # Where the tags have no column, stock Pynini must find no path either.
    columns, readings = set(loaded.archive.manifest.columns), loaded.lookup.inflector.readings
    ours = [best(readings(w, tags, 1), "form") if tags in columns else None for w, tags in pairs]
    ours += [best(loaded.lookup.analyzer.readings(form, 1), "analysis") for form in forms]
    command = [sys.executable, "-c", STOCK, path]
    stock = subprocess.run(command, input=json.dumps(queries), capture_output=True, text=True)
    assert json.loads(stock.stdout) == ours
    # The library may differ only where the word has capitals, or the table another spelling of it.
    public = loaded.inflect_batch(pairs)
    public += [best(readings, "analysis") for readings in loaded.analyze_batch(forms, 1)]
    words = [lemma for lemma, _ in pairs] + forms
    table = {*loaded.archive.grid().lemmas, *loaded.fst("LEXICON").paths().ostrings()}
    table.update(split(loaded.fst("ANALYZE"), TIER * GUESSED)[0].paths().istrings())
    keys = Counter(map(key, table))
    for word, one, other in zip(words, ours, public, strict=True):
        assert one == other or word != word.lower() or keys[key(word)] > (word in table), word


@pytest.mark.parametrize("language", LANGUAGES)
def test_samples(language, tmp_path):
    rows = read_table(sample(language), sample(language, "gold")).triples
    rng = random.Random(0)

    def mutate(word):
        at = rng.randrange(len(word))
        return (word[:at] + rng.choice(["", "a", "ž", "語", "st"]) + word[at + 1 :] or "a").lower()

    pairs = [(w, r.tags) for r in rows for w in (r.lemma, mutate(r.lemma))]
    forms = [w for r in rows for w in (r.form, mutate(r.form))]
    check_in_another_process(compiled(language), tmp_path / "x.far", pairs, forms)


@pytest.mark.parametrize("language", ["arabic", "navajo", "hungarian", "swahili"])
def test_real_languages(language, data, tmp_path):
    folder = data / "sigmorphon2018"
    morphology = Morphology.learn(folder / f"{language}-train-low")
    rows = read_table(folder / f"{language}-dev").triples[:250]
    pairs = [(r.lemma, r.tags) for r in rows]
    check_in_another_process(morphology, tmp_path / "x.far", pairs, [r.form for r in rows])


words = st.text("abté<", min_size=1, max_size=5)
tags = st.sampled_from(["N;SG", "N;PL", "N;PL;DAT", "N;SG;GEN", "V;PST"])
tables = st.lists(st.tuples(words, words, tags), min_size=1, max_size=25)


@st.composite
def affixing_tables(draw):
    """Rows with something to generalise: prefixes, suffixes and a vowel change."""
    affix = st.text("abté", max_size=2)
    rules = draw(st.lists(st.tuples(affix, affix, st.booleans(), tags), min_size=1, max_size=6))
    return [
        (lemma, before + (lemma.replace("a", "é", 1) if ablaut else lemma) + after, cell)
        for lemma in draw(st.lists(words, min_size=1, max_size=25))
        for before, after, ablaut, cell in draw(
            st.lists(st.sampled_from(rules), min_size=1, max_size=3)
        )
    ]


def ranked(lattice):
    """Each output's least weight, lightest first."""
    weights = {}
    for _, text, weight in lattice.paths().items():
        weights[text] = min(float(weight), weights.get(text, float("inf")))
    return sorted(weights.values())


@settings(max_examples=120)
@given(tables | affixing_tables(), st.lists(words, min_size=8, max_size=8))
def test_any_table_gives_one_shortest_path_and_the_kernel_finds_it(rows, others):
    morphology = Morphology.learn(rows)
    inflector, analyser = morphology.fst("INFLECT"), morphology.fst("ANALYZE")
    for lemma, form, cell in rows:
        assert (lemma, form, cell) in [r[:3] for r in morphology.inflections(lemma, cell, 99)]
        assert (lemma, form, cell) in [r[:3] for r in morphology.analyze(form)]
    for word in {*others, *rows[0][:2]}:
        lattices = [acceptor(word) @ analyser]
        found = morphology.analyze(word, 1)
        # A transducer cannot tell a symbol from a letter, so it guesses for both.
        if found or not oddity(word):
            assert best_output(lattices[0]) == (found[0][:3:2] if found else None)
        assert sum(math.exp(-r.cost) for r in morphology.analyze(word, 99)) <= 1 + 1e-6
        for cell in morphology.info()["columns"]:
            lattices.append(acceptor(word, cell) @ inflector)
            assert best_output(lattices[-1]) == (morphology.inflect(word, cell), "")
            assert len(morphology.inflections(word, cell, 999)) == len(ranked(lattices[-1]))
        for weights in map(ranked, lattices):
            assert len(weights) < 2 or weights[0] < weights[1]


def test_inflect_is_the_lexicon_and_the_guesser(english):
    lexicon, guesser = english.fst("LEXICON"), english.fst("GUESSER")
    assert best_output(acceptor("go", "V;PST") @ lexicon) == ("went", "")
    assert best_output(acceptor("žorb", "V;PST") @ lexicon) is None
    assert best_output(acceptor("žorb", "V;PST") @ guesser) == ("žorbed", "")
    union = pynini.union(lexicon, guesser)
    for lemma in "go", "žorb":
        query = acceptor(lemma, "V;PST")
        assert ranked(query @ union) == ranked(query @ english.fst("INFLECT"))


@pytest.mark.parametrize("key", ["INFLECT", "ANALYZE"])
def test_the_lexicon_and_then_the_guesser_answer_as_the_whole_does(english, key):
    (lexicon, guesser), whole = english.halves(key), english.fst(key)
    for word in "go", "went", "žorb", "žorbed":
        query = acceptor(word, None if key == "ANALYZE" else "V;PST")
        known = best_output(query @ lexicon)
        assert (known or best_output(query @ guesser)) == best_output(query @ whole)
        assert bool(known) == (word == "go" or (word, key) == ("went", "ANALYZE"))


@pytest.mark.parametrize("key", ["INFLECT", "ANALYZE", "GUESSER"])
@pytest.mark.parametrize(("low", "high"), [(0, 100), (0, 1), (-50, 0), (0, 1e6)])
def test_weights_fit_a_range_and_keep_their_order(english, key, low, high):
    own, scaled = english.fst(key), english.fst(key, weights=(low, high))
    for word in "go", "mice", "kilogram", "žorbed", "wisdom tooth":
        query = acceptor(word, None if key == "ANALYZE" else "V;PST")
        assert best_output(query @ scaled) == best_output(query @ own)
        weights = ranked(query @ scaled)
        assert len(weights) == len(ranked(query @ own))
        assert low <= weights[0] and weights[-1] < high


def test_a_guess_can_beat_a_pass_through(english, tmp_path):
    query = acceptor("kilogram", "N;PL")
    passing = pynini.cross(query, "kilogram") + pynini.accep("", weight=20)
    assert best_output(query @ (english.fst() | passing)) == ("kilogram", "")
    english.save(tmp_path / "x.far")
    run("export", tmp_path / "x.far", "--to", "fst", "--weights", 0, 20, "-o", tmp_path / "x.fst")
    for fst in english.fst(weights=(0, 20)), pynini.Fst.read(str(tmp_path / "x.fst")):
        assert best_output(query @ (fst | passing)) == ("kilograms", "")
    with pytest.raises(InputError, match="two rising numbers"):
        english.fst(weights=(5, 5))
    with pytest.raises(InputError, match="too close"):
        english.fst(weights=(1000, 1000.1))
