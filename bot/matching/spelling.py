"""Mends typos, chat shorthand and acronyms before a question is encoded."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.matching.lexicon import EnglishLexicon, LexiconWord, english_lexicon
from bot.text import english

_WORD = re.compile(r"(?<![\w@/.'’{-])[A-Za-z][A-Za-z0-9]{0,24}(?![\w@/'’}-]|\.\w)")
_ENDING = re.compile(r"(?:e?s|e?d|ing)$")
_JUMBLED = {"".join(sorted(word)): word for word in ("how", "the", "can", "why", "and", "you")}
_NUMERALS = {"two": "2", "three": "3"}
_SHORTEST = 4
_SHORTEST_FOR_DICTIONARY = 5
_SHORTEST_FOR_TWO_SLIPS = 8
_COMMON_WORDS = 9000
_MOST_REPAIRS = 8


class Speller:
    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._vocabulary = _by_initial(vocabulary)

    def correct(self, text: str, in_faq: Callable[[str], bool]) -> str:
        """`in_faq` says whether the entries that the asker may see use a word."""
        lexicon = english_lexicon()
        repairs = 0

        def mended(found: re.Match[str]) -> str:
            nonlocal repairs
            word = found[0].lower()
            if word in english.SHORTHAND and not in_faq(word):
                return english.SHORTHAND[word]
            if len(word) == 3 and not lexicon.is_word(word) and found[0].islower():
                return found[0] if in_faq(word) else _JUMBLED.get("".join(sorted(word)), found[0])
            if repairs == _MOST_REPAIRS or not _is_suspect(word, lexicon) or in_faq(word):
                return found[0]
            repairs += 1
            slips = 1 + (len(word) >= _SHORTEST_FOR_TWO_SLIPS)
            meant = [(d, w) for d, w in _near(word, self._vocabulary, slips) if in_faq(w)]
            if meant and min(meant)[0] == 1:
                return min(meant)[1]
            # An unknown word with a capital is more likely a name than a slip.
            if len(word) >= _SHORTEST_FOR_DICTIONARY and not found[0].istitle():
                meant = _near(word, _common_words(), 1)[:1] or meant
            return min(meant)[1] if meant else found[0]

        return _WORD.sub(mended, text)


def with_acronym(question: Sequence[LexiconWord], phrasing: Sequence[LexiconWord]) -> str | None:
    """The question in the phrasing's terms, if one abbreviates what the other spells out."""
    asked, stored = [word.text for word in question], [word.text for word in phrasing]
    for place, word in enumerate(question):
        if _may_be_acronym(word) and word.text not in stored and (run := _run(word.text, stored)):
            return " ".join([*asked[:place], *stored[run], *asked[place + 1 :]])
    for word in phrasing:
        if _may_be_acronym(word) and word.text not in asked and (run := _run(word.text, asked)):
            return " ".join([*asked[: run.start], word.text, *asked[run.stop :]])
    return None


def _may_be_acronym(word: LexiconWord) -> bool:
    return 3 <= len(word.text) <= 5 and not word.stop and not (word.listed and word.kin)


def _run(acronym: str, words: list[str]) -> slice | None:
    """Where the words have these initials."""
    initials = "".join([_NUMERALS.get(word, word[0]) for word in words])
    start = initials.find(acronym)
    run = slice(start, start + len(acronym))
    if start < 0 or not english.STOP_WORDS.isdisjoint((words[start], words[run.stop - 1])):
        return None
    return run


def _is_suspect(word: str, lexicon: EnglishLexicon) -> bool:
    if len(word) < _SHORTEST or not word.isalpha() or lexicon.is_word(word):
        return False
    ending = _ENDING.search(word)
    if ending is None:
        return True
    base = word[: ending.start()]
    return not any(map(lexicon.is_word, (base, base + "e", word[:-1])))


def _near(word: str, by_initial: dict[str, list[str]], slips: int) -> list[tuple[int, str]]:
    """The closest words first. People rarely get the first letter wrong."""
    found = process.extract(
        word, by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    return [(int(distance), other) for other, distance, _ in found]


def _by_initial(words: Iterable[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for word in words:
        if word.isalpha():
            grouped.setdefault(word[0], []).append(word)
    return grouped


@cache
def _common_words() -> dict[str, list[str]]:
    return _by_initial(english_lexicon().listed[:_COMMON_WORDS])
