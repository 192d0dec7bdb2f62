"""Opens a compiled language, whether it is an archive or a lookup image."""

import os

from fst_analogy.archive.container import IMAGE_MAGIC, Container, read_file
from fst_analogy.archive.image import Image
from fst_analogy.first_use import import_late
from fst_analogy.records import StrPath


def load(path: StrPath) -> Container:
    return from_bytes(read_file(path), path)


def from_bytes(data: bytes, path: StrPath | None = None) -> Container:
    """Opens an archive or an image. `path` names the file that `data` came from, if any."""
    if data.startswith(IMAGE_MAGIC):
        return Image(data, os.fspath(path or "the image"))
    # The archive module is imported late, so that a process that only runs images starts sooner.
    archive: Container = import_late("fst_analogy.archive.archive").Archive.read_from(data, path)
    return archive
