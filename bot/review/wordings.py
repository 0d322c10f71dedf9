"""Which of people's wordings are fit to become phrasings."""

from bot.masking import MASK
from bot.text.ellipsis import is_elliptic
from corpus.search import terms

LONGEST_PHRASING = 300


def stands_alone(text: str) -> bool:
    """Whether a wording means the same to anyone, at any point of a conversation."""
    whole = MASK not in text and len(text) <= LONGEST_PHRASING
    return whole and bool(terms(text)) and not is_elliptic(text)
