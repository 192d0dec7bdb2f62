"""The exports for search engines, in Hunspell, Lucene and PostgreSQL themselves."""

import random
import resource
import subprocess
import unicodedata
import warnings
from collections import defaultdict
from pathlib import Path

import engines
import pytest
from conftest import ROOT, from_data, half_filled, need_engines, refusal, run

from fst_analogy import InputError, LeftOutWarning, Morphology
from fst_analogy.interop import export, hunspell


def exported(morphology, to, path):
    """The messages of the export's warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", LeftOutWarning)
        export(morphology, to, path)
    return [str(each.message) for each in caught]


def known_lemmas(morphology, word):
    """What the analyser's own lexicon has for this very spelling. A lemma stands for itself."""
    readings = morphology.lookup.analyzer.listed_for(word)
    found = {r.lemma for r in readings if r.source != "guessed" and " " not in r.lemma}
    return found | ({word} if morphology.reasoner.rows_of(word) else set())


def near_misses(words, number):
    """Words with the start of one form and the end of another, as a loose rule would accept."""
    rng = random.Random(0)
    starts = rng.choices(range(len(words)), k=number)
    pairs = ((words[at], words[(at + rng.randrange(300)) % len(words)]) for at in starts)
    return [a[: rng.randint(1, len(a))] + b[rng.randrange(len(b)) :] for a, b in pairs]


def in_lower_case(lemmas):
    return {"".join(letter.lower()[0] for letter in lemma) for lemma in lemmas}


def assert_engines_agree(name, expected, postgresql):
    """`expected` has each word's lemmas, and an empty set for a word that must not be accepted."""
    words = list(expected)
    found = engines.hunspell(name, words), engines.lucene(name, words)
    lexemes = postgresql.lexize(postgresql.install(name), words)
    by_lower_case = defaultdict(set)
    for word, lemmas in expected.items():
        by_lower_case[word.lower()] |= in_lower_case(lemmas)
    for word, *answers in zip(words, *found, lexemes, strict=True):
        lemmas = expected[word]
        assert lemmas <= answers[0] and lemmas <= answers[1], word
        assert in_lower_case(lemmas) <= answers[2], word
        # Each engine may add the lemmas of the same word in another case, and no others.
        assert in_lower_case(answers[0] | answers[2]) <= by_lower_case[word.lower()], word
        assert answers[1] == {word} or in_lower_case(answers[1]) <= by_lower_case[word.lower()]


def assert_exact(morphology, folder, postgresql, most=None):
    exported(morphology, "hunspell", folder / "xx")
    forms = {*morphology.grammar.entries.forms, *morphology.contents.grid.lemmas}
    forms = sorted(form for form in forms if " " not in form)
    words = random.Random(0).sample(forms, min(most or len(forms), len(forms)))
    words += near_misses(forms, len(words))
    wanted = {word.lower() for word in words}
    words += [form for form in forms if form.lower() in wanted]
    expected = {word: known_lemmas(morphology, word) for word in words}
    assert 200 < sum(map(bool, expected.values())) < len(expected) - 100
    assert_engines_agree(folder / "xx", expected, postgresql)


@pytest.mark.xdist_group("engines")
@pytest.mark.parametrize("language", ["german", "spanish"])
def test_the_engines_accept_the_samples_lexicon_and_no_more(language, tmp_path, postgresql):
    assert_exact(half_filled(language), tmp_path, postgresql)


@pytest.mark.xdist_group("engines")
@pytest.mark.parametrize("table", ["spanish-train-high", "arabic-train-low", "swahili-train-low"])
def test_the_engines_accept_a_real_lexicon_and_no_more(data, table, tmp_path, postgresql):
    assert_exact(from_data(f"sigmorphon2018/{table}"), tmp_path, postgresql, most=10_000)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 1_000_000


@pytest.mark.xdist_group("engines")
def test_cells_that_are_left_to_slots_are_exported(data, tmp_path, postgresql, monkeypatch):
    monkeypatch.setattr("fst_analogy.grammar.chain_choice.MIN_SPARSE_COLUMNS", 0)
    monkeypatch.setattr("fst_analogy.grammar.chain_choice.MAX_SPARSE_FORMS", 1000)
    monkeypatch.setattr("fst_analogy.grammar.chain_choice.MIN_SPARSE_ACCURACY", 0)
    turkish = Morphology.learn(data / "sigmorphon2018" / "turkish-train-medium")
    cells = [cell for cell in turkish.cells() if " " not in cell.lemma + cell.form]
    by_slots = [cell for cell in cells if cell.source == "guessed" and cell.tags.startswith("N")]
    assert len(by_slots) > 10_000
    # The table has `kül` in this column, and `kul` in others.
    assert turkish.inflect("kul", "N;LOC;PL;PSS2S") == "kullarında"
    exported(turkish, "hunspell", name := tmp_path / "tr")
    words = [cell.form for cell in by_slots]
    lexemes = postgresql.lexize(postgresql.install(name), words)
    found = engines.hunspell(name, words), engines.lucene(name, words), lexemes
    for cell, *answers in zip(by_slots, *found, strict=True):
        assert cell.lemma in answers[0] & answers[1]
        assert in_lower_case([cell.lemma]) <= answers[2]


