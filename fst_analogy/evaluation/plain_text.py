"""Scores the analysis of a treebank's plain text, as the scorer of Universal Dependencies does.

The system cuts the text itself, so its words must first be aligned with the treebank's. Two words
are aligned if they cover the same characters. Where either side has a multiword token, the words of
all the tokens that overlap it are aligned by their longest common subsequence.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from rapidfuzz.distance import LCSseq

from fst_analogy.errors import InputError
from fst_analogy.evaluation.tokens import is_same, universal_features
from fst_analogy.formats.files.decoding import display_name, read_lines
from fst_analogy.formats.tables import conllu
from fst_analogy.formats.tokens import Token, chunks_of
from fst_analogy.text.analyzer import TextAnalyzer
from fst_analogy.text.annotator import Annotator


def score_text(analyzer: TextAnalyzer, treebank: object, encoding: str) -> dict[str, float]:
    """The F1 of tokens, words, lemmas, parts of speech and features, in percent."""
    if not isinstance(treebank, str | os.PathLike):
        raise InputError("plain text is scored against a CoNLL-U file")
    lines, name = read_lines(treebank, encoding), display_name(treebank)
    if not conllu.is_conllu(lines):
        raise InputError(f"plain text is scored against CoNLL-U, which {name} is not")
    gold_words, chunks = iter(conllu.read_words(lines, name)), conllu.read_chunks(lines)
    cut, annotate = cache(analyzer.cut), Annotator(analyzer.analyze).annotate
    right, totals = Counter[str](), Counter[str]()
    for gold in chunks:
        text = "".join(token.text for token in gold)
        system = [token for chunk in chunks_of(text) for token in cut(chunk)]
        expected = [next(gold_words) for token in gold for _ in token.words]
        found = [
            (w, "_", p or "_")
            for _, words, parts in system
            for w, p in zip(words, parts, strict=True)
        ]
        right["tokens"] += len(set(_spans(gold)) & set(_spans(system)))
        totals.update(tokens=len(gold) + len(system), words=len(expected) + len(found))
        for gold_at, system_at in _aligned(gold, system):
            word, (lemma, upos, feats) = expected[gold_at], annotate(*found[system_at])
            right["words"] += 1
            right["lemmas"] += not word.lemma or is_same(lemma, word.lemma)
            right["upos"] += upos == word.upos
            right["features"] += universal_features(feats) == universal_features(word.feats)
    names = "tokens", "words", "lemmas", "upos", "features"
    return {f"{n}_f1": 200 * right[n] / totals[n if n in totals else "words"] for n in names}


def _spans(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Where each token starts and ends, without counting spaces."""
    ends = list(accumulate(len("".join(token.text.split())) for token in tokens))
    return list(zip([0, *ends], ends, strict=False))


def _aligned(gold: Sequence[Token], system: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """For each two aligned words, gives their indexes among the gold and the system's words."""
    sides = [
        [
            (span, word, len(t.words) > 1)
            for span, t in zip(_spans(own), own, strict=True)
            for word in t.words
        ]
        for own in (gold, system)
    ]
    starts = [0, 0]
    # Cut the text into regions wherever a token ends on both sides. A region then has either one
    # token on each side, or no two tokens that cover the same characters.
    for end in sorted(set.intersection(*({span[1] for span, _, _ in own} for own in sides))):
        gold_words, system_words = regions = [
            [word for word in own[start:] if word[0][1] <= end]
            for own, start in zip(sides, starts, strict=True)
        ]
        if any(is_multiword for own in regions for _, _, is_multiword in own):
            forms = ([word.lower() for _, word, _ in own] for own in regions)
            for at, other, size in LCSseq.editops(*forms).as_matching_blocks():
                yield from ((starts[0] + at + n, starts[1] + other + n) for n in range(size))
        elif len(gold_words) == len(system_words) == 1:
            yield starts[0], starts[1]
        starts = [start + len(own) for start, own in zip(starts, regions, strict=True)]
