"""Writes an archive's transducers for other toolkits, so that their best answer is ours."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from fst_analogy import labels
from fst_analogy.archive.weights import MARGIN
from fst_analogy.compiler._builder import Kernel
from fst_analogy.errors import InputError, LeftOutWarning
from fst_analogy.formats.saving import save
from fst_analogy.interop import tools
from fst_analogy.interop.algebra import one_byte
from fst_analogy.interop.att import Machine, format_att
from fst_analogy.interop.symbols import to_machine, with_neighbours
from fst_analogy.morphology import Morphology
from fst_analogy.records import Reading, StrPath
from fst_analogy.tags import join_tags
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst


def export(
    morphology: Morphology,
    to: str,
    path: StrPath,
    key: str = "INFLECT",
    alphabet: str = "",
    overwrite: bool = False,
) -> None:
    """`to` is fst, att, hfst, foma or lttoolbox. What a target cannot carry is left out, with a
    `LeftOutWarning`. `alphabet` adds characters for the targets that must know them all."""
    if to not in _WRITERS:
        raise InputError(f"unknown target {to!r}; choose one of {', '.join(_WRITERS)}")
    labels.check_text(alphabet)
    morphology.archive.fst_bytes(key)
    with tempfile.TemporaryDirectory() as folder:
        data = _WRITERS[to](_Export(morphology, key, alphabet, Path(folder)))
    save(path, data, overwrite)


class _Export:
    def __init__(self, morphology: Morphology, key: str, alphabet: str, folder: Path) -> None:
        self.morphology, self.key, self.folder = morphology, key, folder
        manifest = morphology.archive.manifest
        self.letters = {*manifest.alphabet, *alphabet}
        self.tags = {tag: morphology.spell("", tag) for tag in manifest.tags}

    def bare(self) -> bytes:
        return bytes(self.morphology.archive.fst_bytes(self.key))

    def att(self) -> bytes:
        machine = to_machine(self.morphology.fst(self.key), self.letters, self.tags, wildcard=True)
        return "".join(format_att(machine)).encode()

    def hfst(self) -> bytes:
        tools.require("hfst-fst2fst")
        letters = with_neighbours(self.letters)
        self._write(to_machine(self.morphology.fst(self.key), letters, self.tags, wildcard=True))
        self._no_wildcard("hfst-optimized-lookup")
        tools.run(self.folder, "hfst-txt2fst", "-i", "att", "-o", "net", makes="net")
        return self._run("hfst-fst2fst", "--optimized-lookup-weighted", "-i", "net", "-o", "out")

    def lttoolbox(self) -> bytes:
        tools.require("lt-comp")
        # lt-proc refuses an entry that starts with a space, and takes the longest match in running
        # text, so a stem that could hold spaces and commas would swallow the sentence.
        no_space_first = one_byte(b" ") + one_byte().star
        fst = no_space_first.optimize() @ self.morphology.fst(self.key)
        analysing = self.key == "ANALYZE"
        tags = {tag: f"<{tag}>" for tag in self.tags}
        letters = with_neighbours(self.letters)
        machine = to_machine(fst, letters, tags, False, lambda c: not analysing or _in_word(c))
        self._write(machine)
        self._no_wildcard("lt-proc")
        return self._run("lt-comp", "--hfst", "--no-split", "lr", "att", "out")

    def foma(self) -> bytes:
        tools.require("foma")
        if self.key == "GUESSER" or self.morphology.archive.manifest.job:
            raise InputError(f"foma has no weights, and this {self.key} needs them to choose")
        machine = to_machine(self._best_of_lexicon(), self.letters, self.tags, wildcard=False)
        # In foma the lemma and tags are the upper side, whichever way a net is run.
        self._write(machine.inverse() if self.key == "ANALYZE" else machine, space=" ")
        _warn(
            "foma has no weights to rank with: this is the lexicon's best answers, and no guesser"
        )
        return self._run("foma", "-q", "-e", "read att att", "-e", "save stack out", "-s")

    def _best_of_lexicon(self) -> "Fst":
        morphology, grid = self.morphology, self.morphology.archive.grid()
        lemmas, columns = grid.lemmas, [join_tags(tags) for tags in grid.columns]
        readings: list[Reading] = []
        if self.key == "ANALYZE":
            forms = set(map(labels.unescape, morphology.fst("LEXICON").paths().ostrings()))
            readings += [r for found in morphology.analyze_batch(sorted(forms), 1) for r in found]
        else:
            for row, column in grid.positions():
                readings += morphology.inflections(lemmas[row], columns[column], 1)
        rows = {lemma: number for number, lemma in enumerate(lemmas)}
        numbers = {tags: number for number, tags in enumerate(columns)}
        known = [r for r in readings if r.source != "guessed" and r.lemma in rows]
        kernel = Kernel(
            grid.vowels,
            [labels.escape(lemma) for lemma in lemmas],
            [labels.spell_tags(tags).encode() for tags in grid.columns],
            [rows[reading.lemma] for reading in known],
            [numbers[reading.tags] for reading in known],
            [labels.escape(reading.form) for reading in known],
            [1.0] * len(known),
        )
        lexicon = kernel.lexicon(self.key != "ANALYZE", [0] * len(known))
        return import_pynini().Fst.read_from_string(kernel.write([lexicon], MARGIN))

    def _no_wildcard(self, program: str) -> None:
        if self.key != "LEXICON":
            _warn(
                f"{program} has no wildcard, so it will not guess a word with a character from "
                f"another script; add such characters with --alphabet"
            )

    def _write(self, machine: Machine, space: str = "@_SPACE_@") -> None:
        with (self.folder / "att").open("w", encoding="utf-8") as file:
            file.writelines(format_att(machine, space))

    def _run(self, program: str, *args: str) -> bytes:
        return tools.run(self.folder, program, *args, makes="out").read_bytes()


def _in_word(character: str) -> bool:
    return not character.isascii() or character.isalnum()


def _warn(message: str) -> None:
    warnings.warn(message, LeftOutWarning, stacklevel=4)


_WRITERS: dict[str, Callable[[_Export], bytes]] = {
    "fst": _Export.bare,
    "att": _Export.att,
    "hfst": _Export.hfst,
    "foma": _Export.foma,
    "lttoolbox": _Export.lttoolbox,
}
