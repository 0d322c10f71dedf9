"""What one past change did, for showing it to people."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from corpus.changes import history, review_states
from corpus.changes.history import PastChange
from corpus.db.schema.faq import revisions
from corpus.faq import catalog
from corpus.faq.entries import Entry, Vocabulary


@dataclass(frozen=True, slots=True)
class ChangeDetails:
    change: PastChange
    questions: int  # that it settled, dismissed or reopened
    touched: int  # how many entries in all
    entries: list[tuple[Entry | None, Entry | None]]  # some of them, before and after
    vocabularies: tuple[Vocabulary, Vocabulary]


def details(connection: Connection, number: int, offset: int, limit: int) -> ChangeDetails:
    change = history.get(connection, number)
    before = history.previous("body", number)
    made = revisions.c.revision == number
    page = select(before, revisions.c.body).where(made).order_by(revisions.c.entry_id)
    rows = connection.execute(page.offset(offset).limit(limit)).all()
    old_words = catalog.vocabulary(connection, number)
    return ChangeDetails(
        change,
        questions=review_states.count(connection, number),
        touched=connection.scalar(select(func.count()).where(made)) or 0,
        entries=[(catalog.decode_any(old), catalog.decode_any(new)) for old, new in rows],
        vocabularies=(old_words, catalog.vocabulary(connection, number + 1)),
    )


def subjects(connection: Connection, numbers: Collection[int]) -> dict[int, tuple[str, int]]:
    """For each change to entries, the id of one of them and how many they are."""
    query = select(revisions.c.revision, func.min(revisions.c.entry_id), func.count())
    query = query.where(revisions.c.revision.in_(numbers)).group_by(revisions.c.revision)
    return {number: (entry_id, count) for number, entry_id, count in connection.execute(query)}


def entry_at(connection: Connection, entry_id: str, number: int) -> Entry | None:
    """The entry as change `number` left it, if that change touched it."""
    if number > catalog.version(connection):
        return None
    query = select(revisions.c.body).filter_by(entry_id=entry_id, revision=number)
    return catalog.decode_any(connection.scalar(query))
