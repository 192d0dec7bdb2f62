"""Reads and writes lookup images, which hold an archive's transducers in the kernel's layout.

docs/archive.md describes the format. The file is read into memory, and not mapped, so changing or
deleting it cannot harm a running process. Workers that are forked after loading still share that
memory, because nothing writes to it.
"""

import json
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from fst_analogy.archive.container import (
    IMAGE_MAGIC,
    SECTIONS,
    THEIR_ANALYSER,
    THEIR_GENERATOR,
    Container,
    View,
    read_file,
    reading,
)
from fst_analogy.archive.manifest import FORMAT_VERSION
from fst_analogy.errors import ArchiveError, InputError
from fst_analogy.first_use import import_late
from fst_analogy.records import StrPath

IMAGE_VERSION = 1

_HEAD = struct.Struct("<8sIIQQ")
"""The header: the magic, the version, the checksum, the file's size and the directory's size."""
_CHECKED_FROM = 16
"""The checksum covers the file from this offset, which is just after the checksum itself."""


class Image(Container):
    def __init__(self, data: bytes, name: str = "the image") -> None:
        advice = "export it again from its archive"
        if len(data) < _HEAD.size:
            raise ArchiveError(f"{name} is damaged: it is truncated; {advice}")
        _, version, self._checksum, size, directory_size = _HEAD.unpack_from(data)
        if version != IMAGE_VERSION:
            raise ArchiveError(
                f"{name} is an image of version {version}, and this release reads version "
                f"{IMAGE_VERSION}; {advice}"
            )
        if len(data) < size:
            raise ArchiveError(f"{name} is damaged: it is truncated; {advice}")
        if zlib.crc32(memoryview(data)[_CHECKED_FROM:]) != self._checksum:
            raise ArchiveError(f"{name} is damaged: its checksum does not match; {advice}")
        self._entries: dict[View, memoryview] = {}
        with reading(name):
            at = _HEAD.size + directory_size
            directory = json.loads(data[_HEAD.size : at])
            for key, inverted, traced, length in directory["transducers"]:
                self._entries[View("" + key, inverted, traced)] = memoryview(data)[at : at + length]
                at += length
            super().__init__(data, name, directory["manifest"])

    @property
    def transducers(self) -> list[str]:
        return list(dict.fromkeys(view.key for view in self._entries))

    def packed(self, view: View) -> memoryview:
        self.check_key(view.key)
        if view not in self._entries:
            raise InputError(f"{self.name} has only the other direction; export it without --fst")
        return self._entries[view]

    def save(
        self, path: StrPath, overwrite: bool = False, discard_other_updates: bool = False
    ) -> None:
        saving = import_late("fst_analogy.formats.files.saving")
        saving.check_target(path, None if overwrite else _unless_an_image)
        saving.write_whole(path, saving.compressed(self.data, path))

    def _seal(self) -> dict[str, Any]:
        return {"image_version": IMAGE_VERSION, "crc32": f"{self._checksum:08x}"}

    def _view_of(self, key: str) -> View:
        return next(view for view in self._entries if view.key == key)

    def __reduce__(self) -> tuple[type["Image"], tuple[bytes, str]]:
        return Image, (self.data, self.name)


def _unless_an_image(file: BinaryIO) -> str | None:
    with suppress(ArchiveError):
        if read_file(file.name).startswith(IMAGE_MAGIC):
            return None
    return "it is not a lookup image"


def to_image(source: Container, direction: str | None = None) -> Image:
    """Builds a lookup image with both directions, or only `direction`: ANALYZE or INFLECT."""
    packed = {view: source.packed(view) for view in _views(source, direction)}
    directory = {
        "manifest": source.manifest._replace(format_version=FORMAT_VERSION).to_fields(),
        "transducers": [[*view, len(data)] for view, data in packed.items()],
    }
    text = json.dumps(directory, ensure_ascii=False, separators=(",", ":")).encode()
    return Image(sealed(len(text), b"".join([text, *packed.values()])))


def sealed(directory_size: int, contents: bytes) -> bytes:
    """Prepends the header, with its checksum, to `contents`: a directory and its transducers."""
    sizes = _HEAD.size + len(contents), directory_size
    checked = _HEAD.pack(IMAGE_MAGIC, IMAGE_VERSION, 0, *sizes)[_CHECKED_FROM:]
    checksum = zlib.crc32(contents, zlib.crc32(checked))
    return _HEAD.pack(IMAGE_MAGIC, IMAGE_VERSION, checksum, *sizes) + contents


def their_view(source: Container, analysing: bool) -> View | None:
    """Returns the view of the other toolkit's transducer, or None if the archive holds none.

    The view analyses if `analysing` is true, and otherwise generates.
    """
    keys = source.transducers
    if analysing and source.manifest.job and "ANALYZE" in keys:
        return View("ANALYZE", traced=True)
    key = next((key for key in (THEIR_ANALYSER, THEIR_GENERATOR) if key in keys), None)
    return View(key, (key == THEIR_ANALYSER) != analysing, traced=True) if key else None


def _views(source: Container, direction: str | None) -> Iterator[View]:
    """Yields every view that the lookups and the streams need in this direction, or in both."""
    for key, others in ("ANALYZE", SECTIONS), ("INFLECT", ()):
        if direction in (None, key):
            yield from (View(own) for own in (key, *others) if own in source.transducers)
            if view := their_view(source, key == "ANALYZE"):
                yield view
