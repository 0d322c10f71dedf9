"""Character n-grams, hashed the same way in every process."""

from collections.abc import Iterable
from zlib import crc32

MAX_WORD = 40  # characters


def stable_hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def hashed_ngrams(word: str, sizes: Iterable[int]) -> list[int]:
    """The hashes of a word's n-grams, with its ends marked: "cat" has " ca", "cat" and "at "."""
    padded = f" {word[:MAX_WORD]} "
    return [
        stable_hash(padded[start : start + size])
        for size in sizes
        for start in range(len(padded) - size + 1)
    ]
