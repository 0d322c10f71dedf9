"""Questions as vectors, by the encoder or, under a matcher that has none, by their spelling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from bot.matching import weights
from bot.matching.encoder import MAX_CHARACTERS, Floats, load_encoder, pack, unit, unpack
from bot.matching.projection import Projection, ResidualProjection, projection_for
from bot.matching.types import DEFAULT_ENCODER, EmbeddingCache, MatcherOptions
from bot.text.english import FUNCTION_WORDS
from bot.text.ngrams import hashed_ngrams
from corpus.text import fold, terms

_SPELLING_DIMENSIONS = 509


@dataclass(frozen=True, slots=True)
class GroupEmbedder:
    name: str
    encode: Callable[[str], Floats]
    projection: Callable[[Floats], Floats]  # applied to encoded rows before they are grouped
    alike: float  # the mean cosine, after that, from which two sets ask the same
    reworded: float  # the plain cosine from which a question with no new word repeats another
    same: float  # the cosine from which it does so in any words

    def vectors(self, texts: Sequence[str], stored: Sequence[bytes | None]) -> list[bytes]:
        """Each text's packed vector. Only those that are not stored are worked out."""
        sizes = {len(vector) for vector in stored if vector}
        # Stored vectors of one size need no model, which takes a second to load.
        spelt = 2 * _SPELLING_DIMENSIONS
        if len(sizes) > 1 or (spelt in sizes) != (self.encode is _spelling):
            size = 2 * len(self.encode("")) if sizes else 0
            stored = [vector if vector and len(vector) == size else None for vector in stored]
        missing = {text for text, vector in zip(texts, stored, strict=True) if not vector}
        made = {text: to_bytes(self.encode(text)) for text in missing}
        return [vector or made[text] for text, vector in zip(texts, stored, strict=True)]

    def points(self, vectors: Sequence[bytes]) -> Floats:
        """Questions' packed vectors as rows that can be compared with groups' centroids."""
        return self.projection(to_matrix(vectors))

    def cached_vectors(self, texts: Sequence[str], embedding_cache: EmbeddingCache) -> list[bytes]:
        """The same for an FAQ's texts, which the matcher has mostly encoded already."""
        is_cached = texts and self.encode is not _spelling
        found = embedding_cache.fetch(self.name, texts) if is_cached else {}
        return self.vectors(texts, [found.get(text) for text in texts])


def embedder_for(options: MatcherOptions) -> GroupEmbedder:
    if options.name != "default":
        return GroupEmbedder(
            "spelling", _spelling, lambda rows: rows, alike=0.5, reworded=0.6, same=0.95
        )
    return GroupEmbedder(
        options.encoder,
        lambda text: load_encoder(options.encoder).encode(text),
        lambda rows: _projection(options.encoder).apply(rows),
        alike=0.65,
        reworded=0.8,
        same=0.95,
    )


@cache
def _projection(encoder: str) -> Projection:
    """The matcher's own. That of the default encoder is known without loading the model."""
    if encoder == DEFAULT_ENCODER:
        return ResidualProjection(weights.load("adapter"))
    return projection_for(load_encoder(encoder))


def to_bytes(vector: Floats) -> bytes:
    return pack(vector).astype("<i2").tobytes()


def to_matrix(vectors: Sequence[bytes]) -> Floats:
    return unpack(np.frombuffer(b"".join(vectors), "<i2").reshape(len(vectors), -1))


def _spelling(text: str) -> Floats:
    """Hashed character trigrams, so that typos and endings matter little, in any script."""
    vector = np.zeros(_SPELLING_DIMENSIONS, np.float32)
    text = text[:MAX_CHARACTERS]
    for word in set(terms(text) or [fold(text)]):
        hashes = hashed_ngrams(word, [3]) if word else [0]
        weight = (0.3 if word in FUNCTION_WORDS else 1) / len(hashes) ** 0.25
        for digest in hashes:
            place, sign = divmod(digest, 2)
            vector[place % _SPELLING_DIMENSIONS] += weight if sign else -weight
    return unit(vector)
