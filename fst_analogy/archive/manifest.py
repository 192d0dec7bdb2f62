"""What an archive says about itself, and what a lookup needs beside the FSTs."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

FORMAT_VERSION = 1

MORPHOLOGY, GRIDS = "morphology", "grids"
"""The kinds of archive."""


@dataclass(frozen=True)
class Spelling:
    """How the training data writes the words of one side: lemmas, or forms."""

    normal_form: str | None
    """`NFC` or `NFD` if every word is in it."""
    irregular: dict[str, str]
    """The words in neither normal form, by their NFC."""


@dataclass(frozen=True)
class Manifest:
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
    job: str | None = None
    """How it was composed with another analyser, if it was."""
    symbols: dict[str, str] = field(default_factory=dict)
    """Each tag as that analyser writes it."""

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Manifest":
        for key in "lemma_spelling", "form_spelling":
            fields = fields | {key: Spelling(**fields[key])}
        manifest = cls(**fields)
        if not manifest._is_whole():
            raise ValueError("the manifest has a field of the wrong type")
        return manifest

    def _is_whole(self) -> bool:
        spellings = self.lemma_spelling, self.form_spelling
        tables = [self.symbols, *(spelling.irregular for spelling in spellings)]
        if not all(isinstance(table, dict) for table in (self.options, self.counts, *tables)):
            return False
        texts = [self.alphabet, self.job or "", *(s.normal_form or "" for s in spellings)]
        texts += [*self.tags, *self.columns, *(t for table in tables for t in table.values())]
        return all(isinstance(text, str) for text in texts)
