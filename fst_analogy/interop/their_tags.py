"""Rewrites an archive's transducers in the tags of the analyser that it was made with, if any."""

from typing import TYPE_CHECKING

from fst_analogy import labels
from fst_analogy.archive.container import THEIR_ANALYSER, THEIR_GENERATOR
from fst_analogy.archive.weights import BACK_OFF
from fst_analogy.interop.algebra import any_tags, any_word, retagger
from fst_analogy.morphology import Morphology
from fst_analogy.openfst import import_pynini
from fst_analogy.tags.sets import NO_TAGS

if TYPE_CHECKING:
    from pynini import Fst

_OUR_KEYS = "INFLECT", "ANALYZE", "LEXICON", "GUESSER"


def source_of(morphology: Morphology, analysing: bool) -> "Fst | None":
    """Returns the transducer that the archive was learnt from, or None if it has none.

    The result is an analyser if `analysing` is true, and otherwise a generator.
    """
    for key in THEIR_ANALYSER, THEIR_GENERATOR:
        if key in morphology.archive.transducers:
            fst = morphology.fst(key)
            return fst if (key == THEIR_ANALYSER) == analysing else fst.invert()
    return None


def in_their_tags(morphology: Morphology, key: str) -> "Fst":
    """Returns the transducer `key` with the original analyser's tags.

    In an archive that was learnt from an analyser, LEXICON is the original transducer, and GUESSER
    is our guesser with its tags converted. ANALYZE and INFLECT unite the original with ours. Our
    paths then weigh `BACK_OFF` more, so that any answer of the original comes first.

    In any other archive the tags stay as they are.
    """
    pynini, analysing = import_pynini(), key == "ANALYZE"
    if key not in _OUR_KEYS or (theirs := source_of(morphology, analysing)) is None:
        return framed(morphology, morphology.fst(key), analysing)
    if key == "LEXICON":
        return framed(morphology, theirs, analysing)
    leading = morphology.archive.manifest.theirs.leading
    sequences = morphology.lookup.notation.sequences
    columns = morphology.lookup.columns.items()
    if analysing:
        pairs = ((tags, sequences(text)[0]) for tags, text in columns)
        ours = morphology.fst(key) @ retagger(
            [*pairs, ((NO_TAGS,), (NO_TAGS,))], new_leading=leading
        )
    else:
        pairs = ((sequence, tags) for tags, text in columns for sequence in sequences(text))
        ours = retagger(pairs, old_leading=leading) @ morphology.fst(key)
    if key != "GUESSER":
        ours = pynini.union(pynini.accep("") + theirs, pynini.accep("", weight=BACK_OFF) + ours)
    return framed(morphology, ours, analysing)


def framed(morphology: Morphology, fst: "Fst", analysing: bool) -> "Fst":
    """Restores what the original analyser wrote around each lemma, as in `[WORD_ID=talo]`.

    The opening `[WORD_ID=` is spelt like a tag, so that it is exported as a single symbol.
    """
    pynini = import_pynini()
    if not (frame := morphology.archive.manifest.theirs.frame):
        return fst
    start, end = (pynini.escape(text) for text in (labels.spell_tags(frame[:1]), frame[1]))
    lemma = pynini.cross("", start) + any_word() + pynini.cross("", end)
    framer = (any_tags().ques + (lemma + any_tags()).star + lemma.ques).rmepsilon()
    return fst @ framer if analysing else framer.invert() @ fst
