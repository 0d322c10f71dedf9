"""Turning inbox rows into log rows and outbox rows."""

import asyncio
import logging
import time
from collections.abc import Callable

from adapters.delivery.metrics import Metrics
from adapters.delivery.patience import gather_if_busy, patiently
from adapters.delivery.standing import standing_of
from adapters.platform import Platform, RefusedError, RetryError
from bot import post
from bot.desk import Desk
from bot.messages import Message
from bot.review.chat.routing import respond
from corpus import ledger, queues
from corpus.batching import Batcher
from corpus.errors import FaqtotumError
from corpus.ledger import Booking
from corpus.queues import Item, Queue

logger = logging.getLogger(__name__)

CAPACITY = 300  # inbox rows in memory
# A row that processes keep dying with may be what kills them. It is then tried on its own,
# which tells it from its neighbours, and set aside if that fails too.
SUSPECT_AFTER_CLAIMS = 2
LONE_ATTEMPTS = 3


class Answering:
    def __init__(
        self, desk: Desk, platform: Platform, metrics: Metrics, on_booked: Callable[[], None]
    ) -> None:
        self._desk = desk
        self._database = desk.library.database
        self._platform = platform
        self._metrics = metrics
        self._on_booked = on_booked
        self._book: Batcher[Booking, None] = Batcher(self._book_many)
        self._alone = asyncio.Lock()

    async def __call__(self, item: Item) -> None:
        if item.taken <= SUSPECT_AFTER_CLAIMS:
            return await self._answer(item)
        async with self._alone:
            attempt = (Queue.INBOX, item, item.progress + 1)
            await patiently(lambda: self._database.write(queues.set_progress, *attempt))
            return await self._answer(item)

    async def _answer(self, item: Item) -> None:
        message = post.message_in(item)
        standing = await standing_of(self._platform, message)
        try:
            if item.progress >= LONE_ATTEMPTS:
                raise RuntimeError("The process ended each time that it tried this message.")
            response = await patiently(
                lambda: respond(self._desk, message, standing, self._read_thread)
            )
            await patiently(lambda: self._book(post.booking(message, response, item)))
        except Exception:
            logger.exception("A message could not be answered, and was set aside for review.")
            response = self._desk.set_aside(message, standing)
            await patiently(lambda: self._book(post.booking(message, response, item)))
        self._metrics.answered(item.platform, response.logged, time.time() - item.made_at)

    async def _read_thread(self, chat: str, thread: str) -> list[Message]:
        try:
            return await self._platform.read_thread(chat, thread)
        except (RetryError, RefusedError) as error:
            raise FaqtotumError(str(error)) from None

    async def _book_many(self, bookings: list[Booking]) -> list[None]:
        self._on_booked()  # first: its claim then follows in the same transaction
        await self._database.write(ledger.book, bookings)
        await gather_if_busy(self._desk.backlog)
        return [None] * len(bookings)
