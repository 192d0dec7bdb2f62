"""An archive's bytes: checked on the way in, replaced atomically on the way out."""

import copy
import hashlib
import json
import mmap
import os
import shutil
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from fst_analogy.archive import far
from fst_analogy.archive.grid_index import ParadigmGrid
from fst_analogy.archive.manifest import FORMAT_VERSION, MORPHOLOGY, Manifest
from fst_analogy.errors import ArchiveError, FstAnalogyError, InputError, LeftOutWarning
from fst_analogy.first_use import on_first_use
from fst_analogy.formats.files.decoding import read_bytes, read_chunks
from fst_analogy.formats.files.saving import check_target, compressed, write_whole
from fst_analogy.records import StrPath
from fst_analogy.tags.sets import join_tags

MANIFEST, GRID = "MANIFEST", "GRID"
HALVES = "LEXICON", "GUESSER"
"""Of INFLECT. Only format 1 stores them apart too."""
THEIR_ANALYSER, THEIR_GENERATOR = "THEIR_ANALYSER", "THEIR_GENERATOR"
"""The transducer that an archive was learnt from has one of these keys."""
SECTIONS = "INCONDITIONAL", "POSTBLANK", "PREBLANK"
"""Acceptors of the forms in lttoolbox's sections of these types, in its order of precedence."""

_STAMP = b"fst-analogy-sha256:"
_DIGITS = 64
UNSEALED = _STAMP.decode() + "0" * _DIGITS
"""The manifest's first symbol, before `seal` writes the checksum into it."""


def _checksum(data: bytes | bytearray, at: int) -> bytes:
    """Covers every byte of the file but the digits themselves."""
    digest = hashlib.sha256(memoryview(data)[:at])
    digest.update(memoryview(data)[at + _DIGITS :])
    return digest.hexdigest().encode()


def is_ours(data: bytes | mmap.mmap) -> bool:
    return data[:8] == far.FAR_MAGIC and data.rfind(_STAMP) >= 0


def seal(data: bytes) -> bytes:
    at = data.rindex(_STAMP) + len(_STAMP)
    return b"".join((memoryview(data)[:at], _checksum(data, at), memoryview(data)[at + _DIGITS :]))


