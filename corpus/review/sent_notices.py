"""Who is owed an answer or a correction, and who has had it."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select, update

from corpus import configuration
from corpus.db.schema.base import upsert
from corpus.db.schema.faq import entries, options, revisions
from corpus.db.schema.log import questions
from corpus.db.schema.review import notices, settlements
from corpus.delivery import queues
from corpus.delivery.queues import Queue, QueueRow
from corpus.faq import catalog
from corpus.faq.entries import Entry, Status
from corpus.questions import log
from corpus.questions.records import SPOKEN, Question, first_id_at
from corpus.review import groups

_DIGEST_WEEK = "week of the last digest"


def awaited_entries(connection: Connection) -> list[str]:
    """The entries of settled questions whose askers have not been told."""
    waiting = select(settlements.c.question_id).filter_by(to_tell=True)
    query = select(questions.c.settled_id).where(questions.c.id.in_(waiting))
    return list(connection.scalars(query.distinct()))


def awaiting(connection: Connection, entry_id: str) -> list[Question]:
    waiting = select(settlements.c.question_id).filter_by(to_tell=True)
    return log.where(connection, questions.c.id.in_(waiting), questions.c.settled_id == entry_id)


def receipts(connection: Connection, entry_id: str, since: float) -> list[tuple[Question, int]]:
    """Recent questions that were sent the entry, at once or later, with the revision sent."""
    recent = questions.c.id >= first_id_at(since)
    given = log.where(
        connection, recent, questions.c.entry_id == entry_id, questions.c.manner.in_(SPOKEN)
    )
    told = select(notices.c.question_id).filter_by(entry_id=entry_id)
    latest = told.add_columns(func.max(notices.c.revision)).group_by(notices.c.question_id)
    sent = {row[0]: row[1] for row in connection.execute(latest)}
    return [(question, question.revision) for question in given] + [
        (question, sent[question.id])
        for question in log.where(connection, recent, questions.c.id.in_(told))
        if question.id in sent
    ]


def versions(connection: Connection, entry_id: str) -> dict[int, Entry]:
    query = select(*revisions.c["revision", "body"]).filter_by(entry_id=entry_id)
    return {number: catalog.decode(body) for number, body in connection.execute(query) if body}


def send(
    connection: Connection,
    entry_id: str,
    revision: int,
    messages: Sequence[QueueRow],
    told: Sequence[int] = (),
) -> int:
    """Queue the letters that have not been sent before, and stop waiting for `told`."""
    sent = 0
    for chunk in groups.chunks(messages):
        unerased = _unerased(connection, chunk)
        rows = [{"question_id": n, "entry_id": entry_id, "revision": revision} for n in unerased]
        query = upsert(connection, notices).on_conflict_do_nothing()
        new = set(connection.scalars(query.returning(notices.c.question_id), rows) if rows else ())
        queues.push(connection, Queue.OUTBOX, [item for item in chunk if item.question_id in new])
        sent += len(new)
    for ids_told in groups.chunks(told):
        done = update(settlements).where(settlements.c.question_id.in_(ids_told))
        connection.execute(done.values(to_tell=False))
    return sent


def take_back(connection: Connection, question_id: int, entry_id: str) -> None:
    """The latest notice never arrived. If its entry is not live, it is owed until that changes."""
    sent = {"question_id": question_id, "entry_id": entry_id}
    latest = connection.scalar(select(func.max(notices.c.revision)).filter_by(**sent))
    connection.execute(delete(notices).filter_by(**sent, revision=latest))
    body = connection.scalar(select(entries.c.body).filter_by(id=entry_id))
    if body and catalog.decode(body).status is not Status.LIVE:
        owed = select(questions.c.id).filter_by(id=question_id, settled_id=entry_id)
        waiting = update(settlements).where(settlements.c.question_id.in_(owed))
        connection.execute(waiting.values(to_tell=True))


def digest_week(connection: Connection) -> int | None:
    week: int | None = connection.scalar(select(options.c.value).filter_by(name=_DIGEST_WEEK))
    return week


def send_digest(connection: Connection, week: int, messages: Sequence[QueueRow]) -> None:
    """Queue the week's digest, unless another process has."""
    if (digest_week(connection) or 0) < week:
        configuration.set_option(connection, _DIGEST_WEEK, week)
        push_unerased(connection, messages)


def push_unerased(connection: Connection, messages: Sequence[QueueRow]) -> None:
    known = {None, *_unerased(connection, messages)}
    queues.push(connection, Queue.OUTBOX, [item for item in messages if item.question_id in known])


def _unerased(connection: Connection, messages: Sequence[QueueRow]) -> list[int]:
    ids = [outgoing.question_id for outgoing in messages]
    return list(connection.scalars(select(questions.c.id).where(questions.c.id.in_(ids))))
