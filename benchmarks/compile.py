"""Times the `compile` command beside `pynini.string_map(cells).optimize()` on the same cells.

python benchmarks/compile.py SIGMORPHON2018 [LANGUAGE ...]
"""

import tempfile
from pathlib import Path

import pynini
from common import arguments, command, row, seconds

from fst_analogy import Morphology, labels
from fst_analogy.tags.sets import parse_tags


def cells_of(path):
    for cell in Morphology.load(path).cells():
        sides = labels.encode(cell.lemma, parse_tags(cell.tags)), labels.encode(cell.form)
        yield tuple(pynini.escape(side.decode()) for side in sides)


def main():
    args = arguments(__doc__, ["spanish", "turkish", "arabic"])
    row("Language", "Cells", "Ours, s", "`string_map`, s", "Ratio", "Peak memory", "Archive")
    row(*["---"] * 7)
    with tempfile.TemporaryDirectory() as folder:
        paths = {language: Path(folder, language) for language in args.languages}
        # Before this process grows: a child's peak memory starts from its parent's.
        costs = {
            language: command("compile", args.data / f"{language}-train-high", "-q", "-o", path)
            for language, path in paths.items()
        }
        for language, (ours, memory) in costs.items():
            cells = list(cells_of(paths[language]))
            peer = seconds(lambda cells=cells: pynini.string_map(cells).optimize())
            times = f"{ours:.0f}", f"{peer:.0f}", f"{peer / ours:.1f}×"
            size = paths[language].stat().st_size / 1e6
            row(language, f"{len(cells):,}", *times, f"{memory:.0f} MB", f"{size:.0f} MB")


if __name__ == "__main__":
    main()
