"""Which `serve` processes are alive, and which of them has each shared role."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update

from corpus.db.schema.base import insert_new
from corpus.db.schema.delivery import roles, workers


def join(connection: Connection, worker: str, *, alone: bool) -> None:
    """Register a worker. One that is known to be `alone` frees what dead ones held at once."""
    if alone:
        connection.execute(delete(workers))
    connection.execute(insert(workers).values(id=worker, seen_at=time.time()))


def renew(
    connection: Connection, worker: str, lifetime: float, wanted: Collection[str]
) -> frozenset[str] | None:
    """Keep a worker alive and return its roles; None if it had been given up for dead."""
    now = time.time()
    if not connection.execute(update(workers).filter_by(id=worker).values(seen_at=now)).rowcount:
        return None
    connection.execute(delete(workers).where(workers.c.seen_at < now - lifetime))
    insert_new(connection, roles, [{"name": name, "owner": worker} for name in wanted])
    return frozenset(connection.scalars(select(roles.c.name).filter_by(owner=worker)))


def leave(connection: Connection, worker: str) -> None:
    connection.execute(delete(workers).filter_by(id=worker))
