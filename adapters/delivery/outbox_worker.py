"""Sending outbox rows, at each chat's pace and until the platform takes them."""

import asyncio
import logging
import time
from dataclasses import replace
from functools import partial

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from adapters.delivery.lease import Lease
from adapters.delivery.metrics import Metrics
from adapters.delivery.retry import retry_on_outage
from adapters.delivery.senders import look_up_sender
from adapters.http import pause_after
from adapters.platform import PermanentError, Platform, Rate, TransientError
from bot.chat import outbox_upgrade, serialization
from bot.chat.send_check import SendCheck, UndecidedError, WithheldError, depends_on_readers
from bot.chat.service import ChatService
from bot.messages import OutgoingMessage, SenderInfo
from corpus import turns
from corpus.db.batcher import Batcher
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow

logger = logging.getLogger(__name__)

CAPACITY = 5_000  # outbox rows in memory
IN_FLIGHT = 8  # sent but not yet marked so: the most that a crash can repeat
UNCERTAIN_WAITS = (1, 10, 60, 300)  # between attempts that may each have been posted
RECHECK_AFTER_SECONDS = 0.5  # a row that waited may have been erased or withdrawn meanwhile
FRESH_SECONDS = 0.05  # how old a check may be: less than a message's way to the platform
LATE_SECONDS = 24 * 3600  # how long news waits for its reader to be looked up
UNDECIDED_PAUSE_SECONDS = 10
_WAITING = " waiting"


class _WithdrawnError(Exception):
    """The row is no longer this process's to send."""


