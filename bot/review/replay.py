"""Trying the FAQ on a chat's history. Nothing is sent, and nothing enters the question log."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.chat.service import ChatService
from bot.config import BotConfig
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import Progress
from bot.messages import Message
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from bot.review.clustering import Clusters
from bot.review.embeddings import GroupEmbedder, embedder_for
from bot.review.exchanges import Exchange, exchanges_in
from bot.review.queue import stands_alone
from bot.text.masking import clean
from corpus.changes.commits import Change
from corpus.faq.catalog import Catalog
from corpus.faq.entries import Entry, Status
from corpus.markdown.plain_text import from_plain
from corpus.questions.records import Outcome, Question, TurnKind
from corpus.text import IdMaker, fold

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
    knowledge: KnowledgeBase, history: Iterable[Message], progress: Progress | None = None
) -> Replay:
    exchanges, messages = exchanges_in(history)
    responder = await ChatService(knowledge, BotConfig()).responder()
    space = embedder_for(knowledge.options)
    return await asyncio.to_thread(_replay, responder, space, exchanges, messages, progress)


def drafts(gaps: Sequence[Topic], catalog: Catalog, author: str) -> Change:
    """A draft for each gap that is not an entry or a draft already. A curator publishes it."""
    known = {fold(text) for entry in catalog.faq.entries for text in entry.phrasings}
    ids, entries = IdMaker(catalog.stored), []
    for gap in gaps:
        phrasings = [" ".join(text.split()) for text in gap.questions if stands_alone(text)]
        if phrasings and known.isdisjoint(map(fold, phrasings)):
            answer = from_plain("\n\n".join(gap.replies[:_REPLIES_DRAFTED]))
            chosen = tuple(phrasings[:_PHRASINGS_DRAFTED])
            entries.append(Entry(ids.make(chosen[0]), chosen, answer, status=Status.DRAFT))
    expected = dict.fromkeys((entry.id for entry in entries), 0)
    return Change(author, "Draft entries from a chat's history", tuple(entries), expected=expected)


def _replay(
    responder: Responder,
    space: GroupEmbedder,
    exchanges: Sequence[Exchange],
    messages: int,
    progress: Progress | None,
) -> Replay:
    judged: dict[str, Question | None] = {}
    asked = []
    for done, exchange in enumerate(exchanges, start=1):
        text = exchange.question.text
        if text not in judged:
            found = Simulator(responder).ask(text).questions
            judged[text] = next((q for q in found if q.manner is TurnKind.ASKED), None)
        question = judged[text]
        if question:
            asked.append((exchange, question))
        if progress:
            progress(done, len(exchanges))
    answered = [(e, q) for e, q in asked if q.outcome is Outcome.ANSWER]
    # What only makes sense within the conversation is no gap in an FAQ.
    rest = [(e, q) for e, q in asked if q.outcome is not Outcome.ANSWER and stands_alone(q.text)]
    vectors = space.vectors([q.text for _, q in rest], [q.vector for _, q in rest])

    by_entry, by_group = defaultdict(list), defaultdict(list)
    for exchange, question in answered:
        by_entry[question.entry_id].append(exchange)
    for (exchange, _), label in zip(rest, Clusters(space).add(vectors), strict=True):
        by_group[label].append(exchange)
    return Replay(
        messages,
        len(asked),
        len(answered),
        sum(question.confidence >= responder.thresholds.overheard for _, question in answered),
        sum(question.outcome is Outcome.CHOICES for _, question in asked),
        _ranked(_topic(same, entry_id) for entry_id, same in by_entry.items()),
        _ranked(_topic(same) for same in by_group.values()),
    )


def _topic(same: list[Exchange], entry_id: str = "") -> Topic:
    asked = [exchange.question for exchange in same]
    times = Counter(fold(message.text) for message in asked)
    wordings = {fold(message.text): message.text for message in asked}
    given = (exchange.reply for exchange in reversed(same))
    return Topic(
        tuple(wordings[key] for key in sorted(times, key=lambda key: (-times[key], len(key)))),
        len(same),
        len({message.person for message in asked}),
        entry_id,
        tuple(dict.fromkeys(clean(reply)[:_LONGEST_REPLY] for reply in given if reply)),
    )


def _ranked(topics: Iterable[Topic]) -> tuple[Topic, ...]:
    return tuple(sorted(topics, key=lambda topic: (-topic.people, -topic.count)))
