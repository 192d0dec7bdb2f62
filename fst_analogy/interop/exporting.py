"""Writes an archive's transducers for other toolkits, so that their best answer is ours."""

import math
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from fst_analogy import labels
from fst_analogy.archive.archive import Archive
from fst_analogy.archive.container import HALVES, SECTIONS, THEIR_ANALYSER, THEIR_GENERATOR
from fst_analogy.archive.halves import split
from fst_analogy.archive.image import to_image
from fst_analogy.archive.manifest import FORMAT_VERSION
from fst_analogy.archive.packing import pack, serialize
from fst_analogy.archive.rescaling import rescaled
from fst_analogy.archive.weights import INFERRED, TIER
from fst_analogy.compiler.transducers import Transducers
from fst_analogy.equations.strings import one_byte
from fst_analogy.errors import InputError, LeftOutWarning
from fst_analogy.formats.files.saving import save
from fst_analogy.grammar.storage import to_json
from fst_analogy.hangul import SYLLABLES, has_syllables
from fst_analogy.interop import tools
from fst_analogy.interop.algebra import without_untagged
from fst_analogy.interop.att import Machine, format_att
from fst_analogy.interop.continuations import Section, find_continuations
from fst_analogy.interop.dix import format_dix
from fst_analogy.interop.foma_symbols import clusters_of, is_mark
from fst_analogy.interop.lexc import MAX_PREFIXES, format_lexc
from fst_analogy.interop.running_text import for_running_text
from fst_analogy.interop.search_engines import export_hunspell, export_overrides
from fst_analogy.interop.symbols import to_machine, with_neighbours
from fst_analogy.interop.tag_map import TagMap, report_unmapped
from fst_analogy.interop.tags_first import with_tags_first
from fst_analogy.interop.their_tags import framed, in_their_tags, source_of
from fst_analogy.morphology import Morphology
from fst_analogy.records import StrPath
from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import NO_TAGS, parse_tags

if TYPE_CHECKING:
    from pynini import Fst


_DIRECTIONS = "ANALYZE", "INFLECT"
_FOR_SEARCH = {"hunspell": export_hunspell, "stemmer-override": export_overrides}


def export(
    morphology: Morphology,
    to: str,
    path: StrPath,
    key: str | None = None,
    alphabet: str = "",
    overwrite: bool = False,
    tags_first: bool = False,
    tag_map: TagMap | StrPath | None = None,
    weights: tuple[float, float] | None = None,
) -> None:
    """Writes a transducer or the lexicon in the format `to`.

    That is lookup, far, fst, att, hfst, foma, lttoolbox, lexc, dix, json, hunspell or
    stemmer-override. For hunspell, `path` is the name of the two files, without their suffixes.
    `key` names the transducer. By default that is INFLECT, but a lookup image has both directions.
    What a target cannot carry is left out, with a `LeftOutWarning`. `alphabet` adds characters for
    the targets that must know them all. `weights` is as in `Morphology.fst`.
    """
    if to not in (targets := ["lookup", "fst", *_WRITERS, *_FOR_SEARCH]):
        raise InputError(f"unknown target {to!r}; choose one of {', '.join(targets)}")
    labels.check_text(alphabet)
    archive, direction = morphology.far, key
    key = key or "INFLECT"
    if direction or to != "lookup":
        archive.check_key(key)
    if tags_first and (to != "fst" or key not in ("INFLECT", *HALVES)):
        raise InputError("--tags-first goes with --to fst, and INFLECT, LEXICON or GUESSER")
    if tag_map and to not in ("lexc", "dix"):
        raise InputError("--tag-map goes with --to lexc or dix")
    rules = tag_map if tag_map is None or isinstance(tag_map, TagMap) else TagMap.load(tag_map)
    if morphology.min_probability and to == "json":
        raise InputError("--min-probability does not go with --to json, which has every cost")
    if weights and to != "fst":
        raise InputError("--weights goes with --to fst")
    if to in _FOR_SEARCH:
        _FOR_SEARCH[to](morphology, path, overwrite)
        return
    if to == "lookup":
        directions = [direction] if direction else sorted({*_DIRECTIONS} & {*archive.transducers})
        to_image(Archive(_archive_of(morphology, directions)), direction).save(path, overwrite)
        return
    if to == "fst":
        if tags_first:
            fst = with_tags_first(morphology.fst(key), morphology.lookup.columns)
        else:
            fst = in_their_tags(morphology, key)
        data = serialize(rescaled(fst, *weights) if weights else fst)
    else:
        with tempfile.TemporaryDirectory() as folder:
            data = _WRITERS[to](_Export(morphology, key, alphabet, Path(folder), rules))
    if to == "far":
        Archive(data).save(path, overwrite)
    else:
        save(path, data, overwrite)


