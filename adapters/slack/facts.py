"""What Slack's events have said about membership, shared by all processes through the database.

A fact outranks Slack's lists, which can lag behind the event and are cached besides.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from cachetools import TTLCache
from sqlalchemy import Connection

from adapters.slack.cache import FRESH_SECONDS, USABLE_SECONDS
from adapters.slack.incoming import NAME
from corpus.db.batcher import Batcher
from corpus.db.database import Database
from corpus.delivery import platform_state
from corpus.delivery.platform_state import StateNote

LIFETIME_SECONDS = 2 * USABLE_SECONDS  # by then no list from before the event is in use
_PREFIX = "fact "
_MOST_SUBJECTS = 100_000


class FactKind(StrEnum):
    MEMBER = "member"  # a person is a full member, or is not
    FOREIGN = "foreign"  # a person is of another workspace
    READER = "reader"  # a channel has a person in it, or no longer
    SHARED = "shared"  # a channel has been shared with another organisation
    CLOSED = "closed"  # a channel has been made private
    EXPOSED = "exposed"  # a channel has just shown signs of an outsider
    IN_GROUP = "in-group"  # a person is in a user group, or no longer
    GROUP = "group"  # a user group has changed, and has these people if the event listed them
    GAP = "gap"  # events may have been missed


_REPEATED = (FactKind.FOREIGN, FactKind.EXPOSED)  # every message says so again
_REPEAT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Fact:
    kind: FactKind
    subject: str = ""
    other: str = ""  # the channel's reader, or the person's group
    value: bool | list[str] = True
    at: float = field(default_factory=time.time)

    @property
    def key(self) -> str:
        return f"{_PREFIX}{self.kind} {self.subject} {self.other}"

    @property
    def is_current(self) -> bool:
        lifetime = FRESH_SECONDS if self.kind is FactKind.EXPOSED else LIFETIME_SECONDS
        return time.time() - self.at < lifetime


class FactStore:
    def __init__(self, database: Database, on_news: Callable[[Fact, Fact | None], None]) -> None:
        """`on_news` is given each new fact, and the one that it replaces."""
        self._database = database
        self._on_news = on_news
        self._known: TTLCache[tuple[FactKind, str], dict[str, Fact]] = TTLCache(
            _MOST_SUBJECTS, LIFETIME_SECONDS
        )
        self._just_stored: TTLCache[str, bool] = TTLCache(_MOST_SUBJECTS, _REPEAT_SECONDS)
        self._serial = 0
        self._has_read = False
        self.read_news: Batcher[None, None] = Batcher(self._read_news)  # callers share one read

    def get(self, kind: FactKind, subject: str = "", other: str = "") -> Fact | None:
        fact = self._known.get((kind, subject), {}).get(other)
        return fact if fact and fact.is_current else None

    def about(self, kind: FactKind, subject: str) -> list[Fact]:
        return [fact for fact in self._known.get((kind, subject), {}).values() if fact.is_current]

    async def learn(self, facts: Sequence[Fact]) -> None:
        """Raises `StoreError` if the other processes cannot be told. This one knows regardless."""
        news = [fact for fact in facts if fact.key not in self._just_stored]
        for fact in news:
            self._take(fact)
        if news:
            await self._database.write(store, news)
        self._just_stored.update({fact.key: True for fact in news if fact.kind in _REPEATED})

    async def refresh(self) -> None:
        """Take in all that other processes have stored by now. On SQLite, only earlier ones can."""
        if self._database.file is None or not self._has_read:
            await self.read_news(None)

    async def _read_news(self, callers: list[None]) -> list[None]:
        notes, self._serial = await self._database.read(
            platform_state.written_after, NAME, _PREFIX, self._serial
        )
        for note in notes:
            kind, subject, other = note.key.removeprefix(_PREFIX).split(" ", 2)
            self._take(Fact(FactKind(kind), subject, other, note.value, note.made_at))
        self._has_read = True
        return callers

    def _take(self, fact: Fact) -> None:
        earlier = self.get(fact.kind, fact.subject, fact.other)
        if earlier and (earlier == fact or earlier.at > fact.at):
            return
        facts = self._known.get((fact.kind, fact.subject), {})
        facts[fact.other] = fact
        self._known[fact.kind, fact.subject] = facts  # which renews its lifetime
        self._on_news(fact, earlier)


def store(connection: Connection, facts: Sequence[Fact]) -> None:
    notes = [StateNote(fact.key, fact.value, fact.at) for fact in facts]
    platform_state.put(connection, NAME, notes)


def expire(connection: Connection) -> None:
    platform_state.remove_older(connection, NAME, _PREFIX, time.time() - LIFETIME_SECONDS)
