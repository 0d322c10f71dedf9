"""Finds patterns in a message without backtracking.

All the places that a pattern can have reached are the bits of one integer, bit i being the place
before character i. Each part of a pattern moves them all at once and is visited once, so the time
is proportional to the pattern's length times the message's, whatever either holds.
"""

import unicodedata
from collections.abc import Callable, Mapping, Sequence

from corpus.faq.patterns import Either, Macro, Part, Pattern, Sign, comparable

Macros = Mapping[str, Sequence[str]]  # a term, and the terms that mean the same


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def _joins(character: str) -> bool:
    """Chinese and Japanese use no spaces, so a word may end at any of their characters."""
    return _in_word(character) and unicodedata.east_asian_width(character) != "W"


def _through(places: int, characters: int) -> int:
    """The places, and all that follow them through a run of the characters."""
    return (((places & characters) + characters) ^ characters) | places


class Scanner:
    """One message, ready for any number of patterns."""

    def __init__(self, text: str, macros: Macros) -> None:
        self._text = comparable(text)
        self._macros = macros
        self._alphabet = set(self._text)
        self._characters: dict[str, int] = {}
        self._end = 1 << len(self._text)
        self._everywhere = 2 * self._end - 1
        self._digits = self._where(str.isdecimal)
        self._letters = self._where(_in_word)
        self._gaps = (self._end - 1) & ~self._letters
        joining = self._where(_joins)
        self._edges = self._everywhere & ~(joining & (joining << 1))

    def finds(self, pattern: Pattern) -> bool:
        return bool(self._follow(self._edges, pattern.parts) & self._edges)

    def _where(self, test: Callable[[str], bool]) -> int:
        bits = {ord(character): "01"[test(character)] for character in self._alphabet}
        return int("0" + self._text.translate(bits)[::-1], 2)

    def _places_of(self, character: str) -> int:
        """Unlike `_where`, this does no work for the message's other characters."""
        bits = bytearray(len(self._text) // 8 + 1)
        at = -1
        while (at := self._text.find(character, at + 1)) >= 0:
            bits[at // 8] |= 1 << at % 8
        return int.from_bytes(bits, "little")

    def _follow(self, places: int, parts: Sequence[Part]) -> int:
        for part in parts:
            if not places:
                break
            places = self._step(places, part)
        return places

    def _step(self, places: int, part: Part) -> int:
        match part:
            case str():
                return self._literal(places, part)
            case Either(options):
                return self._any_of(places, options)
            case Macro():
                terms = self._macros.get(part.term, (part.term,))
                return self._any_of(places, [_term_parts(term) for term in terms])
            case Sign.ANY:
                return self._everywhere & -(places & -places)
            case Sign.GAP:
                return _through(places & self._edges, self._gaps)
            case Sign.START:
                return _through(places & 1, self._gaps)
            case Sign.END:
                return _through(places, self._gaps) & self._end
            case Sign.NUMBER:
                return _through((places & self._digits) << 1, self._digits)
            case Sign.WORD:
                return _through((places & self._letters) << 1, self._letters)

    def _any_of(self, places: int, options: Sequence[Sequence[Part]]) -> int:
        reached = 0
        for option in options:
            reached |= self._follow(places, option)
        return reached

    def _literal(self, places: int, text: str) -> int:
        if text not in self._text:
            return 0
        for character in text:
            if character not in self._characters:
                self._characters[character] = self._places_of(character)
            places = (places & self._characters[character]) << 1
        return places


def _term_parts(term: str) -> Sequence[Part]:
    return [part for word in term.split() for part in (Sign.GAP, word)][1:]
