"""Drafts in a chat: made of an expert's reply or a thread, listed, and approved."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.actions import ButtonKind, CallbackData
from bot.cases import Response
from bot.masking import clean
from bot.messages import Message, OutgoingMessage, Reply
from bot.replies import title
from bot.review.chat.commands import Command, as_answer
from bot.review.chat.sitting import CuratorRequest, about, one_button, paragraphs
from bot.wording import fill
from corpus import curation, history, private_phrasings, settlements
from corpus.catalog import VersionedEntry
from corpus.entries import INSIDERS, MEMBERS, Entry, Status
from corpus.errors import ConflictError, FaqtotumError
from corpus.markdown import as_blocks, escape
from corpus.private_phrasings import is_untitled
from corpus.records import ChatType, Question, ReviewStatus
from corpus.text import fold, trim

# Given a chat and a thread, what people wrote there. Raises `FaqtotumError`.
ThreadReader = Callable[[str, str], Awaitable[list[Message]]]

SHOWN = 5  # drafts at a time, and phrasings of each


async def show(sitting: CuratorRequest, command: Command) -> Response:
    words = fold(command.subject).split()
    found = [
        stored
        for stored in (await sitting.library.catalog()).stored.values()
        if stored.entry.status is Status.DRAFT and _holds(stored.entry, words)
    ]
    if not found:
        return sitting.say(sitting.wording.no_drafts)
    found.sort(key=lambda stored: -stored.revision)
    letters = [await shown(sitting, stored) for stored in found[:SHOWN]]
    if further := len(found[SHOWN:]):
        letters.append(sitting.letter(Reply(fill(sitting.wording.more_drafts, count=further))))
    return Response(tuple(letters))


async def shown(
    sitting: CuratorRequest, stored: VersionedEntry, *, said_here: bool = False
) -> OutgoingMessage:
    """A draft with every answer that approving it releases, as a quote: none is approved yet.

    Only the curator gets it, unless it is made of what was said in this very chat.
    """
    entry, wording, database = stored.entry, sitting.wording, sitting.library.database
    listed = [
        text
        for text in entry.phrasings[1:SHOWN]
        if not await database.read(private_phrasings.is_private, text)
    ]
    others = " · ".join(listed) + " · …" * (bool(listed) and len(entry.phrasings) > SHOWN)
    labelled = [(each.value, each.answer) for each in (entry.slot.values if entry.slot else ())]
    labelled += [(each.audience, each.answer) for each in entry.variants]
    quote = paragraphs(
        entry.answer and as_blocks(entry.answer),
        *(f"{escape(label)}: {as_blocks(answer)}" for label, answer in labelled),
        others and fill(wording.also_asked, questions=escape(others)),
    )
    button = one_button(wording.approve_label, ButtonKind.APPROVE, stored.revision, entry)
    untitled = wording.name_the_draft if is_untitled(entry) else ""
    text = paragraphs(about(wording.draft, entry), untitled)
    reply = Reply(text, title(entry), quote, button, quote_is_markdown=True)
    return sitting.letter(reply) if said_here else sitting.letter(reply, entry)


async def approve(sitting: CuratorRequest, action: CallbackData) -> Response:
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


async def from_reply(sitting: CuratorRequest, action: CallbackData) -> Response:
    found = await sitting.library.database.read(curation.get_reply, action.question_id)
    if found is None:
        return sitting.say(sitting.wording.withdrawn)
    question, answer = found
    named = sitting.library.configuration.audiences_of(question.platform, question.chat)
    entry = Entry(
        id="",
        phrasings=(question.understood or question.text,),
        answer=answer,
        status=Status.DRAFT,
        audiences=tuple(sorted(named) or [MEMBERS]),
    )
    summary = "Draft an entry from an expert's reply"
    return await _keep(sitting, entry, summary, private=question.private, answered=question)


async def save(sitting: CuratorRequest, command: Command, read_thread: ThreadReader) -> Response:
    """Make a thread a draft or, outside one, give a draft the question that it lacks."""
    response = await _from_thread(sitting, command, read_thread)
    if response is None and command.subject:
        response = await _give_question(sitting, command.subject)
    return response if response else sitting.say(sitting.wording.no_thread)


async def _give_question(sitting: CuratorRequest, question: str) -> Response | None:
    """To the entry of the curator's latest change, if that has none."""
    library = sitting.library
    number = await library.database.read(history.latest_by, sitting.curator)
    for stored in (await library.catalog()).stored.values():
        entry = stored.entry
        if stored.revision == number and (is_untitled(entry) or entry.question == question):
            entry = replace(entry, phrasings=(question, *entry.phrasings[1:]))
            change = await sitting.editing(entry, number, "phrasings")
            revision = await library.commit(change) or number
            return await as_saved(sitting, VersionedEntry(change.put[0], revision))
    return None


async def as_saved(sitting: CuratorRequest, stored: VersionedEntry) -> Response:
    entry, wording = stored.entry, sitting.wording
    if entry.status is Status.DRAFT:
        return Response((await shown(sitting, stored),))
    sentence = wording.saved_off if entry.status is Status.OFF else wording.saved
    return sitting.say(about(sentence, entry), entry)


async def _from_thread(
    sitting: CuratorRequest, command: Command, read_thread: ThreadReader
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
    closed = sitting.standing.closed or message.venue is not ChatType.CHANNEL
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
    sitting: CuratorRequest,
    entry: Entry,
    summary: str,
    *,
    private: bool = False,
    answered: Question | None = None,
) -> Response:
    """With `private`, the entry's question helps to find it, and a placeholder heads it."""
    for stored in await sitting.entries_asking(entry.question):
        if stored.entry.status is Status.DRAFT and stored.entry.answer == trim(entry.answer):
            return Response((await shown(sitting, stored),))
        return sitting.say(about(sitting.wording.already_there, stored.entry), stored.entry)
    if private:
        heading = await sitting.library.database.read(private_phrasings.placeholder)
        entry = replace(entry, phrasings=(heading, entry.question))
    change = await sitting.adding(entry)
    [entry] = change.put
    change = replace(change, summary=summary, private_phrasings=entry.phrasings[1:])
    seen = (
        [(answered.id, ReviewStatus.OPEN)]
        if answered and answered.review is ReviewStatus.OPEN
        else []
    )
    # The asker has the expert's reply, and need not be told it again when the draft goes live.
    number = await sitting.library.database.write(
        settlements.settle, change, entry.id, seen, tell=False
    )
    return Response((await shown(sitting, VersionedEntry(entry, number or 0), said_here=True),))


def _holds(entry: Entry, words: list[str]) -> bool:
    text = fold(" ".join((entry.id, entry.topic, entry.answer, *entry.phrasings)))
    return all(word in text for word in words)
