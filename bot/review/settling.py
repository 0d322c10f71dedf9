"""What a curator can do with a group: answer it, link it to an entry, or dismiss it.

Answering and linking first make a `Plan`, whose impact can be previewed before it is carried out.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from bot.config import BotConfig
from bot.library import KnowledgeBase
from bot.review import notices, queue
from bot.review.queue import Group, Wording
from corpus import catalog, edits, private_phrasings, settlements
from corpus.commits import Change
from corpus.entries import Entry
from corpus.errors import FaqtotumError, NotFoundError
from corpus.records import ReviewStatus
from corpus.settlements import Seen
from corpus.text import distinct, fold

MAX_NEW_PHRASINGS = 100  # from one group; its other wordings are kept as tests


@dataclass(frozen=True, slots=True)
class Selection:
    """The part of a group that the curator has seen and approved."""

    group_id: int
    # Of the ticked wordings. None: those that commands or calls have shown to this curator or,
    # if they have acted without a look, all.
    keys: Collection[str] | None = None
    without: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class SettlementPlan:
    change: Change
    entry: Entry  # as it will be
    added: tuple[str, ...]  # its new phrasings
    askings: tuple[Wording, ...]
    review: ReviewStatus  # that the questions have now
    group_id: int
    unseen: int  # wordings that stay open because the curator has not seen them


@dataclass(frozen=True, slots=True)
class Settlement:
    entry: Entry
    questions: int
    added: tuple[str, ...]
    change: int | None  # the number to undo
    told: int  # people


@dataclass(frozen=True, slots=True)
class Dismissal:
    group_id: int  # of the dismissed group
    questions: int
    unseen: int
    change: int | None


@dataclass(frozen=True, slots=True)
class _Selected:
    group: Group
    askings: tuple[Wording, ...]
    unseen: int


async def plan_answer(
    library: KnowledgeBase, selection: Selection, entry: Entry, author: str
) -> SettlementPlan:
    """A new entry, with the wordings after its own phrasings. A blank id is made up."""
    selected = await _selected(library, selection, author)
    own = distinct(entry.phrasings) or distinct([open_heading(selected.askings)])
    if not own and not any(asking.phrasing for asking in selected.askings):
        raise FaqtotumError(
            "None of these wordings can stand alone as a question. Write the entry's question."
        )
    if not own:
        own = (await library.database.read(private_phrasings.placeholder),)
    entry = replace(entry, phrasings=own + _new_phrasings(own, selected.askings))
    change = await library.database.read(edits.add, author, entry)
    change = replace(change, summary=f"Answer from the queue with {change.put[0].id}")
    return await _plan(library, selected, change, added=entry.phrasings, typed=len(own))


async def plan_link(
    library: KnowledgeBase, selection: Selection, entry_id: str, author: str
) -> SettlementPlan:
    """The wordings as phrasings of an entry; by default, of the one they are suggested for."""
    selected = await _selected(library, selection, author)
    entry_id = entry_id or selected.group.entry_id
    if not entry_id:
        raise FaqtotumError(f"Name the entry that answers group {selected.group.id}.")
    stored = await library.database.read(catalog.get, entry_id)
    added = _new_phrasings(stored.entry.phrasings, selected.askings)
    entry = replace(stored.entry, phrasings=stored.entry.phrasings + added)
    change = await library.database.read(edits.edit, author, entry, stored.revision, asked=())
    change = replace(change, summary=f"Attach questions to {entry_id}")
    return await _plan(library, selected, change, added=added, typed=0)


def open_heading(askings: Iterable[Wording]) -> str:
    """The first wording that may head an entry; blank if the curator must write one."""
    return next((each.phrasing for each in askings if each.phrasing and not each.private), "")


async def settle(
    library: KnowledgeBase, policy: BotConfig, plan: SettlementPlan, *, tell: bool = True
) -> Settlement:
    """Store the change and close its questions, all or nothing, then tell those who asked."""
    seen = _seen(plan.askings, plan.review)
    tell = tell and plan.review is not ReviewStatus.SUGGESTED
    number = await library.database.write(
        settlements.settle, plan.change, plan.entry.id, seen, tell
    )
    if library.ready:
        await library.refresh()
    told = await notices.tell_askers(library, policy)
    return Settlement(plan.entry, len(seen), plan.added, number, told.get(plan.entry.id, 0))


async def dismiss(library: KnowledgeBase, selection: Selection, author: str) -> Dismissal:
    """Dismiss wordings, also when they are asked again."""
    selected = await _selected(library, selection, author)
    seen = _seen(selected.askings, selected.group.review)
    number, group_id = await library.database.write(settlements.dismiss, author, seen)
    return Dismissal(group_id, len(seen), selected.unseen, number)


async def reopen(library: KnowledgeBase, group_id: int, author: str) -> tuple[int, int]:
    """Put a dismissed or settled group back. Returns the change's number and the group's size."""
    number, count = await library.database.write(settlements.reopen, author, group_id)
    if number is None:
        raise NotFoundError(
            f"Group {group_id} has no dismissed or settled questions. "
            "`faqtotum review list --dismissed` shows the dismissed groups."
        )
    return number, count


async def _selected(library: KnowledgeBase, selection: Selection, curator: str) -> _Selected:
    group = await queue.group(library, selection.group_id)
    if group.review is ReviewStatus.DISMISSED:
        raise FaqtotumError(f"Group {group.id} has been dismissed. Reopen it first.")
    for key in set(selection.without) - {asking.key for asking in group.askings}:
        raise FaqtotumError(f"Group {group.id} has no wording {key!r}. See `review show`.")
    wanted = [asking for asking in group.askings if asking.key not in selection.without]
    if selection.keys is not None:
        askings, unseen = [asking for asking in wanted if asking.key in selection.keys], 0
    else:
        seen = await library.database.read(settlements.seen_in, curator, group.id)
        askings = [each for each in wanted if not seen or not seen.isdisjoint(each.question_ids)]
        unseen = len(wanted) - len(askings)
    if unseen and not askings:
        raise FaqtotumError(f"Group {group.id} has only wordings that are new. Look at it again.")
    if not askings:
        raise FaqtotumError(f"No wording of group {group.id} is selected. Keep at least one.")
    return _Selected(group, tuple(askings), unseen)


async def _plan(
    library: KnowledgeBase,
    selected: _Selected,
    change: Change,
    *,
    added: tuple[str, ...],
    typed: int,
) -> SettlementPlan:
    """`typed` is how many of the `added` phrasings are the curator's own."""
    private = {asking.phrasing for asking in selected.askings if asking.private}
    change = replace(change, private_phrasings=tuple(private.intersection(added[typed:])))
    change = await _moving(library, change, selected.askings)
    return SettlementPlan(
        change=change,
        entry=change.put[0],
        added=added,
        askings=selected.askings,
        review=selected.group.review,
        group_id=selected.group.id,
        unseen=selected.unseen,
    )


async def _moving(library: KnowledgeBase, change: Change, askings: Sequence[Wording]) -> Change:
    """Take each wording away from the entry that wrongly answered it, unless it is its heading."""
    stored = (await library.catalog()).stored
    for entry_id in sorted({a.refused_id for a in askings} & stored.keys() - {change.put[0].id}):
        wrong = {fold(asking.text) for asking in askings if asking.refused_id == entry_id}
        other = stored[entry_id].entry
        kept = (other.question, *(text for text in other.phrasings[1:] if fold(text) not in wrong))
        if kept != other.phrasings:
            put = (*change.put, replace(other, phrasings=kept))
            expected = {**change.expected, entry_id: stored[entry_id].revision}
            change = replace(change, put=put, expected=expected)
    return change


def _seen(askings: Iterable[Wording], review: ReviewStatus) -> Seen:
    return [(each, review) for asking in askings for each in asking.question_ids]


def _new_phrasings(present: Sequence[str], askings: Sequence[Wording]) -> tuple[str, ...]:
    known = {"", *map(fold, present)}
    new = (asking.phrasing for asking in askings if fold(asking.phrasing) not in known)
    return tuple(new)[:MAX_NEW_PHRASINGS]
