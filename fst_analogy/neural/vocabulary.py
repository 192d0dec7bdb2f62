"""Numbers the tokens. A letter is a token of one character, and a tag is a longer one."""

from collections.abc import Iterable, Sequence

from fst_analogy.tags.glosses import categories
from fst_analogy.tags.sets import NO_TAGS, join_tags, parse_tags

Tokens = Sequence[str]
Pair = tuple[Tokens, Tokens]

PAD, EDGE, UNKNOWN = range(3)


def tag_tokens(tags: str) -> list[str]:
    return [f"<{tag}>" for tag in categories(parse_tags(tags))]


def letters_of(tokens: Tokens) -> str:
    return "".join(token for token in tokens if len(token) == 1)


def tags_of(tokens: Tokens) -> str:
    tags = dict.fromkeys(token[1:-1] for token in tokens if token[1:] and token[0] == "<")
    return join_tags(tuple(tags)) or NO_TAGS


class Vocabulary:
    def __init__(self, pairs: Iterable[Pair]) -> None:
        seen = sorted({token for pair in pairs for tokens in pair for token in tokens})
        self._numbers = {token: number for number, token in enumerate(seen, UNKNOWN + 1)}
        self.tokens = [""] * (UNKNOWN + 1) + seen

    def encode(self, tokens: Tokens) -> list[int]:
        """Numbers the tokens and appends `EDGE`.

        An unseen letter becomes `UNKNOWN`. An unseen tag is left out, as it means nothing to the
        network.
        """
        numbers = self._numbers
        return [*(numbers.get(t, UNKNOWN) for t in tokens if t in numbers or len(t) == 1), EDGE]

    def decode(self, numbers: Iterable[int], source: Tokens) -> list[str]:
        """Turns numbers back into tokens.

        Each `UNKNOWN` becomes the next unseen letter of `source` (section 3.7.3.1 of Fam's thesis).
        """
        unseen = (token for token in source if len(token) == 1 and token not in self._numbers)
        tokens = (next(unseen, "") if n == UNKNOWN else self.tokens[n] for n in numbers)
        return list(filter(None, tokens))
