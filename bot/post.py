"""Messages and letters as rows of the inbox and the outbox."""

import time
from collections.abc import Iterable

from pydantic import TypeAdapter

from bot.cases import Response
from bot.messages import Letter, Message
from corpus.ledger import Booking
from corpus.queues import Item
from corpus.records import Venue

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
            "" if letter.entry_id else letter.replies_to,  # later news is not the reply to it
            _LETTER.dump_json(letter, exclude_defaults=True).decode(),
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


def _destination(letter: Letter) -> str:
    aside = letter.private or letter.venue is Venue.COMMAND or not letter.chat
    return letter.person if aside else letter.chat
