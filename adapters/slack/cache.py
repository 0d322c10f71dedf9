"""A cache for answers that are slow to get, rate limited and sometimes not to be had."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic
from typing import Generic, TypeVar

from cachetools import LRUCache

from adapters.delivery.tasks import Task, spawn

T = TypeVar("T")

FRESH_SECONDS = 300
USABLE_SECONDS = 1800  # an older answer is not trusted even when no new one can be had
FAILURE_SECONDS = 5
_REFRESH_WAIT_SECONDS = 1

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _CacheSlot(Generic[T]):
    value: T | None = None
    usable_until: float = 0
    ask_again_at: float = 0
    task: Task | None = None
    wait_until: float = 0  # for the task, which carries on when its callers give up


class AsyncCache(Generic[T]):
    """An LRU cache with one fetch at a time for each key, which serves stale values on errors."""

    def __init__(
        self, what: str, fetch: Callable[[str], Awaitable[T]], size: int, wait: float
    ) -> None:
        self._what = what
        self._fetch = fetch
        self._wait = wait
        self._slots: LRUCache[str, _CacheSlot[T]] = LRUCache(size)
        self._tasks: set[Task] = set()

    def begin(self, key: str = "") -> _CacheSlot[T]:
        """Start the look-up, unless it is under way or its answer is fresh."""
        slot = self._slots.get(key)
        if slot is None:
            slot = self._slots[key] = _CacheSlot()
        now = monotonic()
        if not slot.task and now >= slot.ask_again_at:
            wait = _REFRESH_WAIT_SECONDS if now < slot.usable_until else self._wait
            slot.wait_until = now + wait
            slot.task = spawn(self._fill(slot, key), self._tasks)
        return slot

    async def get(self, key: str = "") -> T | None:
        """The answer, or None if it cannot be had in time."""
        slot = self.begin(key)
        left = slot.wait_until - monotonic()
        if slot.task and left > 0:
            await asyncio.wait([slot.task], timeout=left)
            if self._slots.get(key) is not slot:  # it changed while we were asking
                return await self.get(key)
        return slot.value if monotonic() < slot.usable_until else None

    def forget(self, key: str = "") -> None:
        slot = self._slots.pop(key, None)
        if slot and slot.task:
            slot.task.cancel()

    def clear(self) -> None:
        self._slots.clear()
        for task in self._tasks:
            task.cancel()

    async def _fill(self, slot: _CacheSlot[T], key: str) -> None:
        try:
            slot.value = await self._fetch(key)
        except Exception as error:
            logger.warning("Could not look up %s in Slack: %s", self._what, error)
            slot.ask_again_at = monotonic() + FAILURE_SECONDS
        else:
            slot.ask_again_at = monotonic() + FRESH_SECONDS
            slot.usable_until = monotonic() + USABLE_SECONDS
        finally:
            slot.task = None
