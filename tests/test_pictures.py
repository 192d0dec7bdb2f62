import math
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pynini
import pytest
from conftest import need_tool, refusal, run
from hypothesis import given, settings
from hypothesis import strategies as st

from fst_analogy import Grid, LimitError, Morphology, acceptor, equation, is_analogy, view_grid
from fst_analogy.pictures import draw_equation, plot_tradeoff
from fst_analogy.pictures.drawing import _edges

AWKWARD = ["<script>alert(1)</script>", '"><img src=x>', "a&amp;b", "$x$", "</style>", "\u202eab"]


class Page(HTMLParser):
    """Each word cell's attributes and words: its forms, then its note and analogy."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.cells, self._inside = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._inside.append(tag)
        if tag == "td" and "style" in dict(attrs):
            self.cells.append(dict(attrs) | {"b": [], "i": [], "small": []})

    def handle_endtag(self, tag):
        self._inside.pop()

    def handle_data(self, data):
        if self._inside[-1:] == ["bdi"] and self._inside[-2] in ("b", "i", "small"):
            self.cells[-1][self._inside[-2]].append(data)


def test_a_paradigm_page(english_far, english):
    text = run("paradigm", english_far, "--format", "html", stdin="dream\n\nblick\n").stdout
    cells = {cell["b"][0]: cell for cell in Page(text).cells}
    assert (cells["dreamed"]["class"], cells["dreamed"]["b"]) == ("attested", ["dreamed", "dreamt"])
    guess, sure = cells["blicking"], math.exp(-english.inflections("blick", "V.PTCP;PRS")[0].cost)
    assert (guess["class"], guess["style"]) == ("guessed", f"--sure:{sure:.2f}")
    assert guess["small"][-1] == "blicking"
    assert english.view("dream", "blick")._repr_html_() in text
    assert not re.search(r"src=|href=|url\(|@import|<script", text)


def test_a_grid_page_has_a_true_analogy_on_each_cell():
    words = "makan makanan dimakan minum minuman diminum main mainan".replace(" ", "\n")
    cells = Page(run("fill", "--format", "html", stdin=words).stdout).cells
    assert [cell["b"] for cell in cells if cell["class"] == "filled"] == [["dimain"]]
    assert len(cells) == 9
    assert all(is_analogy(*c["small"]) and c["small"][3:] == c["b"] for c in cells)
    assert len(Page(run("grids", "--format", "html", stdin=words).stdout).cells) == 8


def test_words_and_tags_stay_text():
    morphology = Morphology.learn([(word, word + "s", "N;<b>") for word in AWKWARD])
    plain = Page(Morphology.learn([("a", "as", "N"), ("b", "bs", "N")]).view("a").page())
    page = Page(morphology.view(*AWKWARD).page())
    assert [cell["b"] for cell in page.cells] == [[word + "s"] for word in AWKWARD]
    assert page.tags == plain.tags
    grid = Page(Grid.of([[word, word + "s"] for word in AWKWARD])._repr_html_())
    assert [cell["b"][0] for cell in grid.cells][::2] == AWKWARD


def test_a_table_runs_as_its_script_does():
    assert 'table dir="rtl"' in view_grid(Grid.of([["כתב", "כתבו"], ["למד", "למדו"]])).page()
    assert 'table dir="ltr"' in view_grid(Grid.of([["ab", "abs"], ["cd", "cds"]])).page()


def test_a_page_has_a_limit(english_far):
    with pytest.raises(LimitError, match="50,000 cells"):
        view_grid(Grid(300, 300, {(0, 0): "a"}))
    assert "at least one lemma" in refusal("paradigm", english_far, "--format", "html")


words = st.text("aéñ語", min_size=1, max_size=4)


@settings(max_examples=60)
@given(words, words, words)
def test_the_drawing_gives_what_the_transducer_gives(a, b, c):
    fst = equation(a, b).connect()
    edges, drawn = _edges(fst), {}
    stack = [(fst.start(), c, "", 0)]
    while stack:
        state, rest, out, cost = stack.pop()
        if not rest and (total := cost + float(fst.final(state))) < drawn.get(out, math.inf):
            drawn[out] = total
        for target, read, written, weight in edges[state]:
            x, y = (rest[:1] or "?",) * 2 if read is None else (read.decode(), written.decode())
            if rest.startswith(x):
                stack.append((target, rest[len(x) :], out + y, cost + weight))
    outputs = pynini.determinize((acceptor(c) @ fst).project("output").rmepsilon())
    assert drawn == {text: float(weight) for _, text, weight in outputs.paths().items()}


def test_drawn_words_stay_text(tmp_path):
    need_tool("dot", "graphviz")
    run("draw", "word", 'word<b>\\N"&lt;', "-o", tmp_path / "x.svg")
    texts = [node.text for node in ElementTree.parse(tmp_path / "x.svg").iter() if node.text]
    assert 'word : word<b>\\N"&lt;' in texts
    assert any('‘<b>\\N"&lt;’' in text for text in texts)


def test_a_drawing_needs_no_program_as_dot(tmp_path):
    draw_equation("sagen", "gesagt", tmp_path / "x.dot")
    assert "‘ge’" in (tmp_path / "x.dot").read_text("utf-8")
    assert ".svg" in refusal("draw", "a", "b", "-o", tmp_path / "x.doc")


def test_the_tradeoff_plot():
    (panel,) = plot_tradeoff([("ours", 1.5, 96), ("theirs", 900, 97)]).axes
    assert [(t.get_text(), t.xy) for t in panel.texts] == [
        ("ours", (1.5, 96)),
        ("theirs", (900, 97)),
    ]
    assert panel.get_xscale() == "log"


def test_without_the_extra_a_picture_says_what_to_install(tmp_path):
    script = "import sys; sys.modules['graphviz'] = None; from fst_analogy.cli import main; main()"
    command = [sys.executable, "-P", "-c", script, "draw", "a", "b", "-o", tmp_path / "x.dot"]
    assert b"[pictures]" in subprocess.run(command, capture_output=True).stderr
