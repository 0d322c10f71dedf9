"""The stored FAQ. Every edit is one numbered change, which keeps what it replaced."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, func, insert, select, update

from corpus import private_phrasings, review_states, settings_changes
from corpus.access import widening
from corpus.entries import Entry, Faq, Vocabulary, fold
from corpus.errors import AccessError, ConflictError, NotFoundError
from corpus.review_states import States
from corpus.schema.base import replace_rows
from corpus.schema.catalog import changes, entries, revisions, state
from corpus.settings_changes import Setting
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

    def holds_same(self, other: "Catalog") -> bool:
        """Some changes, such as a dismissal, leave the FAQ as it is."""
        return self is other or (self.stored, self.vocabulary) == (other.stored, other.vocabulary)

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
    settings: tuple[Setting, ...] = ()
    reviews: States = field(default_factory=dict)  # where it leaves logged questions
    private_phrasings: tuple[str, ...] = ()  # those that it takes from private questions

    @classmethod
    def of_setting(cls, author: str, setting: Setting) -> "Change":
        return cls(author, str(setting), settings=(setting,))


def decode(body: str) -> Entry:
    return _ENTRY.validate_json(body)


def decode_any(body: str | None) -> Entry | None:
    return decode(body) if body else None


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


def get_many(connection: Connection, ids: Collection[str]) -> dict[str, Entry]:
    """Those of these entries that exist."""
    rows = _current_rows(connection, ids)
    return {each: decode(rows[each].body) for each in ids if each in rows and rows[each].body}


def exists(connection: Connection, entry_id: str) -> bool:
    return bool(get_many(connection, [entry_id]))


def ids_in_use(connection: Connection) -> list[str]:
    """Of the entries, and of removed ones that the next import will look for."""
    in_use = entries.c.body.is_not(None) | entries.c.imported.is_not(None)
    return list(connection.scalars(select(entries.c.id).where(in_use)))


def check_expected(connection: Connection, expected: Mapping[str, int]) -> None:
    _check_unchanged(_current_rows(connection, expected), expected)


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
    _check_access(connection, current, change)
    if change.undoes and connection.scalar(select(changes).filter_by(undoes=change.undoes)):
        raise ConflictError("Someone else has just taken that change back.")
    for entry_id in change.imported.keys() & current.keys() - wanted.keys():
        wanted[entry_id] = decode_any(current[entry_id].body)

    number = version(connection) + 1
    rows = _changed_rows(connection, current, wanted, change, number)
    new_words = change.vocabulary if change.vocabulary != vocabulary(connection) else None
    settings = settings_changes.apply(connection, change.settings)
    reviews = {**review_states.reopened_without(connection, change.remove), **change.reviews}
    if not (rows or new_words or settings or reviews or change.undoes or always):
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
            settings=settings or None,
        )
    )
    replace_rows(connection, entries, rows)
    changed = select(entries.c.id, entries.c.revision, entries.c.body, entries.c.imported)
    connection.execute(
        insert(revisions).from_select(
            list(revisions.c), changed.where(entries.c.revision == number)
        )
    )
    review_states.apply(connection, number, reviews)
    private_phrasings.mark(connection, change.private_phrasings)
    return number


def _check_access(connection: Connection, current: Mapping[str, _Row], change: Change) -> None:
    for entry in change.put:
        old = decode_any(current[entry.id].body) if entry.id in current else None
        if old is None:
            continue
        if not change.undoes:
            private_phrasings.check_heading(connection, old, entry)
        found = None if entry.id in change.widens else widening(old, entry)
        if found:
            raise AccessError(f"{found} Nobody asked for that, so nothing was saved.")


def _changed_rows(
    connection: Connection,
    current: Mapping[str, _Row],
    wanted: Mapping[str, Entry | None],
    change: Change,
    number: int,
) -> list[dict[str, Any]]:
    positions = count((connection.scalar(select(func.max(entries.c.position))) or 0) + 1)
    rows = []
    for entry_id, new in wanted.items():
        old = current.get(entry_id)
        old_entry = decode_any(old.body) if old else None
        old_base = decode_any(old.imported) if old else None
        base = change.imported.get(entry_id, old_base)
        if (new, base) != (old_entry, old_base):
            position = old.position if old else next(positions)
            rows.append(
                {"id": entry_id, "position": position, "revision": number}
                | {"body": _encode(new), "imported": _encode(base), "search": _searchable(new)}
            )
    return rows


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
