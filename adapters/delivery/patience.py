"""Waiting out a database that is locked, full or out of reach."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from corpus.errors import StoreError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

RETRY_SECONDS = 0.5


async def patiently(attempt: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat `attempt` until the database lets it through. The lease reports the outage."""
    while True:
        try:
            return await attempt()
        except StoreError:
            await asyncio.sleep(RETRY_SECONDS)


async def every(seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
    """Do a chore again and again, whatever became of it the last time."""
    while True:
        try:
            await patiently(chore)
        except Exception:
            logger.exception("A periodic task failed and will be tried again.")
        await asyncio.sleep(seconds)
