"""Letters as Telegram messages in HTML."""

import re
from html import escape
from itertools import groupby
from typing import Any

from adapters.markup.pages import Limits, Page, paginate
from adapters.markup.spans import Span
from adapters.platform import Part
from bot.messages import Letter
from corpus.records import Venue

LIMITS = Limits(
    size=4096,
    marks=100,
    label=64,
    buttons_in_row=8,
    buttons=40,
    # Telegram silently drops other links, even to a host with no dot such as localhost.
    links=re.compile(r"https?://[^/?#\s]+\.[^/?#\s]|tg://", re.IGNORECASE),
    mentions=re.compile(r"((?<![^\W_])@\w+|(?<![\w/])/\w+(?:@\w+)?)"),
)
_TAGS = {"bold": "b", "italic": "i", "strike": "s", "code": "code"}
_FRAMES = {"": "", "quote": "blockquote", "pre": "pre"}


def destination(letter: Letter) -> str:
    """The chat to write to; blank if the letter is private and its reader has no name."""
    hidden = letter.private and letter.venue is not Venue.DIRECT
    return letter.person if hidden or not letter.chat else letter.chat


def render(letter: Letter) -> list[Part]:
    chat = destination(letter)
    parts = [_message(page, chat) for page in paginate(letter.reply, LIMITS)]
    if chat != letter.chat:
        return parts
    if letter.overwrites:
        return [parts[0] | {"overwrites": int(letter.overwrites)}]
    if letter.thread:
        for part in parts:
            part["options"]["message_thread_id"] = int(letter.thread)
    if letter.venue is Venue.CHANNEL and letter.replies_to.isdecimal():
        parts[0]["options"]["reply_parameters"] = {
            "message_id": int(letter.replies_to),
            "allow_sending_without_reply": True,
        }
    return parts


def _message(page: Page, chat: str) -> Part:
    html = "".join(
        _tagged(_FRAMES[frame], "".join(map(_html, run)))
        for frame, run in groupby(page.spans, key=lambda span: span.frame)
    )
    options: dict[str, Any] = {"link_preview_options": {"is_disabled": True}}
    if page.rows:
        options["reply_markup"] = {
            "inline_keyboard": [
                [{"text": button.label, "callback_data": button.action} for button in row]
                for row in page.rows
            ]
        }
    return {"chat": chat, "html": html, "spans": page.spans, "options": options}


def _html(span: Span) -> str:
    html = escape(span.text, quote=False)
    # Code can be neither styled nor linked, and the link matters more.
    code = "code" in span.styles and not span.link
    for style in ["code"] if code else sorted(span.styles - {"code"}):
        html = _tagged(_TAGS[style], html)
    if not span.link:
        return html
    target = escape(span.link, quote=False).replace('"', "&quot;")
    return f'<a href="{target}">{html}</a>'


def _tagged(tag: str, html: str) -> str:
    return f"<{tag}>{html}</{tag}>" if tag else html
