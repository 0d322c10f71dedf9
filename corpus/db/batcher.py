"""Batches: many small concurrent calls joined into one, and one long list cut into several."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Generic, TypeVar, cast

from corpus.errors import StoreError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_BATCH = 500


def chunks(items: Sequence[Item], size: int = MAX_BATCH) -> Iterator[Sequence[Item]]:
    """Pieces that keep a statement, and the time for which it holds the lock, short."""
    return (items[start : start + size] for start in range(0, len(items), size))


class Batcher(Generic[Item, Result]):
    """Runs one batch at a time, of whatever arrived during the one before.

    `run` gives one result for each item or none at all, and must have no effect if it raises.
    """

    def __init__(self, run: Callable[[list[Item]], Awaitable[Sequence[Result] | None]]) -> None:
        self._run = run
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return await result

    async def flush(self) -> None:
        """Wait for all that has been handed in."""
        if self._task is not None:
            await self._task

    async def _drain(self) -> None:
        while self._waiting:
            await asyncio.sleep(0)  # lets in those whom the last batch's end has just woken
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            await self._attempt(batch)

    async def _attempt(self, batch: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._run([item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreError):
                for single in batch:  # one bad item must not fail its neighbours
                    await self._attempt([single])
                return
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        else:
            if results is None:
                results = [cast(Result, None)] * len(batch)
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
