"""Keeps a record of when this process was listening, so that the gaps can be read afterwards."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from adapters.slack import facts
from adapters.slack.facts import Fact, FactKind, FactStore
from adapters.slack.incoming import NAME
from corpus.db.batcher import Batcher
from corpus.db.database import Database
from corpus.delivery import gaps
from corpus.errors import StoreError

REPORT_SECONDS = 10
BRIEF_SECONDS = 10  # Slack's own retries bridge a break like this
_POLL_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class _Outage:
    since: float
    only_messages: bool = False  # no news of membership was lost


class UptimeRecorder:
    def __init__(self, database: Database, store: FactStore, bot: str, started_at: float) -> None:
        self._database = database
        self._store = store
        self._bot = bot
        self._started_at = started_at
        self._id = secrets.token_hex(8)
        self._reported_at: float | None = None
        self._outage: _Outage | None = None  # not yet in the database
        self._reporter: Batcher[None, None] = Batcher(self._report)
        self.has_gaps = False  # as of the last report

    def missed(self, since: float, *, only_messages: bool = False) -> None:
        """Events may have been lost from that moment until now."""
        if self._outage:
            since = min(since, self._outage.since)
            only_messages = only_messages and self._outage.only_messages
        self._outage = _Outage(since, only_messages)

    async def record(self) -> None:
        """Return once every gap that this process knows of is stored, or raise `StoreError`."""
        if self._is_behind():
            await self._reporter(None)

    async def run(self, is_listening: Callable[[], bool]) -> None:
        while True:
            due = time.time() - (self._reported_at or 0) > REPORT_SECONDS
            if is_listening() and (due or self._is_behind()):
                with suppress(StoreError):  # the lease reports the outage
                    await self._reporter(None)
            await asyncio.sleep(_POLL_SECONDS)

    async def flush(self) -> None:
        await self._reporter.flush()

    def _is_behind(self) -> bool:
        return bool(self._outage) or time.time() - (self._reported_at or 0) > gaps.SILENT_SECONDS

    async def _report(self, callers: list[None]) -> list[None]:
        first = self._reported_at is None
        if first and time.time() - self._started_at > BRIEF_SECONDS:
            self.missed(self._started_at)
        outage = self._outage
        self.has_gaps = await self._database.write(self._write, outage, first=first)
        await self._store.read_news(None)  # a gap outdates what is cached
        self._reported_at = time.time()
        if self._outage is outage:  # or more was missed meanwhile
            self._outage = None
        return callers

    def _write(self, connection: Connection, outage: _Outage | None, *, first: bool) -> bool:
        began = gaps.begin(connection, NAME, self._bot, self._started_at)
        silent_since = gaps.report(connection, NAME, self._id, first=first)
        if silent_since is not None:
            gaps.add(connection, NAME, silent_since, began)
            ended_at = self._started_at if first else time.time()
            facts.store(connection, [Fact(FactKind.GAP, at=ended_at)])
        if outage:
            gaps.add(connection, NAME, outage.since, began)
            if not outage.only_messages:
                facts.store(connection, [Fact(FactKind.GAP)])
        facts.expire(connection)
        return bool(gaps.pending(connection, NAME))
