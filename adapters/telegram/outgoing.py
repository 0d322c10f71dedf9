"""Letters as Telegram messages in HTML."""

import re
from typing import Any

from adapters.markup.html import to_html
from adapters.markup.split import Chunk, Limits, split_reply
from adapters.platform import Payload
from bot.messages import OutgoingMessage
from corpus.questions.records import ChatType

LIMITS = Limits(
    size=4096,
    marks=100,
    label=64,
    buttons_in_row=8,
    buttons=40,
    # Telegram silently drops other links, even to a host with no dot such as localhost.
    # One to tg://user would notify that person.
    links=re.compile(r"https?://[^/?#\s]+\.[^/?#\s]|tg://(?!user\b)", re.IGNORECASE),
    mentions=re.compile(r"((?<![^\W_])@\w+|(?<![\w/])/\w+(?:@\w+)?)"),
    profiles="https://t.me/",
)


def destination(outgoing: OutgoingMessage) -> str:
    """The chat to write to; blank if the letter is private and its reader has no name."""
    hidden = outgoing.private and outgoing.venue is not ChatType.DIRECT
    return outgoing.person if hidden or not outgoing.chat else outgoing.chat


def render(outgoing: OutgoingMessage) -> list[Payload]:
    chat = destination(outgoing)
    parts = [_message(page, chat) for page in split_reply(outgoing.reply, LIMITS)]
    if chat != outgoing.chat:
        return parts
    if outgoing.overwrites:
        return [parts[0] | {"overwrites": int(outgoing.overwrites)}]
    if outgoing.thread:
        for part in parts:
            part["options"]["message_thread_id"] = int(outgoing.thread)
    if outgoing.venue is ChatType.CHANNEL and outgoing.replies_to.isdecimal():
        parts[0]["options"]["reply_parameters"] = {
            "message_id": int(outgoing.replies_to),
            "allow_sending_without_reply": True,
        }
    return parts


def _message(page: Chunk, chat: str) -> Payload:
    html = to_html(page.spans)
    options: dict[str, Any] = {"link_preview_options": {"is_disabled": True}}
    if page.rows:
        options["reply_markup"] = {
            "inline_keyboard": [
                [{"text": button.label, "callback_data": button.action} for button in row]
                for row in page.rows
            ]
        }
    return {"chat": chat, "html": html, "spans": page.spans, "options": options}
