"""What a curator can do with a group: answer it, link it to an entry, or dismiss it.

Answering and linking first make a `Plan`, whose impact can be previewed before it is carried out.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.desk import Policy
from bot.library import Library
from bot.review import notices, queue
from bot.review.queue import Asking, Group
from corpus import catalog, settlements
from corpus.catalog import Change
from corpus.entries import Entry, fold
from corpus.errors import FaqtotumError, NotFoundError
from corpus.formats.document import Ids
from corpus.groups import Head
from corpus.records import Review
from corpus.validation import check_entry

MAX_NEW_PHRASINGS = 100  # from one group; its other wordings are kept as tests


@dataclass(frozen=True, slots=True)
class Selection:
    """The part of a group that the curator has seen and approved."""

    group_id: int
    keys: Collection[str] | None = None  # of the ticked wordings; None: all
    newest: int | None = None  # `Group.newest` as seen: wordings first asked later stay open


@dataclass(frozen=True, slots=True)
class Plan:
    change: Change
    entry: Entry  # as it will be
    added: tuple[str, ...]  # its new phrasings
    askings: tuple[Asking, ...]
    review: Review  # that the questions have now


@dataclass(frozen=True, slots=True)
class Settled:
    entry: Entry
    questions: int
    added: tuple[str, ...]
    change: int | None  # the number to undo; None if the FAQ did not change
    told: int  # people


async def plan_answer(library: Library, selection: Selection, entry: Entry, author: str) -> Plan:
    """A new entry, with the wordings after its own phrasings. A blank id is made up."""
    group, askings = await _selected(library, selection)
    own = tuple(phrasing for phrasing in entry.phrasings if phrasing.strip())
    phrasings = own + _new_phrasings(own, askings)
    if not phrasings:
        raise FaqtotumError(
            "None of these wordings can stand alone as a question. Write the entry's question."
        )
    entry_id = entry.id or Ids((await library.catalog()).stored).make(phrasings[0])
    entry = replace(entry, id=entry_id, phrasings=phrasings)
    check_entry(entry)
    summary = f"Answer group {group.id} with a new entry"
    change = Change(author, summary, put=(entry,), expected={entry.id: 0})
    return await _moving(library, Plan(change, entry, phrasings, askings, group.review))


async def plan_link(library: Library, selection: Selection, entry_id: str, author: str) -> Plan:
    """The wordings as phrasings of an entry; by default, of the one they are suggested for."""
    group, askings = await _selected(library, selection)
    if not (entry_id := entry_id or group.entry_id):
        raise FaqtotumError(f"Name the entry that answers group {group.id}.")
    stored = await library.database.read(catalog.get, entry_id)
    added = _new_phrasings(stored.entry.phrasings, askings)
    entry = replace(stored.entry, phrasings=stored.entry.phrasings + added)
    summary = f"Link group {group.id} to {entry_id}"
    change = Change(author, summary, put=(entry,), expected={entry_id: stored.revision})
    return await _moving(library, Plan(change, entry, added, askings, group.review))


async def settle(library: Library, policy: Policy, plan: Plan, *, tell: bool = True) -> Settled:
    """Store the change and close its questions, all or nothing, then tell those who asked."""
    seen = [(each, plan.review) for asking in plan.askings for each in asking.question_ids]
    tell = tell and plan.review is not Review.SUGGESTED
    number = await library.database.write(
        settlements.settle, plan.change, plan.entry.id, seen, tell
    )
    if library.ready:
        await library.refresh()
    told = await notices.tell_askers(library, policy)
    return Settled(plan.entry, len(seen), plan.added, number, told.get(plan.entry.id, 0))


async def dismiss(library: Library, selection: Selection) -> tuple[int, int]:
    """Dismiss wordings, also when asked again. Returns the dismissed group's id and size."""
    group, askings = await _selected(library, selection)
    ids = [each for asking in askings for each in asking.question_ids]
    head = Head(group.id, group.review, group.entry_id, group.count, group.people, group.last_asked)
    return await library.database.write(settlements.dismiss, head, ids), len(ids)


async def reopen(library: Library, group_id: int) -> int:
    """Put a dismissed or settled group back in the queue, and return how many questions it has."""
    if not (count := await library.database.write(settlements.reopen, group_id)):
        raise NotFoundError(
            f"Group {group_id} has no dismissed or settled questions. "
            "`faqtotum review list --dismissed` shows the dismissed groups."
        )
    return count


async def _selected(library: Library, selection: Selection) -> tuple[Group, tuple[Asking, ...]]:
    group = await queue.group(library, selection.group_id)
    if group.review is Review.DISMISSED:
        raise FaqtotumError(f"Group {group.id} has been dismissed. Reopen it first.")
    askings = tuple(
        asking
        for asking in group.askings
        if (selection.keys is None or asking.key in selection.keys)
        and (selection.newest is None or asking.question_ids[-1] <= selection.newest)
    )
    if not askings:
        raise FaqtotumError(f"No wording of group {group.id} is selected. Keep at least one.")
    return group, askings


async def _moving(library: Library, plan: Plan) -> Plan:
    """Take each wording away from the entry that wrongly answered it, unless it is its heading."""
    stored, change = (await library.catalog()).stored, plan.change
    for entry_id in sorted({a.refused_id for a in plan.askings} & stored.keys() - {plan.entry.id}):
        wrong = {fold(asking.text) for asking in plan.askings if asking.refused_id == entry_id}
        other = stored[entry_id].entry
        kept = (other.question, *(text for text in other.phrasings[1:] if fold(text) not in wrong))
        if kept != other.phrasings:
            put = (*change.put, replace(other, phrasings=kept))
            expected = {**change.expected, entry_id: stored[entry_id].revision}
            change = replace(change, put=put, expected=expected)
    return replace(plan, change=change)


def _new_phrasings(present: Sequence[str], askings: Sequence[Asking]) -> tuple[str, ...]:
    known = {"", *map(fold, present)}
    new = (asking.phrasing for asking in askings if fold(asking.phrasing) not in known)
    return tuple(new)[:MAX_NEW_PHRASINGS]
