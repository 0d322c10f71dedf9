"""Where texts are compared: as an encoder's vectors, and as a lexicon's words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.matching.encoder import Encoder, Floats, Packed, encode_packed, pack, unpack
from bot.matching.interface import MatcherOptions
from bot.matching.lens import Lens
from bot.matching.lexicon import Lexicon
from bot.matching.wording import Wording

_CHUNK = 1000  # texts


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    wording: Wording
    encoded: Floats  # as the encoder gave it
    vector: Floats


@dataclass(frozen=True, slots=True)
class Space:
    encoder: Encoder
    lens: Lens
    lexicon: Lexicon

    def query(self, text: str) -> Query:
        encoded = self.encoder.encode(text)
        vector = self.lens.apply(encoded[None])[0]
        return Query(text, Wording(self.lexicon.words(text)), encoded, vector)

    def vectors(self, texts: Sequence[str], options: MatcherOptions) -> Packed:
        encoded = encode_packed(self.encoder, texts, options.shelf, options.progress)
        vectors = np.empty_like(encoded)
        for start in range(0, len(texts), _CHUNK):
            part = slice(start, start + _CHUNK)
            vectors[part] = pack(self.lens.apply(unpack(encoded[part])))
        return vectors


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
