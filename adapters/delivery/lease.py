"""This process's hold on its queue rows and roles. Others take them over if it falls silent."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress

from corpus.db.database import Database
from corpus.delivery import workers
from corpus.errors import StoreError

logger = logging.getLogger(__name__)

RENEW_SECONDS = 1.0
LIFETIME_SECONDS = 5.0
_TRUSTED_SECONDS = LIFETIME_SECONDS - RENEW_SECONDS  # stop acting before others may begin
_POLL_SECONDS = 0.1
STUCK_SECONDS = 15.0  # a database that has not answered for so long fails the health check


class Lease:
    def __init__(self, database: Database, roles: list[str]) -> None:
        self.id = ""
        self._in_outage = False
        self.database = database
        self._alone = database.file is not None  # a lock file keeps a second `serve` off SQLite
        self.wanted_roles = roles
        self._roles: frozenset[str] = frozenset()
        self._renewed_at = float("-inf")

    @property
    def failing(self) -> bool:
        return self._in_outage or time.monotonic() - self._renewed_at > STUCK_SECONDS

    async def take(self) -> None:
        worker = secrets.token_hex(8)
        await self.database.write(workers.join, worker, alone=self._alone)
        self.id = worker
        await self._renew()

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            try:
                await self._renew()
            except StoreError as error:
                if not self._in_outage:
                    logger.error("%s Messages wait until it is back.", error)
                self._in_outage = True
            else:
                if self._in_outage:
                    logger.info("The database is back.")
                self._in_outage = False

    async def release(self) -> None:
        with suppress(StoreError):  # then it lapses by itself
            await self.database.write(workers.leave, self.id)

    async def holds(self, owner: str | None) -> bool:
        """Whether rows claimed as `owner` are still ours. Waits for as long as that is in doubt."""
        while owner == self.id and not self._is_fresh():  # noqa: ASYNC110 (it lapses with time)
            await asyncio.sleep(_POLL_SECONDS)
        return owner == self.id

    async def while_elected(
        self, role: str, work: Callable[[], Coroutine[None, None, None]]
    ) -> None:
        """Run `work` whenever this process has the role, and cancel it when that ends."""
        while True:
            await self._until(role, held=True)
            async with asyncio.TaskGroup() as tasks:
                working = tasks.create_task(work())
                await self._until(role, held=False)
                working.cancel()

    async def _until(self, role: str, *, held: bool) -> None:
        while (role in self._roles and self._is_fresh()) != held:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    def _is_fresh(self) -> bool:
        return self._alone or time.monotonic() - self._renewed_at < _TRUSTED_SECONDS

    async def _renew(self) -> None:
        started = time.monotonic()
        roles = await self.database.write(
            workers.renew, self.id, LIFETIME_SECONDS, self.wanted_roles
        )
        if roles is None:
            logger.warning("Another process took over this one's work. Joining anew.")
            self._roles = frozenset()
            await self.take()
        else:
            self._roles = roles
            self._renewed_at = started
