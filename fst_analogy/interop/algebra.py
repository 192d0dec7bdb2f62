"""Provides the small transducers from which composing and exporting build larger ones."""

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
    """Copies a lemma that has tags before it, after it or on both sides.

    If `word` is given, that transducer is applied to the lemma in place of the copy.
    """
    word = any_word() if word is None else word
    return (any_tags() + word + any_tags().ques) | (word + any_tags())


def retagger(
    pairs: Iterable[tuple[TagSet, TagSet]],
    old_leading: Container[str] = (),
    new_leading: Container[str] = (),
) -> "Fst":
    """Copies a lemma, and replaces its whole sequence of tags according to the (old, new) pairs.

    The pair `(("n", "pl"), ("N", "PL"))` turns `cat<n><pl>` into `cat<N><PL>`. `old_leading` and
    `new_leading` are the tags that stand before the lemma in the input and in the output.
    """
    pynini = import_pynini()

    def rewrite(old: TagSet, new: TagSet) -> "Fst":
        # All the old tags are read before any new tag is written, so that optimising can merge
        # states among the outputs as well as among the inputs.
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
    """Removes the paths that leave a word unanalysed. Their output ends in `<_>`."""
    untagged = one_byte().star + spell_tags([NO_TAGS])
    return analyser @ (one_byte().star - untagged.optimize()).optimize().arcsort("ilabel")


def not_negative(fst: "Fst") -> "Fst":
    """Returns a transducer that ranks its paths as `fst` does, but has no negative weight.

    The lookup's search relies on a path never getting lighter as it goes on. If any weight is
    negative, the weights are pushed towards the start and shifted so that the best path weighs 0.
    """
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
