"""Experts' replies, and curators' unsaved edits.

Every write here can be repeated, and then does nothing.
"""

import time
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Table, delete, select

from corpus import revocations
from corpus.db.schema.base import upsert
from corpus.db.schema.delivery import outbox
from corpus.db.schema.escalations import expert_replies, proposals
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow
from corpus.faq import catalog
from corpus.faq.catalog import VersionedEntry
from corpus.faq.entries import Entry
from corpus.markdown.plain_text import from_plain
from corpus.questions import log
from corpus.questions.records import Question
from corpus.revocations import Revocation

PROPOSAL_SECONDS = 24 * 3600

_ENTRY = TypeAdapter(Entry)


def keep_reply(
    connection: Connection,
    reply_id: int,
    question_id: int,
    text: str,
    relay: QueueRow,
    markdown: str = "",
) -> None:
    """Store an expert's reply, with the inbox row that takes it to the asker."""
    row = {"id": reply_id, "question_id": question_id, "text": text, "markdown": markdown}
    if log.get(connection, question_id) and _add(connection, expert_replies, **row):
        queues.push(connection, Queue.INBOX, [relay])


def get_reply(connection: Connection, reply_id: int) -> tuple[Question, str] | None:
    """The question, and what the expert replied, in Markdown."""
    row = connection.execute(select(expert_replies).filter_by(id=reply_id)).first()
    question = log.get(connection, row.question_id) if row else None
    return (question, row.markdown or from_plain(row.text)) if row and question else None


def erase_reply(connection: Connection, reply_id: int) -> None:
    revocations.note(connection, Revocation.REPLY.key(reply_id))
    connection.execute(delete(expert_replies).filter_by(id=reply_id))
    connection.execute(delete(outbox).filter_by(message_id=relay_key(reply_id)))


def relay_key(reply_id: int) -> str:
    """The `message_id` of the outbox row that carries an expert's reply."""
    return f"relay {reply_id}"


def propose(connection: Connection, proposal_id: int, proposal: VersionedEntry) -> None:
    now = time.time()
    connection.execute(delete(proposals).where(proposals.c.made_at < now - PROPOSAL_SECONDS))
    body = _ENTRY.dump_json(proposal.entry).decode()
    _add(connection, proposals, id=proposal_id, made_at=now, body=body, revision=proposal.revision)


def get_proposal(connection: Connection, proposal_id: int) -> VersionedEntry | None:
    fresh = proposals.c.made_at >= time.time() - PROPOSAL_SECONDS
    row = connection.execute(select(proposals).filter_by(id=proposal_id).where(fresh)).first()
    return VersionedEntry(catalog.decode(row.body), row.revision) if row else None


def _add(connection: Connection, table: Table, **row: Any) -> bool:
    """Whether the row is new."""
    query = upsert(connection, table).on_conflict_do_nothing().returning(*table.primary_key)
    return connection.execute(query, row).first() is not None
