"""Defines the manifest, which describes an archive and has what a lookup needs beside the FSTs."""

import json
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from fst_analogy.records import Aliases

FORMAT_VERSION = 3

MORPHOLOGY, GRIDS = "morphology", "grids"
"""The values of a manifest's `kind`: a compiled language, or analogical grids of words."""


class Spelling(NamedTuple):
    """How the training data writes the words of one side: lemmas, or forms."""

    normal_form: str | None
    """`NFC` or `NFD` if every word is in that Unicode normal form, and otherwise None."""
    irregular: dict[str, str]
    """The words that are in neither normal form, each keyed by its NFC spelling."""


class Casing(NamedTuple):
    """How the training data uses capitals."""

    dotted_i: bool
    """Whether `i` and `ı` are two letters, with the capitals `İ` and `I`."""
    capitalised: list[str]
    """The columns whose lemmas mostly start with a capital, as German nouns do."""
    inner_capitals: list[str]
    """The other columns in which a form may keep its lemma's capital after a lower-case prefix, as
    Irish `hÉireann` does."""


class Theirs(NamedTuple):
    """What an archive remembers of the analyser that it was composed with or learnt from."""

    tag_map: list[list[list[str]]] = []
    columns: dict[str, list[list[str]]] = {}
    """For each of our columns, the analyser's sequences of tags for it, commonest first."""
    leading: list[str] = []
    """The tags that the analyser writes before the lemma."""
    frame: list[str] = []
    """The two strings that the analyser writes around a lemma, such as `[WORD_ID=` and `]`, if
    any."""
    letters: str = ""
    """The characters that lttoolbox was told belong to words."""


class Manifest(NamedTuple):
    """The manifest of an archive or image whose `kind` is `MORPHOLOGY`."""

    format_version: int
    kind: str
    written_by: str
    options: dict[str, int]
    counts: dict[str, int]
    tags: list[str]
    columns: list[str]
    lemma_spelling: Spelling
    form_spelling: Spelling
    alphabet: str
    casing: Casing
    job: str | None = None
    """`back-off` or `reinflection` if the archive was composed with another analyser, or else
    None."""
    symbols: dict[str, str] = {}
    """The symbol that the other analyser writes for each tag, such as `<n>` for `n`."""
    theirs: Theirs = Theirs()
    lemma_tags: list[str] = []
    """The tags that a query may leave out because they follow from the lemma, such as a gender."""
    oddities: list[str] = []
    """The kinds of token other than words that the table has, such as numbers."""
    is_corpus: bool = False
    """Whether the table was counted from running text, and so has names and all parts of speech."""
    aliases: Aliases = Aliases.none()
    inferred: list[int] = []
    """The numbers of the columns that the table lacks, and that were inferred by analogy."""
    has_list: bool = False
    """Whether the archive was compiled with a word list, and has any lemmas that were found in
    it."""
    patterns: str = ""
    """A back-off archive's inflection classes, as JSON. Such an archive has no grammar, and needs
    these to find new lemmas."""
    conventions: str = ""
    """How the treebank that was compiled cuts text into tokens. It is kept as a string of JSON, so
    that the many lookups that do not need it never parse it."""

    def table_columns(self) -> list[str]:
        inferred = set(self.inferred)
        return [tags for number, tags in enumerate(self.columns) if number not in inferred]

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_fields(), ensure_ascii=False, separators=(",", ":")).encode()

    def to_fields(self) -> dict[str, Any]:
        fields = self._asdict().items()
        return {key: own._asdict() if hasattr(own, "_asdict") else own for key, own in fields}

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Manifest":
        if fields["format_version"] == 1:
            casing = Casing("ı" in fields["alphabet"], [], fields["columns"])
            fields = fields | {"casing": casing._asdict(), "theirs": {}}
            # An archive of format 1 guesses for every kind of token.
            fields["oddities"] = ["address", "number", "symbol"]
        records = {
            "lemma_spelling": Spelling,
            "form_spelling": Spelling,
            "casing": Casing,
            "theirs": Theirs,
            "aliases": Aliases,
        }
        fields = {"aliases": Aliases.none()._asdict()} | fields
        manifest = cls(**fields | {key: kind(**fields[key]) for key, kind in records.items()})
        if not _fits(manifest, cls):
            raise ValueError("the manifest has a field of the wrong type")
        return manifest


def _fits(value: Any, kind: Any) -> bool:
    """Tells whether a value from JSON has the annotated type, checking nested values too."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return isinstance(value, kind)
    if not isinstance(value, origin or kind):
        return False
    if hasattr(kind, "_fields"):
        return all(map(_fits, value, kind.__annotations__.values()))
    items = value.values() if origin is dict else value if origin else ()
    if inner and inner[-1] in (str, int):
        return set(map(type, items)) <= {inner[-1]}
    return all(_fits(item, inner[-1]) for item in items)
