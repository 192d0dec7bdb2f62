import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("1-compile-a-language", "text/html"),
        ("2-from-words-to-grids", "text/html"),
        ("3-compose-with-an-analyser", "text/plain"),
        ("4-the-papers-results", "image/png"),
    ],
)
def test_a_notebook_runs_and_shows_its_results(name, shown):
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600).execute(cwd=ROOT / "notebooks")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any(shown in output.get("data", ()) for output in outputs)
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
