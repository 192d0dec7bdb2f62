import hashlib
import lzma
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from conftest import compiled, refusal, run, sample

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table

TABLE = b"go\twent\tV;PST\n"


def test_an_update_with_no_change_gives_the_same_archive():
    first = Morphology.learn(sample("english"), lemmas=[("blick", "V")], tags=["V;PRS"])
    assert first.update().info() == first.info()


def test_the_users_rows_win(english):
    rows = [("cafe\u0301", "caffs", "pl;n"), ("ox", "oxen", "N;PL"), ("ox", "oxen's", "N;PL;GEN")]
    grown = english.update(rows, lemmas=[("blick", "V")])
    assert [r.form for r in grown.paradigm("café") if r.tags == "N;PL"] == ["caffs"]
    assert grown.inflect("ox", "N;PL;GEN") == "oxen's"
    assert grown.inflections("blick", "V;PST")[0].source == "filled"
    assert grown.inflect("go", "V;PST") == "went"
    kept = english.update(rows[:1], keep=True)
    assert [r.form for r in kept.inflections("café", "N;PL", 2)] == ["caffs", "cafés"]


def test_update_in_place(english, tmp_path):
    english.save(tmp_path / "x.far")
    run("update", tmp_path / "x.far", "-", "-o", tmp_path / "x.far", stdin="go\tgoed\tV;PST\n")
    assert Morphology.load(tmp_path / "x.far").inflect("go", "V;PST") == "goed"


def test_audit_finds_a_typo(tmp_path):
    rows = read_table(sample("spanish")).triples
    rows = [row._replace(form="mirarmeos") if row.form == "miraremos" else row for row in rows]
    Morphology.learn(rows).save(tmp_path / "x.far")
    fields = run("audit", tmp_path / "x.far", "-n", 1).stdout.rstrip("\n").split("\t")
    assert fields[:4] == ["mirar", "mirarmeos", "V;IND;FUT;1;PL", "miraremos"]
    assert fields[5].endswith(": miraremos")
    assert "mirar" not in [suspect.row.lemma for suspect in compiled("spanish").audit()]


@pytest.fixture
def mirror(tmp_path):
    """A web server on loopback, laid out as UniMorph's repositories are."""
    packed = lzma.compress(TABLE)
    digest = hashlib.sha256(packed).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\n"
    for name, data in {
        "eng/eng": TABLE,
        "eng/README.md": b"# English\n\n## License\n\nCC BY-SA 3.0\n",
        "fin/fin.xz": pointer.encode(),
        "fin/LICENSE": b"\nAttribution-ShareAlike 3.0\n\nThe rest.\n",
        "lfs/fin/fin.xz": packed,
        "bad/bad": pointer.encode(),
        "lfs/bad/bad": b"something else",
    }.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_bytes(data)
    server = HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield (
        server,
        ("--mirror", f"http://127.0.0.1:{server.server_port}", "--cache", tmp_path / "cache"),
    )
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("code", "licence"), [("eng", "CC BY-SA 3.0"), ("FIN", "Attribution-ShareAlike")]
)
def test_download_then_offline(mirror, code, licence, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server, options = mirror
    first = run("download", code, *options)
    assert licence in first.stderr
    assert read_table(first.stdout.strip()).triples == [("go", "went", "V;PST")]
    server.shutdown()
    server.server_close()
    assert run("download", code, *options).stdout == first.stdout
    assert "cannot fetch" in refusal("download", "deu", *options)


def test_download_errors(mirror, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    _, options = mirror
    assert "no file for xxx" in refusal("download", "xxx", *options)
    assert "checksum" in refusal("download", "bad", *options)
    assert "ISO 639-3" in refusal("download", "../x", *options)
