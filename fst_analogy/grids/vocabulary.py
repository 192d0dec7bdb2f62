"""Gives each word the features that clustering counts: its characters, its tags, or both.

The ratio of two words is the difference of their features (formulas 3.2 to 3.4 of Fam's thesis).
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from fst_analogy.errors import InputError
from fst_analogy.formats.triples import to_table
from fst_analogy.grids._grids import WordKernel
from fst_analogy.labels import check_text
from fst_analogy.limits import check_word
from fst_analogy.records import Features
from fst_analogy.tags.sets import TagSet, join_tags, parse_tags, part_of_speech


class _Item(NamedTuple):
    word: str
    tags: TagSet = ()
    lemma: str = ""


class Vocabulary:
    """The distinct words of a list, in the order given and normalised to NFC.

    A word that occurs with different tags or lemmas has an entry for each.
    """

    def __init__(
        self, words: Iterable[Any], features: Features | str = Features.CHARACTERS
    ) -> None:
        if isinstance(words, str):
            raise TypeError("give an iterable of words, not one str")
        try:
            self.features = Features(features)
        except ValueError:
            raise InputError(f"features must be one of {', '.join(Features)}") from None
        paradigms = self.features in (Features.TAGS, Features.BOTH)
        if paradigms:
            found = _paradigm_items(to_table(words).triples)
        elif self.features == Features.POS:
            found = [_Item(word, (tag,)) for word, tag in words]
        else:
            found = [_Item(word) for word in words]
        items = list(dict.fromkeys(i._replace(word=normalize(i.word)) for i in found if i.word))
        self.words = [item.word for item in items]
        self.tags = [join_tags(item.tags) for item in items]

        texts = [""] * len(items) if self.features == Features.TAGS else self.words
        # The kernel counts only characters, so each tag is given a character that no word uses. The
        # control codes are taken first.
        letters = set().union(*texts)
        spare = (chr(code) for code in range(1, 0x110000) if chr(code) not in letters)
        codes: dict[str, str] = defaultdict(lambda: next(spare))
        lemmas: dict[str, int] = defaultdict(lambda: len(lemmas))
        self.kernel = WordKernel(
            texts,
            (t + "".join(codes[tag] for tag in i.tags) for t, i in zip(texts, items, strict=True)),
            (lemmas[item.lemma] for item in items),
            paradigms,
        )

    def __len__(self) -> int:
        return len(self.words)


@lru_cache(maxsize=65536)
def normalize(word: str) -> str:
    check_word(word)
    check_text(word)
    return unicodedata.normalize("NFC", word)


def _paradigm_items(triples: Sequence[tuple[str, str, str]]) -> list[_Item]:
    """Makes an item of each form, and of its lemma.

    A lemma takes the tags of the citation form of its part of speech, such as the infinitive. That
    is a column in which over 90% of the forms equal their lemmas. If there is no such column, the
    lemma is tagged with its part of speech and `LEMMA`.
    """
    items = [_Item(form, parse_tags(tags), lemma) for lemma, form, tags in triples]

    def part(item: _Item) -> str:
        return part_of_speech(item.tags) or item.tags[0]

    repeats: dict[str, Counter[TagSet]] = defaultdict(Counter)
    for item in items:
        repeats[part(item)][item.tags] += 1 if item.word == item.lemma else -9
    citation = {
        name: tags if count > 0 else (name, "LEMMA")
        for name, counts in repeats.items()
        for tags, count in counts.most_common(1)
    }
    return [
        i for item in items for i in (_Item(item.lemma, citation[part(item)], item.lemma), item)
    ]
