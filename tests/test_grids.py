import math
from itertools import combinations

import definition
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom

from fst_analogy import InputError, LimitError, best_output
from fst_analogy.formats.text.words import read_words
from fst_analogy.grids import (
    Clusters,
    Deriver,
    Grid,
    build_grids,
    cell_acceptor,
    complete,
    fill_grid,
    find_clusters,
    grid_statistics,
)

# The words of the thesis's Figure 2.1 that take part in analogies, among a few that do not.
INDONESIAN = [
    *("air", "beli", "bola", "di", "dia", "dibeli", "dimakan", "diminum", "main", "mainan"),
    *("makan", "makanan", "melihat", "memakan", "meminum", "minum", "minuman", "pasar"),
]

TOY = [
    (lemma, form, tags)
    for lemma, cells in {
        "illustrate": "illustrate V;NFIN illustrates V;3;SG;PRS illustrated V;PTCP;PST",
        "create": "create V;NFIN creates V;3;SG;PRS creating V;PTCP;PRS",
        "fuse": "fuse V;NFIN fused V;PTCP;PST fusing V;PTCP;PRS",
        "illustration": "illustration N;SG illustrations N;PL",
        "creation": "creation N;SG creations N;PL",
        "see": "see V;NFIN",
        "seed": "seed N;SG seeds N;PL",
        "go": "gone V;PTCP;PST goes V;3;SG;PRS",
    }.items()
    for form, tags in zip(cells.split()[::2], cells.split()[1::2], strict=True)
]

word_lists = st.lists(st.text("abc", min_size=1, max_size=4), min_size=4, max_size=22, unique=True)


def rows_of(grid):
    return {frozenset(filter(None, row)) for row in grid.rows()}


def groups(*rows):
    return {frozenset(row.split()) for row in rows}


def test_the_clusters_of_figure_2_2():
    found = [groups(*map(" ".join, cluster)) for cluster in find_clusters(INDONESIAN)]
    assert found[0] == groups(
        "makan minum", "makanan minuman", "dimakan diminum", "memakan meminum"
    )
    assert groups("makan makanan", "minum minuman", "main mainan") in found
    assert groups("makan dimakan", "minum diminum", "beli dibeli") in found
    assert groups("makan memakan", "minum meminum") in found


def test_the_grid_of_figure_2_3():
    (grid,) = build_grids(find_clusters(INDONESIAN))
    assert rows_of(grid) == groups(
        "makan dimakan memakan makanan",
        "minum diminum meminum minuman",
        "main mainan",
        "beli dibeli",
    )
    assert (grid.size, grid.saturation) == (16, 0.75)


@pytest.mark.parametrize(("features", "irregular"), [("tags", ["go goes gone"]), ("both", [])])
def test_the_grids_of_figures_3_9_and_3_10(features, irregular):
    grids = list(build_grids(find_clusters(TOY, features=features)))
    verbs = "illustrate illustrates illustrated", "create creates creating", "fuse fused fusing"
    nouns = "illustration illustrations", "creation creations", "seed seeds"
    assert {frozenset(rows_of(grid)) for grid in grids} == {
        frozenset(groups(*verbs, *irregular)),
        frozenset(groups(*nouns)),
    }
    for grid in grids:
        assert all(len(set(column) - {None}) == 1 for column in zip(*grid.tag_rows(), strict=True))


def test_parts_of_speech_keep_clusters_apart():
    tagged = [("teach", "V"), ("teacher", "N"), ("sing", "V"), ("singer", "N")]
    tagged += [("tall", "ADJ"), ("taller", "ADJ")]
    assert len(find_clusters(word for word, _ in tagged)[0]) == 3
    clusters = find_clusters(tagged, features="pos")
    assert (("teach", "teacher"), ("sing", "singer")) in clusters
    assert not any("tall" in pair for cluster in clusters for pair in cluster)


def test_sizes_and_focus():
    assert [len(c) for c in find_clusters(INDONESIAN, min_size=3, max_size=3)] == [3, 3]
    everything = find_clusters(INDONESIAN)
    expected = [cluster for cluster in everything if any("beli" in pair for pair in cluster)]
    assert list(find_clusters(INDONESIAN, focus="beli")) == expected
    with pytest.raises(InputError, match="not in the list"):
        find_clusters(INDONESIAN, focus="absent")


def test_anagram_ratios_make_clusters():
    found = definition.in_clusters(find_clusters(["ab", "ba", "abc", "bac"]))
    assert definition.canonical("ab", "ba", "abc", "bac") in found


def test_long_words():
    words = [stem * 40 + ending for stem in ("abc", "defg") for ending in ("", "x")]
    assert definition.in_clusters(find_clusters(words)) == definition.all_analogies(words) != set()


@given(word_lists)
def test_clusters_are_sound_and_distinct(words):
    clusters = list(find_clusters(words))
    assert definition.in_clusters(clusters) <= definition.all_analogies(words)
    assert len({frozenset(cluster) for cluster in clusters}) == len(clusters)


@given(word_lists.map(lambda words: words[:6]))
def test_in_a_short_list_every_analogy_lies_in_a_cluster(words):
    assert definition.in_clusters(find_clusters(words)) == definition.all_analogies(words)


