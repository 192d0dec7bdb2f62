"""`download`, against a web server on loopback that is laid out as UniMorph's repositories are."""

import hashlib
import io
import json
import lzma
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from conftest import refusal, run

from fst_analogy.formats import unimorph
from fst_analogy.formats.triples import read_table

GO, CAT, SEE = b"go\twent\tV;PST\n", b"cat\tcats\tN;PL\tANIM\n", b"see\tsaw\tV;PST"
TWO_LICENCES = b"""# ces
ces.xz has a license of its own.
## License:
The Wiktionary data (ces file) is under
CC BY-SA.

The large dictionary (ces.xz) is under
CC BY-NC-SA.
## References
"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if statuses := self.server.failures.get(self.path):
            self.send_error(statuses.pop())
        else:
            super().do_GET()

    def list_directory(self, path):
        if self.server.listing == "html":
            return super().list_directory(path)
        if self.server.listing == "none":
            return self.send_error(403)
        self.send_response(200)
        self.end_headers()
        entries = [{"name": file.name, "type": "file"} for file in Path(path).iterdir()]
        return io.BytesIO(json.dumps([*entries, {"name": "old", "type": "dir"}]).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    packed = lzma.compress(GO)
    digest = hashlib.sha256(packed).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\n".encode()
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as file:
        file.writestr("pol.txt", SEE)
    for name, data in {
        "eng/eng": GO,
        "eng/README.md": b"# English\n\n## License\n\nCC BY-SA 3.0\n",
        "slk/slk.xz": pointer,
        "slk/LICENSE": b"\nAttribution-ShareAlike 3.0\n\nThe rest.\n",
        "lfs/slk/slk.xz": packed,
        "bad/bad": pointer,
        "lfs/bad/bad": b"something else",
        "fin/fin.1": SEE,
        "fin/fin.2": GO,
        "fin/fin.derivations": b"kind\tkindness\tADJ:N\t-ness\n",
        "kaz/kaz": GO,
        "kaz/kaz.sm": SEE,
        "kaz/kaz.noun.tsv": CAT,
        "krl/krl-uhta": GO,
        "krl/krl-valdai": SEE,
        "ces/ces": GO,
        "ces/ces.xz": lzma.compress(SEE),
        "ces/README.md": TWO_LICENCES,
        "pol/pol.zip": zipped.getvalue(),
        "heb/heb": GO,
        "heb/heb_voc": SEE,
        "poma/poma": GO,
    }.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_bytes(data)
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site"))
    server.failures, server.listing = {}, "json"
    server.options = "--mirror", f"http://127.0.0.1:{server.server_port}", "--cache", tmp_path / "c"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def forms(done):
    assert done.returncode == 0, done.stderr
    return {row.form for row in read_table(done.stdout.strip()).triples}


@pytest.mark.parametrize("listing", ["json", "html"])
@pytest.mark.parametrize(
    ("args", "expected", "said"),
    [
        ("fin", "saw went", "Other files, for --file: fin.derivations"),
        ("kaz", "went saw cats", "Fetched: kaz, kaz.noun.tsv, kaz.sm"),
        ("heb", "went", "heb_voc"),
        ("heb --file heb_voc", "saw", "--file: heb\n"),
        ("krl --file krl-*", "went saw", "not stated"),
        ("ces", "went", "Licence: The Wiktionary data (ces file) is under CC BY-SA.\n"),
        ("ces --file ces.xz", "saw", "Licence: The large dictionary (ces.xz) is under CC BY-NC-SA"),
        ("pol", "saw", "pol.zip"),
        ("poma", "went", "poma"),
    ],
)
def test_all_parts_of_one_table_come_and_the_other_files_are_named(
    mirror, listing, args, expected, said
):
    mirror.listing = listing
    done = run("download", *args.split(), *mirror.options)
    assert forms(done) == set(expected.split())
    assert said in done.stderr


def test_a_mirror_that_lists_no_files(mirror):
    mirror.listing = "none"
    assert forms(run("download", "fin", *mirror.options)) == {"saw", "went"}
    assert "CC BY-SA 3.0" in run("download", "eng", *mirror.options).stderr


@pytest.mark.parametrize(
    ("code", "licence"), [("eng", "CC BY-SA 3.0"), ("SLK", "Attribution-Share")]
)
def test_download_then_offline(mirror, code, licence):
    first = run("download", code, *mirror.options)
    assert licence in first.stderr
    assert forms(first) == {"went"}
    mirror.shutdown()
    mirror.server_close()
    assert run("download", code, *mirror.options).stdout == first.stdout
    assert "cannot fetch" in refusal("download", "deu", *mirror.options)


def test_a_busy_server_is_asked_again_and_its_status_is_given(mirror):
    mirror.failures = {"/eng/eng": [503], "/eng/README.md": [429] * 9, "/heb/heb": [503] * 9}
    done = run("download", "eng", *mirror.options)
    assert forms(done) == {"went"}
    assert "Licence: not known" in done.stderr and "HTTP 429" in done.stderr
    assert "HTTP 503" in refusal("download", "heb", *mirror.options)


def test_download_errors(mirror):
    assert "no file for xxx" in refusal("download", "xxx", *mirror.options)
    assert "checksum" in refusal("download", "bad", *mirror.options)
    assert "ISO 639-3" in refusal("download", "../x", *mirror.options)
    assert "krl-uhta, krl-valdai with --file" in refusal("download", "krl", *mirror.options)
    assert "it has heb, heb_voc" in refusal("download", "heb", "--file", "x", *mirror.options)


def test_the_default_site_asks_github_for_each_repositorys_default_branch():
    site = unimorph.Site()
    assert site.files == "https://raw.githubusercontent.com/unimorph/{code}/HEAD/{name}"
    assert site.large_files.endswith("/media/unimorph/{code}/HEAD/{name}")
