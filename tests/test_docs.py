"""The manual's examples run, in order, as written."""

import re
import shlex
import subprocess

import pytest
from conftest import COMMAND, ROOT, compiled, need_apertium, need_tool

PAGES = [
    path
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python" in path.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grammars").symlink_to(ROOT / "grammars")
    for language in "english", "spanish":
        compiled(language).save(f"{language}.far")
    blocks = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    exec("\n".join(blocks), {})


@pytest.mark.parametrize("page", ["image.md", "recipes.md", "tutorial.md"])
def test_shell_examples(page, tmp_path):
    for tool, package in ("farextract", "libfst-tools"), ("hfst-lookup", "hfst"), ("foma", "foma"):
        need_tool(tool, package)
    need_apertium()
    (tmp_path / "grammars").symlink_to(ROOT / "grammars")
    compiled("spanish").save(tmp_path / "spanish.far")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    script = "\n".join([f'fst-analogy() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    done = subprocess.run(["bash", "-exc", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
