"""Reads an analyser from any toolkit's file, or from Pynini's objects."""

import os
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fst_analogy.archive import far
from fst_analogy.archive.archive import Archive, is_ours
from fst_analogy.errors import InputError
from fst_analogy.formats.text import read_lines
from fst_analogy.interop import tools
from fst_analogy.interop.analyser import Analyser
from fst_analogy.interop.att import Machine, drop_greek_epsilon, parse_att
from fst_analogy.interop.flags import eliminate_flags
from fst_analogy.transducers.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

_PRINTERS = {
    b"HFST": ("hfst-fst2txt", "-i", "given", "-o", "att"),
    b"LTTB": ("lt-print", "-H", "given", "att"),
    b"\x1f\x8b": ("foma", "-q", "-e", "load stack given", "-e", "write att att", "-s"),
}
_GENERATED = 0xF0000
"""Where Pynini's and Thrax's labels for `[bracketed]` symbols begin."""
_THRAX_SYMBOLS = "*StringFstSymbolTable"


def import_analyser(source: Any, entry: str | None = None, invert: bool | None = None) -> Analyser:
    """From a `pynini.Fst`, a `Paradigm`, or a file: AT&T text, OpenFst, HFST, foma or lttoolbox.

    `entry` names an FST in a FAR. `invert` says that it is a generator, where tags do not show it.
    """
    pynini = import_pynini()
    if isinstance(source, Analyser):
        return source
    if isinstance(source, str | os.PathLike):
        machine = _read(Path(source), entry)
    elif isinstance(fst := getattr(source, "lemmatizer", source), pynini.Fst):
        machine = _of_fst(fst, pynini.generated_symbols())
    else:
        raise TypeError(f"expected a path, a pynini.Fst or a Paradigm, not {type(source).__name__}")
    analyser = Analyser.of(eliminate_flags(machine), invert)
    if not analyser.fst.num_states():
        raise InputError("the analyser accepts no word")
    return analyser


def _read(path: Path, entry: str | None) -> Machine:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith((far.FAR_MAGIC, far.FST_MAGIC)):
        return _of_openfst(data, os.fspath(path), entry)
    printer = next(
        (command for magic, command in _PRINTERS.items() if data.startswith(magic)), None
    )
    if not printer and path.suffix == ".bin" and b"\0" in data:
        printer = _PRINTERS[b"LTTB"]  # Before version 3.5, lttoolbox wrote no header.
    if printer and not path.name.endswith(".att.gz"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "given").write_bytes(data)
            return parse_att(read_lines(tools.run(Path(folder), *printer, makes="att")), str(path))
    lines = read_lines(path)
    machine = parse_att(lines, os.fspath(path))
    symbols = machine.symbols(0) | machine.symbols(1)
    if all(re.fullmatch("[0-9]+", s) for s in symbols) and any(len(s) > 1 for s in symbols):
        # As fstprint writes an FST that has no symbol table.
        name = _namer(None, {int(s) for s in symbols}, None)
        arcs = [(p, q, name(int(x or 0)), name(int(y or 0)), w) for p, q, x, y, w in machine.arcs]
        return Machine(arcs, machine.finals)
    return machine if any("@0@" in line for _, line in lines) else drop_greek_epsilon(machine)


def _of_openfst(data: bytes, name: str, entry: str | None) -> Machine:
    pynini = import_pynini()
    if is_ours(data):
        Archive(data, name)
    try:
        entries = (
            far.read_entries(data) if data.startswith(far.FAR_MAGIC) else {"": memoryview(data)}
        )
        keys = [key for key in entries if key != _THRAX_SYMBOLS]
        key = entry if entry is not None else keys[0] if len(keys) == 1 else "ANALYZE"
        if key not in keys:
            raise InputError(f"choose an FST of {name} with --entry; it has {', '.join(keys)}")
        fsts = {}
        for wanted in entries.keys() & {key, _THRAX_SYMBOLS}:
            far.check_fst(entries[wanted])
            fsts[wanted] = pynini.Fst.read_from_string(bytes(entries[wanted]))
        if not fsts[key].verify():
            raise ValueError("it is malformed")
    except InputError:
        raise
    except (*far.MALFORMED, pynini.FstIOError) as error:
        raise InputError(f"{name} is not a whole OpenFst transducer: {error}") from None
    return _of_fst(fsts[key], fsts[_THRAX_SYMBOLS].input_symbols() if len(fsts) > 1 else None)


def _of_fst(fst: "Fst", generated: Any) -> Machine:
    if not fst.num_states() or fst.start() < 0:
        return Machine()
    arcs = [
        (s, a.nextstate, a.ilabel, a.olabel, a.weight) for s in fst.states() for a in fst.arcs(s)
    ]
    used = {label for arc in arcs for label in arc[2:4]}
    read = _namer(fst.input_symbols(), used, generated)
    written = _namer(fst.output_symbols(), used, generated)
    finals = {state + 1: float(fst.final(state)) for state in fst.states()}
    return Machine(
        [(0, fst.start() + 1, "", "", 0.0)]
        + [(p + 1, q + 1, read(x), written(y), float(w)) for p, q, x, y, w in arcs],
        {state: weight for state, weight in finals.items() if weight != float("inf")},
    )


def _namer(table: Any, used: set[int], generated: Any) -> Any:
    """Names labels by a symbol table; else as UTF-8 bytes or, if they cannot be, code points.

    A byte that is not ASCII is named by Python's surrogate escape for it.
    """
    high = {label for label in used if 0x80 <= label < _GENERATED}
    are_bytes = max(high, default=0) <= 0xF4 and min(high, default=0) < 0xC0 <= max(
        high, default=0xC0
    )
    named = dict(iter(table)) if table else {}
    if named.get(0x20) == "<SPACE>" or named.get(0x80) == "<0x80>":  # Pynini's table of bytes.
        named = {label: symbol for label, symbol in named.items() if label > 0xFF}

    def name(label: int) -> str:
        if label == 0:
            return ""
        if label in named:
            return str(named[label]).replace("<space>", " ").replace("@_SPACE_@", " ")
        if label < _GENERATED:
            return chr(0xDC00 + label if are_bytes and label >= 0x80 else label)
        if generated and generated.member(label):
            return f"[{generated.find(label)}]"
        raise InputError(
            "the FST has [bracketed] symbols, whose names only the process that made them knows; "
            "attach a symbol table, or import it in that process"
        )

    return name
