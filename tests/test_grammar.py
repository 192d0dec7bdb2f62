"""The `Grammar`: its classes, what is stored, and that the transducers are compiled from it."""

import json
import math
import zlib

import pytest
from conftest import APERTIUM, LANGUAGES, ROOT, compiled, need_apertium, run
from hypothesis import given, settings
from hypothesis import strategies as st
from test_agreement import affixing_tables, tables, words

from fst_analogy import ArchiveError, FstAnalogyError, Morphology, acceptor, best_output
from fst_analogy.archive.archive import Archive
from fst_analogy.archive.packing import pack, serialize
from fst_analogy.compiler.transducers import Transducers
from fst_analogy.grammar import Alternation, to_json
from fst_analogy.grammar.stems import find_alternations, stem_equation
from fst_analogy.interop import lexicon_rows

pytestmark = pytest.mark.filterwarnings("ignore::fst_analogy.LeftOutWarning")

CELLS = {"V;1;SG": "o", "V;2;SG": "as", "V;3;SG": "a", "V;3;PL": "an"}
CELLS |= {"V;1;PL": "amos", "V;2;PL": "ais", "V;PTCP": "ado", "V;GER": "ando", "V;FUT": "are"}


def verbs(stems, vowel, change=("", "")):
    return [
        (
            f"{stem}{vowel}r",
            (stem.replace(*change) if n < 4 else stem) + end.replace("a", vowel),
            tags,
        )
        for stem in stems.split()
        for n, (tags, end) in enumerate(CELLS.items())
    ]


SPANISH = [
    *verbs("cant bail mir habl tom", "a"),
    *verbs("pens cerr sent", "a", ("e", "ie")),
    *verbs("com beb corr vend", "e"),
    *verbs("perd tend vert", "e", ("e", "ie")),
    *verbs("cont", "a", ("o", "ue")),
]


@pytest.fixture(scope="module")
def spanish():
    return Morphology.learn(SPANISH)


def test_a_subclass_states_only_what_differs_and_an_alternation_is_stated_once(spanish):
    first, second = spanish.classes()
    assert (first.exemplar, len(first.members), second.exemplar) == ("cantar", 9, "comer")
    for top, members in (first, "pensar cerrar sentar"), (second, "perder tender verter"):
        (subclass,) = top.subclasses
        assert (subclass.members, subclass.alternations) == (members.split(), ["e → ie"])
        assert list(subclass.patterns) == list(CELLS)[:4]
    assert {form for _, form, _ in first.exceptions} == {"cuento", "cuentas", "cuenta", "cuentan"}
    assert spanish.grammar.alternations == [Alternation("e", "ie")]
    (cerrar,) = (lexeme for lexeme in spanish.grammar.lexemes if lexeme.lemma == "cerrar")
    assert (sorted(cerrar.stems.values()), cerrar.exceptions) == (["cerr", "cierr"], ())


@pytest.mark.parametrize(
    ("base", "stem", "changes"),
    [
        ("pens", "piens", "e → ie"),
        ("quer", "quier", "e → ie"),
        ("conoc", "conozc", "c → zc"),
        ("pag", "pagu", "g → gu"),
        ("empez", "empiec", "e → ie, z → c"),
        ("hamar", "hömr", "a → ö, a → ∅"),
    ],
)
def test_alternations_are_named_as_a_grammar_book_names_them(base, stem, changes):
    assert ", ".join(map(str, find_alternations(base, stem, "aeiouö"))) == changes


@given(words, st.text("ab", max_size=2), st.text("abté<", max_size=5))
def test_a_stems_equation_reads_its_lemma_and_can_be_inverted(lemma, prefix, stem):
    equation = stem_equation(lemma, prefix, stem)
    assert equation.solve(lemma) == prefix + stem
    assert equation.inverse().solve(prefix + stem) == lemma


def share_of_largest(classes, count):
    sizes = [len(each.members) for each in classes]
    return sum(sizes[:count]) / sum(sizes)


@pytest.mark.xdist_group("apertium")
def test_spanish_verbs_have_the_conjugations_of_a_grammar_book():
    need_apertium()
    rows = lexicon_rows(APERTIUM, ROOT / "grammars" / "apertium" / "tags.tsv")
    learnt = Morphology.learn([row for row in rows if row.tags.startswith("V")])
    classes = learnt.classes()
    assert share_of_largest(classes, 6) > 0.95
    assert not any({"ar", "er"} <= {lemma[-2:] for lemma in each.members} for each in classes)
    assert [each.exemplar[-2:] for each in classes[:3]] == ["ar", "ir", "er"]
    for top in classes[:3]:
        assert any("e → ie" in each.alternations for each in top.family())
    assert learnt.grammar.alternations.count(Alternation("e", "ie")) == 1


def test_icelandic_nouns_have_few_classes_and_the_u_umlaut(data):
    lines = (data / "unimorph" / "isl").read_text("utf-8").splitlines()
    classes = Morphology.learn([x.split("\t")[:3] for x in lines if "\tN;" in x]).classes()
    assert share_of_largest(classes, 15) > 0.9
    for top in classes[:3]:
        assert any("a → ö" in each.alternations for each in top.family())


