"""Telegram Desktop's `result.json`: one chat, or a whole account."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from adapters.chat_archives.json_stream import JsonStream
from adapters.markup import typed
from bot.messages import Message
from corpus.errors import FaqtotumError
from corpus.questions.records import ChatType

MAX_BYTES = 500_000_000
_TOPIC_MESSAGES = 5
_WHOLE_FILE = 0  # the number of the chat in an export of one

_Id = Annotated[int, Field(gt=-(2**63), lt=2**63)]


class _Piece(BaseModel):
    type: str = ""
    text: str = ""
    href: str = ""


class _TelegramPost(BaseModel):
    id: _Id
    type: str = "message"
    action: str = ""
    date: datetime | None = None
    date_unixtime: int | None = None  # older exports have only `date`
    from_id: str | int | None = None
    reply_to_message_id: _Id | None = None
    reply_to_peer_id: str | int | None = None
    text: str | list[str | _Piece] = ""

    @property
    def parent(self) -> int | None:
        """The message of this chat that it replies to. With a peer, the id is another chat's."""
        return None if self.reply_to_peer_id else self.reply_to_message_id


class _Heading(BaseModel):
    name: str | None = None
    type: str = ""
    id: int = 0


class _Outline:
    """What must be known of a chat before its first message can be understood."""

    def __init__(self) -> None:
        self.heading: dict[str, Any] = {}
        self._present = array("q")
        self._parents = array("q")
        self._created: set[int] = set()

    def count(self, post: _TelegramPost) -> None:
        self._present.append(post.id)
        if post.parent:
            self._parents.append(post.parent)
        if post.action == "topic_created":
            self._created.add(post.id)

    def topics(self) -> set[int]:
        """In a forum, every message that replies to nothing else replies to its topic."""
        parents, replies = np.unique(self._parents, return_counts=True)
        # An export of recent months lacks the messages that began the older topics.
        older = np.setdiff1d(parents[replies >= _TOPIC_MESSAGES], self._present)
        return self._created | set(older.tolist())


def read(path: Path, wanted: Collection[str]) -> tuple[set[str], Iterator[Message]]:
    if path.stat().st_size > MAX_BYTES:
        raise FaqtotumError(f"{path} is over {MAX_BYTES // 10**6} MB. Export a shorter period.")
    outlines: defaultdict[int, _Outline] = defaultdict(_Outline)
    single = False
    for number, key, stream in _fields(path):
        if key == "messages":
            single |= number == _WHOLE_FILE
            for post in _posts(stream):
                outlines[number].count(post)
        elif key in _Heading.model_fields:
            outlines[number].heading[key] = stream.value()
        else:
            stream.skip()
    names, chosen = set(), {}
    for number in [_WHOLE_FILE] if single else outlines.keys() - {_WHOLE_FILE}:
        chat = _Heading.model_validate(outlines[number].heading)
        name = chat.name or str(chat.id)
        by_default = single or "group" in chat.type  # an account also holds personal chats
        if name.casefold() in wanted or (by_default and not wanted):
            names.add(name)
            chosen[number] = (chat, outlines[number].topics())
    return names, _messages(path, chosen)


def _fields(path: Path) -> Iterator[tuple[int, str, JsonStream]]:
    """Each chat's number and keys, with the stream standing at that key's value."""
    with path.open(encoding="utf-8-sig") as file:
        stream = JsonStream(file)
        for key in stream.members():
            if key == "chats":
                yield from _fields_of_account(stream)
            else:
                yield _WHOLE_FILE, key, stream


def _fields_of_account(stream: JsonStream) -> Iterator[tuple[int, str, JsonStream]]:
    for key in stream.members():
        if key == "list":
            for number, _ in enumerate(stream.items(), _WHOLE_FILE + 1):
                yield from ((number, name, stream) for name in stream.members())
        else:
            stream.skip()


def _posts(stream: JsonStream) -> Iterator[_TelegramPost]:
    return (_TelegramPost.model_validate(stream.value()) for _ in stream.items())


def _messages(path: Path, chats: Mapping[int, tuple[_Heading, set[int]]]) -> Iterator[Message]:
    for number, key, stream in _fields(path):
        if key == "messages" and number in chats:
            yield from filter(None, (_message(post, *chats[number]) for post in _posts(stream)))
        else:
            stream.skip()


def _message(post: _TelegramPost, chat: _Heading, topics: set[int]) -> Message | None:
    text = _text(post).strip()
    if post.type == "service" or not text:
        return None
    in_topic = post.parent in topics
    parent = str(post.parent or "")
    return Message(
        platform="telegram",
        chat=f"{chat.name} {chat.id}",
        person=str(post.from_id or ""),
        id=str(post.id),
        text=text,
        venue=ChatType.CHANNEL if chat.type.startswith("public_") else ChatType.DIRECT,
        addressed=False,
        thread=parent if in_topic else "",
        forum=in_topic,
        replies_to="" if in_topic else parent,
        sent_at=post.date_unixtime or (post.date.timestamp() if post.date else 0),
    )


def _text(post: _TelegramPost) -> str:
    return "".join(map(_markdown, [post.text] if isinstance(post.text, str) else post.text))


def _markdown(piece: str | _Piece) -> str:
    if isinstance(piece, str):
        return piece
    if piece.type == "pre":
        return typed.code_block(piece.text, " ", " ")
    if piece.href:
        return typed.link(piece.text, piece.href)
    return typed.code(piece.text) if piece.type == "code" else piece.text
