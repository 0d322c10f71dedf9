"""What one process has learned from a platform, for the others and for the next start."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select

from corpus.db.schema.base import upsert
from corpus.db.schema.delivery import platform_state

LONGEST_CATCH_UP_SECONDS = 30 * 24 * 3600

_COLUMNS = platform_state.c["key", "value", "made_at"]
_NEWER = (
    select(*_COLUMNS, platform_state.c.serial)
    .where(platform_state.c.serial > bindparam("after"))
    .where(platform_state.c.platform == bindparam("platform"))
    .where(platform_state.c.key.startswith(bindparam("prefix")))
    .order_by(platform_state.c.serial)
)


@dataclass(frozen=True, slots=True)
class StateNote:
    key: str
    value: Any  # JSON
    made_at: float  # the moment that it speaks of


def put(connection: Connection, platform: str, notes: Sequence[StateNote]) -> None:
    """Store the notes, except where one about a later moment is there: events come out of order."""
    last = connection.scalar(select(func.max(platform_state.c.serial))) or 0
    serial = max(last + 1, time.time_ns() // 1000)  # still grows when the newest row is removed
    insert = upsert(connection, platform_state)
    query = insert.on_conflict_do_update(
        index_elements=["platform", "key"],
        set_={name: insert.excluded[name] for name in ("value", "serial", "made_at")},
        where=platform_state.c.made_at <= insert.excluded.made_at,
    )
    for note in notes:
        row = {"key": note.key, "value": note.value, "made_at": note.made_at}
        connection.execute(query, row | {"platform": platform, "serial": serial})


def written_after(
    connection: Connection, platform: str, prefix: str, serial: int
) -> tuple[list[StateNote], int]:
    """The notes written since that serial, and the serial to ask with next time."""
    values = {"platform": platform, "prefix": prefix, "after": serial}
    rows = connection.execute(_NEWER, values).all()
    notes = [StateNote(row.key, row.value, row.made_at) for row in rows]
    return notes, rows[-1].serial if rows else serial


def starting_with(connection: Connection, platform: str, prefix: str) -> list[StateNote]:
    return written_after(connection, platform, prefix, 0)[0]


def get(connection: Connection, platform: str, key: str) -> StateNote | None:
    row = connection.execute(select(*_COLUMNS).filter_by(platform=platform, key=key)).first()
    return StateNote(*row) if row else None


def remove(connection: Connection, platform: str, key: str) -> None:
    connection.execute(delete(platform_state).filter_by(platform=platform, key=key))


def remove_older(connection: Connection, platform: str, prefix: str, before: float) -> None:
    old = (platform_state.c.made_at < before, platform_state.c.key.startswith(prefix))
    connection.execute(delete(platform_state).filter_by(platform=platform).where(*old))


def catch_up_start(connection: Connection) -> float:
    """How far back a platform's history may yet be read: no further than its earliest note."""
    now = time.time()
    earliest = connection.scalar(select(func.min(platform_state.c.made_at))) or now
    return max(earliest, now - LONGEST_CATCH_UP_SECONDS)