class OutboxWorker:
    def __init__(
        self,
        service: ChatService,
        platform: Platform,
        lease: Lease,
        metrics: Metrics,
        *,
        paced: bool,
    ) -> None:
        self._service = service
        self._database = service.knowledge.database
        self._platform = platform
        self._clearance = SendCheck(service)
        self._lease = lease
        self._metrics = metrics
        self._paced = paced
        self._chat_limiters: LRUCache[str, AsyncLimiter] = LRUCache(CAPACITY)
        self._overall = _limiter(platform.overall_rate) if platform.overall_rate else None
        self._in_flight = asyncio.Semaphore(IN_FLIGHT)
        self._finish: Batcher[QueueRow, None] = Batcher(self._finish_many)
        self._is_waiting: Batcher[QueueRow, bool] = Batcher(
            lambda items: self._database.read(queues.are_waiting, Queue.OUTBOX, items)
        )

    async def __call__(self, item: QueueRow) -> None:
        outgoing = queued = serialization.outgoing_in(item)
        try:
            if not queued.described:
                outgoing = queued = await retry_on_outage(
                    lambda: outbox_upgrade.described(self._service, queued)
                )
            while True:
                sent, parts_left = await self._send_part(item, outgoing)
                if not parts_left:
                    return
                item = replace(item, progress=item.progress + 1)
                # The rest must be of the same text, but a quoted turn is looked up each time.
                outgoing = queued if queued.quotes else sent
        except _WithdrawnError:
            return
        except (PermanentError, WithheldError) as error:
            logger.warning("A reply on %s was not delivered: %s", item.platform, error)
            self._metrics.sent(item.platform, "refused")
            instead = serialization.outbox_rows(
                error.instead if isinstance(error, WithheldError) else ()
            )
            withhold = partial(turns.withhold, answers=bool(queued.shows), news_of=queued.entry_id)
            await retry_on_outage(lambda: self._database.write(withhold, item, instead))

    async def _send_part(
        self, item: QueueRow, outgoing: OutgoingMessage
    ) -> tuple[OutgoingMessage, int]:
        """Send the next part. Returns the letter as it went, and how many parts are left."""
        uncertain_waits = iter(UNCERTAIN_WAITS)
        attempt = 0
        while True:
            await self._limit_rate(item, outgoing)
            try:
                return await self._attempt(item, outgoing, first=not (attempt or item.progress))
            except UndecidedError:
                await self._postpone(item, outgoing)
                wait = min(pause_after(attempt + 1), UNDECIDED_PAUSE_SECONDS)
            except TransientError as error:
                after = next(uncertain_waits, None) if error.uncertain else _backoff(error, attempt)
                if after is None:
                    raise PermanentError(f"it was never confirmed ({error})") from None
                if attempt == 0:
                    logger.warning("A reply on %s has to wait: %s", item.platform, error)
                self._metrics.sent(item.platform, "retried")
                wait = after
            await asyncio.sleep(wait)
            attempt += 1

    async def _attempt(
        self, item: QueueRow, outgoing: OutgoingMessage, first: bool
    ) -> tuple[OutgoingMessage, int]:
        # Before taking a place among those in flight, since a look-up can take long.
        cleared = await self._clear(item, outgoing, first)
        cleared_at = time.monotonic()
        async with self._in_flight:
            if not await self._lease.holds(item.owner):
                raise _WithdrawnError
            if time.monotonic() - cleared_at > FRESH_SECONDS:
                cleared = await self._clear(item, outgoing, first)
            parts = self._platform.render(cleared)[item.progress :]
            if not parts:  # it has lost an erased quote since its first parts went
                await retry_on_outage(partial(self._finish, item))
                return cleared, 0
            message_id = await self._platform.send(parts[0])
            await retry_on_outage(partial(self._mark, item, cleared, message_id, len(parts) - 1))
        self._metrics.sent(item.platform, "sent")
        return cleared, len(parts) - 1

    async def _clear(
        self, item: QueueRow, outgoing: OutgoingMessage, first: bool
    ) -> OutgoingMessage:
        sender = SenderInfo()
        if depends_on_readers(outgoing):
            sender = await look_up_sender(self._platform, serialization.recipient(outgoing))
        await self._check_wanted(item, outgoing, first)
        # Letters that go out together share one reading, which is never older than they are.
        as_of = max(item.made_at, time.time() - FRESH_SECONDS) if first else time.time()
        clear = partial(self._clearance.clear, as_of=as_of, begun=item.progress > 0)
        return await retry_on_outage(lambda: clear(outgoing, sender))

    async def _postpone(self, item: QueueRow, outgoing: OutgoingMessage) -> None:
        """Wait a bounded while, and out of the way of the chat's other letters."""
        limit = LATE_SECONDS if outgoing.is_late else self._service.config.stale_seconds
        if time.time() > item.made_at + limit:
            raise await retry_on_outage(lambda: self._clearance.refusal(outgoing))
        if not item.lane.endswith(_WAITING):
            logger.warning("A reply on %s waits: who would read it is not known.", item.platform)
            change = (Queue.OUTBOX, item, item.lane + _WAITING)
            await retry_on_outage(lambda: self._database.write(queues.change_lane, *change))
            raise _WithdrawnError

    async def _limit_rate(self, item: QueueRow, outgoing: OutgoingMessage) -> None:
        if not self._paced:
            return
        if item.lane not in self._chat_limiters:
            self._chat_limiters[item.lane] = _limiter(self._platform.rate(outgoing))
        await self._chat_limiters[item.lane].acquire()
        if self._overall:
            await self._overall.acquire()

    async def _check_wanted(self, item: QueueRow, outgoing: OutgoingMessage, first: bool) -> None:
        now = time.time()
        if outgoing.expires_at and now > outgoing.expires_at and not item.progress:
            raise PermanentError("it is too late to answer in the channel")
        waited = not first or now - item.made_at > RECHECK_AFTER_SECONDS
        if waited and not await retry_on_outage(partial(self._is_waiting, item)):
            raise _WithdrawnError

    async def _mark(
        self, item: QueueRow, outgoing: OutgoingMessage, message_id: str, parts_left: int
    ) -> None:
        if outgoing.tag:
            place = (outgoing.platform, outgoing.chat or outgoing.person, message_id)
            await self._database.write(queues.keep_tag, *place, outgoing.tag)
        if parts_left:
            await self._database.write(queues.set_progress, Queue.OUTBOX, item, item.progress + 1)
        else:
            await self._finish(item)

    async def _finish_many(self, items: list[QueueRow]) -> list[None]:
        await self._database.write(queues.finish, Queue.OUTBOX, items)
        return [None] * len(items)


def _limiter(rate: Rate) -> AsyncLimiter:
    return AsyncLimiter(rate.burst, rate.burst / rate.per_second)


def _backoff(error: TransientError, attempt: int) -> float:
    return error.after or pause_after(attempt + 1)