def written(paradigms, folder):
    classes = {lemma: len(lemma) % 3 for lemma in paradigms}
    aff, dic, losses = hunspell.format_hunspell(paradigms, classes, dotted_i=False)
    (folder / "xx.aff").write_text(aff, "utf-8")
    (folder / "xx.dic").write_text(dic, "utf-8")
    lemmas = defaultdict(set)
    for lemma, forms in paradigms.items():
        for form in lemma, *forms:
            lemmas[form].add(lemma)
    return folder / "xx", dict(lemmas), losses


def random_paradigms(letters):
    rng = random.Random(letters)

    def word(shortest, longest):
        return "".join(rng.choices(letters, k=rng.randint(shortest, longest)))

    paradigms, affixes = {}, [(word(0, 1), word(0, 2)) for _ in range(6)]
    for _ in range(300):
        stem = word(1, 5)
        forms = [prefix + stem + suffix for prefix, suffix in rng.sample(affixes, 5)]
        paradigms[stem + word(0, 1)] = [*forms, word(1, 6)]
    return paradigms


@pytest.mark.xdist_group("engines")
def test_marks_and_digits_stay_text(tmp_path, postgresql):
    name, lemmas, losses = written(random_paradigms("ab1,=>-'[]*^$:é"), tmp_path)
    assert not losses
    others = {word: set() for word in near_misses(sorted(lemmas), 3000)}
    assert_engines_agree(name, others | lemmas, postgresql)


@pytest.mark.xdist_group("engines")
@pytest.mark.parametrize("letters", ["ab0/\\#⧸", "ab𐌰𐌱ﬁ"])
def test_postgresql_loses_no_more_than_is_said(letters, tmp_path, postgresql):
    name, lemmas, losses = written(random_paradigms(letters), tmp_path)
    others = [word for word in near_misses(sorted(lemmas), 3000) if word not in lemmas]
    words = [*lemmas, *others]
    assert engines.hunspell(name, words) == [lemmas.get(word, set()) for word in words]
    assert engines.lucene(name, words) == [lemmas.get(word, {word}) for word in words]
    lexemes = dict(zip(words, postgresql.lexize(postgresql.install(name), words), strict=True))
    lost = {word for word in lemmas if not lemmas[word] <= lexemes[word]}
    assert lost == set().union(*losses.values()) != set()
    assert not any(lexemes[word] for word in others)


@pytest.mark.xdist_group("engines")
def test_forms_past_the_formats_limits_are_listed(tmp_path, postgresql, monkeypatch):
    monkeypatch.setattr(hunspell, "MAX_FLAGS", 1)
    longest = "я" * 127 + "a"
    paradigms = {"cat": ["cats"], "dog": ["dogs"], "go": ["went"], longest: [longest + "s"]}
    name, _, losses = written(paradigms, tmp_path)
    words, dictionary = ["cats", "went", longest, longest + "s"], postgresql.install(name)
    assert engines.hunspell(name, words) == [{"cat"}, {"go"}, {longest}, set()]
    assert postgresql.lexize(dictionary, words) == [{"cat"}, {"went"}, {longest}, set()]
    assert list(losses.values()) == [{"went"}, {longest + "s"}]


@pytest.mark.xdist_group("engines")
def test_lucene_can_ignore_capitals(tmp_path, postgresql):
    paradigms = {"Apfel": ["Äpfel"], "Haus": ["Häuser"], "apfeln": ["apfel"], "GPU": ["GPUs"]}
    name, lemmas, _ = written(paradigms, tmp_path)
    found = engines.lucene(name, ["äpfel", "ÄPFEL", "häuser", "gpus"], ignore_case=True)
    assert found == [{"apfel"}, {"apfel"}, {"haus"}, {"gpu"}]
    assert_engines_agree(name, lemmas | {"äpfel": set(), "äpfeln": set()}, postgresql)


ODD = [
    (lemma, form, tags)
    for lemma in (
        "km/h",
        "1,5",
        "a=>b",
        "#tag",
        "c#",
        "007",
        "İzmir",
        "dog",
        "e-mail",
        "見る",
        "ice cream",
    )
    for form, tags in ((lemma, "N;SG"), (lemma.replace(" ", "") + "s", "N;PL"))
]


def test_the_hunspell_command_reads_what_our_command_writes(tmp_path):
    need_engines()
    Morphology.learn(ODD).save(tmp_path / "x.far")
    (tmp_path / "en").mkdir()
    done = run("export", "x.far", "--to", "hunspell", "-o", "en", cwd=tmp_path)
    assert "PostgreSQL will not find the lemma of 6 forms" in done.stderr
    assert "the engines will not find the lemma of 'icecreams': a lemma" in done.stderr
    assert "Hunspell will not find the lemma of 2 forms" in done.stderr
    command, text = (
        ["hunspell", "-i", "utf-8", "-d", tmp_path / "en"],
        "Dogs c#s 007s e-mails 見るs".encode(),
    )
    stems = subprocess.check_output([*command, "-s"], input=text).split()[1::2]
    assert stems == [b"dog", b"c#", b"007", b"e-mail", "見る".encode()]
    assert subprocess.check_output([*command, "-l"], input=text + b" dog-dog") == b"dog-dog\n"


