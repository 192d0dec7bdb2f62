"""Reads tag maps, which pair another analyser's tags with ours, and warns of unmapped tags."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from fst_analogy.errors import InputError, InputWarning, LeftOutWarning
from fst_analogy.formats.tables.fields import unquote
from fst_analogy.formats.tables.headings import Role
from fst_analogy.formats.tables.preamble import Kind
from fst_analogy.formats.tables.reader import Choice, Columns, read_columns
from fst_analogy.formats.tables.shapes import is_person
from fst_analogy.interop.algebra import any_word
from fst_analogy.labels import check_text, spell_tags
from fst_analogy.openfst import import_pynini
from fst_analogy.records import StrPath
from fst_analogy.tags.mapping import TagRules
from fst_analogy.tags.sets import TagSet, join_tags, parse_tags

if TYPE_CHECKING:
    from pynini import Fst

_THEIR_TAG = re.compile(
    r"<([^<>]+)>|(\[[^\[\]]+\]|[^\s;+<\[]+\+(?=(?:[^\s;+]+\+)*(?:[\s;+]|$))|\+?[^\s;+<\[]+)"
)
"""Matches one of the analyser's tags: `<n>`, `[UPOS=NOUN]`, `PV/e+`, `+Pl` or a bare name."""
_MARKED = ("<", "+", "[")
_TAG_MAP = Kind((Role.THEIRS, Role.TAGS), "the analyser's tags, a tab, and ours (or -)")


class TagMap(TagRules):
    """Converts between another analyser's tags and ours.

    Each line is a pair of their tags and ours, such as `("<vblex><pp>", "V.PTCP;PST")`. Use `load`
    to read the lines from a file.
    """

    def __init__(self, lines: Iterable[tuple[str, str]]) -> None:
        super().__init__([self._parse(*line) for line in lines])

    @staticmethod
    def _parse(theirs: str, ours: str) -> tuple[TagSet, TagSet]:
        left = tuple(bracketed or plain for bracketed, plain in _THEIR_TAG.findall(theirs))
        if not left:
            raise InputError("expected the analyser's tags, a tab, and ours")
        return left, () if ours.strip() in ("", "-") else parse_tags(ours)

    @classmethod
    def load(cls, path: StrPath, encoding: str = "utf-8") -> "TagMap":
        file, result = read_columns(path, _TAG_MAP, encoding), cls(())
        choice = _choose_columns(file)
        for (number, (theirs, ours)), (_, fields) in zip(
            file.rows(choice), file.records, strict=True
        ):
            try:
                if len(fields) < 2:
                    raise InputError(f"expected {_TAG_MAP.expected}")
                check_text(theirs + ours)
                result.lines.append(cls._parse(unquote(theirs), unquote(ours)))
            except InputError as error:
                raise file.at_line(number, error) from None
        return result

    @classmethod
    def identity(cls, tags: Iterable[str]) -> "TagMap":
        result = cls(())
        result.lines = [((tag,), (tag,)) for tag in tags]
        return result

    def transducer(self) -> "Fst":
        """Builds a transducer that copies a lemma and rewrites their tags as ours.

        Each run of tags that matches a line is replaced where it stands, so their order is kept.
        """
        pynini = import_pynini()
        pairs = [tuple(pynini.escape(spell_tags(side)) for side in line) for line in self.lines]
        return (any_word() + pynini.string_map(pairs).plus).optimize()


def _choose_columns(file: Columns) -> Choice:
    """Decides which column of the file has the analyser's tags, and which columns have ours.

    The analyser's column is the first in which most fields are marked like `<n>` or `+Pl`. Failing
    that a header decides, and failing that it is the first column of text.
    """
    profiles = file.profiles
    texts = [at for at, p in enumerate(profiles) if p.filled and not p.is_numbers]
    texts = [at for at in texts if at not in file.headed(Role.OTHER, Role.GLOSS)] or [0]
    marked = [
        at
        for at in texts
        if 2 * sum(f.lstrip('"').startswith(_MARKED) for f in profiles[at].filled)
        > len(profiles[at].filled)
    ]
    unnamed = [at for at in texts if at not in file.headed(Role.TAGS)]
    theirs = (marked or file.headed(Role.THEIRS) or unnamed or texts)[0]
    rest = [at for at in range(texts[0], len(profiles)) if at != theirs]
    rest = [at for at in rest if at in texts or all(map(is_person, profiles[at].filled))]
    more = [at for at in rest[1:] if file.cuts_tags or profiles[at].is_tags or at not in texts]
    named = [at for at in file.headed(Role.TAGS) if at != theirs]
    return {Role.THEIRS: [theirs], Role.TAGS: named or [*rest[:1], *more]}


def report_unmapped(whose: str, sequences: Sequence[TagSet], mapped: set[str], effect: str) -> None:
    """Warns that these tag sets cannot be converted, and says why.

    The warning names the tags that are not in `mapped`, and some of the tag sets that fail although
    all their tags are mapped. `whose` and `effect` complete its first sentence, as in "3 of the
    archive's tag sets will not be guessed".
    """
    if not sequences:
        return
    lacking = Counter(tag for tags in sequences for tag in tags if tag not in mapped)
    others = [join_tags(tags) for tags in sequences if mapped.issuperset(tags)]
    causes = [f"the tag map lacks {', '.join(sorted(lacking))}"] if lacking else []
    if others:
        causes.append(f"nothing matches {', '.join(others[:5])}{', ...' * (len(others) > 5)}")
    message = f"{len(sequences):,} of {whose} tag sets {effect}: {'; and '.join(causes)}"
    warnings.warn(message, LeftOutWarning, stacklevel=3)


def report_foreign(ours: Sequence[str], theirs: set[str]) -> None:
    """Warns of our tags that the analyser does not use. It is called when there is no tag map."""
    if foreign := [tag for tag in ours if tag not in theirs]:
        warnings.warn(
            f"the tags do not match: the analyser lacks {', '.join(foreign[:8])}"
            f"{', ...' * (len(foreign) > 8)}, and has {', '.join(sorted(theirs)[:8])} and so on; "
            f"guesses keep the archive's tags unless you give --tag-map",
            InputWarning,
            stacklevel=3,
        )
