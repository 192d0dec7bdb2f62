"""Times `analyze --format apertium` beside `lt-proc`, on its own analyser and on running text.

    python benchmarks/stream.py TREEBANK.conllu eng-spa.automorf.bin

Ours is that analyser with the English sample's guesser behind it, so it also guesses the words
that `lt-proc` marks as unknown. Both times are of whole commands.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import command, row

GRAMMARS = Path(__file__).parents[1] / "grammars"


def wall(argv, text):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(argv, input=text, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("analyser", type=Path)
    args = parser.parse_args()
    lines = args.treebank.read_bytes().splitlines(keepends=True)
    plain = b"".join(x.removeprefix(b"# text = ") for x in lines if x.startswith(b"# text = "))
    text = subprocess.run(["apertium-destxt"], input=plain, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        own, both, image = (Path(folder, name) for name in ("own.far", "both.far", "both.fsta"))
        command("compile", "-q", GRAMMARS / "english" / "train.tsv", "-o", own)
        tags = GRAMMARS / "apertium" / "tags.tsv"
        command("compose", "backoff", args.analyser, own, "--tag-map", tags, "-o", both)
        command("export", both, "--to", "lookup", "--fst", "ANALYZE", "-o", image)
        ours = [sys.executable, "-P", "-m", "fst_analogy", "analyze", image, "--format", "apertium"]
        row("Words", "Ours, s", "`lt-proc`, s", "Ratio")
        row(*["---"] * 4)
        for copies in 1, 50:
            own_time, peer = (
                wall(argv, text * copies) for argv in (ours, ["lt-proc", args.analyser])
            )
            words = f"{len(plain.split()):,}" + f", {copies} times over" * (copies > 1)
            row(words, f"{own_time:.2f}", f"{peer:.2f}", f"{peer / own_time:.1f}×")


if __name__ == "__main__":
    main()
