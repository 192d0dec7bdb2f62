"""Downloads the tables of UniMorph's languages, and keeps them in a cache."""

import fnmatch
import json
import re
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import pooch
import requests
from platformdirs import user_cache_path
from requests.adapters import HTTPAdapter, Retry

from fst_analogy.errors import InputError
from fst_analogy.formats.files.saving import write_whole
from fst_analogy.formats.triples import read_table
from fst_analogy.records import StrPath

_POINTER = re.compile(rb"version https://git-lfs\S*\s+oid (sha256:[0-9a-f]{64})")
_LICENCE = re.compile(r"licen[cs]e|creative ?commons|\bCC[ -]BY|\bL?GPL", re.IGNORECASE)
_NAME = r"\w(?:[\w.-]*\w)?"
_NOT_DATA = re.compile(r"(readme|licen[cs]e|citation).*|.*\.(md|py|sh|bib|pdf|html|ya?ml)", re.I)
# A table may be split into files that are numbered or named for a part of speech, such as `fin.1`.
# A file that ends in `.sm` holds SIGMORPHON's additions.
_PART = r"(\.(\d+|sm|nouns?|verbs?|adj(ective)?s?))?(\.tsv|\.txt)?"
_RETRY = Retry(
    total=4,
    connect=2,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    # GitHub may ask for a wait of an hour, which is too long to obey.
    respect_retry_after_header=False,
)


class Site(NamedTuple):
    """The URLs to download from. `{code}` stands for the language, and `{name}` for a file."""

    listing: str = "https://api.github.com/repos/unimorph/{code}/contents/"
    files: str = "https://raw.githubusercontent.com/unimorph/{code}/HEAD/{name}"
    large_files: str = "https://media.githubusercontent.com/media/unimorph/{code}/HEAD/{name}"

    @classmethod
    def mirror(cls, url: str) -> "Site":
        base = url.rstrip("/").replace("{", "{{").replace("}", "}}")
        return cls(
            f"{base}/{{code}}/", f"{base}/{{code}}/{{name}}", f"{base}/lfs/{{code}}/{{name}}"
        )


class Download(NamedTuple):
    path: Path
    """One file with the whole table, which `compile` can read. It may be compressed."""
    licence: str
    files: list[str]
    others: list[str]
    """The repository's other data files."""


def download(
    code: str, cache: StrPath | None = None, site: Site | None = None, files: Sequence[str] = ()
) -> Download:
    """Downloads one language's table, unless the cache has it already.

    `code` names the repository, such as `spa`. `files` are the names or glob patterns of the files
    to fetch. By default, all the parts of the main table are fetched.
    """
    code = code.strip().lower()
    if not re.fullmatch("[a-z]{3,4}", code):
        raise InputError(f"{code!r} is not an ISO 639-3 code, such as spa or deu")
    folder = Path(cache or user_cache_path("fst-analogy") / "unimorph") / code
    repository = _Repository(code, folder, site or Site())
    names = [name for name in repository.names() if not _NOT_DATA.fullmatch(name)]
    if not names:
        raise InputError(f"UniMorph has no file for {code}; see https://unimorph.github.io")
    chosen = _choose(code, names, files)
    paths = [repository.table(name) for name in chosen]
    path = paths[0] if len(paths) == 1 else _joined(paths, folder)
    others = [name for name in names if name not in chosen]
    return Download(path, repository.licence(chosen, others), chosen, others)


def _choose(code: str, names: list[str], patterns: Sequence[str]) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            raise InputError(f"{code} has no file {pattern!r}; it has {', '.join(names)}")
    if patterns:
        return [name for name in names if any(fnmatch.fnmatch(name, p) for p in patterns)]
    # Uncompressed files are preferred. Where a repository has both kinds, the compressed table
    # comes from another source and has a different licence.
    for ending in "", r"\.(xz|gz|bz2|zip)":
        if parts := [name for name in names if re.fullmatch(code + _PART + ending, name)]:
            return parts
    raise InputError(f"{code} has no main table; choose among {', '.join(names)} with --file")


def _joined(paths: list[Path], folder: Path) -> Path:
    """Joins a table's parts into one file. Each is parsed first, as their columns may differ."""
    name = sha256("/".join(path.name for path in paths).encode()).hexdigest()[:8]
    path = folder / "joined" / f"{folder.name}-{name}.tsv"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_whole(
            path, "".join("\t".join(row) + "\n" for row in read_table(*paths).triples).encode()
        )
    return path