def unless_an_archive(file: BinaryIO) -> str | None:
    """The objection to saving an archive over any other file."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if is_ours(data):
            return None
    with suppress(ArchiveError):
        if is_ours(_read(Path(file.name))):
            return None
    return "it is not an fst-analogy archive"


def _read(path: Path) -> bytes:
    """A compressed file is unpacked only if it holds a FAR."""
    if (data := path.read_bytes()).startswith(far.FAR_MAGIC) or not path.is_file():
        return data
    try:
        return read_bytes(path) if next(read_chunks(path), b"").startswith(far.FAR_MAGIC) else data
    except InputError as error:
        raise ArchiveError(str(error)) from None


class Lineage(NamedTuple):
    """The file that an archive was loaded from, and the checksums that it was updated from."""

    path: Path | None = None
    ancestors: frozenset[str] = frozenset()


class Archive:
    """Immutable, and verified before anything in it is used."""

    def __init__(
        self, data: bytes, name: str = "the archive", lineage: Lineage | None = None
    ) -> None:
        self.data = data
        self.name = name
        self.lineage = lineage or Lineage()
        stamp = data.rfind(_STAMP)
        if stamp < 0:
            raise ArchiveError(f"{name} {self._diagnose()}")
        at = stamp + len(_STAMP)
        self.checksum = _checksum(data, at).decode()
        if self.checksum.encode() != data[at : at + _DIGITS]:
            raise ArchiveError(f"{name} is damaged: its checksum does not match; compile it again")
        with self.reading():
            self._entries = far.read_entries(data)
            fields = json.loads(far.from_chunks(far.read_symbols(self._entries[MANIFEST])[1:]))
            if fields["format_version"] > FORMAT_VERSION:
                raise ArchiveError(
                    f"{name} has format version {fields['format_version']}, and this release "
                    f"reads up to {FORMAT_VERSION}; upgrade fst-analogy"
                )
            self.kind: str = fields["kind"]
            self._fields = fields

    def require(self, kind: str) -> None:
        if self.kind != kind:
            raise ArchiveError(f"{self.name} holds {self.kind}, and this needs {kind}")

    @on_first_use
    def manifest(self) -> Manifest:
        self.require(MORPHOLOGY)
        with self.reading():
            return Manifest.from_fields(self._fields)

    def describe(self) -> dict[str, Any]:
        """What the manifest says to a reader, and the file's own size and checksum."""
        shown = (
            "format_version",
            "kind",
            "job",
            "written_by",
            "options",
            "counts",
            "tags",
            "columns",
        )
        fields = {
            key: copy.copy(self._fields[key]) for key in shown if self._fields.get(key) is not None
        }
        return fields | {"sha256": self.checksum, "bytes": len(self.data)}

    def __reduce__(self) -> tuple[type["Archive"], tuple[bytes, str, Lineage]]:
        return Archive, (self.data, self.name, self.lineage)

    def _diagnose(self) -> str:
        if not self.data.startswith(far.FAR_MAGIC):
            return "is empty" if not self.data else "is not a FAR archive"
        try:
            entries = far.read_entries(self.data)
        except far.MALFORMED:
            return "is damaged: it is truncated; compile or copy it again"
        if MANIFEST in entries:
            return "is damaged: its checksum is missing; compile it again"
        return "is a FAR, but fst-analogy did not write it: it has no manifest"

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reports contents that make no sense under a valid checksum as damage too."""
        try:
            yield
        except FstAnalogyError:
            raise
        except (*far.MALFORMED, LookupError, TypeError, zlib.error) as e:
            raise ArchiveError(f"{self.name} is damaged: {e}") from None

    @classmethod
    def load(cls, path: StrPath) -> "Archive":
        try:
            return cls(_read(Path(path)), os.fspath(path), Lineage(Path(path).resolve()))
        except OSError as error:
            raise ArchiveError(f"cannot read {os.fspath(path)}: {error.strerror}") from None

    def updated_to(self, data: bytes) -> "Archive":
        path, ancestors = self.lineage
        return Archive(data, lineage=Lineage(path, ancestors | {self.checksum}))

    def save(
        self, path: StrPath, overwrite: bool = False, discard_other_updates: bool = False
    ) -> None:
        """An update does not replace its own file if someone else has changed that since."""
        check_target(path, None if overwrite else unless_an_archive)
        (origin, ancestors), data = self.lineage, compressed(self.data, path)
        is_update = ancestors and Path(path).resolve() == origin and origin.exists()
        if discard_other_updates or not (origin and is_update):
            write_whole(path, data)
            return
        import fcntl  # Updating needs Pynini, and so a system that has this.

        with origin.open("rb") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            # The file is opened by name again, as whoever held the lock has put a new one there.
            if is_ours(found := _read(origin)):
                if (current := Archive(found)).checksum not in {self.checksum, *ancestors}:
                    raise ArchiveError(
                        f"{os.fspath(path)} was changed while this update ran, and is left as it "
                        f"is; run the update again"
                    )
                current._keep_notes(origin)
            write_whole(path, data)

    def _keep_notes(self, path: Path) -> None:
        """Before an update replaces this file, copies it if it holds a sheet's notes."""
        if self.manifest.format_version == 2 and any(
            s.has_notes for s in self.grid().stored_sheets
        ):
            kept = path.with_name(f"with-notes-{self.checksum[:8]}-{path.name}")
            try:
                shutil.copy(path, kept)
            except OSError as error:
                raise ArchiveError(f"cannot write {kept}: {error.strerror}") from None
            message = f"{path.name} held your sheet's notes, so it is kept as {kept}"
            warnings.warn(message, LeftOutWarning, stacklevel=4)

    @property
    def transducers(self) -> list[str]:
        return [key for key in self._entries if key not in (MANIFEST, GRID)]

    @property
    def derived(self) -> list[str]:
        """The transducers that can be had from the stored ones."""
        is_compiled = (
            self.kind == MORPHOLOGY and "INFLECT" in self._entries and not self.manifest.job
        )
        return [key for key in HALVES if is_compiled and key not in self._entries]

    def check_key(self, key: str) -> None:
        if key not in (keys := sorted(self.transducers + self.derived)):
            raise InputError(f"{self.name} has no {key!r}; it has {', '.join(keys)}")

    def fst_bytes(self, key: str) -> memoryview:
        """Of a stored transducer."""
        self.check_key(key)
        return self._entries[key]

    @property
    def has_grid(self) -> bool:
        return GRID in self._entries

    def index(self) -> bytes:
        if not self.has_grid:
            raise InputError(
                f"{self.name} was composed or exported, and has no grid to reason from; "
                f"it has only the columns that `info` lists"
            )
        with self.reading():
            return far.from_chunks(far.read_symbols(self._entries[GRID]))

    def grid(self) -> ParadigmGrid:
        return self.grid_and_grammar()[0]

    def grid_and_grammar(self) -> tuple[ParadigmGrid, dict[str, Any] | None]:
        """The grid, and the fields of its grammar. Formats 1 and 2 store no grammar."""
        with self.reading():
            fields = json.loads(zlib.decompress(self.index()))
            grid = ParadigmGrid.from_fields(fields)
            grid.is_corpus = self.manifest.is_corpus
            if [join_tags(tags) for tags in grid.columns] != self.manifest.columns:
                raise ValueError("the grid index and the manifest have different columns")
            return grid, fields.get("grammar")
