"""What a restore changes about who reads what, and the entries that it must not reopen."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, and_, select

from corpus.configuration import Configuration
from corpus.db.schema.faq import changes, revisions
from corpus.faq import access, catalog
from corpus.faq.entries import Entry, Status
from corpus.revocations import Revocation, Times

SUMMARY = "Restore a backup"  # how the history names a restore

Entries = Mapping[str, Entry]


def last_versions(connection: Connection) -> tuple[dict[str, Entry], dict[str, float]]:
    """Each entry as it last was, removed or not, and when a curator last limited its readers."""
    by_restore = and_(changes.c.summary == SUMMARY, changes.c.irreversible != "")
    rows = connection.execute(
        select(revisions.c.body, changes.c.made_at, by_restore)
        .join_from(revisions, changes)
        .where(revisions.c.body.is_not(None))
        .order_by(revisions.c.revision)
    )
    last: dict[str, Entry] = {}
    limited: dict[str, float] = {}
    for body, made_at, was_restore in rows:
        entry = catalog.decode(body)
        earlier = last.get(entry.id)
        if not was_restore and (earlier is None or access.widening(entry, earlier)):
            limited[Revocation.ENTRY.key(entry.id)] = made_at
        last[entry.id] = entry
    return last, limited


def held_back(restored: Entries, last: Entries, since: Times) -> list[Entry]:
    """Out of use, the restored entries that would reopen what was closed since the backup."""
    limited = [entry for entry in restored.values() if Revocation.ENTRY.key(entry.id) in since]
    safe = [access.held_back(last.get(entry.id), entry) for entry in limited]
    return [entry for entry in safe if entry != restored[entry.id]]


def entry_changes(before: Entries, after: Entries) -> Iterator[str]:
    for entry_id in sorted(before.keys() | after.keys()):
        old, new = before.get(entry_id), after.get(entry_id)
        if old == new or not (access.widening(old, new) or access.widening(new, old)):
            continue
        if _readers(old) == _readers(new):
            yield f"Entry {entry_id!r} gives some of its readers another of its answers."
        else:
            yield f"Entry {entry_id!r} was {_readers(old)}, and is now {_readers(new)}."


def setting_changes(before: Configuration, after: Configuration) -> Iterator[str]:
    for place in sorted(before.audiences.keys() | after.audiences.keys()):
        old, new = before.audiences_of(*place), after.audiences_of(*place)
        for name in sorted(new - old):
            yield f"{':'.join(place)} is now in audience {name!r}."
        for name in sorted(old - new):
            yield f"{':'.join(place)} is no longer in audience {name!r}."
    for place in sorted(before.modes.keys() | after.modes.keys()):
        was, now = before.mode(*place), after.mode(*place)
        if was != now:
            yield f"Channel {':'.join(place)} was in mode {was}, and is now in mode {now}."


def _readers(entry: Entry | None) -> str:
    if entry is None:
        return "absent"
    if entry.status is Status.LIVE:
        return f"for {access.describe(entry.audiences)}"
    return "a draft" if entry.status is Status.DRAFT else "off"
