"""Packs transducers, a grid index and a manifest into the bytes of one FAR."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fst_analogy.archive import far
from fst_analogy.archive.archive import GRID, MANIFEST, UNSEALED, Archive, seal
from fst_analogy.archive.container import HALVES
from fst_analogy.archive.halves import split
from fst_analogy.archive.weights import INFERRED, TIER
from fst_analogy.errors import ArchiveError, InputError
from fst_analogy.openfst import import_pynini
from fst_analogy.runtime._lookup import check_fst


def pack(fsts: Mapping[str, bytes], grid: bytes | None, manifest: bytes) -> bytes:
    """`fsts` are serialized vector FSTs, with their arcs sorted by input label."""
    pynini = import_pynini()
    payloads = {MANIFEST: [UNSEALED, *far.to_chunks(manifest)]}
    if grid is not None:
        payloads[GRID] = list(far.to_chunks(grid))
    keys = sorted([*fsts, *payloads])
    try:
        # OpenFst writes a FAR to a named file only.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "draft.far")
            with pynini.Far(str(path), "w", far_type="sttable") as writer:
                for key in keys:
                    fst = _carrier(payloads[key]) if key in payloads else _transducer(fsts[key])
                    writer.add(key, fst)
            data = path.read_bytes()
    except (OSError, pynini.FstIOError, pynini.FstOpError) as error:
        cause = getattr(error, "strerror", None) or "it may be full"
        raise ArchiveError(f"cannot write in {tempfile.gettempdir()}: {cause}") from None
    # OpenFst does not report a write that fails as the file is closed.
    if not data.endswith(len(keys).to_bytes(8, "little")) or UNSEALED.encode() not in data:
        raise ArchiveError(f"cannot write in {tempfile.gettempdir()}: it may be full")
    return seal(data)


def read_fst(archive: Archive, key: str) -> Any:
    """A copy of one transducer, as a `pynini.Fst`."""
    if key in archive.derived:
        return read_halves(archive, "INFLECT")[HALVES.index(key)]
    data = archive.fst_bytes(key)
    with archive.reading():
        check_fst(data)  # OpenFst trusts what it reads; our reader does not.
    return import_pynini().Fst.read_from_string(bytes(data))


def read_halves(archive: Archive, key: str) -> tuple[Any, Any]:
    """Splits INFLECT or ANALYZE into a lexicon of attested and filled paths, and a guesser."""
    if key not in ("INFLECT", "ANALYZE") or archive.manifest.job:
        raise InputError("only the INFLECT and ANALYZE of a compiled table have halves")
    lexicon, guesser = split(read_fst(archive, key), TIER * INFERRED)
    return lexicon.arcsort("ilabel"), guesser.arcsort("ilabel")


def serialize(fst: Any) -> bytes:
    """Returns the bytes of a transducer, with its arcs sorted by input label.

    The sort is stable, because the order of arcs with the same input label decides which of two
    tied answers comes first.
    """
    pynini = import_pynini()
    fst = pynini.connect(fst)
    if fst.properties(pynini.I_LABEL_SORTED, True) != pynini.I_LABEL_SORTED:
        for state in fst.states():
            if fst.num_arcs(state) > 1:
                arcs = sorted(fst.arcs(state), key=lambda arc: arc.ilabel)
                fst.delete_arcs(state)
                for arc in arcs:
                    fst.add_arc(state, arc)
    return bytes(fst.write_to_string())


def _transducer(data: bytes) -> Any:
    pynini = import_pynini()
    fst = pynini.Fst.read_from_string(data)
    # Checking the order also stores that property, so no composition has to check it again.
    if fst.properties(pynini.I_LABEL_SORTED, True) != pynini.I_LABEL_SORTED:
        raise AssertionError("the builder left arcs unsorted")
    return fst


def _carrier(symbols: Iterable[str]) -> Any:
    """Builds an empty FST that carries text in its symbol table, as a FAR can hold only FSTs."""
    pynini = import_pynini()
    table = pynini.SymbolTable("fst-analogy")
    for symbol in symbols:
        table.add_symbol(symbol)
    return pynini.Fst().set_input_symbols(table)
