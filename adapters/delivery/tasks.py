"""Work in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine

from adapters.delivery.retry import retry_on_outage

logger = logging.getLogger(__name__)

Task = asyncio.Task[None]


def spawn(work: Coroutine[None, None, None], running: set[Task]) -> Task:
    """Start a task, which stays in `running` until it ends."""
    task = asyncio.create_task(work)
    running.add(task)
    task.add_done_callback(running.discard)
    return task


async def cancel_all(tasks: Collection[Task]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def every(seconds: float, job: Callable[[], Awaitable[object]]) -> None:
    """Run a job again and again, whatever became of it the last time."""
    while True:
        try:
            await retry_on_outage(job)
        except Exception:
            logger.exception("A periodic task failed and will be tried again.")
        await asyncio.sleep(seconds)
