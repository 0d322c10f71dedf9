"""Where the matcher keeps its vectors between runs."""

import asyncio
from collections.abc import Mapping, Sequence

from corpus.db.database import Database
from corpus.faq import embeddings as embedding_cache


class DbEmbeddingCache:
    """The database as a `VectorShelf`, for use from a worker thread."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._loop = asyncio.get_running_loop()
        self._encoder = ""
        self._asked: list[str] | None = []

    def fetch(self, encoder: str, texts: Sequence[str]) -> dict[str, bytes]:
        if (asked := self._asked) is not None:
            self._encoder = encoder
            asked.extend(texts)
        found: dict[str, bytes] = {}
        for start in range(0, len(texts), embedding_cache.CHUNK):
            call = self._database.read(
                embedding_cache.fetch, encoder, texts[start : start + embedding_cache.CHUNK]
            )
            found |= asyncio.run_coroutine_threadsafe(call, self._loop).result()
        return found

    def keep(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        pairs = list(vectors.items())
        for start in range(0, len(pairs), embedding_cache.CHUNK):
            chunk = dict(pairs[start : start + embedding_cache.CHUNK])
            call = self._database.write(embedding_cache.keep, encoder, chunk)
            asyncio.run_coroutine_threadsafe(call, self._loop).result()

    async def drop_unused(self) -> None:
        """Keep only what has been asked for so far. Works once, after a whole matcher is built."""
        asked, self._asked = self._asked, None
        if not asked:  # a matcher with no encoder says nothing of what the others need
            return
        unused = await self._database.read(embedding_cache.unused, self._encoder, asked)
        for start in range(0, len(unused), embedding_cache.CHUNK):
            await self._database.write(
                embedding_cache.drop, unused[start : start + embedding_cache.CHUNK]
            )
