"""Telegram Desktop's `result.json`: one chat, or a whole account."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field

from adapters.markup import typed
from bot.messages import Message
from corpus.errors import FaqtotumError
from corpus.records import Venue

MAX_BYTES = 500_000_000
_TOPIC_MESSAGES = 5


class _Piece(BaseModel):
    type: str = ""
    text: str = ""
    href: str = ""


class _Post(BaseModel):
    id: int
    type: str = "message"
    action: str = ""
    date: datetime | None = None
    date_unixtime: int | None = None  # older exports have only `date`
    from_id: str | int | None = None
    reply_to_message_id: int | None = None
    text: str | list[str | _Piece] = ""


class _Chat(BaseModel):
    name: str | None = None
    type: str = ""
    id: int = 0
    messages: list[_Post] | None = None


class _Chats(BaseModel):
    chats: list[_Chat] = Field(default_factory=list, alias="list")


class _Export(_Chat):
    chats: _Chats = Field(default_factory=_Chats)


def read(path: Path, wanted: Collection[str]) -> dict[str, list[Message]]:
    if path.stat().st_size > MAX_BYTES:
        raise FaqtotumError(f"{path} is over {MAX_BYTES // 10**6} MB. Export a shorter period.")
    export = _Export.model_validate_json(path.read_bytes().removeprefix(BOM_UTF8))
    found: dict[str, list[Message]] = {}
    for chat in export.chats.chats if export.messages is None else [export]:
        name = chat.name or str(chat.id)
        # A whole account also holds its owner's personal chats.
        if name.casefold() in wanted if wanted else chat is export or "group" in chat.type:
            found.setdefault(name, []).extend(_messages(chat))
    return found


def _messages(chat: _Chat) -> Iterator[Message]:
    posts = chat.messages or []
    topics = _topics(posts)
    for post in posts:
        if post.type == "service" or not (text := _text(post).strip()):
            continue
        in_topic, parent = post.reply_to_message_id in topics, str(post.reply_to_message_id or "")
        yield Message(
            "telegram",
            f"{chat.name} {chat.id}",
            str(post.from_id or ""),
            str(post.id),
            text,
            Venue.CHANNEL,
            addressed=False,
            thread=parent if in_topic else "",
            forum=in_topic,
            replies_to="" if in_topic else parent,
            sent_at=post.date_unixtime or (post.date.timestamp() if post.date else 0),
        )


def _topics(posts: Sequence[_Post]) -> set[int]:
    """In a forum, every message that replies to nothing else replies to its topic."""
    created = {post.id for post in posts if post.action == "topic_created"}
    # An export of recent months lacks the messages that began the older topics.
    present = {post.id for post in posts}
    replies = Counter(post.reply_to_message_id for post in posts)
    busy = {parent for parent, count in replies.items() if parent and count >= _TOPIC_MESSAGES}
    return created | (busy - present)


def _text(post: _Post) -> str:
    return "".join(map(_markdown, [post.text] if isinstance(post.text, str) else post.text))


def _markdown(piece: str | _Piece) -> str:
    if isinstance(piece, str):
        return piece
    if piece.type == "pre":
        return typed.code_block(piece.text, " ", " ")
    if piece.href:
        return typed.link(piece.text, piece.href)
    return typed.code(piece.text) if piece.type == "code" else piece.text
