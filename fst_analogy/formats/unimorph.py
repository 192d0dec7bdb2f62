"""Fetches UniMorph's languages into a cache."""

import re
from pathlib import Path
from typing import NamedTuple

import pooch
import requests
from platformdirs import user_cache_path

from fst_analogy.errors import InputError
from fst_analogy.records import StrPath

FILES = "https://raw.githubusercontent.com/unimorph/{code}/HEAD/{name}"
LARGE_FILES = "https://media.githubusercontent.com/media/unimorph/{code}/HEAD/{name}"

_POINTER = re.compile(rb"version https://git-lfs\S*\s+oid (sha256:[0-9a-f]{64})")
_LICENCE = re.compile(r"licen[cs]e|creative ?commons|\bCC[ -]BY|\bL?GPL", re.IGNORECASE)


class Download(NamedTuple):
    path: Path
    """Ready for `compile`, compressed or not."""
    licence: str


def download(
    code: str, cache: StrPath | None = None, files: str = FILES, large_files: str = LARGE_FILES
) -> Download:
    """`code` is ISO 639-3, such as `spa`. The two URL patterns may name a mirror."""
    code = code.strip().lower()
    if not re.fullmatch("[a-z]{3}", code):
        raise InputError(f"{code!r} is not a three-letter ISO 639-3 code, such as spa or deu")
    folder = Path(cache or user_cache_path("fst-analogy") / "unimorph") / code
    pooch.get_logger().setLevel("WARNING")

    def fetch(name: str, pattern: str = files, sha256: str | None = None) -> Path | None:
        url = pattern.format(code=code, name=name)
        try:
            return Path(pooch.retrieve(url, sha256, name, folder / "lfs" if sha256 else folder))
        except requests.RequestException as error:
            if error.response is not None and error.response.status_code == 404:
                return None
            raise InputError(f"cannot fetch {url}: {type(error).__name__}") from None
        except ValueError:
            raise InputError(f"{url} does not match the checksum in its Git LFS pointer") from None

    def first(*names: str) -> Path | None:
        # What is in the cache comes first, so that a second run needs no network.
        ordered = sorted(names, key=lambda name: not (folder / name).exists())
        return next(filter(None, map(fetch, ordered)), None)

    path = first(code, f"{code}.xz")
    if path:
        with path.open("rb") as file:
            if pointer := _POINTER.match(file.read(200)):
                path = fetch(path.name, large_files, pointer[1].decode())
    if path is None:
        raise InputError(f"UniMorph has no file for {code}; see https://unimorph.github.io")
    note = folder / "licence.txt"
    if not note.exists():
        note.write_text(_licence(first("LICENSE", "LICENSE.txt", "README.md")), encoding="utf-8")
    return Download(path, note.read_text(encoding="utf-8"))


def _licence(path: Path | None) -> str:
    """A licence file's first line, or what a README says from its first word on the matter."""
    text = path.read_text(encoding="utf-8", errors="replace") if path else ""
    lines = ["".join(filter(str.isprintable, line)).strip("#=- ") for line in text.splitlines()]
    lines = [line for line in lines if line]
    if path and path.name.startswith("LICENSE") and lines:
        return f"{lines[0]} (in full: {path})"
    at = next((at for at, line in enumerate(lines) if _LICENCE.search(line)), None)
    return "not stated in its repository" if at is None else " ".join(lines[at : at + 2])