@given(word_lists, st.sampled_from([0, 0.5, 0.9, 1]))
def test_grids_are_sound_saturated_and_hold_every_cluster(words, saturation):
    clusters = find_clusters(words)
    found = set()
    for grid in build_grids(clusters, saturation):
        assert grid.saturation >= saturation
        for terms in definition.rectangles(grid.rows()):
            assert definition.holds(*terms)
            found.add(definition.canonical(*terms))
    assert definition.in_clusters(clusters) <= found


def test_filling():
    (grid,) = build_grids(find_clusters(INDONESIAN))
    found = {prediction.word: prediction for prediction in fill_grid(grid)}
    assert set(found) == {"dimain", "memain", "belian", "mebeli"}
    assert found["belian"].support == 5
    assert ("main", "mainan", "beli", "belian") in [a[:4] for a in found["belian"].analogies]
    assert best_output(cell_acceptor(grid, *found["belian"][:2])) == ("belian", "")
    assert complete(grid, found.values()).saturation > grid.saturation


@settings(max_examples=60)
@given(word_lists)
def test_a_cell_takes_a_word_just_when_one_completes_all_its_rectangles(words):
    for grid in list(build_grids(find_clusters(words), 0.3))[:3]:
        rows, predictions = grid.rows(), list(fill_grid(grid))
        filled = {(p.row, p.column): p.word for p in predictions}
        for r in range(grid.height):
            for c in set(range(grid.width)) - {c for c, word in enumerate(rows[r]) if word}:
                corners = [(o[j], o[c], rows[r][j]) for o in rows for j in range(grid.width)]
                corners = [terms for terms in corners if all(terms)]
                if not corners or len(corners[0][1] + corners[0][2]) - len(corners[0][0]) > 6:
                    continue
                fitting = definition.all_solutions(*corners[0])
                fitting = {x for x in fitting if all(definition.holds(*t, x) for t in corners)}
                assert filled[r, c] in fitting if fitting - {""} else (r, c) not in filled
                if fitting:
                    assert set(cell_acceptor(grid, r, c).paths().ostrings()) == fitting
        whole = complete(grid, predictions).rows()
        assert all(definition.holds(*terms) for terms in definition.rectangles(whole))


def test_an_unsound_grid_predicts_nothing_from_its_false_analogies():
    grid = Grid.of([["walk", "walked"], ["go", "went"], ["jump", None]])
    assert list(fill_grid(grid)) == []


def test_the_p_value_is_fishers_and_filters():
    # The last row is nearly empty and every column nearly full.
    rows = [[stem + "z" * n for n in range(8)] for stem in "abcdefghij"]
    rows[-1][1:] = [None] * 7
    chances = [hypergeom.pmf(n, 18, 10, 8) for n in range(9)]
    predictions = list(fill_grid(Grid.of(rows), max_p=0.05))
    assert [p.word for p in predictions] == ["j" + "z" * n for n in range(1, 8)]
    assert predictions[0].p_value == pytest.approx(sum(p for p in chances if p <= chances[1]))
    assert list(fill_grid(Grid.of(rows), max_p=0.001)) == []


def test_an_unseen_word_is_explained():
    deriver = Deriver(INDONESIAN)
    assert deriver.derive("belian")[0][1:4] in [
        (b, "beli", "belian") for b in ("mainan", "makanan", "minuman")
    ]
    assert deriver.derive("xyz") == []


@given(word_lists)
def test_a_word_is_explained_whenever_an_analogy_gives_it(words):
    word, *rest = words
    found = Deriver(rest).derive(word)
    assert all(definition.holds(*analogy[:4]) and analogy.d == word for analogy in found)
    assert bool(found) == any(
        definition.holds(a, b, c, word) for a in rest for b in rest for c in rest
    )


def test_statistics():
    full = Grid.of([["a", "b"], ["c", "d"]])
    half = Grid.of([["a", "b", None, None]] * 4)
    found = grid_statistics([full, full, half])
    assert found[:3] == (3, {4: 2, 16: 1}, {50: 1, 100: 2})
    assert found[3:] == pytest.approx((-0.5, math.log10(2)))
    assert grid_statistics([full]).slope is None


def test_pairs_that_are_no_cluster_are_refused():
    with pytest.raises(InputError, match="go : went is no analogy"):
        Clusters.of([[("walk", "walked"), ("go", "went")]])


def test_limits_name_their_options():
    numbers = [str(n) for n in range(20_000)]
    with pytest.raises(LimitError, match=r"limit is 100.*--max-words"):
        find_clusters(numbers, max_words=100)
    with pytest.raises(LimitError, match="--max-pairs"):
        find_clusters(numbers)


@pytest.mark.parametrize("language", ["indonesian", "latvian"])
def test_real_words(data, language):
    words = read_words(data / "words" / f"{language}.txt")[:500]
    clusters, true = find_clusters(words), definition.all_analogies(words)
    assert all(definition.holds(*p, *q) for c in clusters for p, q in combinations(c, 2))
    assert len(definition.in_clusters(clusters)) >= 0.999 * len(true) > 100
    for grid in build_grids(clusters, 0.2):
        assert all(definition.holds(*terms) for terms in definition.rectangles(grid.rows()))


def test_a_lone_pair_makes_no_grid():
    assert list(build_grids(Clusters.of([[("a", "ab")], [("c", "cb"), ("c", "cb")]]))) == []
