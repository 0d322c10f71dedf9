"""Trying the FAQ on a chat's history. Nothing is sent, and nothing enters the question log."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot import small_talk
from bot.desk import Desk, Policy
from bot.dialogue import Dialogue
from bot.library import Library
from bot.masking import clean
from bot.matching.interface import Progress
from bot.matching.text import looks_like_question
from bot.memory import thread_root
from bot.messages import Message
from bot.responder import Responder
from bot.review.clustering import Clusters
from bot.review.spaces import Space, space_for
from bot.review.wordings import stands_alone
from corpus.catalog import Catalog, Change
from corpus.entries import Entry, Status, fold
from corpus.formats.document import Ids
from corpus.records import Manner, Outcome, Question

MAX_QUESTIONS = 50_000  # the latest
_REPLY_SECONDS = 15 * 60  # within which the next message in a channel may be the reply
_REPLIES_DRAFTED = 3
_PHRASINGS_DRAFTED = 10
_LONGEST_REPLY = 4_000


@dataclass(frozen=True, slots=True)
class Topic:
    """Questions that one entry would have answered, or that ask the same and have none."""

    questions: tuple[str, ...]  # each wording once, the most asked first
    count: int
    people: int
    entry_id: str = ""
    replies: tuple[str, ...] = ()  # what other people replied, newest first


@dataclass(frozen=True, slots=True)
class Replay:
    messages: int
    questions: int
    answered: int  # had they been put to the bot
    unasked: int  # of those, how many it is sure enough of to answer in a listening channel
    choices: int
    answers: tuple[Topic, ...]  # the most asked first
    gaps: tuple[Topic, ...]


async def replay(
    library: Library, history: Iterable[Message], progress: Progress | None = None
) -> Replay:
    responder = await Desk(library, Policy()).responder()
    return await asyncio.to_thread(
        _replay, responder, space_for(library.options), history, progress
    )


def drafts(gaps: Sequence[Topic], catalog: Catalog, author: str) -> Change:
    """A draft for each gap that is not an entry or a draft already. A curator publishes it."""
    known = {fold(text) for entry in catalog.faq.entries for text in entry.phrasings}
    ids, entries = Ids(catalog.stored), []
    for gap in gaps:
        phrasings = [" ".join(text.split()) for text in gap.questions if stands_alone(text)]
        if phrasings and known.isdisjoint(map(fold, phrasings)):
            answer = "\n\n".join(gap.replies[:_REPLIES_DRAFTED])
            chosen = tuple(phrasings[:_PHRASINGS_DRAFTED])
            entries.append(Entry(ids.make(chosen[0]), chosen, answer, status=Status.DRAFT))
    expected = dict.fromkeys((entry.id for entry in entries), 0)
    return Change(author, "Draft entries from a chat's history", tuple(entries), expected=expected)


def _replay(
    responder: Responder, space: Space, history: Iterable[Message], progress: Progress | None
) -> Replay:
    messages = sorted(history, key=lambda message: message.sent_at)
    replies = _replies(messages)
    openers = [m for m in messages if not thread_root(m) and looks_like_question(m.text)]
    openers = [replace(m, text=clean(m.text)) for m in openers[-MAX_QUESTIONS:]]

    judged: dict[str, Question | None] = {}
    for done, message in enumerate(openers, start=1):
        if message.text not in judged:
            found = Dialogue(responder).ask(message.text).questions
            judged[message.text] = next((q for q in found if q.manner is Manner.ASKED), None)
        if progress:
            progress(done, len(openers))
    asked = [(message, question) for message in openers if (question := judged[message.text])]
    answered = [(m, q) for m, q in asked if q.outcome is Outcome.ANSWER]
    # What only makes sense within the conversation is no gap in an FAQ.
    rest = [(m, q) for m, q in asked if q.outcome is not Outcome.ANSWER and stands_alone(q.text)]
    vectors = space.vectors([q.text for _, q in rest], [q.vector for _, q in rest])

    by_entry, by_group = defaultdict(list), defaultdict(list)
    for message, question in answered:
        by_entry[question.entry_id].append(message)
    for (message, _), label in zip(rest, Clusters(space).add(vectors), strict=True):
        by_group[label].append(message)
    return Replay(
        len(messages),
        len(asked),
        len(answered),
        sum(question.confidence >= responder.thresholds.overheard for _, question in answered),
        sum(question.outcome is Outcome.CHOICES for _, question in asked),
        _ranked(_topic(same, replies, entry_id) for entry_id, same in by_entry.items()),
        _ranked(_topic(same, replies) for same in by_group.values()),
    )


def _replies(messages: Sequence[Message]) -> dict[tuple[str, str], str]:
    """The first thing that someone else replied to each message, by its chat and id."""
    authors = {(message.chat, message.id): message.person for message in messages}
    explicit: dict[tuple[str, str], str] = {}
    following: dict[tuple[str, str], str] = {}
    last: dict[tuple[str, str], Message] = {}
    for message in messages:
        tells = not (small_talk.recognise(message.text) or message.text.rstrip().endswith("?"))
        if root := thread_root(message):
            if tells and authors.get((message.chat, root)) != message.person:
                explicit.setdefault((message.chat, root), message.text)
            continue
        before = last.get((message.chat, message.thread))
        last[message.chat, message.thread] = message
        if before and tells and before.person != message.person:
            soon = message.sent_at - before.sent_at <= _REPLY_SECONDS
            if soon and not looks_like_question(message.text):
                following[before.chat, before.id] = message.text
    return following | explicit


def _topic(same: list[Message], replies: dict[tuple[str, str], str], entry_id: str = "") -> Topic:
    times = Counter(fold(message.text) for message in same)
    wordings = {fold(message.text): message.text for message in same}
    given = (replies.get((message.chat, message.id), "") for message in reversed(same))
    return Topic(
        tuple(wordings[key] for key in sorted(times, key=lambda key: (-times[key], len(key)))),
        len(same),
        len({message.person for message in same}),
        entry_id,
        tuple(dict.fromkeys(clean(reply)[:_LONGEST_REPLY] for reply in given if reply)),
    )


def _ranked(topics: Iterable[Topic]) -> tuple[Topic, ...]:
    return tuple(sorted(topics, key=lambda topic: (-topic.people, -topic.count)))
