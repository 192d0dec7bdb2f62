"""The small transducers that composing and exporting are built from."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from fst_analogy.equations.strings import one_byte
from fst_analogy.errors import InputError
from fst_analogy.labels import spell_tags
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import NO_TAGS, TagSet, split_leading

if TYPE_CHECKING:
    from pynini import Fst


def any_word() -> "Fst":
    """Copies everything before the first tag."""
    return one_byte(b"<").plus.optimize()


def any_tags() -> "Fst":
    """Copies one or more tags, with no text between or after them."""
    return ("<" + one_byte(b"<>").plus + ">").plus.optimize()


def one_analysis(word: "Fst | None" = None) -> "Fst":
    """Copies a lemma with tags before it, after it or both; or does to it what `word` does."""
    word = any_word() if word is None else word
    return (any_tags() + word + any_tags().ques) | (word + any_tags())


def retagger(
    pairs: Iterable[tuple[TagSet, TagSet]],
    old_leading: Container[str] = (),
    new_leading: Container[str] = (),
) -> "Fst":
    """Copies a lemma, and rewrites its whole sequence of tags as one of the pairs says.

    The leading tags of each side stand before the lemma.
    """
    pynini = import_pynini()

    def rewrite(old: TagSet, new: TagSet) -> "Fst":
        # Read all, then write all: the outputs then share their states as well as the inputs do.
        read, written = (pynini.escape(spell_tags(tags)) for tags in (old, new))
        return pynini.cross(read, "") + pynini.cross("", written)

    endings = defaultdict(list)
    for old, new in pairs:
        starts, ends = zip(
            split_leading(old, old_leading), split_leading(new, new_leading), strict=True
        )
        endings[starts].append(rewrite(*ends))
    ways = [
        rewrite(*starts) + any_word() + pynini.union(*ends).optimize()
        for starts, ends in endings.items()
    ]
    return pynini.union(*ways).rmepsilon().arcsort("ilabel")


def without_untagged(analyser: "Fst") -> "Fst":
    """Without the paths that leave a word alone."""
    untagged = one_byte().star + spell_tags([NO_TAGS])
    return analyser @ (one_byte().star - untagged.optimize()).optimize().arcsort("ilabel")


def not_negative(fst: "Fst") -> "Fst":
    """The same order of paths, with no negative weight, which the lookup could not search past."""
    pynini = import_pynini()
    weights = [float(arc.weight) for state in fst.states() for arc in fst.arcs(state)]
    if min(weights + [float(fst.final(state)) for state in fst.states()]) >= 0:
        return fst
    if fst.properties(pynini.WEIGHTED_CYCLES, True) == pynini.WEIGHTED_CYCLES:
        raise InputError("the analyser has both negative weights and weighted cycles")
    pushed = pynini.push(fst, push_weights=True, remove_total_weight=True)
    return pynini.arcmap(pushed, map_type="quantize", delta=2**-12)


def is_empty(fst: "Fst") -> bool:
    return bool(fst.copy().connect().num_states() == 0)
