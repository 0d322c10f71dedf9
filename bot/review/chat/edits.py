"""Adding an entry and correcting an answer: first shown, then saved by a button."""

import asyncio
from dataclasses import replace

from bot.actions import ButtonKind, CallbackData
from bot.cases import Response
from bot.decision import decide
from bot.messages import Reply
from bot.replies import title
from bot.review import notices
from bot.review.chat import drafts, gate
from bot.review.chat.commands import Command
from bot.review.chat.sitting import CuratorRequest, about, one_button, paragraphs
from bot.wording import fill
from corpus import curation
from corpus.catalog import VersionedEntry
from corpus.commits import Change
from corpus.entries import Entry, Status
from corpus.markdown import as_blocks
from corpus.records import Outcome


async def add(sitting: CuratorRequest, command: Command) -> Response:
    wording = sitting.wording
    for stored in await sitting.entries_asking(command.subject):
        return sitting.say(about(wording.already_there, stored.entry), stored.entry)
    change = await sitting.adding(Entry("", (command.subject,), command.answer))
    [entry] = change.put
    nearest, answers = await _nearest(sitting, command.subject)
    rivals = nearest if answers else []
    text = paragraphs(
        about(wording.proposed_entry, entry), *(about(wording.answered_by, e) for e in rivals)
    )
    return await _propose(sitting, change, text, entry.answer, *rivals)


async def correct(sitting: CuratorRequest, command: Command) -> Response:
    wording = sitting.wording
    meant, sure = await _meant(sitting, command.subject)
    stored = (await sitting.library.catalog()).stored.get(meant[0].id) if sure else None
    if stored is None:
        listed = "\n".join(f"{entry.id}: {title(entry)}" for entry in meant)
        return Response((sitting.letter(Reply(wording.which_entry, quote=listed), *meant),))
    old = stored.entry
    if old.slot:
        return sitting.say(wording.has_values)
    text = paragraphs(
        about(wording.proposed_answer, old), wording.variants_stay if old.variants else ""
    )
    quote = fill(wording.old_and_new, old=as_blocks(old.answer), new=as_blocks(command.answer))
    change = await sitting.editing(replace(old, answer=command.answer), stored.revision, "answer")
    return await _propose(sitting, change, text, quote)


async def save(sitting: CuratorRequest, action: CallbackData) -> Response:
    library, wording = sitting.library, sitting.wording
    proposal = await library.database.read(curation.get_proposal, action.question_id)
    if proposal is None:
        return sitting.say(wording.expired)
    entry = proposal.entry
    present = (await library.catalog()).stored.get(entry.id)
    if present is None or present.entry != entry:
        if proposal.revision:
            change = await sitting.editing(entry, proposal.revision, "answer")
        else:
            change = await sitting.adding(entry)
        summary = f"{'Correct' if proposal.revision else 'Add'} {entry.id} in a chat"
        number = await library.commit(replace(change, summary=summary))
        present = VersionedEntry(entry, number or proposal.revision)

    if entry.status is not Status.LIVE:
        return await drafts.as_saved(sitting, present)
    reply = Reply(about(wording.saved, entry))
    if people := len(await notices.misinformed(library, entry.id)):
        text = paragraphs(reply.text, fill(wording.misinformed, count=people))
        reply = Reply(text, buttons=one_button(wording.tell_label, ButtonKind.TELL, 0, entry))
    return Response((sitting.letter(reply, entry),))


async def tell(sitting: CuratorRequest, action: CallbackData) -> Response:
    wording = sitting.wording
    stored = await sitting.pressed_entry(action)
    if stored is None or stored.entry.status is not Status.LIVE:
        return sitting.say(wording.expired)
    people = await notices.send_correction(
        sitting.library, sitting.desk.policy, stored.entry.id, sitting.curator
    )
    return sitting.say(
        fill(wording.correction_sent, count=people) if people else wording.nobody_to_tell
    )


async def _propose(
    sitting: CuratorRequest, change: Change, text: str, quote: str, *also_named: Entry
) -> Response:
    [entry], number = change.put, gate.number_of(sitting.message)
    impact = await sitting.impact(change)
    proposal = VersionedEntry(entry, change.expected[entry.id])
    await sitting.library.database.write(curation.propose, number, proposal)
    button = one_button(sitting.wording.save_label, ButtonKind.SAVE, number)
    reply = Reply(paragraphs(text, impact), title(entry), quote, button, quote_is_markdown=True)
    return Response((sitting.letter(reply, entry, *also_named),))


async def _meant(sitting: CuratorRequest, subject: str) -> tuple[list[Entry], bool]:
    """The entries that an id or a question may stand for, and whether it surely is the first."""
    if stored := (await sitting.library.catalog()).stored.get(subject.strip("`")):
        return [stored.entry], True
    if same := await sitting.entries_asking(subject):
        return [stored.entry for stored in same], len(same) == 1
    return await _nearest(sitting, subject)


async def _nearest(sitting: CuratorRequest, question: str) -> tuple[list[Entry], bool]:
    """The entry that answers the question or else the nearest ones, and which of the two it is."""
    responder = await sitting.desk.responder()
    match = await asyncio.to_thread(
        responder.snapshot.matcher.match, question, thresholds=responder.thresholds
    )
    answers = decide(match, responder.thresholds) is Outcome.ANSWER
    return [each.entry for each in match.candidates[: 1 if answers else 3]], answers
