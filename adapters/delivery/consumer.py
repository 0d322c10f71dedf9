"""Consumes a queue: the rows of one lane (partition) in order, and all lanes side by side."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from adapters.delivery.lease import Lease
from adapters.delivery.retry import OUTAGE_PAUSE_SECONDS, retry_on_outage
from adapters.delivery.tasks import Task, cancel_all, spawn
from corpus import turns
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow
from corpus.errors import StoreError

logger = logging.getLogger(__name__)

CLAIM_LIMIT = 100  # rows taken at once
LANE_DEPTH = 20  # a lane with this many in hand gets no more, so that it cannot crowd others out
POLL_SECONDS = 0.5  # rows that other processes add or let go come with no signal
_BUSY_BACKLOG = 20
_LINGER_SECONDS = 0.04


async def linger_if_busy(backlog: int) -> None:
    """While questions queue for the matcher anyway, fewer and larger writes leave it more time."""
    if backlog > _BUSY_BACKLOG:
        await asyncio.sleep(_LINGER_SECONDS)


class PartitionedConsumer:
    def __init__(
        self,
        lease: Lease,
        queue: Queue,
        platform: str,
        handle: Callable[[QueueRow], Awaitable[None]],
        capacity: int,
    ) -> None:
        """`handle` removes the row from the queue. At most `capacity` rows are in memory."""
        self._database = lease.database
        self._lease = lease
        self._queue = queue
        self._platform = platform
        self._handle = handle
        self._capacity = capacity
        self._lanes: dict[str, deque[QueueRow]] = {}
        self._held: set[int] = set()
        self._tasks: set[Task] = set()
        self._wanted = asyncio.Event()
        self._rows_left = False  # the last claim had no room for every row
        self._stopping = False

    def wake(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            await self._claim()
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._wanted.wait()

    async def stop(self, grace_seconds: float) -> None:
        """After `run` is cancelled: let the rows in hand finish, and start no others."""
        self._stopping = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=grace_seconds)
        await cancel_all(self._tasks)

    async def _claim(self) -> None:
        limit = min(CLAIM_LIMIT, self._capacity - len(self._held))
        full = [name for name, lane in self._lanes.items() if len(lane) >= LANE_DEPTH]
        self._rows_left = True
        if limit <= 0:
            return
        mine = (self._queue, self._lease.id, self._platform)
        try:
            rows = await self._database.write(queues.claim, *mine, full, limit)
        except StoreError:
            # The claim may have been committed although we never heard so.
            await asyncio.sleep(OUTAGE_PAUSE_SECONDS)
            held = set(self._held)
            ours = await retry_on_outage(lambda: self._database.read(queues.held_by, *mine))
            rows = [row for row in ours if row.id not in held]
        self._rows_left = bool(full) or len(rows) >= limit
        if len(rows) >= limit:
            self.wake()
        for row in rows:
            self._start(row)

    def _start(self, row: QueueRow) -> None:
        self._held.add(row.id)
        if row.lane not in self._lanes:
            self._lanes[row.lane] = deque()
            spawn(self._consume(row.lane), self._tasks)
        self._lanes[row.lane].append(row)

    async def _consume(self, name: str) -> None:
        lane = self._lanes[name]
        while lane and not self._stopping:
            row = lane[0]
            if await self._lease.holds(row.owner):
                await self._handle_or_drop(row)
            self._held.discard(lane.popleft().id)
            if self._rows_left and len(lane) < LANE_DEPTH // 2:
                self.wake()
        del self._lanes[name]

    async def _handle_or_drop(self, row: QueueRow) -> None:
        try:
            await self._handle(row)
        except Exception:
            logger.exception("Gave up on row %d of the %s.", row.id, self._queue.value)
            await retry_on_outage(self._database.write, turns.give_up, self._queue, row)
