"""Reads an archive and verifies its checksum, and saves an archive by replacing its file whole."""

import hashlib
import json
import mmap
import os
import warnings
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from fst_analogy.archive import far
from fst_analogy.archive.container import (
    FAR_MAGIC,
    HALVES,
    IMAGE_MAGIC,
    Container,
    View,
    read_file,
    reading,
)
from fst_analogy.archive.manifest import MORPHOLOGY
from fst_analogy.errors import ArchiveError, InputError, LeftOutWarning
from fst_analogy.first_use import import_late
from fst_analogy.records import StrPath
from fst_analogy.runtime._lookup import pack
from fst_analogy.tags.sets import join_tags

if TYPE_CHECKING:
    from fst_analogy.archive.grid_index import ParadigmGrid

MANIFEST, GRID = "MANIFEST", "GRID"

_STAMP = b"fst-analogy-sha256:"
_DIGITS = 64
UNSEALED = _STAMP.decode() + "0" * _DIGITS
"""The manifest's first symbol, before `seal` writes the checksum into it."""


def _checksum(data: bytes | bytearray, at: int) -> bytes:
    """Hashes every byte of the file except the checksum's own digits, which start at `at`."""
    digest = hashlib.sha256(memoryview(data)[:at])
    digest.update(memoryview(data)[at + _DIGITS :])
    return digest.hexdigest().encode()


def is_ours(data: bytes | mmap.mmap) -> bool:
    return data[:8] == FAR_MAGIC and data.rfind(_STAMP) >= 0


def seal(data: bytes) -> bytes:
    at = data.rindex(_STAMP) + len(_STAMP)
    return b"".join((memoryview(data)[:at], _checksum(data, at), memoryview(data)[at + _DIGITS :]))


def unless_an_archive(file: BinaryIO) -> str | None:
    """Returns the reason not to overwrite this file, or None if it is one of our archives."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if is_ours(data):
            return None
    with suppress(ArchiveError):
        if is_ours(read_file(file.name)):
            return None
    return "it is not an fst-analogy archive"


def _diagnose(data: bytes) -> str:
    if data.startswith(IMAGE_MAGIC):
        return "is a lookup image; use the archive that it was exported from"
    if not data.startswith(FAR_MAGIC):
        return "is empty" if not data else "is not a FAR archive"
    try:
        entries = far.read_entries(data)
    except far.MALFORMED:
        return "is damaged: it is truncated; compile or copy it again"
    if MANIFEST in entries:
        return "is damaged: its checksum is missing; compile it again"
    return "is a FAR, but fst-analogy did not write it: it has no manifest"


class Lineage(NamedTuple):
    """Records where an archive came from, so that `save` can notice a concurrent update.

    `path` is the file that was loaded. `ancestors` has the checksum of each earlier version that
    this archive was updated from.
    """

    path: str | None = None
    ancestors: frozenset[str] = frozenset()


class Archive(Container):
    def __init__(
        self, data: bytes, name: str = "the archive", lineage: Lineage | None = None
    ) -> None:
        self.lineage = lineage or Lineage()
        stamp = data.rfind(_STAMP)
        if stamp < 0:
            raise ArchiveError(f"{name} {_diagnose(data)}")
        at = stamp + len(_STAMP)
        self.checksum = _checksum(data, at).decode()
        if self.checksum.encode() != data[at : at + _DIGITS]:
            raise ArchiveError(f"{name} is damaged: its checksum does not match; compile it again")
        with reading(name):
            self._entries = far.read_entries(data)
            fields = json.loads(far.from_chunks(far.read_symbols(self._entries[MANIFEST])[1:]))
        super().__init__(data, name, fields)

    def packed(self, view: View) -> bytes:
        with self.reading():
            return pack(self.fst_bytes(view.key), view.inverted, view.traced, view.ceiling)

    def _seal(self) -> dict[str, Any]:
        return {"sha256": self.checksum}

    def __reduce__(self) -> tuple[type["Archive"], tuple[bytes, str, Lineage]]:
        return Archive, (self.data, self.name, self.lineage)

    @classmethod
    def load(cls, path: StrPath) -> "Archive":
        return cls.read_from(read_file(path), path)

    @classmethod
    def read_from(cls, data: bytes, path: StrPath | None) -> "Archive":
        return cls(data, os.fspath(path), Lineage(os.path.realpath(path))) if path else cls(data)

    def updated_to(self, data: bytes) -> "Archive":
        path, ancestors = self.lineage
        return Archive(data, lineage=Lineage(path, ancestors | {self.checksum}))

    def save(
        self, path: StrPath, overwrite: bool = False, discard_other_updates: bool = False
    ) -> None:
        """Writes the archive. `overwrite` allows it to replace a file that is not an archive.

        An updated archive refuses to replace the file that it was loaded from if another update has
        changed that file meanwhile, unless `discard_other_updates` is set.
        """
        saving = import_late("fst_analogy.formats.files.saving")
        saving.check_target(path, None if overwrite else unless_an_archive)
        (origin, ancestors), data = self.lineage, saving.compressed(self.data, path)
        is_update = ancestors and os.path.realpath(path) == origin and os.path.exists(origin)  # noqa: PTH110
        if discard_other_updates or not (origin and is_update):
            saving.write_whole(path, data)
            return
        # Windows lacks `fcntl`, but updates need Pynini, which runs only on systems that have it.
        import fcntl

        with open(origin, "rb") as held:  # noqa: PTH123
            fcntl.flock(held, fcntl.LOCK_EX)
            # Read the file by its name and not through `held`. While we waited for the lock, its
            # holder may have replaced the file with a new one.
            if is_ours(found := read_file(origin)):
                if (current := Archive(found)).checksum not in {self.checksum, *ancestors}:
                    raise ArchiveError(
                        f"{os.fspath(path)} was changed while this update ran, and is left as it "
                        f"is; run the update again"
                    )
                current._keep_notes(origin)
            saving.write_whole(path, data)

    def _keep_notes(self, name: str) -> None:
        """Copies this archive's file if it holds a sheet's notes, which an update would drop."""
        import shutil
        from pathlib import Path

        if self.manifest.format_version == 2 and any(
            s.has_notes for s in self.grid().stored_sheets
        ):
            path = Path(name)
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
        is_compiled = (
            self.kind == MORPHOLOGY and "INFLECT" in self._entries and not self.manifest.job
        )
        return [key for key in HALVES if is_compiled and key not in self._entries]

    def fst_bytes(self, key: str) -> memoryview:
        """The bytes of a transducer that the file stores. Those in `derived` are not stored."""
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

    def grid(self) -> "ParadigmGrid":
        return self.grid_and_grammar()[0]

    def grid_and_grammar(self) -> tuple["ParadigmGrid", dict[str, Any] | None]:
        """The grid, and the fields of its grammar. Formats 1 and 2 store no grammar."""
        with self.reading():
            fields = json.loads(zlib.decompress(self.index()))
            grid = import_late("fst_analogy.archive.grid_index").ParadigmGrid.from_fields(fields)
            grid.is_corpus = self.manifest.is_corpus
            if [join_tags(tags) for tags in grid.columns] != self.manifest.columns:
                raise ValueError("the grid index and the manifest have different columns")
            return grid, fields.get("grammar")


def as_archive(source: Container) -> Archive:
    """Refuses a lookup image, for a job that needs an archive's OpenFst transducers or its grid."""
    if not isinstance(source, Archive):
        raise InputError(
            f"{source.name} is a lookup image, which only inflects and analyses; "
            f"use the archive that it was exported from"
        )
    return source
