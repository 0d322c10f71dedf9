"""What a change to the FAQ would do to logged questions, and whether corrections still hold."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from bot.audiences import INSIDERS, Access
from bot.desk import Desk, Policy
from bot.dialogue import Dialogue
from bot.library import Library
from bot.responder import Responder
from bot.review import clustering, queue
from bot.review.spaces import Space, space_for, to_matrix
from bot.review.wordings import stands_alone
from corpus import evidence, group_figures
from corpus.catalog import Catalog, Change
from corpus.entries import Entry, fold
from corpus.evidence import Example
from corpus.records import Review

ASKED_AGAIN = 150  # wordings of each kind, open and confirmed: those nearest to the change
_SPOT_CHECKS = 20  # the same, where only answers change
_READ = 2_000  # questions of each kind that they are chosen from
_GROUPS = 60
_MAX_TARGETS = 500
_TEXTS = attrgetter("answer", "variants", "slot")


@dataclass(frozen=True, slots=True)
class Shift:
    text: str  # a person's words
    count: int
    before: str  # the entry that answers it now; blank if none does
    after: str


@dataclass(frozen=True, slots=True)
class Impact:
    answered: tuple[Shift, ...] = ()  # open questions that would get an answer, or another one
    changed: tuple[Shift, ...] = ()  # confirmed answers that would be lost or replaced
    reworded: tuple[Shift, ...] = ()  # confirmed answers whose entry stays and whose text changes
    tried: int = 0  # wordings


@dataclass(frozen=True, slots=True)
class Trial:
    text: str
    expected: str
    got: str  # blank: no direct answer

    @property
    def passed(self) -> bool:
        return self.got == self.expected


async def preview(library: Library, change: Change) -> Impact:
    """Ask logged questions again, of the FAQ as it is and as `change` would leave it."""
    await queue.catch_up(library)
    before = await _responder(library)
    catalog = await library.catalog()
    snapshot = await asyncio.to_thread(before.snapshot.updated, catalog.after(change))
    space, (touched, targets) = space_for(library.options), _touched(catalog, change)

    centres = await library.database.read(
        group_figures.leading_centres, Review.OPEN, clustering.MAX_GROUPS
    )
    if len(centres) > _GROUPS:
        usable = [centre for centre in centres if centre.space == space.name] or centres
        stored = [centre.vector if centre.space == space.name else None for centre in usable]
        order = await asyncio.to_thread(_nearest_first, space, [""] * len(usable), stored, targets)
        centres = [usable[place] for place in order[:_GROUPS]]
    gaps = await library.database.read(evidence.unanswered, [c.id for c in centres], _READ)
    confirmed = await library.database.read(evidence.confirmed, _READ)

    def compare() -> Impact:
        after = replace(before, snapshot=snapshot)
        named = frozenset(name for entry in change.put for name in entry.audiences)
        limit = ASKED_AGAIN if _steers(catalog, change) else _SPOT_CHECKS
        open_ones, right_ones = _counted(gaps), _counted(confirmed)
        tried = _chosen(space, open_ones, touched, targets, limit)
        tried += _chosen(space, right_ones, touched, targets, limit)
        answered, changed = [], []
        for (_, text, right, _), count in tried:
            if (new := _answer(after, text, right, named)) == right:
                continue
            old = _answer(before, text, right, named)
            if right and old == right:
                changed.append(Shift(text, count, old, new))
            elif not right and old != new:
                answered.append(Shift(text, count, old, new))
        edited = {key for key in touched if _is_reworded(before, after, key)}
        lost = {shift.text for shift in changed}
        reworded = tuple(
            Shift(text, count, right, right)
            for (_, text, right, _), count in right_ones
            if right in edited and text not in lost
        )
        return Impact(tuple(answered), tuple(changed), reworded, len(tried))

    return await asyncio.to_thread(compare)


async def check_corrections(library: Library) -> list[Trial]:
    """Ask every wording that a curator has settled, while its entry is live."""
    await queue.catch_up(library)
    responder = await _responder(library)
    settled = await library.database.read(evidence.corrections)
    latest = {fold(text): (text, entry_id) for text, entry_id in settled}
    tests = [
        (text, entry_id)
        for text, entry_id in latest.values()
        if entry_id in responder.snapshot.entries and stands_alone(text)
    ]
    return await asyncio.to_thread(
        lambda: [
            Trial(text, right, _answer(responder, text, right, INSIDERS)) for text, right in tests
        ]
    )


async def _responder(library: Library) -> Responder:
    await library.refresh()
    return await Desk(library, Policy()).responder()


def _answer(responder: Responder, text: str, expected: str, named: frozenset[str]) -> str:
    """The entry given to someone who may see the expected one or, without one, is in `named`."""
    entry = responder.snapshot.entries.get(expected)
    if entry and entry.follow_up_only:  # found only in a conversation, which is not replayed
        candidates = responder.snapshot.matcher.match(text).candidates
        return candidates[0].entry.id if candidates else ""
    audiences = INSIDERS.union(entry.audiences if entry else named)
    response = Dialogue(responder, access=Access(audiences, audiences)).ask(text)
    given = [question.entry_id for question in response.questions if question.entry_id]
    return expected if expected in given else next(iter(given), "")


def _is_reworded(before: Responder, after: Responder, entry_id: str) -> bool:
    old, new = before.snapshot.entries.get(entry_id), after.snapshot.entries.get(entry_id)
    return bool(old and new and _TEXTS(old) != _TEXTS(new))


def _steers(catalog: Catalog, change: Change) -> bool:
    """Whether the change goes beyond answers' texts, which sway the matcher only a little."""

    def bare(entry: Entry) -> Entry:
        return replace(entry, answer="", variants=(), owner="", review_by=None)

    return bool(change.remove or change.vocabulary) or any(
        entry.id not in catalog.stored or bare(entry) != bare(catalog.stored[entry.id].entry)
        for entry in change.put
    )