def _archive_of(morphology: Morphology, directions: list[str]) -> bytes:
    """An archive of these directions, without the grid.

    If it was learnt from another toolkit's analyser, it keeps that too, as the streams run it.
    """
    if others := [key for key in directions if key not in _DIRECTIONS]:
        raise InputError(f"an archive holds ANALYZE or INFLECT, not {others[0]}; use --to fst")
    archive = morphology.far
    sections = SECTIONS if "ANALYZE" in directions else ()
    kept = {*directions, THEIR_ANALYSER, THEIR_GENERATOR, *sections}
    fsts = {key: bytes(archive.fst_bytes(key)) for key in archive.transducers if key in kept}
    if morphology.min_probability:
        fsts |= {key: serialize(morphology.fst(key)) for key in directions}
    return pack(fsts, None, archive.manifest._replace(format_version=FORMAT_VERSION).to_bytes())


class _Export:
    def __init__(
        self, morphology: Morphology, key: str, alphabet: str, folder: Path, tag_map: TagMap | None
    ) -> None:
        self.tag_map = tag_map
        self.morphology, self.key, self.folder = morphology, key, folder
        manifest = morphology.archive.manifest
        self.letters = {*manifest.alphabet, *alphabet}
        if has_syllables(manifest.alphabet):  # A guess may read and write any syllable.
            self.letters.update(map(chr, SYLLABLES))
        notation = morphology.lookup.notation
        names = {NO_TAGS, *manifest.tags, *manifest.symbols}
        names.update(tag for theirs, _ in manifest.theirs.tag_map for tag in theirs)
        self.tags = {tag: notation.symbol(tag) for tag in sorted(names)}
        self.letters.update(*manifest.theirs.frame[1:])
        self.tags |= {opening: opening for opening in manifest.theirs.frame[:1]}
        self.analysing = key == "ANALYZE"

    def far(self) -> bytes:
        return _archive_of(self.morphology, [self.key])

    def att(self) -> bytes:
        fst = in_their_tags(self.morphology, self.key)
        return "".join(format_att(to_machine(fst, self.letters, self.tags, wildcard=True))).encode()

    def hfst(self) -> bytes:
        tools.require("hfst-fst2fst")
        fst, letters = in_their_tags(self.morphology, self.key), with_neighbours(self.letters)
        self._write(to_machine(fst, letters, self.tags, wildcard=True))
        self._no_wildcard("hfst-optimized-lookup")
        tools.run(self.folder, "hfst-txt2fst", "-i", "att", "-o", "net", makes="net")
        return self._run("hfst-fst2fst", "--optimized-lookup-weighted", "-i", "net", "-o", "out")

    def lttoolbox(self) -> bytes:
        tools.require("lt-comp")
        fst, letters = in_their_tags(self.morphology, self.key), with_neighbours(self.letters)
        if self.analysing:
            manifest = self.morphology.archive.manifest
            backs_off = bool(manifest.job or manifest.theirs.columns)
            fst = for_running_text(fst, letters, backs_off)
            # lt-proc lists every path, and a word that has none is unknown to it.
            fst = without_untagged(fst) if backs_off or self.morphology.min_probability else fst
        # lt-proc refuses an entry that starts with a space.
        fst = (one_byte(b" ") + one_byte().star).optimize() @ fst
        self._write(to_machine(fst, letters, {tag: f"<{tag}>" for tag in self.tags}, False))
        self._no_wildcard("lt-proc")
        return self._run("lt-comp", "--hfst", "--no-split", "lr", "att", "out")

    def foma(self) -> bytes:
        tools.require("foma")
        if self.key == "GUESSER" or self.morphology.archive.manifest.job:
            raise InputError(f"foma has no weights, and this {self.key} needs them to choose")
        if (fst := source_of(self.morphology, analysing=False)) is None:
            fst = self._known_readings() if self.analysing else self._best_of_lexicon()
        fst = framed(self.morphology, fst, analysing=False)
        # In foma the lemma and tags are the upper side, whichever way a net is run.
        machine = to_machine(fst, self.letters, self.tags, wildcard=False)
        if clusters := clusters_of(machine):
            symbols = clusters | {letter for letter in self.letters if not is_mark(letter)}
            machine = to_machine(fst, symbols, self.tags, wildcard=False)
        self._write(machine, space=" ")
        _warn("foma has no weights to rank guesses with: this is the lexicon, and no guesser")
        return self._run("foma", "-q", "-e", "read att att", "-e", "save stack out", "-s")

    def _known_readings(self) -> "Fst":
        if "LEXICON" in self.morphology.archive.transducers:  # Format 1 has no branch of them.
            return self.morphology.fst("LEXICON")
        known = split(self.morphology.fst("ANALYZE"), TIER * INFERRED)[0]
        return (without_untagged(known) if self.morphology.min_probability else known).invert()

    def _best_of_lexicon(self) -> "Fst":
        """Each cell's attested forms, or else its best: foma could not tell a runner-up from it."""
        return Transducers(self.morphology.grammar).best_forms(self.morphology.min_probability)

    def json(self) -> bytes:
        return to_json(self.morphology.grammar).encode()

    def lexc(self) -> bytes:
        return "".join(format_lexc(self._sections(self._symbol, MAX_PREFIXES))).encode()

    def dix(self) -> bytes:
        return "".join(format_dix(self._sections(lambda tag: tag.strip("+"), math.inf))).encode()

    def _symbol(self, tag: str) -> str:
        """A tag map's `+Pl` and `[UPOS=NOUN]` are symbols as they stand."""
        is_marked = self.tag_map and (tag.startswith(("+", "[")) or tag.endswith("+"))
        return tag if is_marked else self.morphology.lookup.notation.symbol(tag)

    def _sections(self, symbol: Callable[[str], str], max_prefixes: float) -> list[Section]:
        grammar, grid = self.morphology.grammar, self.morphology.contents.grid
        notation = self.morphology.lookup.notation
        names = [
            name
            for name, inferred in zip(grammar.columns, grid.is_inferred, strict=False)
            if not inferred
        ]
        theirs = {
            text: self.tag_map.to_theirs(categories(parse_tags(text)))
            or self.tag_map.to_theirs(parse_tags(text))
            if self.tag_map
            else notation.to_theirs(text)
            for text in sorted(names)
        }
        if not any(theirs.values()):
            raise InputError("the tag map converts none of the archive's tag sets")
        unmapped = [categories(parse_tags(text)) for text, own in theirs.items() if not own]
        mapped = {tag for _, ours in self.tag_map.lines for tag in ours} if self.tag_map else set()
        report_unmapped("the archive's", unmapped, mapped, "are left out")
        symbols = {text: tuple(map(symbol, own or ())) for text, own in theirs.items()}
        traits = {trait for lexeme in grammar.lexemes for trait in lexeme.traits}
        named = {t: self.tag_map.to_theirs((t,)) if self.tag_map else (t,) for t in sorted(traits)}
        if missing := [trait for trait, own in named.items() if not own]:
            _warn(f"the tag map lacks the traits {', '.join(missing[:10])}, which are left out")
        trait_symbols = {trait: tuple(map(symbol, own or ())) for trait, own in named.items()}
        least = self.morphology.min_probability
        return find_continuations(grammar, grid, symbols, trait_symbols, max_prefixes, least)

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


def _warn(message: str) -> None:
    warnings.warn(message, LeftOutWarning, stacklevel=4)


_WRITERS: dict[str, Callable[[_Export], bytes]] = {
    "far": _Export.far,
    "att": _Export.att,
    "hfst": _Export.hfst,
    "json": _Export.json,
    "lexc": _Export.lexc,
    "dix": _Export.dix,
    "foma": _Export.foma,
    "lttoolbox": _Export.lttoolbox,
}
