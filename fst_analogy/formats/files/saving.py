"""Writes files atomically, and does not replace a file of another type unless asked to."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from fst_analogy.errors import ArchiveError
from fst_analogy.formats.files.signatures import SIGNATURE_BYTES, FileType, identify
from fst_analogy.records import StrPath

Objection = Callable[[BinaryIO], str | None]
"""A function that is given the file about to be replaced. It returns the reason why the file must
be kept, or None if it may be replaced."""


def unless_of_type(kind: FileType | None) -> Objection:
    """Objects to replacing a file unless it is of this type. With None, it objects to any file."""
    if kind is None:
        return lambda file: "it exists, and may have been edited"
    return lambda file: (
        None if identify(file.read(SIGNATURE_BYTES)) == kind else f"it is not {kind}"
    )


def check_target(path: StrPath, objection: Objection | None = None) -> None:
    """Refuses a path that cannot or must not be written. `-` is standard output."""
    name = os.fspath(path)
    if name == "-":
        if sys.stdout.isatty():
            raise _cannot(path, "standard output is a terminal; redirect it, or name a file")
        return
    if os.path.basename(name) in ("", ".", "..") or Path(name).is_dir():  # noqa: PTH119
        raise _cannot(path, "it names a folder; add a file's name")
    try:
        found = Path(name).stat()
        if not stat.S_ISREG(found.st_mode):
            raise _cannot(path, "it is not a regular file")
        if objection and found.st_size:
            with Path(name).open("rb") as file:
                if cause := objection(file):
                    raise ArchiveError(
                        f"will not replace {name}: {cause}; choose another name, or --force"
                    )
    except FileNotFoundError:
        if not Path(name).resolve().parent.is_dir():
            raise _cannot(path, "its folder does not exist") from None
    except OSError as error:
        raise _cannot(path, error.strerror) from None


def save(path: StrPath, data: bytes, overwrite: bool = False) -> None:
    """Writes the data. Without `overwrite`, an existing file must be empty or of the same type."""
    check_target(path, None if overwrite else unless_of_type(identify(data)))
    write_whole(path, data)


def compressed(data: bytes, path: StrPath) -> bytes:
    """Compresses the data if the path ends in `.gz`, `.xz` or `.bz2`.

    No time stamp is written, so the same data always gives the same bytes.
    """
    module = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}.get(Path(path).suffix)
    settings = {"compresslevel": 6, "mtime": 0} if module == "gzip" else {}
    return bytes(import_module(module).compress(data, **settings)) if module else data


def write_whole(path: StrPath, data: bytes) -> None:
    """Writes atomically: the path holds either its old content or the whole of `data`.

    This does not call `check_target`, so the caller must check a path that the user gave.
    """
    if os.fspath(path) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    write_together({path: data})


def write_together(files: Mapping[StrPath, bytes]) -> None:
    """Writes all the files under temporary names first, so that a full disk changes none."""
    targets = {path: Path(path).resolve() for path in files}
    drafts = {
        p: t.with_name(f".fst-analogy-{secrets.token_hex(6)}.tmp") for p, t in targets.items()
    }
    try:
        for path, data in files.items():
            with drafts[path].open("xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(targets[path], drafts[path])
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path in files:
            drafts[path].replace(targets[path])
    except OSError as error:
        raise _cannot(path, error.strerror) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _cannot(path: StrPath, cause: str | None) -> ArchiveError:
    return ArchiveError(f"cannot write {os.fspath(path)}: {cause}")
