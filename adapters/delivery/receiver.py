"""Taking events from the platforms. What is for the bot is stored before it is acknowledged."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from adapters.delivery.consumer import linger_if_busy
from adapters.delivery.retry import retry_on_outage
from adapters.delivery.tasks import Task, cancel_all, spawn
from bot.dispatcher import Dispatcher, Overheard
from bot.messages import Event
from corpus.db.batcher import Batcher
from corpus.delivery import queues
from corpus.delivery.queues import QueueRow
from corpus.errors import StoreError

logger = logging.getLogger(__name__)

INSPECT_SECONDS = 0.5  # how long an acknowledgement waits while talk that asks nothing is tried
MAX_INSPECTIONS = 5_000  # overheard messages in memory


class Receiver:
    def __init__(self, dispatcher: Dispatcher, on_stored: Callable[[str], None]) -> None:
        """`on_stored` is told the platform that has new rows in the inbox."""
        self._dispatcher = dispatcher
        self._service = service = dispatcher.service
        self._database = service.knowledge.database
        self._on_stored = on_stored
        self._store: Batcher[QueueRow, None] = Batcher(self._store_many)
        self._inspections: set[Task] = set()

    async def __call__(self, events: Sequence[Event]) -> None:
        """Raises `StoreError` if anything was not stored: the platform must then send it again."""
        await self._dispatcher.prepare(events)
        await asyncio.gather(*map(self._take_or_skip, events))

    async def stop(self) -> None:
        await cancel_all(self._inspections)
        await self._store.flush()

    async def _take_or_skip(self, event: Event) -> None:
        try:
            overheard = await self._dispatcher.receive(event, self._store)
            if overheard:
                await self._overhear(overheard)
        except StoreError:
            raise
        except Exception:
            # Telegram would send it again for ever, and nothing that came after it.
            logger.exception("An event can never be stored, and is ignored.")

    async def _overhear(self, overheard: Overheard) -> None:
        if len(self._inspections) >= MAX_INSPECTIONS:
            raise StoreError("Too many messages are waiting; the platform must send it again.")
        inspection = spawn(self._inspect(overheard), self._inspections)
        # What may be a follow-up question is not acknowledged while it is only in memory.
        seconds = None if overheard.may_be_question else INSPECT_SECONDS
        done, _ = await asyncio.wait([inspection], timeout=seconds)
        if done:
            await inspection  # raises if `stop` cancelled it

    async def _inspect(self, overheard: Overheard) -> None:
        try:
            await retry_on_outage(self._dispatcher.inspect, overheard, self._store)
        except Exception:
            logger.exception("The responder failed on overheard talk, which is ignored.")

    async def _store_many(self, rows: list[QueueRow]) -> None:
        for platform in {row.platform for row in rows}:
            self._on_stored(platform)  # first: its claim then follows in the same transaction
        await self._database.write(queues.receive, rows)
        await linger_if_busy(self._service.backlog)
