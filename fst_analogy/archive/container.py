"""What an archive and a lookup image share: a manifest, and transducers that a lookup can run."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from struct import error as StructError
from typing import Any, NamedTuple
from zlib import error as ZlibError

from fst_analogy.archive.manifest import FORMAT_VERSION, MORPHOLOGY, Manifest
from fst_analogy.archive.weights import BACK_OFF
from fst_analogy.errors import ArchiveError, FstAnalogyError, InputError
from fst_analogy.first_use import import_late, on_first_use
from fst_analogy.records import StrPath
from fst_analogy.runtime._lookup import Runner

FAR_MAGIC, IMAGE_MAGIC = b"\x5c\xf3\xb2\x7e\x01\x00\x00\x00", b"\x89FSTA\r\n\x1a"

HALVES = "LEXICON", "GUESSER"
"""These are the halves of INFLECT. Only format 1 also stores them apart."""
THEIR_ANALYSER, THEIR_GENERATOR = "THEIR_ANALYSER", "THEIR_GENERATOR"
"""The transducer that an archive was learnt from has one of these keys."""
SECTIONS = "INCONDITIONAL", "POSTBLANK", "PREBLANK"
"""These accept the forms in lttoolbox's sections of these types, in its order of precedence."""

_DESCRIBED = "format_version", "kind", "job", "written_by", "options", "counts", "tags", "columns"


class View(NamedTuple):
    """A transducer, and the way in which it is to be run."""

    key: str
    inverted: bool = False
    traced: bool = False
    """Whether its output also marks each character read, as `lt-proc`'s order of answers needs."""

    @property
    def ceiling(self) -> float:
        """In a composed analyser, only the other toolkit's paths are traced."""
        return BACK_OFF if self.traced and self.key == "ANALYZE" else math.inf


def read_file(path: StrPath) -> bytes:
    """A compressed file is unpacked only if it holds an archive or an image."""
    magics = FAR_MAGIC, IMAGE_MAGIC
    try:
        with open(path, "rb") as file:  # noqa: PTH123, as pathlib is slow to import.
            data = file.read()
    except OSError as error:
        raise ArchiveError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    if data.startswith(magics) or not os.path.isfile(path):  # noqa: PTH113
        return data
    decoding = import_late("fst_analogy.formats.files.decoding")
    try:
        is_ours = next(decoding.read_chunks(path), b"").startswith(magics)
        return decoding.read_bytes(path) if is_ours else data
    except InputError as error:
        raise ArchiveError(str(error)) from None


class Container(ABC):
    """It never changes, and is verified before anything in it is used."""

    def __init__(self, data: bytes, name: str, fields: dict[str, Any]) -> None:
        """`fields` are those of the manifest."""
        self.data, self.name, self._fields = data, name, fields
        with self.reading():
            self.kind: str = fields["kind"]
            if fields["format_version"] > FORMAT_VERSION:
                raise ArchiveError(
                    f"{name} has format version {fields['format_version']}, and this release "
                    f"reads up to {FORMAT_VERSION}; upgrade fst-analogy"
                )

    @property
    @abstractmethod
    def transducers(self) -> list[str]:
        """The keys of those that are stored."""

    @abstractmethod
    def packed(self, view: View) -> bytes | memoryview:
        """A transducer in the kernel's layout."""

    @abstractmethod
    def save(
        self, path: StrPath, overwrite: bool = False, discard_other_updates: bool = False
    ) -> None: ...

    def runner(self, view: View) -> Runner:
        with self.reading():
            return Runner(self.packed(view))

    def require(self, kind: str) -> None:
        if self.kind != kind:
            raise ArchiveError(f"{self.name} holds {self.kind}, and this needs {kind}")

    @on_first_use
    def manifest(self) -> Manifest:
        self.require(MORPHOLOGY)
        with self.reading():
            return Manifest.from_fields(self._fields)

    def describe(self) -> dict[str, Any]:
        """What the manifest says to a reader, and the sizes of the file and its transducers."""
        copy = import_late("copy").copy
        fields = {
            key: copy(own) for key in _DESCRIBED if (own := self._fields.get(key)) is not None
        }
        sizes = {
            key: dict(zip(("states", "arcs"), self.runner(self._view_of(key)).size, strict=True))
            for key in self.transducers
        }
        return fields | self._seal() | {"bytes": len(self.data), "transducers": sizes}

    @abstractmethod
    def _seal(self) -> dict[str, Any]:
        """The checksum, under the name of its method."""

    def _view_of(self, key: str) -> View:
        return View(key)

    @property
    def derived(self) -> list[str]:
        """The transducers that can be had from the stored ones."""
        return []

    def check_key(self, key: str) -> None:
        if key not in (keys := sorted(self.transducers + self.derived)):
            raise InputError(f"{self.name} has no {key!r}; it has {', '.join(keys)}")

    def reading(self) -> AbstractContextManager[None]:
        return reading(self.name)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Reports contents that make no sense under a valid checksum as damage too."""
    try:
        yield
    except FstAnalogyError:
        raise
    except (ValueError, OverflowError, LookupError, TypeError, StructError, ZlibError) as error:
        raise ArchiveError(f"{name} is damaged: {error}") from None