def test_a_class_shows_its_members_own_tags():
    classes = Morphology.learn(ROOT / "grammars" / "german" / "nouns.csv").classes()
    assert next(each.tags for each in classes if "Kind" in each.members) == {"n": 5}
    genders = {"FEM": "ana ola ira", "MASC": "ano olo iro"}
    rows = [
        (lemma, lemma + ending, f"N;{gender};{number}")
        for gender, lemmas in genders.items()
        for lemma in lemmas.split()
        for number, ending in [("SG", ""), ("PL", "s"), ("DU", "n")]
    ]
    assert [each.tags for each in Morphology.learn(rows).classes()] == [{"FEM": 3}, {"MASC": 3}]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_stored_grammar_compiles_to_the_archives_own_transducers(language):
    archive = compiled(language).archive
    again = Transducers(Morphology(Archive(archive.data)).grammar)
    assert serialize(again.inflector()) == archive.fst_bytes("INFLECT")
    assert serialize(again.analyser()) == archive.fst_bytes("ANALYZE")


@settings(max_examples=60)
@given(tables | affixing_tables(), st.lists(words, min_size=5, max_size=5))
def test_the_transducers_answer_as_the_grammar_says(rows, others):
    learnt = Morphology.learn(rows)
    grammar, inflector = learnt.grammar, learnt.fst("INFLECT")
    fields = json.loads(to_json(grammar))
    listed = {(x["lemma"], form, tags) for x in fields["lexemes"] for tags, form, *_ in x["forms"]}
    assert listed >= set(rows)
    for lexeme in fields["lexemes"]:
        for tags, form in {tags: form for tags, form, *_ in lexeme["forms"][::-1]}.items():
            assert best_output(acceptor(lexeme["lemma"], tags) @ inflector) == (form, "")
    for word in set(others) - {lexeme.lemma for lexeme in grammar.lexemes}:
        for column, tags in enumerate(learnt.info()["columns"]):
            rules = (rule for rule in grammar.rules if rule.inflects and rule.column == column)
            forms = (r.equation.solve(word, r.guard.letters_among(grammar.alphabet)) for r in rules)
            first = next(filter(None, forms), None)
            assert best_output(acceptor(word, tags) @ inflector) == (first and (first, ""))


def test_the_grammar_is_read_without_a_transducer(spanish, tmp_path):
    archive = spanish.archive
    fsts = {key: bytes(compiled("english").archive.fst_bytes(key)) for key in archive.transducers}
    swapped = Morphology(Archive(pack(fsts, archive.index(), archive.manifest.to_bytes())))
    assert swapped.classes() == spanish.classes()
    spanish.save(tmp_path / "x.far")
    run("export", tmp_path / "x.far", "--to", "json", "-o", tmp_path / "x.json")
    assert (tmp_path / "x.json").read_text() == to_json(swapped.grammar)
    (subclass,) = (
        c for c in json.loads(to_json(swapped.grammar))["classes"] if c["name"] == "V_pensar"
    )
    assert subclass["parent"] == "V_cantar"
    assert subclass["cells"]["V;1;SG"] == {"prefix": "", "suffix": "o", "alternations": ["e → ie"]}


def test_an_answer_is_traced_to_its_class_exception_or_rule(spanish):
    def account(lemma):
        return spanish.account(spanish.inflections(lemma, "V;1;SG")[0])

    assert account("Cerrar") == "class V_pensar: ~ar → ~o, with e → ie"
    assert account("contar") == "exception to class V_cantar: ~ar → ~o, with o → ue"
    assert account("zumbar").startswith("rule: ~")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("form_counts", [1]),
        ("column_steps", [-1] * len(SPANISH)),
        ("column_steps", [1] * len(SPANISH)),
        ("weights", [[[10**9], [0] * len(SPANISH)]] * 2),
        ("weights", [[[math.inf], [0] * len(SPANISH)]] * 2),
        ("classes", []),
        ("lexemes", [["x"]]),
        ("stem_names", [[], [["x", "y"]], None]),
        ("rules", [[1]]),
    ],
)
def test_a_senseless_grammar_is_reported_as_damage(spanish, field, value):
    archive = spanish.archive
    fields = json.loads(zlib.decompress(archive.index()))
    fields["grammar"][field] = value
    fsts = {key: bytes(archive.fst_bytes(key)) for key in archive.transducers}
    data = pack(fsts, zlib.compress(json.dumps(fields).encode()), archive.manifest.to_bytes())
    with pytest.raises(ArchiveError, match="is damaged"):
        Morphology(Archive(data)).candidates("cantar", "V;1;SG")


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/archives/*.far*")), ids=lambda p: p.name)
def test_a_kept_archive_has_a_grammar_with_its_own_forms(path):
    archive = Archive.load(path)
    if archive.kind != "morphology" or archive.manifest.job:
        with pytest.raises(FstAnalogyError, match=r"has no grid|holds grids"):
            to_json(Morphology(archive).grammar)
        return
    old = Morphology(archive)
    inflector = Transducers(old.grammar).inflector()
    cells = [cell for cell in old.cells() if cell.source != "guessed"]
    assert cells and old.classes() and old.grammar.rules
    for lemma, form, tags, *_ in cells:
        # Among homonyms, one lexeme's form is the best answer, and the others' follow it.
        lattice = acceptor(lemma, tags) @ inflector
        assert best_output(lattice) == (old.inflect(lemma, tags), "")
        assert (lattice @ acceptor(form)).num_states()


def test_short_paradigms_that_all_change_their_stem_share_a_class():
    pairs = "Mann Männer,Wald Wälder,Rand Ränder,Land Länder,Dach Dächer,Buch Bücher"
    rows = [
        (lemma, form, tags)
        for lemma, plural in map(str.split, pairs.split(","))
        for form, tags in [(lemma, "N;SG"), (plural, "N;PL")]
    ]
    (only,) = Morphology.learn(rows).classes()
    assert only.patterns["N;PL"] == "~ → ~er, with a → ä"
