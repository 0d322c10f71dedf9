"""Drafts in a chat: made of an expert's reply or a thread, listed, and approved."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.actions import Action, Verb
from bot.cases import Case, Response
from bot.masking import clean
from bot.messages import Letter, Message, Reply
from bot.replies import title
from bot.review.chat.commands import Command, as_answer
from bot.review.chat.sitting import Sitting, about, one_button, paragraphs
from bot.wording import fill
from corpus import curation, pending_drafts, settlements
from corpus.catalog import Stored
from corpus.entries import INSIDERS, MEMBERS, Entry, Status, fold
from corpus.errors import ConflictError, FaqtotumError
from corpus.markdown import as_blocks, escape
from corpus.records import Question, Review, Venue

# Given a chat and a thread, what people wrote there. Raises `FaqtotumError`.
ThreadReader = Callable[[str, str], Awaitable[list[Message]]]

SHOWN = 5  # drafts at a time, and phrasings of each


async def show(sitting: Sitting, command: Command) -> Response:
    words = fold(command.subject).split()
    found = [
        stored
        for stored in (await sitting.library.catalog()).stored.values()
        if stored.entry.status is Status.DRAFT and _holds(stored.entry, words)
    ]
    if not found:
        return sitting.say(sitting.wording.no_drafts)
    found.sort(key=lambda stored: -stored.revision)
    letters = [shown(sitting, stored) for stored in found[:SHOWN]]
    if further := len(found[SHOWN:]):
        letters.append(sitting.letter(Reply(fill(sitting.wording.more_drafts, count=further))))
    return Response(tuple(letters))


def shown(sitting: Sitting, stored: Stored) -> Letter:
    """A draft with every answer that approving it releases, as a quote: none is approved yet."""
    entry, wording = stored.entry, sitting.wording
    others = " · ".join(entry.phrasings[1:SHOWN]) + " · …" * (len(entry.phrasings) > SHOWN)
    labelled = [(each.value, each.answer) for each in (entry.slot.values if entry.slot else ())]
    labelled += [(each.audience, each.answer) for each in entry.variants]
    quote = paragraphs(
        entry.answer and as_blocks(entry.answer),
        *(f"{escape(label)}: {as_blocks(answer)}" for label, answer in labelled),
        others and fill(wording.also_asked, questions=escape(others)),
    )
    button = one_button(wording.approve_label, Verb.APPROVE, stored.revision, entry)
    reply = Reply(about(wording.draft, entry), title(entry), quote, button, quote_is_markdown=True)
    if others:  # they may have been asked in private
        return Case(sitting.message).letter(reply, private=True)
    return sitting.letter(reply, entry)


async def approve(sitting: Sitting, action: Action) -> Response:
    stored, seen_revision = await sitting.pressed_entry(action), action.question_id
    if stored is None:
        return sitting.say(sitting.wording.expired)
    entry, impact = replace(stored.entry, status=Status.LIVE), ""
    if stored.entry.status is not Status.LIVE:
        if stored.revision != seen_revision:
            raise ConflictError
        change = await sitting.editing(entry, seen_revision, "status")
        impact = await sitting.impact(change)
        await sitting.library.commit(replace(change, summary=f"Approve {entry.id} in a chat"))
    return sitting.say(paragraphs(about(sitting.wording.saved, entry), impact), entry)


async def from_reply(sitting: Sitting, action: Action) -> Response:
    found = await sitting.library.database.read(curation.get_reply, action.question_id)
    if found is None:
        return sitting.say(sitting.wording.withdrawn)
    question, answer = found
    if question.private:
        await sitting.library.database.write(
            pending_drafts.begin, action.question_id, sitting.curator
        )
        return sitting.say(sitting.wording.name_the_draft)
    return await _keep_reply(sitting, question.understood or question.text, answer, question)


async def save(sitting: Sitting, command: Command, read_thread: ThreadReader) -> Response:
    """A draft of a thread or, where there is none, of the reply that waits for its question."""
    response = await _from_thread(sitting, command, read_thread)
    if response is not None:
        return response
    database = sitting.library.database
    reply_id = await database.read(pending_drafts.reply_id, sitting.curator)
    waiting = await database.read(curation.get_reply, reply_id) if reply_id else None
    if not (waiting and command.subject):
        return sitting.say(sitting.wording.no_thread)
    question, answer = waiting
    return await _keep_reply(sitting, command.subject, answer, question)


async def _keep_reply(sitting: Sitting, heading: str, answer: str, question: Question) -> Response:
    entry = Entry("", (heading,), answer, status=Status.DRAFT)
    return await _keep(sitting, entry, "Draft an entry from an expert's reply", question)


async def _from_thread(
    sitting: Sitting, command: Command, read_thread: ThreadReader
) -> Response | None:
    """None outside a thread that a person started."""
    message, wording = sitting.message, sitting.wording
    if not message.thread or message.forum:
        return None
    try:
        thread = await read_thread(message.chat, message.thread)
    except FaqtotumError as error:
        return sitting.say(fill(wording.unreadable_thread, reason=escape(str(error))))
    if not thread or thread[0].id != message.thread:
        return None

    opening, replies = thread[0], [each for each in thread[1:] if not each.addressed]
    # The asker's own replies are mostly thanks, unless they found the answer themselves.
    answers = [each for each in replies if each.person != opening.person] or replies
    if not answers:
        return sitting.say(wording.no_replies)
    answer = paragraphs(*map(as_answer, answers))
    named = sitting.room - INSIDERS  # what was said in an audience's channel stays theirs
    closed = sitting.standing.closed or message.venue is not Venue.CHANNEL
    if closed and not (named or command.subject):
        return sitting.say(wording.name_the_draft)
    entry = Entry(
        id="",
        phrasings=(command.subject or clean(opening.text),),
        answer=answer,
        status=Status.DRAFT,
        audiences=tuple(named or [MEMBERS]),
    )
    return await _keep(sitting, entry, "Draft an entry from a thread")


async def _keep(
    sitting: Sitting, entry: Entry, summary: str, answered: Question | None = None
) -> Response:
    change = replace(await sitting.adding(entry), summary=summary)
    [entry] = change.put
    for stored in await sitting.entries_asking(entry.question):
        if stored.entry.status is Status.DRAFT and stored.entry.answer == entry.answer:
            return Response((shown(sitting, stored),))
        return sitting.say(about(sitting.wording.already_there, stored.entry), stored.entry)
    seen = [(answered.id, Review.OPEN)] if answered and answered.review is Review.OPEN else []
    # The asker has the expert's reply, and need not be told it again when the draft goes live.
    number = await sitting.library.database.write(
        settlements.settle, change, entry.id, seen, tell=False
    )
    return Response((shown(sitting, Stored(entry, number or 0)),))


def _holds(entry: Entry, words: list[str]) -> bool:
    text = fold(" ".join((entry.id, entry.topic, entry.answer, *entry.phrasings)))
    return all(word in text for word in words)
