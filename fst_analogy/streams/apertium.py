"""Handles the escapes, blanks and NULs of Apertium's stream, for both analysis and generation.

A blank is formatting that must pass through unchanged. It stands in square brackets, as in `[<b>]`,
or in double brackets if it is bound to a word, as in `[[t:b:1]]`.
"""

import re
from abc import ABC, abstractmethod
from collections import deque

from fst_analogy.errors import LimitError
from fst_analogy.limits import MAX_LINE

BLANK = "\ufdd2"
"""A noncharacter, which holds a blank's place in the text until the answer is written."""
CACHE_SIZE = 200_000
"""The most answers that a stream remembers."""

_RESERVED = re.compile(r"([\\^$/<>@\[\]{}])")
_OUTSIDE = re.compile(rf"(?:[^\\\[{BLANK}]+|\\.)*+", re.DOTALL)
_INSIDE = re.compile(r"(?:[^\\\]]+|\\.)*+", re.DOTALL)


def escape(text: str) -> str:
    return text if text.isalnum() else _RESERVED.sub(r"\\\1", text)


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL) if "\\" in text else text


class Stream(ABC):
    """Takes text in pieces of any size, and returns the output that later input cannot change."""

    def __init__(self) -> None:
        self._blanks: deque[str] = deque()
        self._open: list[str] = []
        self._open_size = 0
        self._unread = ""

    def __call__(self, text: str) -> str:
        """The answer to a whole text."""
        return self.feed(text) + self.flush()

    def feed(self, text: str) -> str:
        """Takes the next piece of input, and returns the output that is ready.

        A NUL ends a text: everything before it is answered, and the NUL is copied to the output.
        """
        *whole, rest = text.split("\0")
        out = [self._feed(piece) + self.flush() + "\0" for piece in whole]
        return "".join(out) + self._feed(rest)

    def flush(self) -> str:
        """Ends the text and returns the remaining output. An unclosed blank is copied unchanged."""
        rest = "".join(self._open) + self._unread
        self._open, self._open_size, self._unread = [], 0, ""
        return self._with_blanks(self._answer("", True)) + rest

    @abstractmethod
    def _answer(self, text: str, is_last: bool) -> str:
        """Takes the next piece of text, and returns the output that is ready.

        The text still has its backslash escapes, and has `BLANK` in place of each blank. Every
        `BLANK` must be returned exactly once, by this call or a later one, so that its blank can be
        put back.
        """

    def _feed(self, text: str) -> str:
        text, at, out = self._unread + text, 0, []
        while at < len(text):
            if not self._open:
                end = _OUTSIDE.match(text, at).end()  # type: ignore[union-attr]
                out.append(text[at:end].replace(f"\\{BLANK}", "\ufffd"))
                if (at := end) == len(text) or text[at] == "\\":
                    break
                self._open.append(text[at])
                at += 1
            if self._open[0] != BLANK:
                end = _INSIDE.match(text, at).end()  # type: ignore[union-attr]
                if end > at:
                    self._hold(text[at:end])
                is_bound = self._open[1:2] != [] and self._open[1][0] == "["
                if text[end : end + 1] != "]" or (is_bound and end + 1 == len(text)):
                    at = end
                    break
                at = end + 1 + (is_bound and text[end + 1] == "]")
                self._open.append(text[end:at])
            self._blanks.append("".join(self._open))
            self._open, self._open_size = [], 0
            out.append(BLANK)
        self._unread = text[at:]
        return self._with_blanks(self._answer("".join(out), False))

    def _hold(self, piece: str) -> None:
        self._open.append(piece)
        self._open_size += len(piece)
        if self._open_size > MAX_LINE:
            raise LimitError(
                f"a blank in square brackets is past the limit of {MAX_LINE:,} characters"
            )

    def _with_blanks(self, answer: str) -> str:
        first, *rest = answer.split(BLANK)
        return first + "".join([self._blanks.popleft() + piece for piece in rest])
