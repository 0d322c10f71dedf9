"""Words, stems, parts of speech and word frequencies, from data that needs no download."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from nltk.stem import PorterStemmer
from textblob.en import parser, spelling

from bot.text.english import NEGATIONS
from corpus.text import terms

# The papers compare single sentences, at a cost that grows with both lengths.
MAX_WORDS = 100

_MAX_CHARACTERS = 40 * MAX_WORDS
_NEGATED = re.compile(r"\b(?:(ca|wo|sha)n't|(can)not|([a-z]+)n't)\b", re.IGNORECASE)
_IRREGULAR = {"ca": "can", "wo": "will", "sha": "shall"}
_CLITIC = re.compile(r"(?<=\w)'(?:s|d|m|re|ve|ll)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_AUXILIARY = re.compile(r"am|is|are|was|were|be|been|being|do|does|did|have|has|had")
_STEMMER = PorterStemmer()


class TaggedWord(NamedTuple):
    text: str
    stem: str
    tag: str  # from the Penn Treebank's set

    @property
    def is_content(self) -> bool:
        """Whether it is a noun, main verb, adjective, adverb or number."""
        is_open_class = self.tag.startswith(("NN", "VB", "JJ", "RB", "CD", "FW"))
        return is_open_class and not _AUXILIARY.fullmatch(self.text)


def words(text: str) -> list[str]:
    """A text's first words, folded, with `n't` spelled out and other clitics dropped."""
    plain = text[:_MAX_CHARACTERS].replace("’", "'")
    plain = _NEGATED.sub(_spell_negation, plain)
    return terms(_CLITIC.sub("", plain))[:MAX_WORDS]


def _spell_negation(found: re.Match[str]) -> str:
    verb = found[found.lastindex or 0].lower()
    return f"{_IRREGULAR.get(verb, verb)} not"


def is_negated(sentence: Iterable[str]) -> bool:
    return not NEGATIONS.isdisjoint(sentence)


def tagged(text: str) -> list[TaggedWord]:
    folded = words(text)
    capitals = {"i", *(name.lower() for name in _NAME.findall(text[:_MAX_CHARACTERS]))}
    tags = parser.find_tags([word.title() if word in capitals else word for word in folded])
    return [TaggedWord(word, stem(word), tag) for word, (_, tag) in zip(folded, tags, strict=True)]


def content(sentence: list[TaggedWord]) -> list[TaggedWord]:
    """The content words, or all the words of a sentence such as "who are you"."""
    return [word for word in sentence if word.is_content] or sentence


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(_STEMMER.stem(word))


def frequency(word: str) -> int:
    """How often the word occurs in TextBlob's corpus of general English."""
    return int(spelling.get(word, 0))


@cache
def corpus_size() -> int:
    return int(sum(spelling.values()))


def information(word: str) -> float:
    """Li and others' information content: 1 for an unseen word, less for a common one."""
    return 1 - math.log(frequency(word) + 1) / math.log(corpus_size() + 1)


def load() -> None:
    """Read TextBlob's tables now. It would read them on first use, which threads cannot share."""
    tagged("load")
    corpus_size()
