"""What the speed benchmarks share."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def arguments(description: str | None, languages: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of data files")
    parser.add_argument("languages", nargs="*", default=languages)
    return parser.parse_args()


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of several runs, which is the least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def command(
    *args: object, output: object = subprocess.DEVNULL, stdin: object = None
) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one `fst-analogy` command, start-up included."""
    argv = [sys.executable, "-P", "-m", "fst_analogy", *map(str, args)]
    process = subprocess.Popen(argv, stdin=stdin, stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"{' '.join(argv)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
