"""The manual's examples run, in order, as written, and print what the manual says they print."""

import doctest
import re
import shlex
import subprocess

import pytest
from conftest import COMMAND, ROOT, compiled, need_apertium, need_tool

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "grammars" / "README.md"]
NEXT = "--- next example ---"
TOOLS = {"farextract": "libfst-tools", "hfst-lexc": "hfst", "flookup": "foma", "dot": "graphviz"}
NOT_RUN = r"python3? |pip |fst-analogy (download|fit|benchmark DATA|stats .*(DATA|CORPUS|WORDS))"
"""These install packages, need the network, or take minutes on public data."""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def shell_examples(page):
    """Each command and its output. A command starts with `$ `, and goes on in lines with `> `."""
    found = re.findall(
        r"(?m)^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console"))
    )
    return [(command.replace("\n> ", "\n"), output) for command, output in found]


def run_examples(commands, folder, environment=None):
    """What each command prints, when all run in one shell."""
    functions = [f'fst-analogy() {{ {shlex.join(COMMAND)} "$@"; }}', 'sudo() { "$@"; }']
    script = "\n".join([*functions, *(f"{command}echo '{NEXT}'" for command in commands)])
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, **streams)
    assert done.returncode == 0, done.stdout.decode()
    return done.stdout.decode().split(f"{NEXT}\n")[:-1]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder with the samples, and the two archives that the manual takes for granted."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grammars").symlink_to(ROOT / "grammars")
    for language in "english", "spanish":
        compiled(language).save(f"{language}.far")
    return tmp_path


@pages_with("python")
def test_python_examples(page, clone):
    exec("\n".join(blocks(page, "python")), {})


@pages_with("console")
def test_shell_examples(page, clone, request):
    commands, outputs = zip(*shell_examples(page), strict=True)
    script = "".join(commands)
    for tool, package in TOOLS.items():
        if re.search(rf"\b{tool}\b", script):
            need_tool(tool, package)
    if "apertium" in script:
        need_apertium()
    environment = request.getfixturevalue("postgresql").environment if "psql" in script else None
    found = run_examples(commands, clone, environment)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for command, wanted, printed in zip(commands, outputs, found, strict=True):
        wanted = re.sub(r"[\d.]+ ([kM]B|s)\b", "...", wanted)  # Sizes and times may vary.
        assert doctest.OutputChecker().check_output(wanted, printed, flags), command + printed


@pages_with("sh")
def test_no_other_example_could_have_been_run(page):
    assert all(re.match(NOT_RUN, block) for block in blocks(page, "sh"))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
