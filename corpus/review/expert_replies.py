"""Experts' replies to handed-over questions. Repeating a write does nothing."""

from sqlalchemy import Connection, delete, select

from corpus import revocations
from corpus.db.schema.base import insert_new
from corpus.db.schema.delivery import outbox
from corpus.db.schema.escalations import expert_replies
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow
from corpus.markdown.plain_text import from_plain
from corpus.questions import log
from corpus.questions.records import Question
from corpus.revocations import Revocation


def add(
    connection: Connection,
    reply_id: int,
    question_id: int,
    text: str,
    relay: QueueRow,
    markdown: str = "",
) -> None:
    """Store the reply, with the inbox row that takes it to the asker."""
    row = {"id": reply_id, "question_id": question_id, "text": text, "markdown": markdown}
    if log.get(connection, question_id) and insert_new(connection, expert_replies, [row]):
        queues.push(connection, Queue.INBOX, [relay])


def get(connection: Connection, reply_id: int) -> tuple[Question, str] | None:
    """The question, and what the expert replied, in Markdown."""
    row = connection.execute(select(expert_replies).filter_by(id=reply_id)).first()
    question = log.get(connection, row.question_id) if row else None
    return (question, row.markdown or from_plain(row.text)) if row and question else None


def erase(connection: Connection, reply_id: int) -> None:
    revocations.note(connection, Revocation.REPLY.key(reply_id))
    connection.execute(delete(expert_replies).filter_by(id=reply_id))
    connection.execute(delete(outbox).filter_by(message_id=relay_key(reply_id)))


def relay_key(reply_id: int) -> str:
    """The `message_id` of the outbox row that carries the reply."""
    return f"relay {reply_id}"
