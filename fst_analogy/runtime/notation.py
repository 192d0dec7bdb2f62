"""Reads and writes an analysis as one string, such as `go<V><PST>`.

If the archive was composed with another toolkit's analyser, or learnt from one, the string is
written in that analyser's notation. Here *their* tags are that analyser's, and *our* tags are those
of the archive's columns. *Labels* are the text that the archive's transducers read and write, in
which every tag has angle brackets.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from fst_analogy.archive.manifest import Manifest
from fst_analogy.errors import InputError
from fst_analogy.labels import escape, spell_tags, unescape
from fst_analogy.tags.mapping import TagRules
from fst_analogy.tags.sets import TagSet, join_tags, parse_tags, split_leading

_LABELS = re.compile("<([^<>]*)>|([^<]+)")
_BRACKETED = re.compile(r"<([^<>]+)>")
_LONGEST = 8000

Quote = Callable[[str], str]


class Notation:
    def __init__(self, manifest: Manifest) -> None:
        self._is_composed = bool(manifest.job)
        self._theirs, self._cell_names = manifest.theirs, manifest.aliases.cells
        self._symbols = {tag: f"<{tag}>" for tag in manifest.tags} | manifest.symbols
        self._names = {symbol: tag for tag, symbol in manifest.symbols.items()}
        self._rules = TagRules(self._theirs.tag_map)
        self._leading = frozenset(self._theirs.leading)
        self._columns = {
            tuple(tags): c for c, found in self._theirs.columns.items() for tags in found
        }
        self._around = lru_cache(maxsize=8192)(self._spell_tags)
        self._recall_labels = lru_cache(maxsize=8192)(self._spell_labels)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._tag = re.compile("|".join([*map(re.escape, longest_first), _BRACKETED.pattern]))

    @property
    def is_as_labels(self) -> bool:
        """Whether analyses are shown just as the ANALYZE transducer writes them."""
        bracketed = all(symbol == f"<{tag}>" for tag, symbol in self._symbols.items())
        return bracketed and not (self._theirs.columns or self._theirs.frame)

    def spell(self, lemma: str, tags: str, quote: Quote = str) -> str:
        before, after = self._around(tags, quote)
        return before + quote(lemma) + after

    def spell_labels(self, labels: str, quote: Quote = str) -> str:
        """Converts the labels that a transducer wrote to the other analyser's notation."""
        lemma, bracket, rest = labels.partition("<")
        if lemma.isalnum() and not self._theirs.frame:
            return quote(lemma) + self._recall_labels(bracket + rest, quote)
        return self._spell_labels(labels, quote)

    def _spell_labels(self, labels: str, quote: Quote) -> str:
        start, end = self._theirs.frame or ("", "")
        return "".join(
            start + quote(unescape(text)) + end if text else self.symbol(unescape(tag))
            for tag, text in _LABELS.findall(labels)
        )

    @staticmethod
    def read_labels(labels: bytes) -> tuple[str, str]:
        """Splits a transducer's output into the lemma, which is its first text, and the tags.

        Any later text, such as a clitic's lemma, counts as a tag. So `dar<inf>+lo<prn>` gives `dar`
        and `inf;+lo;prn`.
        """
        pieces = _LABELS.findall(labels.decode(errors="replace"))
        at = next((at for at, (_, text) in enumerate(pieces) if text), len(pieces))
        others = (unescape(tag or text) for n, (tag, text) in enumerate(pieces) if n != at)
        return "".join(unescape(text) for _, text in pieces[at : at + 1]), join_tags(others)

    def pieces(self, analysis: str) -> list[str | TagSet]:
        """Splits an analysis into texts and runs of tags: `go<V><PST>` gives `go`, `(V, PST)`."""
        found: list[str | TagSet] = []
        start, end = self._theirs.frame or ("", "")
        at, analysis = 0, analysis[:_LONGEST]
        for tag in self._tag.finditer(analysis):
            if tag.start() > at:
                found.append(analysis[at : tag.start()].removeprefix(start).removesuffix(end))
            run = found.pop() if found and isinstance(found[-1], tuple) else ()
            found.append((*run, self._names.get(tag[0]) or tag[1]))
            at = tag.end()
        return [*found, analysis[at:]] if analysis[at:] else found

    def split_pieces(self, pieces: Sequence[str | TagSet]) -> tuple[str, str]:
        """Turns the result of `pieces` into a lemma and our tags, as `inflect` takes them."""
        texts = [piece for piece in pieces if isinstance(piece, str)]
        tags = tuple(tag for piece in pieces if isinstance(piece, tuple) for tag in piece)
        if len(texts) != 1 or not tags:
            raise InputError("expected a lemma and its tags, like go<V><PST>")
        return texts[0], self.to_ours(tags)

    def to_labels(self, analysis: str) -> str:
        """The inverse of `spell_labels`."""
        pieces = self.pieces(analysis)
        return "".join(escape(p) if isinstance(p, str) else spell_tags(p) for p in pieces)

    def sequences(self, tags: str) -> list[TagSet]:
        """Each way in which the analyser writes one of our tag sets, commonest first."""
        return [*map(tuple, self._theirs.columns.get(tags, ()))] or [self.to_theirs(tags)]

    def their_labels(self, lemma: str, tags: str) -> list[str]:
        sides = (split_leading(sequence, self._leading) for sequence in self.sequences(tags))
        return [spell_tags(before) + escape(lemma) + spell_tags(after) for before, after in sides]

    def to_ours(self, tags: TagSet) -> str:
        """Converts their tags to ours. Tags with no known conversion are left as they are."""
        if column := self._columns.get(tags):
            return column
        return join_tags(next(iter(self._rules.to_ours(tags)), tags))

    def are_their_tags(self, text: str) -> bool:
        return text in self._cell_names or (
            bool(self._names)
            and not self._tag.sub("", text[:_LONGEST]).strip()
            and bool(text.strip())
        )

    def read_tags(self, text: str) -> str:
        """Converts a query's tags to ours, if they are their tags or the name of a Paralex cell."""
        if text in self._theirs.columns or text in self._cell_names:
            return self._cell_names.get(text, text)
        pieces = self.pieces(text.strip()) if self._names else []
        if len(pieces) == 1 and isinstance(pieces[0], tuple):
            return self.to_ours(pieces[0])
        return self._columns.get(parse_tags(text), text) if self._columns else text

    def to_theirs(self, tags: str) -> TagSet:
        if self._is_composed:
            return tuple(tags.split(";"))
        if found := self._theirs.columns.get(tags):
            return tuple(found[0])
        return self._rules.to_theirs(ours := parse_tags(tags)) or ours

    def symbol(self, tag: str) -> str:
        return self._symbols.get(tag, f"<{tag}>")

    def _spell_tags(self, tags: str, quote: Quote) -> tuple[str, str]:
        """Returns the text that an analysis with these tags has before its lemma, and after it."""
        names = self.to_theirs(self.read_tags(tags) if self._theirs.columns else tags)
        start, end = self._theirs.frame or ("", "")
        spelt = [
            self.symbol(name)
            if name in self._symbols or not self._is_composed
            else start + quote(name) + end
            for name in names
        ]
        lead = len(split_leading(names, self._leading)[0])
        return "".join(spelt[:lead]) + start, end + "".join(spelt[lead:])
