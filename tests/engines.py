"""Runs real search engines on a Hunspell dictionary. Each gives a set of lemmas for each word."""

import ctypes
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from ctypes.util import find_library
from itertools import count
from pathlib import Path

LUCENE = [
    jar
    for part in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{part}-8*.jar")
]
POSTGRESQL = max(Path("/usr/lib/postgresql").glob("*/bin/postgres"), default=None)


def hunspell(name, words):
    """Calls the library of the `hunspell` command, as the command would cut odd words apart."""
    library = ctypes.CDLL(find_library("hunspell-1.7"))
    library.Hunspell_create.restype = ctypes.c_void_p
    paths = (f"{name}.{suffix}".encode() for suffix in ("aff", "dic"))
    handle = ctypes.c_void_p(library.Hunspell_create(*paths))
    found, stems = [], ctypes.POINTER(ctypes.c_char_p)()
    for word in words:
        number = library.Hunspell_stem(handle, ctypes.byref(stems), word.encode())
        found.append({stem.decode() for stem in stems[:number]})
        library.Hunspell_free_list(handle, ctypes.byref(stems), number)
    library.Hunspell_destroy(handle)
    return found


def lucene(name, words, ignore_case=False):
    """Lucene leaves a word that it does not know as it is."""
    program = Path(__file__).with_name("Stems.java")
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", ":".join(map(str, LUCENE)), program, name]
    lines = "".join(f"{word}\n" for word in words)
    output = subprocess.check_output([*command, str(ignore_case)], input=lines, encoding="utf-8")
    return [set(line.split("\t")) for line in output.split("\n")[:-1]]


class PostgreSQL:
    """A server in a temporary folder, which listens only on a socket there.

    PostgreSQL reads dictionaries only from its own folder of data, which it finds relative to its
    program. So the program is copied, beside links to the rest of the installation.
    """

    def __init__(self, folder):
        version = POSTGRESQL.parents[1].name
        home, share = (folder / "usr" / part / "postgresql" / version for part in ("lib", "share"))
        self._bin, self._data, self._numbers = home / "bin", folder / "data", count()
        self._dictionaries = share / "tsearch_data"
        self._bin.mkdir(parents=True)
        for program in "postgres", "initdb", "pg_ctl", "pg_config", "psql":
            shutil.copy(POSTGRESQL.with_name(program), self._bin)
        (home / "lib").symlink_to(POSTGRESQL.parents[1] / "lib")
        shutil.copytree(Path("/usr/share/postgresql", version), share, copy_function=os.symlink)
        self.environment = {key: value for key, value in os.environ.items() if key[:2] != "PG"} | {
            "PGHOST": str(folder),
            "PGUSER": "postgres",
            "PGCLIENTENCODING": "UTF8",
            "PATH": f"{self._bin}:{os.environ['PATH']}",
        }
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            subprocess.run(["chown", "-R", self._user, folder], check=True)
        self._folder = folder

    @classmethod
    @contextmanager
    def running(cls):
        # A socket's path must be short, and the server's user must be able to reach it.
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            server = cls(Path(folder))
            server._run("initdb", "--no-sync", "-U", "postgres", "-A", "trust", "--locale=C.UTF-8")
            options = f"-c listen_addresses='' -c fsync=off -k {folder}"
            server._run("pg_ctl", "start", "-o", options, "-l", f"{folder}/log")
            try:
                yield server
            finally:
                server._run("pg_ctl", "stop", "-m", "immediate")

    def install(self, name):
        """Makes a text search dictionary of NAME.aff and NAME.dic, and gives its name in SQL."""
        own = f"exported_{next(self._numbers)}"
        for ours, theirs in ("aff", "affix"), ("dic", "dict"):
            target = shutil.copy(f"{name}.{ours}", self._dictionaries / f"{own}.{theirs}")
            Path(target).chmod(0o644)
        files = f"DictFile = {own}, AffFile = {own}"
        self.query(f"CREATE TEXT SEARCH DICTIONARY {own} (TEMPLATE = ispell, {files});")
        return own

    def lexize(self, dictionary, words):
        """The lemmas are in lower case."""
        listed = json.dumps(list(words), ensure_ascii=False).replace("'", "''")
        rows = f"json_array_elements_text('{listed}') WITH ORDINALITY AS listed (word, place)"
        found = f"json_agg(ts_lexize('{dictionary}', word) ORDER BY place)"
        return [set(own or ()) for own in json.loads(self.query(f"SELECT {found} FROM {rows};"))]

    def query(self, sql):
        command = [self._bin / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1"]
        return subprocess.check_output(command, input=sql, encoding="utf-8", env=self.environment)

    def _run(self, program, *args):
        command = [self._bin / program, "-D", self._data, *args]
        options = {"user": self._user, "cwd": self._folder, "env": self.environment}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)
