"""Messages and letters as rows of the inbox and the outbox."""

import time
from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from bot.cases import Response
from bot.messages import Letter, Message, Reply
from corpus.curation import relay_key
from corpus.ledger import Booking
from corpus.queues import Item
from corpus.records import Question, Venue

_MESSAGE = TypeAdapter(Message)
_LETTER = TypeAdapter(Letter)


def inbox_item(message: Message) -> Item:
    """In its sender's lane, so that one person's messages are answered in order."""
    lane = f"{message.platform} {message.person or message.chat}"
    body = _MESSAGE.dump_json(message, exclude_defaults=True).decode()
    return Item(time.time(), lane, message.platform, message.chat, message.person, message.id, body)


def outbox_items(letters: Iterable[Letter]) -> list[Item]:
    """Each in its chat's lane, so that a throttled chat holds up no other."""
    return [
        Item(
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


def message_in(item: Item) -> Message:
    return _MESSAGE.validate_json(item.body)


def letter_in(item: Item) -> Letter:
    return _LETTER.validate_json(item.body)


def recipient(letter: Letter) -> Message:
    """The letter's addressee and chat, in the form that access is looked up by."""
    venue = letter.venue if letter.chat else Venue.DIRECT
    return Message(letter.platform, letter.chat or letter.person, letter.person, "", venue=venue)


def later_letter(question: Question, reply: Reply) -> Letter:
    """To someone who asked a while ago: under their question, unless that went private."""
    letter = Letter(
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


def by_direct_message(letter: Letter) -> Letter:
    """Not as a hidden message in the channel: Slack drops those for someone who is offline.

    A command's reply with no route goes directly, and still names the chat that gives the rights.
    """
    return replace(letter, venue=Venue.COMMAND, route="", private=True)


def booking(message: Message, response: Response, source: Item | None = None) -> Booking:
    """Without an inbox row as `source`, the caller shows the letters itself."""
    letters = outbox_items(response.letters) if source else []
    erase = (message.platform, message.person) if response.erase and message.person else None
    return Booking(
        source,
        response.logged,
        response.amended,
        letters,
        erase,
        message.sent_at,
        message.recovered,
    )


def _source(letter: Letter) -> str:
    """What takes the letter with it when deleted. Later news is not the reply to a message."""
    if letter.relays:
        return relay_key(letter.relays)
    return "" if letter.entry_id else letter.replies_to


def _destination(letter: Letter) -> str:
    aside = letter.private or letter.venue is Venue.COMMAND or not letter.chat
    return letter.person if aside else letter.chat
