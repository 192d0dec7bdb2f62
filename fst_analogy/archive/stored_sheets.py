"""The copies of the user's wide sheets that an archive of format 2 holds, notes included."""

from dataclasses import dataclass


@dataclass
class StoredSheet:
    name: str
    head: list[list[str]]
    """Its titles and headings, as typed."""
    rows: list[list[str]]
    lemma: int
    tags: list[str]
    """Of each column; empty for one that holds no forms."""
    traits: list[int]
    part: int | None = None
    """The column that has each row's part of speech."""

    @property
    def has_notes(self) -> bool:
        """Whether it holds text that a later format has no place for."""
        others = [
            at
            for at, tags in enumerate(self.tags)
            if not tags and at not in (self.lemma, self.part)
        ]
        return len(self.head) > 1 or any(row[at] for row in self.rows for at in others)

    def is_whole(self) -> bool:
        lines = [self.tags, *self.head, *self.rows]
        places = [self.lemma, *self.traits, self.part or 0]
        return (
            isinstance(self.name, str)
            and bool(self.head)
            and all(len(line) == len(self.tags) for line in lines)
            and all(isinstance(text, str) for line in lines for text in line)
            and all(type(at) is int and 0 <= at < len(self.tags) for at in places)
        )
