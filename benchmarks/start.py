"""Times the first answer of a cold command, beside stock Pynini in a new process.

python benchmarks/start.py SIGMORPHON2018 [LANGUAGE ...]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import arguments, command, row

from fst_analogy import labels
from fst_analogy.formats.triples import read_table
from fst_analogy.tags.sets import parse_tags

STOCK = """
import sys, pynini
fst = pynini.Far(sys.argv[1])["INFLECT"]
print(pynini.shortestpath(pynini.escape(sys.argv[2]) @ fst).string())
"""


def wall(*args):
    """The median of nine runs, with the file in the page cache."""
    times = []
    for _ in range(9):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-P", *args], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return sorted(times)[4]


def main():
    args = arguments(__doc__, ["german", "spanish", "turkish", "arabic"])
    row("Language", "Archive; image, MB", "`inflect`, s", "From the image, s", "Pynini, s", "Ratio")
    row(*["---"] * 6)
    for language in args.languages:
        train = args.data / f"{language}-train-high"
        lemma, _, tags = read_table(train).triples[0]
        with tempfile.TemporaryDirectory() as folder:
            far = Path(folder, "language.far")
            command("compile", "-q", train, "-o", far)
            inflect = wall("-m", "fst_analogy", "inflect", far, lemma, tags)
            command("export", far, "--to", "lookup", "-o", image := far.with_suffix(".fsta"))
            packed = wall("-m", "fst_analogy", "inflect", image, lemma, tags)
            peer = wall("-c", STOCK, far, labels.encode(lemma, parse_tags(tags)))
            sizes = "; ".join(f"{path.stat().st_size / 1e6:.1f}" for path in (far, image))
        row(
            language, sizes, *(f"{t:.3f}" for t in (inflect, packed, peer)), f"{peer / packed:.1f}×"
        )


if __name__ == "__main__":
    main()
