"""Runs the command-line programs of HFST, foma and lttoolbox.

They run as subprocesses because HFST and Pynini cannot be loaded into the same process.
"""

import shutil
import subprocess
from pathlib import Path

from fst_analogy.errors import InputError, MissingDependencyError

_PACKAGES = {"hfst": "hfst", "foma": "foma", "lt": "lttoolbox-dev"}


def require(program: str) -> None:
    if not shutil.which(program):
        package = _PACKAGES[program.partition("-")[0]]
        raise MissingDependencyError(f"this needs {program}; on Debian, `apt install {package}`")


def run(folder: Path, program: str, *args: str, makes: str) -> Path:
    """Runs a program in `folder`, and returns the path of the file `makes` that it must write.

    Callers pass only fixed options and file names, so no text from a user reaches a command line.
    """
    done, made = _run(folder, program, *args), folder / makes
    if done.returncode or not made.exists() or not made.stat().st_size:
        said = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        raise InputError(f"{program} failed: {said[-1] if said else 'it wrote nothing'}")
    return made


def output(folder: Path, program: str, *args: str) -> str:
    return _run(folder, program, *args).stdout.decode(errors="replace")


def _run(folder: Path, program: str, *args: str) -> subprocess.CompletedProcess[bytes]:
    require(program)
    return subprocess.run(
        [program, *args], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
    )
