"""Converts another toolkit's analyser to this package's labels: UTF-8 bytes and `<tags>`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fst_analogy import labels
from fst_analogy.archive.manifest import Theirs
from fst_analogy.equations.paths import count_paths, without_cycles
from fst_analogy.equations.strings import any_character, one_byte
from fst_analogy.errors import InputError, LimitError
from fst_analogy.interop.algebra import any_word, one_analysis
from fst_analogy.interop.att import IDENTITY, UNKNOWN, Machine
from fst_analogy.limits import MAX_COLUMNS
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import TagSet

if TYPE_CHECKING:
    from pynini import Fst

_WILD = {IDENTITY, UNKNOWN}
_OPENING = re.compile(r"\[\w+=")


def tag_name(symbol: str) -> str:
    """Strips angle brackets: the symbol `<n>` names the tag `n`, while `+Pl` stays `+Pl`."""
    return symbol[1:-1] if re.fullmatch(r"<.+>", symbol) else symbol


@dataclass
class Analyser:
    """An imported analyser, whose `fst` maps a form to a lemma and `<tags>`.

    `symbols` maps each tag's name to the symbol that the original used, such as `n` to `<n>`.
    """

    fst: "Fst"
    symbols: dict[str, str]
    alphabet: str
    frame: tuple[str, ...] = ()
    """The two strings that the original wrote around each lemma, such as Omorfi's `[WORD_ID=` and
    `]`. They have been removed from `fst`."""
    letters: str = ""
    """The characters that an lttoolbox dictionary declares to be part of words."""
    sections: dict[str, "Fst"] = field(default_factory=dict)
    """For each type of lttoolbox's special sections, an acceptor of its forms. See `Machine`."""
    generator: "Fst | None" = None
    """The inverse of `fst`, if the original was a generator. Both keep the original's order of
    arcs."""

    @classmethod
    def of(cls, machine: Machine, invert: bool | None = None) -> "Analyser":
        """Converts a machine, after inverting it if it is a generator.

        If `invert` is None, the machine counts as a generator when its input side has more tags
        than its output side.
        """
        if invert is None:
            spelt_out = "<" in machine.symbols(0) - machine.symbols(1)
            invert = len(_tags(machine.inverse())) + spelt_out > len(_tags(machine))
        given, machine = machine, machine.inverse() if invert else machine
        tags = _tags(machine)
        letters = {c for s in (machine.symbols(0) | machine.symbols(1)) - tags - _WILD for c in s}
        symbols = {tag_name(symbol): symbol for symbol in sorted(tags)}
        analyser = cls(
            _to_bytes(machine, tags), symbols, "".join(sorted(_whole(letters)))
        )._unframed()
        if invert:
            return replace(analyser, generator=import_pynini().invert(analyser.fst))
        sections = {kind: _forms(_to_bytes(part, tags)) for kind, part in given.sections.items()}
        return replace(analyser, letters=given.letters, sections=sections)

    @property
    def theirs(self) -> Theirs:
        return Theirs(leading=sorted(self.leading), frame=list(self.frame), letters=self.letters)

    def with_tags(self, names: Iterable[str]) -> "Analyser":
        """Turns these strings into tags, if the analyser spells its tags letter by letter.

        With the name `+Pl`, the three characters that end `cat+Pl` become one tag. A name of only
        letters and digits is ignored, as it could be the end of a lemma.
        """
        pynini = import_pynini()
        spelt = {name: name for name in names if not name.isalnum()}
        if self.symbols or not spelt:
            return self
        pairs = [(pynini.escape(name), pynini.escape(labels.spell_tags([name]))) for name in spelt]
        rewrite = pynini.string_map(pairs)
        to_the_end = pynini.project(rewrite, "input").star + "[EOS]"
        anything = one_byte().star.optimize()
        fst = self.fst @ pynini.cdrewrite(rewrite, "", to_the_end, anything)
        if any(name.endswith("+") for name in spelt):
            from_the_start = "[BOS]" + pynini.project(rewrite, "output").star
            fst = fst @ pynini.cdrewrite(rewrite, from_the_start, "", anything)
        return self._with_fst(fst, symbols=spelt)

    @property
    def tag_sequences(self) -> list[TagSet]:
        """The sequences of tags in the analyses that have exactly one lemma.

        Each sequence has the tags before the lemma, and then the tags after it.
        """
        return sorted({before + after for before, after in self._around_lemmas})

    @cached_property
    def leading(self) -> frozenset[str]:
        """The tags that stand before the lemma."""
        return frozenset(tag for before, _ in self._around_lemmas for tag in before)

    @cached_property
    def _around_lemmas(self) -> list[tuple[TagSet, TagSet]]:
        pynini = import_pynini()
        outputs = pynini.arcmap(pynini.project(self.fst, "output"), map_type="rmweight")
        only_tags = one_analysis(pynini.cross(any_word(), "") + pynini.cross("", "\t")).optimize()
        tags = without_cycles((outputs @ only_tags).project("output").optimize())
        if count_paths(tags) > 10 * MAX_COLUMNS:
            raise LimitError(f"the analyser has over {10 * MAX_COLUMNS:,} sequences of tags")
        sides = (text.encode().split(b"\t") for text in tags.paths().ostrings())
        return [(labels.decode(before)[1], labels.decode(after)[1]) for before, after in sides]

    def _unframed(self) -> "Analyser":
        """Removes any frame around the lemma, so that `[WORD_ID=talo]` becomes `talo`."""
        pynini = import_pynini()
        opening = next((s for s in self.symbols.values() if _OPENING.fullmatch(s)), None)
        start = labels.spell_tags([opening]) if opening else ""
        if not self.symbols and "=" in self.alphabet and self.fst.num_states():
            example = pynini.shortestpath(pynini.arcmap(self.fst, map_type="rmweight")).string()
            opening = start = (
                found[0] if (found := _OPENING.match(example)) and "][" in example else ""
            )
        if not opening:
            return self
        anything, begun = one_byte().star.optimize(), pynini.accep(pynini.escape(start))
        lemma = begun + one_byte(b"<") + one_byte(b"<]").star
        unclosed = pynini.cdrewrite(
            pynini.cross("\\]", ""), lemma, "", anything, mode="obl", direction="sim"
        )
        fst = self.fst @ unclosed @ pynini.cdrewrite(pynini.cross(begun, ""), "", "", anything)
        symbols = {tag: symbol for tag, symbol in self.symbols.items() if symbol != opening}
        return self._with_fst(fst, symbols=symbols, frame=(opening, "]"))

    def _with_fst(self, fst: "Fst", **changes: Any) -> "Analyser":
        generator = None if self.generator is None else import_pynini().invert(fst)
        return replace(self, fst=fst, generator=generator, **changes)


