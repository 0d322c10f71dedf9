"""Curators' decisions about logged questions, and taking them back."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, delete, func, or_, select, true, update

from corpus import catalog, groups
from corpus.catalog import Change
from corpus.errors import ConflictError
from corpus.groups import Head
from corpus.records import Review
from corpus.schema import review as tables
from corpus.schema.base import replace_rows
from corpus.schema.catalog import changes, entries
from corpus.schema.log import questions
from corpus.schema.review import settlements

_WAITING, _ASKED = settlements.alias(), questions.alias()
_PRESENT = select(entries.c.id).where(
    entries.c.id == _ASKED.c.settled_id, entries.c.body.is_not(None)
)
# A draft that is removed before it is published has answered nobody.
_ABANDONED = (
    select(_WAITING.c.question_id)
    .join(_ASKED, _ASKED.c.id == _WAITING.c.question_id)
    .where(_WAITING.c.to_tell == true(), ~_PRESENT.exists())
)
_UNDONE = or_(
    settlements.c.change.in_(select(changes.c.undoes).where(changes.c.undoes.is_not(None))),
    settlements.c.question_id.in_(_ABANDONED),
)


def settle(
    connection: Connection,
    change: Change,
    entry_id: str,
    seen: Sequence[tuple[int, str]],
    tell: bool,
) -> int | None:
    """Commit the change, and record the entry as right for the questions. Returns its number.

    `seen` holds each question's id and the `review` that it had when the curator decided.
    """
    for chunk in groups.chunks(seen):
        query = select(*questions.c["id", "review"]).where(questions.c.id.in_(dict(chunk)))
        if set(map(tuple, connection.execute(query))) != set(chunk):
            raise ConflictError(
                "Some of these questions were settled, voted on or erased meanwhile. "
                "Look at them again, then retry."
            )
    number = catalog.commit(connection, change)
    catalog.get(connection, entry_id)
    for chunk in groups.chunks(seen):
        chosen = questions.c.id.in_(dict(chunk))
        groups.forget(connection, chosen)
        settled = {"review": Review.SETTLED, "settled_id": entry_id}
        connection.execute(update(questions).where(chosen).values(settled))
        rows = [
            {"question_id": question_id, "change": number, "to_tell": tell}
            | {"was": Review.OPEN if was == Review.SETTLED else was}
            for question_id, was in chunk
        ]
        replace_rows(connection, settlements, rows)
    return number


def dismiss(connection: Connection, head: Head, ids: Sequence[int]) -> int:
    """Returns the dismissed group's id, which is the same unless some members stay behind."""
    members = and_(questions.c.group_id == head.id, questions.c.review == head.review)
    groups.forget(connection, questions.c.id.in_(ids[:1]))
    target = head.id
    if connection.scalar(select(func.count()).where(members)) == len(ids):
        _set_review(connection, head.id, Review.DISMISSED)
    else:
        [target] = groups.create(connection, Review.DISMISSED, [head.entry_id])
    for chunk in groups.chunks(ids):
        moved = update(questions).where(members, questions.c.id.in_(chunk))
        connection.execute(moved.values(review=Review.DISMISSED, group_id=target))
    return target


def reopen(connection: Connection, group_id: int) -> int:
    """Put a group's dismissed or settled questions back in the queue, and count them."""
    if not 0 < group_id <= groups.MAX_ID:
        return 0
    inside = questions.c.group_id == group_id
    group = connection.execute(select(tables.groups).filter_by(id=group_id)).first()
    if group is None or group.review != Review.DISMISSED:
        settled = select(questions.c.id).where(inside)
        return _unsettle(connection, settlements.c.question_id.in_(settled))
    review = Review.SUGGESTED if group.entry_id else Review.OPEN
    _set_review(connection, group_id, review)
    dismissed = update(questions).where(inside, questions.c.review == Review.DISMISSED)
    return connection.execute(dismissed.values(review=review)).rowcount


def any_undone(connection: Connection) -> bool:
    return connection.scalar(select(settlements.c.question_id).where(_UNDONE).limit(1)) is not None


def reopen_undone(connection: Connection) -> None:
    _unsettle(connection, _UNDONE)


def _unsettle(connection: Connection, which: ColumnElement[bool]) -> int:
    was = select(settlements.c.was).where(settlements.c.question_id == questions.c.id)
    ids = connection.scalars(select(settlements.c.question_id).where(which)).all()
    for chunk in groups.chunks(ids):
        chosen = update(questions).where(questions.c.id.in_(chunk))
        connection.execute(chosen.values(review=was.scalar_subquery(), settled_id=""))
        connection.execute(delete(settlements).where(settlements.c.question_id.in_(chunk)))
    return len(ids)


def _set_review(connection: Connection, group_id: int, review: Review) -> None:
    connection.execute(update(tables.groups).filter_by(id=group_id).values(review=review))
    groups.mark_stale(connection, [group_id])
