"""Reads someone else's OpenFst file or Pynini object as a `Machine`."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fst_analogy.archive import far
from fst_analogy.archive.archive import Archive, is_ours
from fst_analogy.archive.container import FAR_MAGIC
from fst_analogy.archive.packing import read_fst
from fst_analogy.errors import InputError
from fst_analogy.interop.att import Machine
from fst_analogy.openfst import import_pynini

if TYPE_CHECKING:
    from pynini import Fst

NumberedArc = tuple[int, int, int, int, float]

_GENERATED = 0xF0000
"""The first of the labels that Pynini and Thrax generate for `[bracketed]` symbols."""
_THRAX_SYMBOLS = "*StringFstSymbolTable"

# OpenFst may crash on a damaged file, so what we cannot check is read in another process.
_TO_VECTOR_FAR = """
import sys, pywrapfst as f
reader = f.FarReader.open("given")
fsts = {key: f.convert(fst, "vector") for key, fst in reader}
writer = f.FarWriter.create("out", arc_type=reader.arc_type(), far_type="sttable")
for key in sorted(fsts):
    writer[key] = fsts[key]
del writer
sys.exit(reader.error() or not fsts)
"""


def read_openfst(data: bytes, name: str, entry: str | None) -> Machine:
    pynini = import_pynini()
    if is_ours(data) and entry in (archive := Archive(data, name)).derived:
        return from_pynini(read_fst(archive, entry), None)
    try:
        entries = _vector_entries(data)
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
    return from_pynini(fsts[key], fsts[_THRAX_SYMBOLS].input_symbols() if len(fsts) > 1 else None)


def _vector_entries(data: bytes) -> dict[str, memoryview]:
    """Returns the bytes of each FST in the file by key, as vector FSTs.

    Only vector FSTs can be checked here. So an stlist FAR, or a const or compact FST, is first
    converted in another process.
    """
    if data.startswith((FAR_MAGIC, far.FST_MAGIC)):
        is_far = data.startswith(FAR_MAGIC)
        entries = far.read_entries(data) if is_far else {"": memoryview(data)}
        if all(map(far.is_vector, entries.values())):
            return entries
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "given").write_bytes(data)
        command = [sys.executable, "-P", "-c", _TO_VECTOR_FAR]
        if subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
        ).returncode:
            raise ValueError("it is damaged, or of a type that Pynini's OpenFst does not have")
        return far.read_entries(Path(folder, "out").read_bytes())


def from_pynini(fst: "Fst", generated: Any) -> Machine:
    if not fst.num_states() or fst.start() < 0:
        return Machine()
    arcs = [(0, fst.start() + 1, 0, 0, 0.0)] + [
        (state + 1, arc.nextstate + 1, arc.ilabel, arc.olabel, float(arc.weight))
        for state in fst.states()
        for arc in fst.arcs(state)
    ]
    finals = {state + 1: float(fst.final(state)) for state in fst.states()}
    finals = {state: weight for state, weight in finals.items() if weight != float("inf")}
    return from_numbers(arcs, finals, (fst.input_symbols(), fst.output_symbols()), generated)


def from_numbers(
    arcs: list[NumberedArc],
    finals: dict[int, float],
    tables: tuple[Any, Any] = (None, None),
    generated: Any = None,
) -> Machine:
    """Builds a `Machine` from arcs whose labels are numbers.

    `tables` are the input and output symbol tables, and `generated` names Pynini's `[bracketed]`
    symbols. A label that no table names is read as a UTF-8 byte or a code point; see `_are_bytes`.
    """
    are_bytes = _are_bytes(arcs, finals)
    read, written = (_namer(table, are_bytes, generated) for table in tables)
    return Machine([(p, q, read(x), written(y), w) for p, q, x, y, w in arcs], finals)


def _are_bytes(arcs: list[NumberedArc], finals: dict[int, float]) -> bool:
    """Tells whether the non-ASCII labels are UTF-8 bytes, as opposed to code points.

    The numbers alone do not settle it: `ñ` is the code point 0xF1, which is also a valid byte. But
    code points are unlikely to follow each other in an order that is valid UTF-8.
    """
    high = {label for arc in arcs for label in arc[2:4] if 0x80 <= label < _GENERATED}
    if not high or max(high) > 0xFF:
        return False
    # As code points, 0x80 to 0x9F are control codes that no text has, so they must be bytes. This
    # also covers a rule that copies any byte, whose paths need not be valid UTF-8.
    return min(high) < 0xA0 or all(_is_utf8(arcs, finals, side) for side in (2, 3))


def _is_utf8(arcs: list[NumberedArc], finals: dict[int, float], side: int) -> bool:
    leaving = defaultdict(list)
    for arc in arcs:
        leaving[arc[0]].append((arc[1], int(arc[side])))
    # Each item is a state, and the number of bytes that the current character still lacks.
    pending = [(0, 0)]
    seen = set(pending)
    while pending:
        state, lacking = pending.pop()
        if lacking and state in finals:
            return False
        for target, label in leaving[state]:
            if label and bool(lacking) != (0x80 <= label < 0xC0):
                return False
            length = (0xC0 <= label <= 0xFF) * (1 + (label >= 0xE0) + (label >= 0xF0))
            if (step := (target, length or lacking - bool(label and lacking))) not in seen:
                seen.add(step)
                pending.append(step)
    return True


def _namer(table: Any, are_bytes: bool, generated: Any) -> Callable[[int], str]:
    """Returns a function that gives a label's symbol.

    A byte that is not ASCII is named by Python's surrogate escape for it: 0xC3 is U+DCC3.
    """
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
