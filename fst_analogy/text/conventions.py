"""How a treebank cuts its language's text, as an archive stores it."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from fst_analogy.formats.tokens import Chunk, Junction, Token

PRIOR_STRENGTH = 5.0
"""The share of a clitic among the words with some ending is smoothed towards its share among those
with one letter less of that ending, as if by this many words."""


class Clitic(NamedTuple):
    """One way in which words stick to the end of a host, as `n't` does in `hadn't`.

    For words that stick to the start of a host, each text and the list of words are reversed.
    """

    removed: str
    """What the token has after the part that it shares with its host: `n't` in `hadn't`."""
    added: str
    """What the host has after that part, if the two words have fused."""
    words: tuple[str, ...]
    parts: tuple[str, ...]
    is_multiword: bool
    """Whether the treebank keeps them as one multiword token, and not as separate tokens."""


class Clitics(NamedTuple):
    """All the clitics at the end of words, or all those at their start."""

    kinds: list[Clitic]
    endings: dict[str, tuple[int, list[tuple[int, int]]]]
    """For each ending: how many different tokens have it, and how many of them have each kind."""

    def propose(self, token: str) -> Iterator[tuple[Clitic, float]]:
        """The clitics that a token in lower case may end with, each with its probability."""
        shares: dict[int, float] = {}
        for length in range(1, len(token)):
            if (found := self.endings.get(token[-length:])) is None:
                continue
            total, counts = found
            shares = {kind: PRIOR_STRENGTH * share for kind, share in shares.items()}
            for kind, count in counts:
                shares[kind] = shares.get(kind, 0) + count
            shares = {kind: share / (total + PRIOR_STRENGTH) for kind, share in shares.items()}
        return ((self.kinds[kind], share) for kind, share in shares.items())


class Conventions(NamedTuple):
    junctions: dict[Junction, float]
    """The log odds of a cut, for each kind of junction that the treebank has."""
    divisions: dict[str, Chunk]
    """The tokens, in lower case, that are usually split: `cannot` is `can` and `not`."""
    proclitics: Clitics
    enclitics: Clitics

    def to_text(self) -> str:
        fields = self._asdict() | {"junctions": list(self.junctions.items())}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> "Conventions":
        """An archive that has seen no treebank has an empty text."""
        if not text:
            return cls({}, {}, Clitics([], {}), Clitics([], {}))
        fields = json.loads(text)
        sides = (
            Clitics([Clitic(a, b, tuple(c), tuple(d), e) for a, b, c, d, e in kinds], endings)
            for kinds, endings in (fields["proclitics"], fields["enclitics"])
        )
        return cls(
            {tuple(junction): float(odds) for junction, odds in fields["junctions"]},
            {
                whole: tuple(map(Token.from_fields, tokens))
                for whole, tokens in fields["divisions"].items()
            },
            *sides,
        )
