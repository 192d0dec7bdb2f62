"""Describes the copies of the user's wide sheets, with their notes, in an archive of format 2."""

from dataclasses import dataclass


@dataclass
class StoredSheet:
    name: str
    head: list[list[str]]
    """The rows of titles and headings above the data, as they were typed."""
    rows: list[list[str]]
    lemma: int
    """The index of the column of lemmas."""
    tags: list[str]
    """The tags of each column, or an empty string for a column that holds no forms."""
    traits: list[int]
    part: int | None = None
    """The column that has each row's part of speech."""

    @property
    def has_notes(self) -> bool:
        """Whether the sheet has text that an update to a later format could lose.

        That is a row above the last row of headings, or text in any column other than those of the
        lemma, the part of speech and the forms.
        """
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