def _forms(fst: "Fst") -> "Fst":
    return import_pynini().arcmap(fst.project("input"), map_type="rmweight").optimize()


def _whole(letters: set[str]) -> set[str]:
    """Returns the whole characters that these letters stand for.

    A machine on bytes has surrogate escapes in place of its non-ASCII characters. For those, the
    result has every character below U+D800 whose UTF-8 bytes all occur among the letters.
    """
    parts = {ord(c) - 0xDC00 for c in letters if "\udc80" <= c <= "\udcff"}
    made = (
        chr(c) for c in range(0x80, 0xD800 if parts else 0) if parts.issuperset(chr(c).encode())
    )
    return {*filter(labels.is_word, letters), *made}


def _tags(machine: Machine) -> set[str]:
    """Finds the tags: the symbols of several characters that occur only on the output side.

    A symbol such as `ch`, which has only letters and does not start with a capital, is taken for a
    digraph and is not a tag.
    """
    long = {s for s in machine.symbols(1) - machine.symbols(0) - _WILD if len(s) > 1}
    return {s for s in long if not re.fullmatch(r"[^\W\d_]+[\u0300-\u036f]*", s) or s[0].isupper()}


def _to_bytes(machine: Machine, tags: set[str]) -> "Fst":
    pynini = import_pynini()
    symbols = machine.symbols(0) | machine.symbols(1)
    # A machine that has no tag symbols, and that writes `<` and `>` but never reads them, already
    # spells its tags as we do. Its `<` must then not be escaped.
    ours = not tags and {"<", ">"} <= machine.symbols(1) - machine.symbols(0)
    spelling = {
        s: (s if ours else labels.escape(s)).encode(errors="surrogateescape") for s in symbols
    } | {"": b""}
    spelling |= {tag: labels.spell_tags([tag_name(tag)]).encode() for tag in tags}
    fst = pynini.Fst()
    fst.add_states(1 + max([0, *machine.finals, *(max(arc[:2]) for arc in machine.arcs)]))
    fst.set_start(0)
    for state, weight in machine.finals.items():
        fst.set_final(state, weight)
    others = _other_characters(symbols) if symbols & _WILD else None
    for source, target, read, written, weight in machine.arcs:
        if written == UNKNOWN:
            raise InputError(
                "the analyser can write any character at all, which no lookup can list"
            )
        if read in _WILD:
            source = _splice(fst, others, source, copy=written == IDENTITY)
            read, written = "", written * (written != IDENTITY)
        x, y = spelling[read], spelling[written]
        steps = max(len(x), len(y), 1)
        for at, (i, o) in enumerate(zip(x.ljust(steps, b"\0"), y.ljust(steps, b"\0"), strict=True)):
            state = target if at == steps - 1 else fst.add_state()
            fst.add_arc(source, pynini.Arc(i, o, 0 if at else weight, state))
            source = state
    return fst.connect()


def _other_characters(symbols: set[str]) -> "Fst":
    """Accepts what the identity and unknown symbols match: any character that no symbol names."""
    pynini = import_pynini()
    named = [pynini.escape(s) for s in symbols | {"<"} if len(s) == 1 and labels.is_word(s)]
    return (any_character() - pynini.union(*named).optimize()).optimize()


def _splice(fst: "Fst", part: "Fst", source: int, copy: bool) -> int:
    """Adds the acceptor `part` after `source`, and returns the state where it ends."""
    pynini = import_pynini()
    first = fst.num_states()
    fst.add_states(part.num_states() + 1)
    end = fst.num_states() - 1
    fst.add_arc(source, pynini.Arc(0, 0, 0, first + part.start()))
    for state in part.states():
        if not part.num_arcs(state):
            fst.add_arc(first + state, pynini.Arc(0, 0, 0, end))
        for arc in part.arcs(state):
            step = pynini.Arc(arc.ilabel, arc.ilabel * copy, 0, first + arc.nextstate)
            fst.add_arc(first + state, step)
    return int(end)
