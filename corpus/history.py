"""Who changed the FAQ and when, and taking a change back."""

from dataclasses import dataclass

from sqlalchemy import Connection, and_, func, select

from corpus import catalog
from corpus.errors import ConflictError, NotFoundError
from corpus.schema.catalog import changes, entries, revisions

_UNDONE = select(changes.c.undoes).where(changes.c.undoes.is_not(None)).correlate(None)


@dataclass(frozen=True, slots=True)
class PastChange:
    number: int
    made_at: float
    author: str
    summary: str
    undone: bool


def recent(connection: Connection, entry_id: str = "", limit: int = 50) -> list[PastChange]:
    """The latest changes, newest first: all, or those to one entry."""
    undone = changes.c.version.in_(_UNDONE)
    query = select(
        changes.c.version.label("number"),
        *changes.c["made_at", "author", "summary"],
        undone.label("undone"),
    )
    if entry_id:
        query = query.join(revisions).where(revisions.c.entry_id == entry_id)
    rows = connection.execute(query.order_by(changes.c.version.desc()).limit(limit))
    return [PastChange(**row._asdict()) for row in rows]


def reversal(connection: Connection, author: str, number: int | None = None) -> catalog.Change:
    """The change that takes back change `number`; by default, the latest that still stands."""
    number = _latest_standing(connection) if number is None else number
    if not 0 < number <= catalog.version(connection):
        raise NotFoundError("There is no such change to undo. `faqtotum history` lists them.")
    summary, set_vocabulary = connection.execute(
        select(*changes.c["summary", "vocabulary"]).where(changes.c.version == number)
    ).one()

    made, before = revisions.alias(), revisions.alias()
    previous = (
        select(func.max(revisions.c.revision))
        .where(revisions.c.entry_id == made.c.entry_id, revisions.c.revision < number)
        .scalar_subquery()
    )
    rows = connection.execute(
        select(
            *entries.c["id", "revision"],
            entries.c.body.label("now"),
            made.c.body.label("made"),
            *before.c["body", "imported"],
        )
        .join(made, and_(made.c.entry_id == entries.c.id, made.c.revision == number))
        .outerjoin(before, and_(before.c.entry_id == entries.c.id, before.c.revision == previous))
    ).all()
    if later := [row.id for row in rows if row.now != row.made]:
        raise ConflictError(
            f"Entry {later[0]!r} has changed since change {number}. Undo the later change first."
        )
    left_vocabulary = catalog.vocabulary(connection, before=number + 1)
    if set_vocabulary and left_vocabulary != catalog.vocabulary(connection):
        raise ConflictError(
            f"The vocabulary has changed since change {number}. Undo the later change first."
        )
    return catalog.Change(
        author,
        f"Undo change {number}: {summary}",
        put=tuple(catalog.decode(row.body) for row in rows if row.body),
        remove=tuple(row.id for row in rows if not row.body),
        vocabulary=catalog.vocabulary(connection, number) if set_vocabulary else None,
        expected={row.id: row.revision if row.now else 0 for row in rows},
        imported={row.id: catalog.decode(row.imported) if row.imported else None for row in rows},
        undoes=number,
    )


def _latest_standing(connection: Connection) -> int:
    query = select(func.max(changes.c.version)).where(
        changes.c.undoes.is_(None), changes.c.version.not_in(_UNDONE)
    )
    return connection.scalar(query) or 0
