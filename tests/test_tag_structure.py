"""Tags keep their structure: arguments, genders that look like parts of speech, and synonyms."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fst_analogy import Morphology, acceptor, best_output
from fst_analogy.tags.sets import cell_key, parse_tags

SUBJECTS = {"1SG": "ni", "3PL": "wa", "1PL": "tu", "3SG": "a"}
OBJECTS = {"1SG": "ku", "3PL": "me", "1PL": "so", "3SG": "li"}
NOTATIONS = [
    "{s}.SBJ.{o}.OBJ",
    "SBJ.{s}.OBJ.{o}",
    "{s}>{o}",
    "{s}.{o}",
    "{s}:A.{o}:P",
    "V;{s}.ERG;{o}.ABS",
    "V;{s[0]};{s[1]}{s[2]};SBJ;{o[0]};{o[1]}{o[2]};OBJ",
    "{s[1]}{s[2]}{s[0]}.SBJ.{o[1]}{o[2]}{o[0]}.OBJ",
]


def verbs(notation, pairs):
    return [
        (stem, SUBJECTS[s] + stem + OBJECTS[o], notation.format(s=s, o=o))
        for stem in ("pend", "kat", "lim", "fug")
        for s, o in pairs
    ]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_swapping_the_arguments_names_another_cell(notation):
    learnt = Morphology.learn(verbs(notation, [("1SG", "3PL")]))
    assert learnt.inflect("pend", notation.format(s="1SG", o="3PL")) == "nipendme"
    assert learnt.inflect("pend", notation.format(s="3PL", o="1SG")) is None


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_new_pair_of_known_arguments_is_solved_by_analogy(notation):
    pairs = [pair for pair in itertools.product(SUBJECTS, OBJECTS) if pair != ("3PL", "1SG")]
    learnt = Morphology.learn(verbs(notation, pairs))
    [found] = learnt.inflections("pend", tags := notation.format(s="3PL", o="1SG"), 1)
    assert found[1:3] + found[4:] == ("wapendku", tags, "guessed")


def test_arguments_with_roles_may_come_in_any_order():
    learnt = Morphology.learn(verbs(NOTATIONS[0], itertools.product(SUBJECTS, OBJECTS)))
    for tags in "3PL.OBJ.1SG.SBJ", "sbj.1sg.obj.3pl", "1;SG;SBJ;3;PL;OBJ":
        assert learnt.inflections("pend", tags, 1)[0][1::3] == ("nipendme", "attested")


def test_a_given_argument_narrows_an_analysis():
    rows = [("pend", "pendo", tags) for tags in ("1SG.SBJ.3PL.OBJ", "3PL.SBJ.1SG.OBJ")]
    found = Morphology.learn(rows).analyze("pendo", tags="1SG.OBJ")
    assert [reading.tags for reading in found] == ["3PL.SBJ.1SG.OBJ"]


def test_an_owners_number_is_not_the_nouns():
    assert cell_key(("1SG.POSS.PL",)) != cell_key(("1PL.POSS.SG",))
    assert cell_key(("1SG.POSS.PL",)) == cell_key(("PL.1SG.POSS",))


@given(st.permutations(["PRO", "1", "SG", "NOM", "FEM"]))
def test_the_order_of_one_arguments_tags_means_nothing(tags):
    assert cell_key(tuple(tags)) == cell_key(parse_tags("PRO;1;SG;NOM;FEM"))


@pytest.mark.parametrize("notation", ["{}.sg.{}", "{};SG;{}"])
def test_n_beside_m_and_f_is_neuter(notation):
    endings = {"m": ("us", "i"), "f": ("a", "ae"), "n": ("um", "i")}
    rows = [
        (f"{stem}us", stem + ending, notation.format(gender, case))
        for stem in ("bon", "mal", "alt", "lat")
        for gender, own in endings.items()
        for case, ending in zip(("nom", "gen"), own, strict=True)
        if (stem, gender) != ("lat", "n")
    ]
    [found] = Morphology.learn(rows).inflections("latus", notation.format("n", "nom"), 1)
    assert found[1::3] == ("latum", "filled")


VERBS = [(w, w + end, f"V;{n}") for w in ("sag", "mal") for end, n in (("e", "SG"), ("en", "PL"))]


def test_a_tag_finds_its_column_under_another_name():
    nouns = [("Tag", "Tage", "N;Singular;Dat"), ("Tag", "Tagen", "N;Plural;Dat")]
    learnt = Morphology.learn(nouns + VERBS)
    assert learnt.inflections("Tag", "N;DAT;PL", 1)[0][1::3] == ("Tagen", "attested")


@pytest.mark.parametrize("others", [[], VERBS])
def test_a_query_is_not_answered_from_a_column_that_contradicts_it(others):
    rows = [
        (w, w + end, f"N;{case};SG")
        for w in ("Tag", "Weg")
        for end, case in (("", "NOM"), ("o", "DAT"))
    ]
    learnt = Morphology(Morphology.learn(rows + others).archive, unknown_tags="ignore")
    assert not {r.form for r in learnt.inflections("Tag", "N;DAT;PL", 9)} & {"Tag", "Tago"}
    assert learnt.inflect("Tag", "N;DAT;SG;XYZ") == "Tago"


@pytest.mark.parametrize(("start", "expected"), [("", "_"), ("V;", "V"), ("V;IND;", "V")])
def test_a_bare_lemma_has_no_cells_tags(start, expected):
    rows = [
        (f"{stem}en", form.format(stem), start + tags)
        for stem in ("sag", "mal", "lach")
        for form, tags in (("{}e", "1SG.PRS"), ("{}st", "2SG.PRS"), ("ge{}t", "PST.PTCP"))
    ]
    learnt = Morphology.learn(rows)
    assert learnt.analyze("sagen")[0][:3] == ("sagen", "sagen", expected)
    assert best_output(acceptor("sagen") @ learnt.fst("ANALYZE")) == ("sagen", expected)
