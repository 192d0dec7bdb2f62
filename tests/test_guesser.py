"""What the rules make of words outside the table."""

from itertools import product

from fst_analogy import Morphology

STEMS = ["".join(letters) for letters in product("bcdfglm", "aeiou", "bdglmrt", "aou", "dlt")]


def test_a_small_class_keeps_its_own_start():
    endings = {"V;1": "o", "V;2": "as", "V;3": "a"}
    clitics = {"V;1": "me", "V;2": "te", "V;3": "se"}
    rows = [(f"{s}ar", s + e, tags) for s in STEMS[::3] for tags, e in endings.items()]
    rows += [
        (f"{s}arse", f"{clitics[tags]} {s}{e}", tags)
        for s in STEMS[1::600]
        for tags, e in endings.items()
    ]
    learnt = Morphology.learn(rows)
    assert [learnt.inflect("apagarse", tags) for tags in endings] == [
        "me apago",
        "te apagas",
        "se apaga",
    ]


def test_the_many_cells_of_one_odd_lemma_make_no_rule():
    cases = [f"N;C{n}" for n in range(12)]
    rows = [(stem, f"{stem}s", tags) for stem in STEMS[::20] for tags in cases]
    rows += [("kanium", "kanis", tags) for tags in cases]
    learnt = Morphology.learn(rows)
    assert learnt.lemmatize("kanis") == "kanium"
    assert learnt.lemmatize("taxis") == "taxi"


def test_an_added_word_says_more_than_the_ending():
    usual = [stem for stem in STEMS if not stem.endswith("ut")]
    rows = [(f"{s}are", f"{s}a", "V;3") for s in usual[::4]]
    rows += [(f"{s}ire", f"{s}a", "V;3") for s in STEMS[::5] if s.endswith("ut")]
    rows += [(f"{s}arsi", f"si {s}a", "V;3") for s in usual[1::36]]
    learnt = Morphology.learn(rows)
    assert learnt.lemmatize("zaputa") == "zaputire"
    assert learnt.lemmatize("si zaputa") == "zaputarsi"
