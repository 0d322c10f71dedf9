"""Telling people that their question now has an answer, or that their answer was corrected.

A notice names the entry but holds nothing of it: `SendCheck` adds what its reader may then see.
"""

import time
from collections.abc import Iterable
from dataclasses import replace

from bot.chat.serialization import later_message, outbox_rows
from bot.config import BotConfig
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.messages import Reply
from bot.platforms import CHATS
from corpus.changes import commits
from corpus.changes.commits import Change
from corpus.errors import FaqtotumError
from corpus.faq import catalog
from corpus.faq.catalog import VersionedEntry
from corpus.faq.entries import Entry, Status
from corpus.questions.records import ChannelMode, ChatType, Question, TurnKind
from corpus.review import sent_notices

REACH_SECONDS = 14 * 24 * 3600
_STAYS_SENT = "Messages stay sent, but you can undo an earlier change by its number."

Person = tuple[str, str]


async def tell_askers(knowledge: KnowledgeBase, config: BotConfig) -> dict[str, int]:
    """Tell those whose settled question has a live entry. Returns how many, by entry."""
    told = {}
    for entry_id in await knowledge.database.read(sent_notices.awaited_entries):
        stored = (await knowledge.catalog()).stored.get(entry_id)
        if stored is None or stored.entry.status is not Status.LIVE:
            continue
        waiting = await knowledge.database.read(sent_notices.awaiting, entry_id)
        current, _ = await _receivers(knowledge, stored)
        askers = await _reachable(knowledge, (q for q in waiting if _person(q) not in current))
        ids = [question.id for question in waiting]
        told[entry_id] = await _send(knowledge, stored, askers, config.strings.now_answered, ids)
    return told


async def misinformed(knowledge: KnowledgeBase, entry_id: str) -> list[Question]:
    """The latest question of each person who lately got an answer that has since changed."""
    stored = await knowledge.database.read(catalog.get, entry_id)
    current, outdated = await _receivers(knowledge, stored)
    return await _reachable(knowledge, (q for q in outdated if _person(q) not in current))


async def send_correction(
    knowledge: KnowledgeBase, config: BotConfig, entry_id: str, author: str
) -> int:
    """Send the entry's present answer to the `misinformed`, and return how many they are."""
    stored = await knowledge.database.read(catalog.get, entry_id)
    if stored.entry.status is not Status.LIVE:
        raise FaqtotumError(f"Entry {entry_id!r} is not live. Publish it before sending it.")
    askers = await misinformed(knowledge, entry_id)
    told = await _send(knowledge, stored, askers, config.strings.corrected, [])
    if told:
        change = Change(author, f"Send the correction of {entry_id}", irreversible=_STAYS_SENT)
        await knowledge.database.write(commits.commit, change, always=True)
    return told


async def _receivers(
    knowledge: KnowledgeBase, stored: VersionedEntry
) -> tuple[set[Person], list[Question]]:
    """Who has the entry's present answer, and which questions got an earlier one."""
    entry, since = stored.entry, time.time() - REACH_SECONDS
    versions = await knowledge.database.read(sent_notices.versions, entry.id)
    current, outdated = set(), []
    for question, revision in await knowledge.database.read(sent_notices.receipts, entry.id, since):
        if question.settled_id not in ("", entry.id):  # another entry is the correction
            continue
        then = versions.get(revision, entry)
        lacked_value = then.slot and not (then.variants or question.slot_value)
        if lacked_value and question.entry_id == entry.id:  # they were only asked which
            continue
        if _content(then, question) == _content(entry, question):
            current.add(_person(question))
        else:
            outdated.append(question)
    return current, outdated


def _content(entry: Entry, question: Question) -> object:
    own = [each.answer for each in entry.slot_values if each.value == question.slot_value]
    return own or entry.answer, entry.variants


def _person(question: Question) -> Person:
    return question.platform, question.person


async def _reachable(knowledge: KnowledgeBase, questions: Iterable[Question]) -> list[Question]:
    """Each person's latest question under which the bot may speak."""
    await knowledge.refresh_configuration()
    since = time.time() - REACH_SECONDS

    def may_speak(question: Question) -> bool:
        mode = knowledge.configuration.mode(question.platform, question.chat)
        muted = question.venue is ChatType.CHANNEL and mode in (ChannelMode.OFF, ChannelMode.SHADOW)
        return not (muted or question.manner in (TurnKind.SHADOW, TurnKind.IMPORTED))

    latest = {
        _person(question): question
        for question in sorted(questions, key=lambda question: question.id)
        if question.platform in CHATS and question.person and question.asked_at >= since
        if may_speak(question)
    }
    return list(latest.values())


async def _send(
    knowledge: KnowledgeBase,
    stored: VersionedEntry,
    askers: list[Question],
    sentence: str,
    told: list[int],
) -> int:
    notices = (later_message(question, Reply(sentence)) for question in askers)
    messages = outbox_rows(replace(notice, entry_id=stored.entry.id) for notice in notices)
    return await knowledge.database.write(
        sent_notices.send, stored.entry.id, stored.revision, messages, told
    )
