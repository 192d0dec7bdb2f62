import fcntl
import os
import random
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import engines
import pytest
from hypothesis import HealthCheck, settings

from fst_analogy import Morphology
from fst_analogy.formats.triples import read_table

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
APERTIUM = Path("/usr/share/apertium/apertium-eng-spa/spa-eng.automorf.bin")
LANGUAGES = ["english", "german", "spanish", "turkish"]
COMMAND = [sys.executable, "-P", "-m", "fst_analogy"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    if "FST_ANALOGY_TEST_ARCHIVES" not in os.environ:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["FST_ANALOGY_TEST_ARCHIVES"] = folder.name


def lacking(reason):
    """CI has everything, so there a skip would hide a test."""
    if os.environ.get("FST_ANALOGY_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def need_tool(name, package):
    if not shutil.which(name):
        lacking(f"needs {name}, from Debian's {package}")


def need_torch():
    if not find_spec("torch"):
        lacking("needs PyTorch, from the extra `neural`")


def need_apertium():
    need_tool("lt-print", "lttoolbox-dev")
    if not APERTIUM.exists():
        lacking("needs Debian's apertium-eng-spa")


def need_engines():
    need_tool("hunspell", "hunspell")
    need_tool("javac", "default-jdk-headless")
    if not engines.LUCENE:
        lacking("needs Debian's liblucene8-java")
    if not engines.POSTGRESQL:
        lacking("needs Debian's postgresql")


def sample(language, name="train"):
    return ROOT / "grammars" / language / f"{name}.tsv"


@cache
def compiled(language):
    return Morphology.learn(sample(language))


@cache
def half_filled(language):
    """A sample has whole paradigms. Without a third of its rows, it has filled cells too."""
    rows = read_table(sample(language)).triples
    return Morphology.learn(random.Random(0).sample(rows, 2 * len(rows) // 3))


def run(*args, stdin="", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, args)], input=data, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
    return done


def from_data(name):
    """A public file, as the command compiles it. That is slow, so all workers share the result."""
    path = Path(os.environ["FST_ANALOGY_TEST_ARCHIVES"], f"{name.replace('/', '-')}.far")
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            assert run("compile", DATA / name, "-o", path).returncode == 0
    return Morphology.load(path)


def refusal(*args, **options):
    """The one line that a failing command prints."""
    done = run(*args, **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        lacking("needs the public data sets in ../shared/data")
    return DATA


@pytest.fixture(scope="session")
def postgresql():
    need_engines()
    with engines.PostgreSQL.running() as server:
        yield server


@pytest.fixture(scope="session")
def english():
    return compiled("english")


@pytest.fixture(scope="session")
def nouns():
    return Morphology.learn(ROOT / "grammars" / "german" / "nouns.csv")


@pytest.fixture(scope="session")
def english_far(tmp_path_factory):
    path = tmp_path_factory.mktemp("archives") / "english.far"
    compiled("english").save(path)
    return path
