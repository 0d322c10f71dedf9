"""When to wait: for a database that is out of order, between chores, and for a fuller batch."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from corpus.errors import StoreError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

RETRY_SECONDS = 0.5
BUSY_BACKLOG = 20
GATHER_SECONDS = 0.04


async def retry_on_outage(attempt: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat `attempt` until the database lets it through. The lease reports the outage."""
    while True:
        try:
            return await attempt()
        except StoreError:
            await asyncio.sleep(RETRY_SECONDS)


async def gather_if_busy(backlog: int) -> None:
    """While questions queue for the matcher anyway, fewer and larger writes leave it more time."""
    if backlog > BUSY_BACKLOG:
        await asyncio.sleep(GATHER_SECONDS)


async def every(seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
    """Do a chore again and again, whatever became of it the last time."""
    while True:
        try:
            await retry_on_outage(chore)
        except Exception:
            logger.exception("A periodic task failed and will be tried again.")
        await asyncio.sleep(seconds)
