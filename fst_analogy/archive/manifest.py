"""What an archive says about itself, and what a lookup needs beside the FSTs."""

import json
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from fst_analogy.records import Aliases

FORMAT_VERSION = 3

MORPHOLOGY, GRIDS = "morphology", "grids"
"""The kinds of archive."""


class Spelling(NamedTuple):
    """How the training data writes the words of one side: lemmas, or forms."""

    normal_form: str | None
    """`NFC` or `NFD` if every word is in it."""
    irregular: dict[str, str]
    """The words in neither normal form, by their NFC."""


class Casing(NamedTuple):
    """How the training data uses capitals."""

    dotted_i: bool
    """Whether `i` and `ı` are two letters, with the capitals `İ` and `I`."""
    capitalised: list[str]
    """The columns whose lemmas mostly start with a capital, as German nouns do."""
    inner_capitals: list[str]
    """Those in which a lemma's capital stays on its stem, behind any prefix."""


class Theirs(NamedTuple):
    """What an archive remembers of the analyser that it was composed with or learnt from."""

    tag_map: list[list[list[str]]] = []
    columns: dict[str, list[list[str]]] = {}
    """Its sequences of tags for each of our columns, commonest first."""
    leading: list[str] = []
    """The tags that it writes before the lemma."""
    frame: list[str] = []
    """The two strings that it writes around a lemma, if any."""
    letters: str = ""
    """The characters that lttoolbox was told belong to words."""


class Manifest(NamedTuple):
    """That of a morphology."""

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
    """How it was composed with another analyser, if it was."""
    symbols: dict[str, str] = {}
    """Each tag as that analyser writes it."""
    theirs: Theirs = Theirs()
    lemma_tags: list[str] = []
    """Those that belong to a lemma, and that a query may leave out."""
    oddities: list[str] = []
    """The kinds of token other than words that the table has, such as numbers."""
    is_corpus: bool = False
    """Whether it was counted from text, and so knows names and every part of speech."""
    aliases: Aliases = Aliases.none()
    inferred: list[int] = []
    """The numbers of the columns that the table lacks, and that were inferred by analogy."""
    has_list: bool = False
    """Whether it has the lemmas that a word list suggested."""
    patterns: str = ""
    """The classes of a back-off archive, as JSON, for finding new lemmas without the grammar."""
    conventions: str = ""
    """How its treebank cuts text. This is JSON again, as most lookups need not parse it."""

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
            fields["oddities"] = ["address", "number", "symbol"]  # It guesses for any token.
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
    """Whether what JSON gave is of the annotated type, all the way down."""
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
