"""Outgoing messages as Telegram messages in HTML."""

import re
from functools import partial
from typing import Any

from telegram.constants import ParseMode
from telegram.error import BadRequest, ChatMigrated

from adapters.markup.fallback_text import spelled_out
from adapters.markup.html import to_html
from adapters.markup.split import Chunk, Limits, split_reply
from adapters.platform import Payload, PermanentError
from adapters.telegram.api import TelegramApi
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
_BAD_MARKUP = re.compile(r"entit(y|ies)|\burl\b", re.IGNORECASE)


def destination(outgoing: OutgoingMessage) -> str:
    """The chat to write to; blank if the message is private and its reader has no name."""
    hidden = outgoing.private and outgoing.venue is not ChatType.DIRECT
    return outgoing.person if hidden or not outgoing.chat else outgoing.chat


def render(outgoing: OutgoingMessage) -> list[Payload]:
    chat = destination(outgoing)
    parts = [_message(chunk, chat) for chunk in split_reply(outgoing.reply, LIMITS)]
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


async def overwrite(api: TelegramApi, part: Payload) -> str:
    """Never follows a move: in the new chat, the same id is another message's."""
    try:
        with api.calling():
            await api.bot.edit_message_text(
                part["html"], int(part["chat"]), part["overwrites"], parse_mode=ParseMode.HTML
            )
    except ChatMigrated:
        raise PermanentError("the message is in a group that has since moved") from None
    return str(part["overwrites"])


async def send(api: TelegramApi, chat: str, part: Payload) -> str:
    """`chat` is the part's own, or the one that it has moved to."""
    options = dict(part["options"])
    if chat != part["chat"]:  # the new chat numbers its messages afresh
        options.pop("reply_parameters", None)
    post = partial(api.bot.send_message, int(chat), api_kwargs=options)
    with api.calling():
        try:
            sent = await post(part["html"], ParseMode.HTML)
        except BadRequest as error:
            if not _BAD_MARKUP.search(error.message):
                raise
            sent = await post(spelled_out(part["spans"]))
    return str(sent.message_id)


def _message(chunk: Chunk, chat: str) -> Payload:
    html = to_html(chunk.spans)
    options: dict[str, Any] = {"link_preview_options": {"is_disabled": True}}
    if chunk.rows:
        options["reply_markup"] = {
            "inline_keyboard": [
                [{"text": button.label, "callback_data": button.action} for button in row]
                for row in chunk.rows
            ]
        }
    return {"chat": chat, "html": html, "spans": chunk.spans, "options": options}
