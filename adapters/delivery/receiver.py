"""Taking events from the platforms. What is for the bot is stored before it is acknowledged."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from adapters.delivery.retry import gather_if_busy, retry_on_outage
from bot.dispatcher import Dispatcher, Overheard
from bot.messages import Event
from corpus.db.batcher import Batcher
from corpus.delivery import queues
from corpus.delivery.queues import QueueRow
from corpus.errors import StoreError

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.5  # how long an acknowledgement waits for a look at talk that asks nothing
MAX_LOOKS = 5_000  # overheard messages in memory


class Receiver:
    def __init__(self, dispatcher: Dispatcher, on_stored: Callable[[str], None]) -> None:
        """`on_stored` is told the platform that has new rows in the inbox."""
        self._dispatcher = dispatcher
        self._service = service = dispatcher.service
        self._database = service.knowledge.database
        self._on_stored = on_stored
        self._store: Batcher[QueueRow, None] = Batcher(self._store_many)
        self._looks: set[asyncio.Task[None]] = set()

    async def __call__(self, events: Sequence[Event]) -> None:
        """Raises `StoreError` if anything was not stored: the platform must then send it again."""
        await self._dispatcher.prepare(events)
        await asyncio.gather(*map(self._take_or_skip, events))

    async def stop(self) -> None:
        for look in self._looks:
            look.cancel()
        await asyncio.gather(*self._looks, return_exceptions=True)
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
        if len(self._looks) >= MAX_LOOKS:
            raise StoreError("Too many messages are waiting; the platform must send it again.")
        look = asyncio.create_task(retry_on_outage(lambda: self._look_at(overheard)))
        self._looks.add(look)
        look.add_done_callback(self._looks.discard)
        # What may be a follow-up question is not acknowledged while it is only in memory.
        seconds = None if overheard.may_be_question else LOOK_SECONDS
        done, _ = await asyncio.wait([look], timeout=seconds)
        if done:
            await look

    async def _look_at(self, overheard: Overheard) -> None:
        try:
            await self._dispatcher.inspect(overheard, self._store)
        except StoreError:
            raise
        except Exception:
            logger.exception("The responder failed on overheard talk, which is ignored.")

    async def _store_many(self, items: list[QueueRow]) -> list[None]:
        for platform in {item.platform for item in items}:
            self._on_stored(platform)  # first: its claim then follows in the same transaction
        await self._database.write(queues.receive, items)
        await gather_if_busy(self._service.backlog)
        return [None] * len(items)