def overrides(path):
    """Reads the list by Elasticsearch's and OpenSearch's rules, which allow no escapes."""
    found = {}
    for line in path.read_text("utf-8").splitlines():
        assert not line.strip().startswith("#")
        forms, lemma = line.split("=>")
        assert "," not in lemma
        for form in map(str.strip, forms.split(",")):
            assert form and form not in found
            found[form] = lemma.strip()
    return found


@pytest.mark.parametrize("language", ["english", "german", "spanish", "turkish"])
def test_each_override_is_the_analysers_best_lemma(language, tmp_path):
    morphology = half_filled(language)
    assert not exported(morphology, "stemmer-override", tmp_path / "list.txt")
    found = overrides(tmp_path / "list.txt")
    known = {form for form in morphology.grammar.entries.forms if morphology.knows(form)}
    for form in (form for form in known if " " not in form):
        assert found[form] == morphology.lookup.analyzer.readings(form, 1)[0].lemma
        assert form.lower() in found
    assert {form.lower() for form in found} == {
        form.lower() for form in (*known, *morphology.contents.grid.lemmas) if " " not in form
    }


def test_words_that_the_list_cannot_hold_are_counted(tmp_path):
    rows = [*ODD, ("#tag", "tags", "N;DU")]
    (message,) = exported(morphology := Morphology.learn(rows), "stemmer-override", tmp_path / "x")
    found = overrides(tmp_path / "x")
    wanted = {"km/hs": "km/h", "#tags": "#tag", "c#s": "c#", "icecreams": "ice cream"}
    assert wanted.items() <= found.items()
    missing = {f for f in morphology.grammar.entries.forms if " " not in f and f not in found}
    assert message.startswith(f"left out {len(missing)} forms")
    assert {"1,5", "a=>bs"} <= missing


def test_a_least_probability_keeps_the_attested_and_the_sure(tmp_path):
    half_filled("spanish").save(path := tmp_path / "es.far")
    sure = Morphology.load(path, min_probability=0.9)
    exported(half_filled("spanish"), "stemmer-override", tmp_path / "all")
    exported(sure, "stemmer-override", tmp_path / "sure")
    exported(sure, "hunspell", tmp_path / "es")
    entries, kept = sure.grammar.entries, set(overrides(tmp_path / "sure"))
    likely = {f for f, p in zip(entries.forms, entries.probabilities, strict=True) if p >= 0.9}
    assert kept == likely | set(sure.contents.grid.lemmas)
    everything = sorted(overrides(tmp_path / "all"))
    assert kept < set(everything)
    need_engines()
    stems = engines.hunspell(tmp_path / "es", everything)
    assert {word for word, own in zip(everything, stems, strict=True) if own} == kept


def test_a_decomposed_table_also_matches_composed_text(tmp_path):
    rows = [("café", "cafés", "N;PL"), ("thé", "thés", "N;PL")]
    decomposed = [[unicodedata.normalize("NFD", text) for text in row] for row in rows]
    exported(Morphology.learn(decomposed), "stemmer-override", tmp_path / "x")
    found = overrides(tmp_path / "x")
    assert found["cafés"] == found[decomposed[0][1]] == "café"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_archives_of_every_format_are_exported(version, tmp_path):
    old = Morphology.load(ROOT / "tests" / "archives" / f"version-{version}.far")
    exported(old, "stemmer-override", tmp_path / "x")
    assert overrides(tmp_path / "x")["walked"] == "walk"


def test_a_lemma_with_a_capital_finds_itself_in_lower_case(tmp_path):
    exported(Morphology.learn([("Haus", "Häuser", "N;PL")]), "stemmer-override", tmp_path / "x")
    assert overrides(tmp_path / "x") == dict.fromkeys(["Haus", "Häuser", "haus", "häuser"], "Haus")


def test_a_full_disk_changes_neither_file(tmp_path):
    for suffix in "aff", "dic":
        (tmp_path / f"en.{suffix}").write_text("old")
    Morphology.learn([(f"w{n}x", f"w{n}xs", "N;PL") for n in range(900)]).save(tmp_path / "x.far")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    arguments = "export", "x.far", "--to", "hunspell", "-o", "en", "--force"
    assert "cannot write en.dic" in refusal(*arguments, cwd=tmp_path, preexec_fn=small_disk)
    assert [path.read_text() for path in tmp_path.glob("*en.*")] == ["old", "old"]


def test_neither_file_is_written_if_one_must_stay(english, english_far, tmp_path):
    Path(tmp_path / "en.dic").write_text("my own words")
    arguments = "export", english_far, "--to", "hunspell", "-o"
    assert "will not replace" in refusal(*arguments, tmp_path / "en")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my own words"]
    assert run(*arguments, tmp_path / "en.dic", "--force").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["en.aff", "en.dic"]
    for name in "-", f"{tmp_path}/":
        with pytest.raises(InputError, match="two files"):
            export(english, "hunspell", name)
