"""Working off a queue: the rows of one lane in order, and all lanes side by side."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from adapters.delivery.lease import Lease
from adapters.delivery.retry import RETRY_SECONDS, retry_on_outage
from corpus import turns
from corpus.db.database import Database
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow
from corpus.errors import StoreError

logger = logging.getLogger(__name__)

CLAIM = 100  # rows taken at once
LANE_DEPTH = 20  # a lane with this many in hand gets no more, so that it cannot crowd others out
POLL_SECONDS = 0.5  # rows that other processes add or let go come with no signal


class PartitionedConsumer:
    def __init__(
        self,
        database: Database,
        lease: Lease,
        queue: Queue,
        platform: str,
        handle: Callable[[QueueRow], Awaitable[None]],
        capacity: int,
    ) -> None:
        """`handle` removes the row from the queue. At most `capacity` rows are in memory."""
        self._database = database
        self._lease = lease
        self._queue = queue
        self._platform = platform
        self._handle = handle
        self._capacity = capacity
        self._lanes: dict[str, deque[QueueRow]] = {}
        self._held: set[int] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._wanted = asyncio.Event()
        self._left_behind = False  # the last claim had no room for every row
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
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _claim(self) -> None:
        limit = min(CLAIM, self._capacity - len(self._held))
        full = [name for name, lane in self._lanes.items() if len(lane) >= LANE_DEPTH]
        self._left_behind = True
        if limit <= 0:
            return
        mine = (self._queue, self._lease.id, self._platform)
        try:
            items = await self._database.write(queues.claim, *mine, full, limit)
        except StoreError:
            # The claim may have been committed although we never heard so.
            await asyncio.sleep(RETRY_SECONDS)
            held = set(self._held)
            ours = await retry_on_outage(lambda: self._database.read(queues.held_by, *mine))
            items = [item for item in ours if item.id not in held]
        self._left_behind = bool(full) or len(items) >= limit
        if len(items) >= limit:
            self.wake()
        for item in items:
            self._start(item)

    def _start(self, item: QueueRow) -> None:
        self._held.add(item.id)
        if item.lane not in self._lanes:
            self._lanes[item.lane] = deque()
            task = asyncio.create_task(self._work_off(item.lane))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._lanes[item.lane].append(item)

    async def _work_off(self, name: str) -> None:
        lane = self._lanes[name]
        while lane and not self._stopping:
            item = lane[0]
            if await self._lease.holds(item.owner):
                await self._handle_or_drop(item)
            self._held.discard(lane.popleft().id)
            if self._left_behind and len(lane) < LANE_DEPTH // 2:
                self.wake()
        del self._lanes[name]

    async def _handle_or_drop(self, item: QueueRow) -> None:
        try:
            await self._handle(item)
        except Exception:
            logger.exception("Gave up on row %d of the %s.", item.id, self._queue.value)
            await retry_on_outage(lambda: self._database.write(turns.give_up, self._queue, item))
