"""Outbox rows of schema 0001 do not say what they show. It is worked out, erring towards less."""

from dataclasses import astuple, replace

from bot import actions, post
from bot.actions import ButtonKind, fingerprint
from bot.desk import ChatService
from bot.messages import OutgoingMessage, Readership, ShownEntry
from bot.replies import title
from corpus import log
from corpus.catalog import Catalog
from corpus.entries import INSIDERS
from corpus.records import ChatType, Question, TurnKind

_UNMATCHED = "?"  # no answer's fingerprint, so the answer is written anew


async def described(desk: ChatService, letter: OutgoingMessage) -> OutgoingMessage:
    if letter.entry_id or letter.overwrites:
        return letter
    question = await desk.library.database.read(log.get, letter.question_id or 0)
    catalog = await desk.library.catalog()
    if letter.venue is ChatType.CHANNEL and not (letter.person or letter.replies_to):
        return _for_experts(letter, question, catalog)
    if question is None or question.person != letter.person:
        if not letter.reply.quote and letter.reply.text in astuple(desk.policy.wording):
            return letter
        # A preview, a digest or a link to sign in, which may name any entry.
        readership = Readership.MEMBERS if letter.chat else Readership.CURATORS
        return replace(letter, readership=readership, private=True)
    if letter.reply.quote:  # an expert's reply
        return post.by_direct_message(letter) if letter.venue is ChatType.CHANNEL else letter
    unasked = question.manner is TurnKind.OVERHEARD and not question.thread
    return replace(letter, shows=_shown(letter, question), unasked=unasked)


def _for_experts(
    letter: OutgoingMessage, question: Question | None, catalog: Catalog
) -> OutgoingMessage:
    letter = replace(letter, readership=Readership.EXPERTS)
    if question and letter.tag:  # without the turn before, which may be a heading, or erased
        return replace(letter, reply=replace(letter.reply, quote=question.text))
    text = letter.reply.text.replace("\\", "")
    entries = (stored.entry for stored in catalog.stored.values())
    named = (e for e in entries if not e.is_for(INSIDERS) and title(e).replace("\\", "") in text)
    return replace(letter, shows=tuple(ShownEntry(entry.id) for entry in named))


def _shown(letter: OutgoingMessage, question: Question) -> tuple[ShownEntry, ...]:
    if letter.reply.heading:
        return (ShownEntry(question.entry_id, _UNMATCHED),)
    offered = {fingerprint(entry_id): entry_id for entry_id in question.choices}
    pressed = (actions.parse(button.action) for row in letter.reply.buttons for button in row)
    picks = (action for action in pressed if action and action.verb is ButtonKind.PICK)
    return tuple(ShownEntry(offered.get(action.target, "")) for action in picks)
