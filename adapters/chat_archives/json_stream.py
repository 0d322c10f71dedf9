"""Reading a large JSON file one value at a time.

On the standard decoder, since the streaming parsers refuse a whole file for half an emoji.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

MAX_VALUE = 10_000_000  # characters
_CHUNK = 1 << 16
_MARGIN = 32  # a number that ends this near the end of the buffer may go on
_BLANK = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class JsonStream:
    """Raises `ValueError` for what is not JSON, or not of the shape that was asked for."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._buffer = ""
        self._position = 0

    def value(self) -> Any:
        """The next value, whole."""
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                if not self._read_on():
                    raise ValueError(f"it is cut short or is no JSON: {error.msg}") from None
                continue
            if len(self._buffer) - end >= _MARGIN or not self._read_on():
                self._position = end
                return value

    def skip(self) -> None:
        """Pass over the next value, however large."""
        first = self._peek()
        if first not in ("[", "{"):
            self.value()
            return
        try:
            _, self._position = _DECODER.raw_decode(self._buffer, self._position)
        except json.JSONDecodeError:
            for _ in self.items() if first == "[" else self.members():
                self.skip()

    def items(self) -> Iterator[None]:
        """Stops at each item of a list, which the caller must read or skip."""
        return self._between("[", "]")

    def members(self) -> Iterator[str]:
        """Stops at each value of an object, which the caller must read or skip."""
        for _ in self._between("{", "}"):
            key = self.value()
            self._expect(":")
            yield key

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self._peek() != closing:
            yield None
            while self._peek() == ",":
                self._position += 1
                yield None
        self._expect(closing)

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise ValueError(f"{character} is missing")
        self._position += 1

    def _peek(self) -> str:
        """The next character that is not blank, or nothing at the end of the file."""
        while True:
            blank = _BLANK.match(self._buffer, self._position)
            self._position = blank.end() if blank else self._position
            if self._position < len(self._buffer) or not self._read_on():
                return self._buffer[self._position : self._position + 1]

    def _read_on(self) -> bool:
        unread = len(self._buffer) - self._position
        if unread > MAX_VALUE:
            raise ValueError(f"an item is damaged, or has over {MAX_VALUE:,} characters")
        more = self._file.read(max(_CHUNK, unread))  # doubling, so a long value is decoded seldom
        if more:
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)
