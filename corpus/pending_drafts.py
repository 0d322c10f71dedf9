"""Experts' replies whose draft waits for a curator to type its question."""

from sqlalchemy import Connection, select, update

from corpus.schema.curation import expert_replies


def begin(connection: Connection, reply_id: int, curator: str) -> None:
    """A curator has one at a time."""
    connection.execute(update(expert_replies).filter_by(drafter=curator).values(drafter=""))
    connection.execute(update(expert_replies).filter_by(id=reply_id).values(drafter=curator))


def reply_id(connection: Connection, curator: str) -> int | None:
    found: int | None = connection.scalar(select(expert_replies.c.id).filter_by(drafter=curator))
    return found
