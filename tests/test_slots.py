"""Combinations of tags that a table lacks, and the chains of slots that spell them out."""

import json
import random
import subprocess
import sys
from itertools import product

import pytest
from conftest import compiled, run, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import Affix, Morphology, acceptor, best_output
from fst_analogy.compiler.transducers import Transducers
from fst_analogy.equations.equation import Alphabet
from fst_analogy.formats.triples import read_table
from fst_analogy.grammar import chain_rules, to_json
from fst_analogy.grammar.chain import AFTER_VOWEL, YES, Slot
from fst_analogy.grammar.chain_learning import Row, find_groups, learn_chain

# A made-up language. `A` is a or e by the vowel before it, and `(n)` stands only after a vowel.
NUMBERS = {"SG": "", "PL": "lAr"}
POSSESSORS = {"": "", "PSS1S": "(n)im", "PSS2S": "(n)isk", "PSS3S": "(n)ot", "PSS1P": "(n)ipAs"}
CASES = {"NOM": "", "ACC": "gA", "DAT": "rAp", "LOC": "stA", "ABL": "dAn", "INS": "wAl"}
CELLS = [";".join(filter(None, ("N", *own))) for own in product(NUMBERS, POSSESSORS, CASES)]


def stems(count, seed=0):
    rng, found = random.Random(seed), {}
    while len(found) < count:
        vowel = rng.choice(["ao", "ei"])
        syllables = (rng.choice("bdlmprs") + rng.choice(vowel) for _ in range(3))
        found["".join(syllables) + rng.choice(["", "", "k", "m", "s"])] = None
    return list(found)


def suffixed(word, tags):
    for tag in tags.split(";")[1:]:
        affix = (NUMBERS | POSSESSORS | CASES)[tag]
        if not (affix := affix.replace("(n)", "n" if word[-1] in "aeio" else "")):
            continue
        word = word[:-1] + "g" if word[-1] == "k" and affix[0] in "aeio" and tag[0] == "P" else word
        for letter in affix:
            is_back = next(c for c in reversed(word) if c in "aeio") in "ao"
            word += ("a" if is_back else "e") if letter == "A" else letter
    return word


def suffixing_rows(cells, count=1500):
    rng, lemmas = random.Random(0), stems(300)
    pairs = {(rng.choice(lemmas), rng.choice(cells)): None for _ in range(count)}
    return [(lemma, suffixed(lemma, tags), tags) for lemma, tags in pairs]


UNSEEN = ["N;PL;PSS1S;ABL", "N;SG;PSS3S;DAT", "N;PL;PSS1P;INS", "N;PL;LOC"]


@pytest.fixture(scope="module")
def suffixing():
    return Morphology.learn(suffixing_rows([cell for cell in CELLS if cell not in UNSEEN]))


def test_stock_pynini_inflects_and_analyses_unseen_combinations(suffixing):
    inflector, analyser = suffixing.fst("INFLECT"), suffixing.fst("ANALYZE")
    for lemma, tags in product(stems(20, seed=1), UNSEEN):
        form = suffixed(lemma, tags)
        assert best_output(acceptor(lemma, tags) @ inflector) == (form, "")
        assert best_output(acceptor(form) @ analyser) == (lemma, tags)


def test_the_slots_are_those_of_the_language(suffixing):
    (table,) = suffixing.slots()
    assert table.affixes[0] in (Affix(1, "PL", "l{a}r", ""), Affix(1, "PL", "l{e}r", ""))
    variants = {(a.text, a.context) for a in table.affixes if a.tags == "PSS1S"}
    assert variants == {("im", "after a consonant"), ("nim", "after a vowel")}
    positions = {affix.tags: affix.position for affix in table.affixes}
    assert positions["PL"] < positions["PSS1S"] < positions["ABL"]
    assert [sorted(text.split(",")[0].split(" or ")) for text in table.harmonies.values()] == [
        ["a", "e"]
    ]


def test_an_exception_outranks_the_slots():
    # The loanwords in -tux take no harmony, which only the rules for exceptions can know.
    loans = [(f"{stem}tux", f"{stem}tuxlur", "N;PL;NOM") for stem in stems(12, seed=2)]
    learnt = Morphology.learn(suffixing_rows(CELLS) + loans)
    regular, loan = (learnt.inflections(w, "N;PL;NOM", 1)[0] for w in ("dolama", "dolatux"))
    assert (regular.form, loan.form) == ("dolamalar", "dolatuxlur")
    assert learnt.account(regular).startswith("slots rule: ")
    assert learnt.account(loan).startswith("rule: ")


def test_prefixes_make_slots_too_and_any_lemma_gets_an_answer():
    rows = [(lemma[::-1], form[::-1], tags) for lemma, form, tags in suffixing_rows(CELLS)]
    learnt = Morphology.learn([*rows, ("a" * 255, "a" * 255, "N;SG;NOM")])
    assert learnt.slots()[0].affixes[-1][:2] == (-1, "PL")
    assert learnt.inflect("kalod", "N;SG;PSS1S;ABL") == "nedmigalod"
    assert learnt.inflect("alo語", "N;PL;PSS3S;INS").endswith("alo語")


def test_the_chain_is_stored_and_shown(suffixing, tmp_path):
    suffixing.save(path := tmp_path / "x.far")
    loaded = Morphology.load(path)
    inflect = loaded.grammar.chains[0].inflector()
    assert inflect("dolak", frozenset(["N", "SG", "PSS1S", "ABL"])) == "dolagimden"
    assert Transducers(loaded.grammar).inflector().num_states() == loaded.fst().num_states()
    assert "PSS1S  -im after a consonant; -nim after a vowel" in run("classes", path).stdout
    assert "-nim after a vowel" in run("classes", path, "--format", "html").stdout
    shown = json.loads(run("classes", path, "--format", "json").stdout)["slots"]
    assert shown == json.loads(to_json(loaded.grammar))["slots"] != []


