"""Defines `Machine`, a transducer over named symbols, and reads and writes it as AT&T text.

Every toolkit can write AT&T text, so it serves as the common format between them.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fst_analogy.errors import InputError
from fst_analogy.formats.files.decoding import Line

IDENTITY, UNKNOWN = "@_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@"

_EPSILONS = {"@0@", "@_EPSILON_SYMBOL_@", "<eps>", "<epsilon>"}

Arc = tuple[int, int, str, str, float]
"""An arc's source state, target state, input, output and weight. Epsilon is the empty string."""


@dataclass
class Machine:
    """A transducer as a plain list of arcs whose symbols are strings. State 0 is the start."""

    arcs: list[Arc] = field(default_factory=list)
    finals: dict[int, float] = field(default_factory=dict)
    letters: str = ""
    """The characters that lttoolbox was told belong to words."""
    sections: dict[str, "Machine"] = field(default_factory=dict)
    """The lttoolbox sections whose entries may match inside a longer word, keyed by their type:
    `INCONDITIONAL`, `POSTBLANK` or `PREBLANK`."""

    def symbols(self, side: int) -> set[str]:
        """The symbols on the input side if `side` is 0, or on the output side if it is 1."""
        return {arc[3] if side else arc[2] for arc in self.arcs} - {""}

    def inverse(self) -> "Machine":
        return Machine([(p, q, y, x, w) for p, q, x, y, w in self.arcs], self.finals)


def parse_att(lines: Iterable[Line], name: str) -> Machine:
    """Parses AT&T text. If lines of `--` divide it into sections, the result is their union."""
    machine, states = Machine(), dict[tuple[int, int], int]()
    section, started = 0, False
    for number, line in lines:
        if line.strip() == "--":
            section, started = section + 1, False
            continue
        fields = line.rstrip("\t").split("\t") if "\t" in line else line.split()
        try:
            if not 1 <= len(fields) <= 5:
                raise ValueError
            ends = [int(text) for text in fields[: 2 if len(fields) > 2 else 1]]
            source, *target = (states.setdefault((section, s), len(states) + 1) for s in ends)
            weight = float(fields[-1]) if len(fields) in (2, 5) else 0.0
        except ValueError:
            raise InputError(
                f"{name}, line {number}: not a transducer in a known format; AT&T text has "
                f"source, target, input, output and weight"
            ) from None
        if not started:
            machine.arcs.append((0, source, "", "", 0.0))
            started = True
        if target and math.isfinite(weight):
            read, written = _symbol(fields[2]), _symbol(fields[min(3, len(fields) - 1)])
            machine.arcs.append((source, target[0], read, written, weight))
        elif math.isfinite(weight):
            machine.finals[source] = weight
    return machine


def _symbol(text: str) -> str:
    return "" if text in _EPSILONS else text.replace("@_SPACE_@", " ").replace("@_TAB_@", "\t")


def drop_greek_epsilon(machine: Machine) -> Machine:
    """Reads the symbol `ε` as epsilon, which is how `lt-print` writes it without `-H`.

    If the machine has other lower-case Greek letters, `ε` is taken for a letter and stays.
    """
    if any(re.fullmatch("[α-δζ-ω]", s) for s in machine.symbols(0) | machine.symbols(1)):
        return machine
    return Machine(
        [(p, q, x * (x != "ε"), y * (y != "ε"), w) for p, q, x, y, w in machine.arcs],
        machine.finals,
    )


def format_att(machine: Machine, space: str = "@_SPACE_@") -> Iterator[str]:
    """Gives the lines of AT&T text, sorted by state. A state's arcs precede its final weight."""
    names = {s: s.replace(" ", space) for s in machine.symbols(0) | machine.symbols(1)} | {
        "": "@0@"
    }
    lines = [(p, f"{p}\t{q}\t{names[x]}\t{names[y]}\t{w:.8f}\n") for p, q, x, y, w in machine.arcs]
    lines += [(state, f"{state}\t{weight:.8f}\n") for state, weight in machine.finals.items()]
    return (line for _, line in sorted(lines, key=lambda pair: pair[0]))
