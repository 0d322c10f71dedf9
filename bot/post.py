"""Messages and letters as rows of the inbox and the outbox."""

import time
from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from bot.cases import Response
from bot.messages import Message, OutgoingMessage, Reply
from corpus.curation import relay_key
from corpus.ledger import TurnResult
from corpus.queues import QueueRow
from corpus.records import ChatType, Question

_MESSAGE = TypeAdapter(Message)
_LETTER = TypeAdapter(OutgoingMessage)


def inbox_row(message: Message) -> QueueRow:
    """In its sender's lane, so that one person's messages are answered in order."""
    lane = f"{message.platform} {message.person or message.chat}"
    body = _MESSAGE.dump_json(message, exclude_defaults=True).decode()
    return QueueRow(
        time.time(), lane, message.platform, message.chat, message.person, message.id, body
    )


def outbox_rows(letters: Iterable[OutgoingMessage]) -> list[QueueRow]:
    """Each in its chat's lane, so that a throttled chat holds up no other."""
    return [
        QueueRow(
            time.time(),
            f"{letter.platform} {_destination(letter)}",
            letter.platform,
            letter.chat,
            letter.person,
            _source(letter),
            _LETTER.dump_json(replace(letter, described=True), exclude_defaults=True).decode(),
            letter.question_id,
        )
        for letter in letters
    ]


def incoming_in(item: QueueRow) -> Message:
    return _MESSAGE.validate_json(item.body)


def outgoing_in(item: QueueRow) -> OutgoingMessage:
    return _LETTER.validate_json(item.body)


def recipient(letter: OutgoingMessage) -> Message:
    """The letter's addressee and chat, in the form that access is looked up by."""
    venue = letter.venue if letter.chat else ChatType.DIRECT
    return Message(letter.platform, letter.chat or letter.person, letter.person, "", venue=venue)


def later_message(question: Question, reply: Reply) -> OutgoingMessage:
    """To someone who asked a while ago: under their question, unless that went private."""
    letter = OutgoingMessage(
        question.platform,
        question.chat,
        question.person,
        reply,
        question.venue,
        question.thread,
        question.message_id,
        question_id=question.id,
    )
    return by_direct_message(letter) if question.went_private else letter


def by_direct_message(letter: OutgoingMessage) -> OutgoingMessage:
    """Not as a hidden message in the channel: Slack drops those for someone who is offline.

    A command's reply with no route goes directly, and still names the chat that gives the rights.
    """
    return replace(letter, venue=ChatType.COMMAND, route="", private=True)


def turn_result(message: Message, response: Response, source: QueueRow | None = None) -> TurnResult:
    """Without an inbox row as `source`, the caller shows the letters itself."""
    letters = outbox_rows(response.letters) if source else []
    erase = (message.platform, message.person) if response.erase and message.person else None
    return TurnResult(
        source,
        response.logged,
        response.amended,
        letters,
        erase,
        message.sent_at,
        message.recovered,
    )


def _source(letter: OutgoingMessage) -> str:
    """What takes the letter with it when deleted. Later news is not the reply to a message."""
    if letter.relays:
        return relay_key(letter.relays)
    return "" if letter.entry_id else letter.replies_to


def _destination(letter: OutgoingMessage) -> str:
    aside = letter.private or letter.venue is ChatType.COMMAND or not letter.chat
    return letter.person if aside else letter.chat