def _touched(catalog: Catalog, change: Change) -> tuple[set[str], list[str]]:
    """The entries that the change alters, and the words that it adds, removes or reveals."""
    put = {entry.id: entry for entry in change.put}
    touched, targets = set(), list[str]()
    for entry_id in (*put, *change.remove):
        old = catalog.stored[entry_id].entry if entry_id in catalog.stored else None
        if old != (new := put.get(entry_id)):
            touched.add(entry_id)
            targets += _phrasings(old) ^ _phrasings(new) or _phrasings(new)
    if words := change.vocabulary:
        was = catalog.vocabulary
        targets += set(words.non_questions) ^ set(was.non_questions)
        targets += [term for terms in set(words.synonyms) ^ set(was.synonyms) for term in terms]
    return touched, sorted(targets)[:: 1 + len(targets) // _MAX_TARGETS]


def _phrasings(entry: Entry | None) -> set[str]:
    return set(entry.phrasings) if entry else set()


def _counted(examples: Sequence[Example]) -> list[tuple[Example, int]]:
    """Each wording's latest example, with how often it was asked."""
    alike: dict[str, list[Example]] = {}
    for example in examples:
        alike.setdefault(fold(example.text), []).append(example)
    return [(same[0], len(same)) for same in alike.values()]


def _chosen(
    space: Space,
    found: list[tuple[Example, int]],
    touched: set[str],
    targets: list[str],
    limit: int,
) -> list[tuple[Example, int]]:
    """The wordings that the change most likely affects."""
    if len(found) <= limit:
        return found
    texts, stored = [each.text for each, _ in found], [each.vector for each, _ in found]
    ranked = [found[place] for place in _nearest_first(space, texts, stored, targets)]
    own = [pair for pair in ranked if pair[0].entry_id in touched][: limit // 2]
    return list(dict.fromkeys(own + ranked))[:limit]


def _nearest_first(
    space: Space, texts: list[str], stored: Sequence[bytes | None], targets: list[str]
) -> list[int]:
    if not targets:
        return list(range(len(texts)))
    vectors = to_matrix(space.vectors([*texts, *targets], [*stored, *[None] * len(targets)]))
    closeness = (vectors[: len(texts)] @ vectors[len(texts) :].T).max(axis=1)
    order: list[int] = (-closeness).argsort().tolist()
    return order
