"""Sending outbox rows, at each chat's pace and until the platform takes them."""

import asyncio
import logging
import time
from dataclasses import replace
from functools import partial
from itertools import count

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from adapters.connection import pause_after
from adapters.delivery.lease import Lease
from adapters.delivery.metrics import Metrics
from adapters.delivery.patience import patiently
from adapters.platform import Pace, Part, Platform, RefusedError, RetryError
from bot import post
from bot.desk import Desk
from bot.messages import Letter
from corpus import ledger, queues
from corpus.batching import Batcher
from corpus.queues import Item, Queue

logger = logging.getLogger(__name__)

CAPACITY = 5_000  # outbox rows in memory
IN_FLIGHT = 8  # sent but not yet marked so: the most that a crash can repeat
UNCERTAIN_WAITS = (1, 10, 60, 300)  # between attempts that may each have been posted
RECHECK_AFTER_SECONDS = 0.5  # a row that waited may have been erased or withdrawn meanwhile


class _WithdrawnError(Exception):
    """The row is no longer this process's to send."""


class Sending:
    def __init__(
        self, desk: Desk, platform: Platform, lease: Lease, metrics: Metrics, *, paced: bool
    ) -> None:
        self._desk = desk
        self._database = desk.library.database
        self._platform = platform
        self._lease = lease
        self._metrics = metrics
        self._paced = paced
        self._chat_limiters: LRUCache[str, AsyncLimiter] = LRUCache(CAPACITY)
        self._overall = _limiter(platform.overall_pace) if platform.overall_pace else None
        self._in_flight = asyncio.Semaphore(IN_FLIGHT)
        self._finish: Batcher[Item, None] = Batcher(self._finish_many)
        self._is_waiting: Batcher[Item, bool] = Batcher(
            lambda items: self._database.read(queues.are_waiting, Queue.OUTBOX, items)
        )

    async def __call__(self, item: Item) -> None:
        try:
            letter = await self._prepare(post.letter_in(item))
            parts = self._platform.render(letter)
            for index in range(item.progress, len(parts)):
                await self._send(item, letter, parts[index], parts_left=len(parts) - index - 1)
                item = replace(item, progress=index + 1)
        except _WithdrawnError:
            return
        except RefusedError as error:
            logger.warning("A reply on %s was not delivered: %s", item.platform, error)
            self._metrics.sent(item.platform, "refused")
            await patiently(lambda: self._database.write(ledger.give_up, Queue.OUTBOX, item))

    async def _prepare(self, letter: Letter) -> Letter:
        if not letter.entry_id:
            return letter
        standing = await self._platform.standing(post.recipient(letter))
        completed = await patiently(lambda: self._desk.enclose_answer(letter, standing))
        if completed is None:
            raise RefusedError("its entry is gone, or not for this person")
        return completed

    async def _send(self, item: Item, letter: Letter, part: Part, parts_left: int) -> None:
        uncertain_waits = iter(UNCERTAIN_WAITS)
        for attempt in count():
            await self._keep_pace(item, letter)
            await self._check_wanted(item, letter)
            try:
                async with self._in_flight:
                    if not await self._lease.holds(item.owner):
                        raise _WithdrawnError
                    message_id = await self._platform.send(part)
                    await patiently(partial(self._mark, item, letter, message_id, parts_left))
            except RetryError as error:
                wait = next(uncertain_waits, None) if error.uncertain else _backoff(error, attempt)
                if wait is None:
                    raise RefusedError(f"it was never confirmed ({error})") from None
                if attempt == 0:
                    logger.warning("A reply on %s has to wait: %s", item.platform, error)
                self._metrics.sent(item.platform, "retried")
                await asyncio.sleep(wait)
            else:
                self._metrics.sent(item.platform, "sent")
                return

    async def _keep_pace(self, item: Item, letter: Letter) -> None:
        if not self._paced:
            return
        if item.lane not in self._chat_limiters:
            self._chat_limiters[item.lane] = _limiter(self._platform.pace(letter))
        await self._chat_limiters[item.lane].acquire()
        if self._overall:
            await self._overall.acquire()

    async def _check_wanted(self, item: Item, letter: Letter) -> None:
        now = time.time()
        if letter.expires_at and now > letter.expires_at and not item.progress:
            raise RefusedError("it is too late to answer in the channel")
        waited = now - item.made_at > RECHECK_AFTER_SECONDS
        if waited and not await patiently(partial(self._is_waiting, item)):
            raise _WithdrawnError

    async def _mark(self, item: Item, letter: Letter, message_id: str, parts_left: int) -> None:
        if letter.tag:
            place = (letter.platform, letter.chat, message_id)
            await self._database.write(queues.keep_tag, *place, letter.tag)
        if parts_left:
            await self._database.write(queues.set_progress, Queue.OUTBOX, item, item.progress + 1)
        else:
            await self._finish(item)

    async def _finish_many(self, items: list[Item]) -> list[None]:
        await self._database.write(queues.finish, Queue.OUTBOX, items)
        return [None] * len(items)


def _limiter(pace: Pace) -> AsyncLimiter:
    return AsyncLimiter(pace.burst, pace.burst / pace.per_second)


def _backoff(error: RetryError, attempt: int) -> float:
    return error.after or pause_after(attempt + 1)