class _Repository:
    """What is in the cache is never fetched again, so a second run needs no network."""

    def __init__(self, code: str, folder: Path, site: Site) -> None:
        self._code, self._folder, self._site = code, folder, site
        self._session = requests.Session()
        for scheme in "http://", "https://":
            self._session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        pooch.get_logger().setLevel("WARNING")

    def names(self) -> list[str]:
        """The names of the repository's files, from GitHub's JSON listing or an HTML index page.

        A mirror need not have a listing. In that case the usual names are tried one by one.
        """
        path = self._fetch(".listing", self._site.listing)
        if path is None:
            usual = self._code, f"{self._code}.xz", "LICENSE", "README.md"
            parts = takewhile(self._fetch, (f"{self._code}.{number}" for number in range(1, 100)))
            found = [*filter(self._fetch, usual), *parts]
        elif (text := path.read_text(encoding="utf-8", errors="replace")).lstrip().startswith("["):
            try:
                found = [entry["name"] for entry in json.loads(text) if entry["type"] == "file"]
            except (ValueError, LookupError, TypeError):
                path.unlink()
                raise InputError(f"the list of {self._code}'s files makes no sense") from None
        else:
            found = [unquote(name) for name in re.findall(r'href="(?:\./)?([^"]+)"', text)]
        return sorted({name for name in found if re.fullmatch(_NAME, name)})

    def table(self, name: str) -> Path:
        if path := self._fetch(name):
            with path.open("rb") as file:
                if pointer := _POINTER.match(file.read(200)):
                    path = self._fetch(name, self._site.large_files, pointer[1].decode())
        if path is None:
            raise InputError(f"cannot fetch {self._code}'s {name}: HTTP 404")
        return _unzipped(path) if name.endswith(".zip") else path

    def licence(self, chosen: list[str], others: list[str]) -> str:
        """What the README or a licence file says of the licence of the `chosen` files.

        The table has been fetched by now, so a failure is described in the result and not raised.
        """
        try:
            texts = {
                name.lower().partition(".")[0]: path.read_text(encoding="utf-8", errors="replace")
                for name in self.names()
                if name.lower().startswith(("readme.md", "licen")) and (path := self._fetch(name))
            }
        except InputError as error:
            return f"not known ({error}); see https://github.com/unimorph/{self._code}"
        stated = _stated(texts.pop("readme", ""), chosen, others)
        own = [lines[0] for text in texts.values() if (lines := _lines(text))]
        return stated or next(iter(own), "not stated in its repository")

    def _fetch(
        self, name: str, pattern: str | None = None, checksum: str | None = None
    ) -> Path | None:
        url = (pattern or self._site.files).format(code=self._code, name=quote(name))
        folder = self._folder / "lfs" if checksum else self._folder
        try:
            return Path(pooch.retrieve(url, checksum, name, folder, downloader=self._copy))
        except requests.HTTPError as error:
            status = error.response.status_code
            if status == 404 or (status == 403 and name == ".listing" and self._site != Site()):
                return None
            raise InputError(f"cannot fetch {url}: HTTP {status} {error.response.reason}") from None
        except requests.RequestException as error:
            raise InputError(f"cannot fetch {url}: {type(error).__name__}") from None
        except ValueError:
            raise InputError(f"{url} does not match the checksum in its Git LFS pointer") from None

    def _copy(self, url: str, path: str, _: Any) -> None:
        with self._session.get(url, stream=True, timeout=60) as response:
            response.raise_for_status()
            with Path(path).open("wb") as file:
                file.writelines(response.iter_content(1 << 16))


def _unzipped(path: Path) -> Path:
    try:
        members = pooch.Unzip()(str(path), "fetch", None)
    except zipfile.BadZipFile:
        raise InputError(f"{path} is not a whole ZIP file; delete it and try again") from None
    return max(map(Path, members), key=lambda member: member.stat().st_size)


def _lines(text: str) -> list[str]:
    lines = ("".join(filter(str.isprintable, line)).strip("#=- ") for line in text.splitlines())
    return [line for line in lines if line]


def _stated(readme: str, chosen: list[str], others: list[str]) -> str:
    """The text under the README's License heading, as far as it applies to the `chosen` files.

    Passages that name only files in `others` are left out. If there is no such heading, the result
    is the first line that mentions a licence, together with the line after it.
    """
    section = re.search(r"(?ims)^#+ *licen[cs][^\n]*\n(.*?)(?=^#|\Z)", readme)
    if not section:
        lines = _lines(readme)
        at = next((at for at, line in enumerate(lines) if _LICENCE.search(line)), len(lines))
        return " ".join(lines[at : at + 2])
    kept, is_ours = [], True
    for line in _lines(section[1]):
        named = set(re.findall(_NAME, line))
        is_ours = not named.isdisjoint(chosen) or (is_ours and named.isdisjoint(others))
        kept += [line] * is_ours
    return " ".join(kept or _lines(section[1]))
