"""Runs the other toolkits' programs. HFST and Pynini cannot share a process."""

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
    """Arguments are our own fixed names inside `folder`, so no user's text reaches a command."""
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
