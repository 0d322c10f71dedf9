"""The stored FAQ. Every edit is one numbered change, which keeps what it replaced."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, func, insert, select, update

from corpus.entries import Entry, Faq, Vocabulary, fold
from corpus.errors import ConflictError, NotFoundError
from corpus.schema.base import replace_rows
from corpus.schema.catalog import changes, entries, revisions, state
from corpus.validation import check_entry, check_vocabulary

_ENTRY = TypeAdapter(Entry)
_VOCABULARY = TypeAdapter(Vocabulary)
_MAX_BOUND_IDS = 500

_Row = Row[*tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class Stored:
    entry: Entry
    revision: int  # the number of the change that last touched it


@dataclass(frozen=True)
class Catalog:
    """The whole FAQ at one version, drafts included."""

    version: int = 0
    stored: Mapping[str, Stored] = field(default_factory=dict)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    restores: int = 0

    @property
    def age(self) -> tuple[int, int]:
        """Grows with every change, though restoring a backup sets the version back."""
        return self.restores, self.version

    @cached_property
    def faq(self) -> Faq:
        return Faq(tuple(stored.entry for stored in self.stored.values()), self.vocabulary)

    def after(self, change: "Change") -> Faq:
        """The FAQ as `change` would leave it."""
        by_id = {entry.id: entry for entry in (*self.faq.entries, *change.put)}
        removed = set(change.remove)
        kept = tuple(entry for entry in by_id.values() if entry.id not in removed)
        return Faq(kept, change.vocabulary or self.vocabulary)


@dataclass(frozen=True, slots=True)
class Change:
    author: str
    summary: str  # never holds a person's question
    put: tuple[Entry, ...] = ()
    remove: tuple[str, ...] = ()
    vocabulary: Vocabulary | None = None
    # Id -> the revision that the author saw, or 0 for an entry that must be new.
    expected: Mapping[str, int] = field(default_factory=dict)
    # Id -> the entry as a file has it: the base against which the next import is merged.
    imported: Mapping[str, Entry | None] = field(default_factory=dict)
    undoes: int | None = None
    # The entries that the author has asked to show to more people. Any other widening is refused.
    widens: frozenset[str] = frozenset()
    irreversible: str = ""  # why `undo` cannot take it back, and what to do instead


def decode(body: str) -> Entry:
    return _ENTRY.validate_json(body)


def _encode(entry: Entry | None) -> str | None:
    return _ENTRY.dump_json(entry, exclude_defaults=True).decode() if entry else None


def version(connection: Connection) -> int:
    return connection.scalar(select(state.c.version)) or 0


def load(connection: Connection, known: Catalog | None = None) -> Catalog:
    """The current catalog. Given an earlier one, reads only what has changed since."""
    latest, restores = connection.execute(select(state.c.version, state.c.restores)).one()
    if known is None or known.restores != restores:
        known = Catalog(restores=restores)
    if latest == known.version:
        return known
    stored = dict(known.stored)
    rows = connection.execute(
        select(entries.c.id, entries.c.revision, entries.c.body)
        .where(entries.c.revision > known.version)
        .order_by(entries.c.position)
    )
    for entry_id, revision, body in rows:
        if body is None:
            stored.pop(entry_id, None)
        else:
            stored[entry_id] = Stored(decode(body), revision)
    return Catalog(latest, stored, vocabulary(connection), restores)


def vocabulary(connection: Connection, before: int | None = None) -> Vocabulary:
    query = select(changes.c.vocabulary).where(changes.c.vocabulary.is_not(None))
    if before is not None:
        query = query.where(changes.c.version < before)
    body = connection.scalar(query.order_by(changes.c.version.desc()).limit(1))
    return _VOCABULARY.validate_json(body) if body else Vocabulary()


def get(connection: Connection, entry_id: str) -> Stored:
    row = _current_rows(connection, [entry_id]).get(entry_id)
    if row is None or row.body is None:
        raise NotFoundError(f"There is no entry {entry_id!r}. `faqtotum entry list` shows the ids.")
    return Stored(decode(row.body), row.revision)


def find(
    connection: Connection, words: str = "", offset: int = 0, limit: int | None = None
) -> tuple[list[Stored], int]:
    """A page of the entries that hold all the words, and how many there are in all."""
    conditions: list[ColumnElement[bool]] = [entries.c.body.is_not(None)]
    conditions += [entries.c.search.contains(w, autoescape=True) for w in fold(words).split()[:20]]
    page = (
        select(entries.c.body, entries.c.revision).where(*conditions).order_by(entries.c.position)
    )
    rows = connection.execute(page.offset(offset).limit(limit))
    found = [Stored(decode(body), revision) for body, revision in rows]
    return found, connection.scalar(select(func.count()).where(*conditions)) or 0


def last_imported(connection: Connection) -> dict[str, Entry]:
    """Each entry as its last import brought it, also where a curator has since removed it."""
    query = select(entries.c.id, entries.c.imported).where(entries.c.imported.is_not(None))
    return {entry_id: decode(body) for entry_id, body in connection.execute(query)}


def commit(connection: Connection, change: Change, *, always: bool = False) -> int | None:
    """Apply the change and return its number, or None if it changes nothing.

    `always` numbers it even then, for an action whose effects lie outside the FAQ.
    """
    for entry in change.put:
        check_entry(entry)
    check_vocabulary(change.vocabulary or Vocabulary())
    wanted: dict[str, Entry | None] = {entry.id: entry for entry in change.put}
    wanted |= dict.fromkeys(change.remove)
    current = _current_rows(connection, {*wanted, *change.expected, *change.imported})
    _check_unchanged(current, change.expected)
    for entry_id in change.imported.keys() & current.keys() - wanted.keys():
        wanted[entry_id] = decode(body) if (body := current[entry_id].body) else None

    number = version(connection) + 1
    positions = count((connection.scalar(select(func.max(entries.c.position))) or 0) + 1)
    rows = []
    for entry_id, new in wanted.items():
        old = current.get(entry_id)
        old_body, old_base = (old.body, old.imported) if old else (None, None)
        body = _encode(new)
        base = _encode(change.imported[entry_id]) if entry_id in change.imported else old_base
        if (body, base) != (old_body, old_base):
            position = old.position if old else next(positions)
            rows.append(
                {"id": entry_id, "position": position, "revision": number}
                | {"body": body, "imported": base, "search": _searchable(new)}
            )
    new_words = change.vocabulary if change.vocabulary != vocabulary(connection) else None
    if not rows and new_words is None and not always:
        return None

    connection.execute(update(state).values(version=number))
    connection.execute(
        insert(changes).values(
            version=number,
            made_at=time.time(),
            author=change.author,
            summary=change.summary,
            vocabulary=_VOCABULARY.dump_json(new_words).decode() if new_words else None,
            undoes=change.undoes,
            irreversible=change.irreversible,
        )
    )
    replace_rows(connection, entries, rows)
    changed = select(entries.c.id, entries.c.revision, entries.c.body, entries.c.imported)
    connection.execute(
        insert(revisions).from_select(
            list(revisions.c), changed.where(entries.c.revision == number)
        )
    )
    return number


def _current_rows(connection: Connection, ids: Collection[str]) -> dict[str, _Row]:
    query = select(entries)
    if len(ids) <= _MAX_BOUND_IDS:
        query = query.where(entries.c.id.in_(ids))
    return {row.id: row for row in connection.execute(query)}


def _check_unchanged(current: Mapping[str, _Row], expected: Mapping[str, int]) -> None:
    for entry_id, seen in expected.items():
        row = current.get(entry_id)
        if seen == (row.revision if row and row.body else 0):
            continue
        if seen == 0:
            raise ConflictError(f"There is already an entry {entry_id!r}. Choose another id.")
        raise ConflictError(
            f"Someone else changed entry {entry_id!r} meanwhile. Look at it again, then retry."
        )


def _searchable(entry: Entry | None) -> str:
    if entry is None:
        return ""
    answers = [entry.answer, *(variant.answer for variant in entry.variants)]
    answers += [value.answer for value in (entry.slot.values if entry.slot else ())]
    labels = (entry.id, entry.topic, entry.status, entry.owner)
    return fold(" ".join((*labels, *entry.phrasings, *answers)))
