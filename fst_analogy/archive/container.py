"""Defines what an archive and a lookup image share: a manifest, and transducers to look up in."""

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
"""The keys of the two halves of INFLECT. Format 1 stores them as separate transducers too; later
formats derive them from INFLECT."""
THEIR_ANALYSER, THEIR_GENERATOR = "THEIR_ANALYSER", "THEIR_GENERATOR"
"""The transducer that an archive was learnt from has one of these keys."""
SECTIONS = "INCONDITIONAL", "POSTBLANK", "PREBLANK"
"""The keys of the acceptors for lttoolbox's special sections, in lttoolbox's order of precedence.
Each accepts the forms of the sections of that type."""

_DESCRIBED = "format_version", "kind", "job", "written_by", "options", "counts", "tags", "columns"


class View(NamedTuple):
    """A transducer, and the way in which it is to be run."""

    key: str
    inverted: bool = False
    traced: bool = False
    """Whether the output also has a marker for each character that is read. The markers are needed
    to sort tied answers as `lt-proc` does."""

    @property
    def ceiling(self) -> float:
        """The weight from which paths are left out of this view.

        The traced view of a back-off analyser is only for the other toolkit's paths, which all
        weigh less than `BACK_OFF`.
        """
        return BACK_OFF if self.traced and self.key == "ANALYZE" else math.inf


def read_file(path: StrPath) -> bytes:
    """Reads a file, and decompresses it if it is a compressed archive or image."""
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
    """The immutable base of `Archive` and `Image`. Both verify their checksum on opening."""

    def __init__(self, data: bytes, name: str, fields: dict[str, Any]) -> None:
        """`fields` is the manifest as parsed JSON."""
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
        """The keys of the stored transducers, without the `derived` ones."""

    @abstractmethod
    def packed(self, view: View) -> bytes | memoryview:
        """Returns a transducer in the packed layout that the lookup kernel runs."""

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
        """Returns the manifest's main fields, the checksum, and the file and transducer sizes."""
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
        """Returns the checksum for `describe`, keyed by its algorithm, such as `sha256`."""

    def _view_of(self, key: str) -> View:
        return View(key)

    @property
    def derived(self) -> list[str]:
        """The keys of the transducers that are not stored, but can be computed from stored ones."""
        return []

    def check_key(self, key: str) -> None:
        if key not in (keys := sorted(self.transducers + self.derived)):
            raise InputError(f"{self.name} has no {key!r}; it has {', '.join(keys)}")

    def reading(self) -> AbstractContextManager[None]:
        return reading(self.name)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns the errors of parsing malformed contents into an `ArchiveError`.

    A valid checksum does not prove that the contents make sense.
    """
    try:
        yield
    except FstAnalogyError:
        raise
    except (ValueError, OverflowError, LookupError, TypeError, StructError, ZlibError) as error:
        raise ArchiveError(f"{name} is damaged: {error}") from None
