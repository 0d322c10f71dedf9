"""Where texts are compared: the encoder's vector, joined with one of the text's weighted words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.matching.encoder import Encoder, Floats, Packed, encode_packed, pack, unpack
from bot.matching.interface import MatcherOptions
from bot.matching.lexicon import DIMENSIONS, Lexicon
from bot.matching.wording import Wording

WORD_SHARE = 0.3
_SENTENCE, _WORDS = np.float32((1 - WORD_SHARE) ** 0.5), np.float32(WORD_SHARE**0.5)
_CHUNK = 4000  # texts


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    wording: Wording
    encoded: Floats  # as the encoder gave it
    vector: Floats


@dataclass(frozen=True, slots=True)
class Space:
    encoder: Encoder
    lexicon: Lexicon

    def query(self, text: str) -> Query:
        words = self.lexicon.words(text)
        encoded = self.encoder.encode(text)
        vector = np.concatenate([encoded * _SENTENCE, self.lexicon.vector(words) * _WORDS])
        return Query(text, Wording(words), encoded, vector)

    def sentences(self, texts: Sequence[str], options: MatcherOptions) -> Packed:
        """Only the first part of each text's vector."""
        encoded = encode_packed(self.encoder, texts, options.shelf, options.progress)
        vectors = np.empty_like(encoded)
        for start in range(0, len(texts), _CHUNK):
            part = slice(start, start + _CHUNK)
            vectors[part] = pack(unpack(encoded[part]) * _SENTENCE)
        return vectors

    def phrasings(self, texts: Sequence[str], options: MatcherOptions) -> Packed:
        words = pack(self.lexicon.vectors(texts) * _WORDS).reshape(len(texts), DIMENSIONS)
        return np.concatenate([self.sentences(texts, options), words], axis=1)


def carried_over(
    texts: list[str],
    before: tuple[list[str], Packed] | None,
    encode: Callable[[list[str]], Packed],
) -> Packed:
    """A row for each text, encoding only those that the earlier index did not have."""
    if before is None or not before[0]:
        return encode(texts)
    known = {text: row for row, text in enumerate(before[0])}
    vectors: Packed = before[1][[known.get(text, 0) for text in texts]]
    if new := [row for row, text in enumerate(texts) if text not in known]:
        vectors[new] = encode([texts[row] for row in new])
    return vectors
