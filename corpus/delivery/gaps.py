"""The stretches of time in which a platform's events may have been lost, until they are read."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from corpus.delivery import platform_state
from corpus.delivery.platform_state import LONGEST_CATCH_UP_SECONDS, StateNote

SILENT_SECONDS = 60  # a listener that has not reported for so long has stopped
MARGIN_SECONDS = 120  # a dead connection is noticed late, and clocks differ

_BEGAN = "began"
_LISTENER = "listener "
_GAP = "gap "
_READ = "read "


@dataclass(frozen=True, slots=True)
class Gap:
    since: float
    until: float

    def holds(self, moment: float) -> bool:
        return self.since <= moment <= self.until + MARGIN_SECONDS


def begin(connection: Connection, platform: str, account: str, started_at: float) -> float:
    """When this bot first ran with this database. What was said before is never read."""
    note = platform_state.get(connection, platform, _BEGAN)
    if note and note.value["account"] == account:
        began = float(note.value["at"])
    else:
        began = started_at
        for prefix in (_LISTENER, _GAP, _READ):
            platform_state.remove_older(connection, platform, prefix, time.time())
    value = {"account": account, "at": began}
    platform_state.put(connection, platform, [StateNote(_BEGAN, value, time.time())])
    return began


def report(connection: Connection, platform: str, listener: str, *, first: bool) -> float | None:
    """Note that a process is listening, and return since when any has not been, if one has not.

    One that has just started cannot tell a running listener from the one that it replaces.
    """
    now = time.time()
    before = now if first else now - SILENT_SECONDS
    listeners = platform_state.starting_with(connection, platform, _LISTENER)
    platform_state.remove_older(connection, platform, _LISTENER, before)
    platform_state.put(connection, platform, [StateNote(_LISTENER + listener, True, now)])
    return min((note.made_at for note in listeners if note.made_at < before), default=None)


def add(connection: Connection, platform: str, since: float, began: float) -> None:
    """Record a gap that ends now, as one with those that it overlaps."""
    now = time.time()
    since = max(since - MARGIN_SECONDS, began)
    for note in platform_state.starting_with(connection, platform, _GAP):
        if note.value >= since:
            since, now = min(since, note.made_at), max(now, note.value)
            platform_state.remove(connection, platform, note.key)
    platform_state.put(connection, platform, [StateNote(f"{_GAP}{now}", now, since)])


def pending(connection: Connection, platform: str) -> list[Gap]:
    limit = time.time() - LONGEST_CATCH_UP_SECONDS
    notes = platform_state.starting_with(connection, platform, _GAP)
    return [Gap(max(note.made_at, limit), note.value) for note in notes]


def unread(connection: Connection, platform: str, chat: str) -> list[Gap]:
    note = platform_state.get(connection, platform, _READ + chat)
    return [gap for gap in pending(connection, platform) if not note or gap.until > note.value]


def progress(connection: Connection, platform: str) -> dict[str, float]:
    """For each chat, the end of the last gap that has been read there."""
    notes = platform_state.starting_with(connection, platform, _READ)
    return {note.key.removeprefix(_READ): note.value for note in notes}


def note_read(connection: Connection, platform: str, chats: Collection[str], until: float) -> None:
    if pending(connection, platform):
        notes = [StateNote(_READ + chat, until, until) for chat in chats]
        platform_state.put(connection, platform, notes)


def close(connection: Connection, platform: str, until: float) -> None:
    """Every chat has been read for the gaps that had ended by then."""
    for note in platform_state.starting_with(connection, platform, _GAP):
        if note.value <= until:
            platform_state.remove(connection, platform, note.key)
    remaining = (gap.since for gap in pending(connection, platform))
    platform_state.remove_older(connection, platform, _READ, min(remaining, default=time.time()))
