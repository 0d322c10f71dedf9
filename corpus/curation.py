"""Questions put to the experts, their replies, and curators' unsaved edits.

Every write here can be repeated, and then does nothing.
"""

import time
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Connection, Table, cast, delete, select

from corpus import catalog, log, queues, revocations
from corpus.catalog import Stored
from corpus.entries import Entry
from corpus.queues import Item, Queue
from corpus.records import Question
from corpus.revocations import Revocation
from corpus.schema.base import upsert
from corpus.schema.curation import expert_replies, handovers, proposals
from corpus.schema.delivery import tags

PROPOSAL_SECONDS = 24 * 3600
_POSTS_AT_ONCE = 100

Post = tuple[str, str, str]  # a platform, a chat and a message in it

_ENTRY = TypeAdapter(Entry)


def hand_over(connection: Connection, question_id: int, posts: list[Item]) -> None:
    """Queue the post to the experts, unless the question is erased or has been posted."""
    if log.get(connection, question_id) and _add(connection, handovers, question_id=question_id):
        queues.push(connection, Queue.OUTBOX, posts)


def orphaned_posts(connection: Connection) -> list[Post]:
    """Some of the posts whose question is gone. A post's tag is the id of its question."""
    alive = select(handovers).where(handovers.c.question_id == cast(tags.c.tag, BigInteger))
    query = select(*tags.c["platform", "chat", "message_id"]).where(~alive.exists())
    rows = connection.execute(query.limit(_POSTS_AT_ONCE))
    return [(platform, chat, message_id) for platform, chat, message_id in rows]


def blank_post(connection: Connection, post: Post, blanks: list[Item]) -> None:
    """Stop tracing replies to the post, and queue what overwrites it."""
    platform, chat, message_id = post
    query = delete(tags).filter_by(platform=platform, chat=chat, message_id=message_id)
    if connection.execute(query).rowcount:
        queues.push(connection, Queue.OUTBOX, blanks)


def keep_reply(
    connection: Connection, reply_id: int, question_id: int, text: str, errand: Item
) -> None:
    """Store an expert's reply, with the inbox row that takes it to the asker."""
    row = {"id": reply_id, "question_id": question_id, "text": text}
    if log.get(connection, question_id) and _add(connection, expert_replies, **row):
        queues.push(connection, Queue.INBOX, [errand])


def get_reply(connection: Connection, reply_id: int) -> tuple[Question, str] | None:
    """The question, and what the expert replied."""
    row = connection.execute(select(expert_replies).filter_by(id=reply_id)).first()
    question = log.get(connection, row.question_id) if row else None
    return (question, row.text) if row and question else None


def erase_reply(connection: Connection, reply_id: int) -> None:
    revocations.note(connection, Revocation.REPLY.key(reply_id))
    connection.execute(delete(expert_replies).filter_by(id=reply_id))


def propose(connection: Connection, proposal_id: int, proposal: Stored) -> None:
    now = time.time()
    connection.execute(delete(proposals).where(proposals.c.made_at < now - PROPOSAL_SECONDS))
    body = _ENTRY.dump_json(proposal.entry).decode()
    _add(connection, proposals, id=proposal_id, made_at=now, body=body, revision=proposal.revision)


def get_proposal(connection: Connection, proposal_id: int) -> Stored | None:
    fresh = proposals.c.made_at >= time.time() - PROPOSAL_SECONDS
    row = connection.execute(select(proposals).filter_by(id=proposal_id).where(fresh)).first()
    return Stored(catalog.decode(row.body), row.revision) if row else None


def _add(connection: Connection, table: Table, **row: Any) -> bool:
    """Whether the row is new."""
    query = upsert(connection, table).on_conflict_do_nothing().returning(*table.primary_key)
    return connection.execute(query, row).first() is not None
