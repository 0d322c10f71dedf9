"""What the tests of copying and of restoring share."""

from sqlalchemy import select

from corpus.db.schema import metadata
from corpus.delivery.queues import QueueRow

WAITING = QueueRow(1.0, "lane", "slack", "C1", "U1", "1", "{}")


def contents(connection, leaving=("state", "workers", "roles")):
    return {
        name: sorted(map(tuple, connection.execute(select(table))), key=repr)
        for name, table in metadata.tables.items()
        if name not in leaving
    }
