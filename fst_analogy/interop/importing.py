"""Reads an analyser from any toolkit's file, or from Pynini's objects."""

import io
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line, read_bytes, read_lines
from fst_analogy.formats.files.signatures import FileType, identify
from fst_analogy.interop import tools
from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.att import Machine, drop_greek_epsilon, parse_att
from fst_analogy.interop.flags import eliminate_flags
from fst_analogy.interop.openfst_files import from_numbers, from_pynini, read_openfst
from fst_analogy.openfst import import_pynini

_PRINTERS: dict[FileType | None, tuple[str, ...]] = {
    FileType.HFST: ("hfst-fst2txt", "-i", "given", "-o", "att"),
    FileType.FOMA: ("foma", "-q", "-e", "load stack given", "-e", "write att att", "-s"),
}
# lt-print does not name the sections, so their types are found in the binary file. There each
# character of a name has an `@` before it: `@standard` is stored as `@@@s@t@a@n@d@a@r@d`.
_SECTION = re.compile(
    b"|".join(
        "".join(f"@{letter}" for letter in f"@{kind}").encode()
        for kind in ("standard", "inconditional", "postblank", "preblank")
    )
)


def import_analyser(source: Any, entry: str | None = None, invert: bool | None = None) -> Analyser:
    """Imports an analyser from a `pynini.Fst`, a Pynini `Paradigm` or a file.

    The file may be AT&T text, or in the format of OpenFst, HFST, foma or lttoolbox. `entry` names
    an FST in a FAR or a `.zhfst`. `invert` says whether the source is a generator, which must be
    inverted. By default, it is taken for a generator if its tags are on the input side.
    """
    pynini = import_pynini()
    if isinstance(source, Analyser):
        return source
    if isinstance(source, str | os.PathLike):
        machine = _read(read_bytes(source), Path(source), entry)
    elif isinstance(fst := getattr(source, "lemmatizer", source), pynini.Fst):
        machine = from_pynini(fst, pynini.generated_symbols())
    else:
        raise TypeError(f"expected a path, a pynini.Fst or a Paradigm, not {type(source).__name__}")
    analyser = Analyser.of(eliminate_flags(machine), invert)
    if not analyser.fst.num_states():
        raise InputError("the analyser accepts no word")
    return analyser


def _read(data: bytes, path: Path, entry: str | None) -> Machine:
    kind, name = identify(data), os.fspath(path)
    if kind in (FileType.FAR, FileType.STLIST, FileType.OPENFST):
        return read_openfst(data, name, entry)
    if kind == FileType.ZIP:
        return _read(_speller(data, name, entry), path, None)
    # Before version 3.5, lttoolbox wrote no header.
    if kind == FileType.LTTOOLBOX or (not kind and _SECTION.search(data)):
        return _read_lttoolbox(data, name)
    with _given(data) as folder:
        if kind in _PRINTERS:
            return parse_att(read_lines(tools.run(folder, *_PRINTERS[kind], makes="att")), name)
        lines = read_lines(folder / "given", name=name)
    machine = parse_att(lines, name)
    symbols = machine.symbols(0) | machine.symbols(1)
    if all(re.fullmatch("[0-9]+", s) for s in symbols) and any(len(s) > 1 for s in symbols):
        # The symbols are numeric labels, which fstprint writes for an FST with no symbol table.
        arcs = [(p, q, int(x or 0), int(y or 0), w) for p, q, x, y, w in machine.arcs]
        return from_numbers(arcs, machine.finals)
    return machine if any("@0@" in line for _, line in lines) else drop_greek_epsilon(machine)


@contextmanager
def _given(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "given").write_bytes(data)
        yield Path(folder)


def _speller(data: bytes, name: str, entry: str | None) -> bytes:
    """Extracts the lexicon from a `.zhfst` speller, a ZIP file of a lexicon and an error model."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as speller:
            files = speller.namelist()
            found = [
                file for file in files if (file == entry if entry else file.startswith("acceptor."))
            ]
            if len(found) != 1:
                raise InputError(
                    f"{name} is a ZIP file; choose one of {', '.join(files[:20])} with --entry"
                )
            return speller.read(found[0])
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read the ZIP file {name}: {error}") from None


def _read_lttoolbox(data: bytes, name: str) -> Machine:
    with _given(data) as folder:
        lines = read_lines(tools.run(folder, "lt-print", "-H", "given", "att", makes="att"))
        letters = tools.output(folder, "lt-print", "-a", "given").split("\n")
    machine = parse_att(lines, name)
    machine.letters = "".join(letter for letter in letters if len(letter) == 1)
    sections: list[list[Line]] = [[]]
    for line in lines:
        if line[1] == "--":
            sections.append([])
        sections[-1].append(line)
    kinds = [found.replace(b"@", b"").decode().upper() for found in _SECTION.findall(data)]
    for kind in set(kinds) - {"STANDARD"}:
        own = [
            line
            for each, part in zip(kinds, sections, strict=False)
            if each == kind
            for line in part
        ]
        machine.sections[kind] = parse_att(own, name)
    return machine
