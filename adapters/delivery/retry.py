"""The one retry loop, and how long to pause in it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from adapters.platform import TransientError
from corpus.errors import StoreError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

OUTAGE_PAUSE_SECONDS = 0.5
FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 15


def backoff(error: Exception, failures: int, usual: float | None = None) -> float:
    """As long as the platform asks for; else `usual`, or exponential back-off: 0.25, 0.5, 1 s…"""
    if isinstance(error, TransientError) and error.after:
        return error.after
    if usual is not None:
        return usual
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 10), _LONGEST_PAUSE_SECONDS)


async def retry(
    attempt: Callable[[], Awaitable[Result]],
    on: type[Exception] | tuple[type[Exception], ...] = TransientError,
    pause: Callable[[Exception, int], float] = backoff,
) -> Result:
    """Repeat `attempt` while it raises `on`.

    `pause` gets the error and the number of failures. It returns seconds, or raises to give up.
    """
    failures = 0
    while True:
        try:
            return await attempt()
        except on as error:
            failures += 1
            seconds = pause(error, failures)
        await asyncio.sleep(seconds)


async def retry_on_outage(
    call: Callable[Arguments, Awaitable[Result]], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Repeat a call until the database lets it through. The lease reports the outage."""
    return await retry(lambda: call(*args, **kwargs), StoreError, lambda *_: OUTAGE_PAUSE_SECONDS)