@pytest.mark.parametrize("language", ["english", "german", "spanish"])
def test_fused_endings_keep_their_columns(language):
    assert compiled(language).slots() == []


def test_a_sparse_sample_of_a_huge_paradigm_is_not_filled():
    names = {"SBJ": "ptk", "TENSE": "mnl", "OBJ": "svz"}
    slots = [
        {f"{name}{n}": c + v for n, (c, v) in enumerate(product(letters, "aeiou"))}
        for name, letters in names.items()
    ]
    rng, lemmas = random.Random(0), [f"{stem}a" for stem in stems(600)]

    def row(lemma):
        tags = [rng.choice(list(slot)) for slot in slots]
        prefix = "".join(slot[tag] for slot, tag in zip(slots, tags, strict=True))
        return lemma, prefix + lemma, ";".join(["V", *tags])

    rows = list({own[::2]: own for own in map(row, lemmas * 7)}.values())
    learnt, seen = Morphology.learn(rows, lemmas=["doloma"]), {tags for *_, tags in rows}
    assert learnt.counts["filled_cells"] == 0
    assert [affix.position for affix in learnt.slots()[0].affixes[::15]] == [-3, -2, -1]
    for lemma, form, tags in rows[::20]:
        assert learnt.inflections(lemma, tags)[0][1::3] == (form, "attested")
        assert learnt.analyze(form)[0][:3] == (lemma, form, tags)
    unseen = [own for own in map(row, ["bodoma"] * 300) if own[2] not in seen]
    assert len(unseen) > 50
    for lemma, form, tags in unseen:
        assert learnt.inflect(lemma, tags) == form
        assert learnt.analyze(form)[0][:3] == (lemma, form, tags)
    assert best_output(acceptor(lemma, tags) @ learnt.fst("INFLECT")) == (form, "")
    assert best_output(acceptor(form) @ learnt.fst("ANALYZE")) == (lemma, tags)
    assert learnt.inflect("doloma", tags) == form.replace(lemma, "doloma")


@settings(max_examples=25)
@given(
    st.sampled_from(["", "mak"]),
    st.booleans(),
    st.lists(st.text("abeikmo", min_size=1, max_size=5), min_size=5, max_size=5),
)
def test_the_rules_of_a_chain_give_what_the_chain_gives(ending, is_reversed, words):
    def turned(word):
        return word[::-1] if is_reversed else word

    rows = [
        Row(turned(lemma + ending), turned(form), frozenset(tags.split(";")))
        for lemma, form, tags in suffixing_rows(CELLS, 500)
    ]
    alphabet = Alphabet("".join(sorted({*"".join(row.form + row.lemma for row in rows)})), "aeio")
    chain = learn_chain("N", rows, alphabet.vowels)._replace(accuracy=1)
    tags = dict(enumerate(frozenset(cell.split(";")) for cell in CELLS[::7]))
    rules = chain_rules.inflection_rules(chain, tags, alphabet.letters)
    rules.sort(key=lambda rule: rule.generality)
    inflect = chain.inflector()
    assert sum(inflect(row.lemma, row.tags) == row.form for row in rows) > 0.95 * len(rows)
    for word, column, own_ending in product(words, tags, {ending, ""}):
        lemma = turned(f"do{word}{own_ending}")
        answers = (rule.equation.solve(lemma, alphabet) for rule in rules if rule.column == column)
        assert next(filter(None, answers)) == inflect(lemma, tags[column])


def test_an_unseen_context_does_not_change_the_case():
    slot = Slot((0, AFTER_VOWEL), {("DAT", YES): "ya", ("ABL", ""): "dan"})
    assert slot.affix(("ABL", YES)) == "dan"


def test_tags_that_exclude_each_other_make_a_group():
    groups = find_groups(frozenset(cell.split(";")) for cell in CELLS)
    assert list(map(set, groups)) == [set(NUMBERS), set(POSSESSORS) - {""}, set(CASES)]


def test_inflecting_never_needs_the_grid(tmp_path):
    rows = [row for row in read_table(sample("turkish")).triples if row.tags != "N;ABL;PL"]
    Morphology.learn(rows).save(path := tmp_path / "x.far")
    script = (
        "import sys; from fst_analogy import Morphology; turkish = Morphology.load(sys.argv[1]);"
        "print(turkish.inflect('ev', 'PL;ABL;N'), turkish.inflect('ev', 'N;ABL;DAT'),"
        "turkish.lemmatize('evlerden'), 'numpy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert printed.split() == ["evlerden", "None", "ev", "False"]


def test_explain_still_reasons_about_tags_that_have_no_column():
    turkish = compiled("turkish")
    assert turkish.inflect("ev", "N;ABL;DAT;PL") is None
    assert turkish.explain("ev", "N;ABL;DAT;PL")[0].reading.form.startswith("evler")


def test_swahili_is_analysed_by_its_slots(data):
    folder = data / "sigmorphon2023"
    swahili = Morphology(Morphology.learn(folder / "swa.trn").archive, "ignore")
    assert swahili.evaluate(folder / "swa.dev", "analyze")["accuracy"] > 83
    assert swahili.evaluate(folder / "swa.dev", "inflect")["accuracy"] > 96
    assert len(swahili.archive.data) < 45e6
