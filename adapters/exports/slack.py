"""A Slack export: `channels.json`, and a folder for each channel with a JSON file for each day."""

import json
import zipfile
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from adapters.slack.incoming import Names, to_message
from bot.messages import Message
from corpus.errors import FaqtotumError

MAX_FILE_BYTES = 100_000_000
MAX_BYTES = 4_000_000_000
_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].json"
_NO_BOT = "-"  # no user has this id, so nothing counts as a mention of the bot

Parsed = TypeVar("Parsed")


class _Named(BaseModel):
    """A channel or a user."""

    id: str = ""
    name: str = ""


class _Post(BaseModel):
    ts: Annotated[str, Field(pattern=r"^\d{1,11}(\.\d+)?$")] | None = None
    text: str | None = None
    user: str | None = None
    thread_ts: str | None = None
    subtype: str | None = None
    bot_id: str | None = None


_NAMED = TypeAdapter(list[_Named])
_POSTS = TypeAdapter(list[_Post])


def read_archive(path: Path, wanted: Collection[str]) -> dict[str, list[Message]]:
    with zipfile.ZipFile(path) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist()}
        return _read(path, sizes, archive.read, wanted)


def read_folder(path: Path, wanted: Collection[str]) -> dict[str, list[Message]]:
    files = (*path.glob("*.json"), *path.glob("*/*.json"))
    sizes = {file.relative_to(path).as_posix(): file.stat().st_size for file in files}
    return _read(path, sizes, lambda name: (path / name).read_bytes(), wanted)


def _read(
    export: Path, sizes: Mapping[str, int], load: Callable[[str], bytes], wanted: Collection[str]
) -> dict[str, list[Message]]:
    def parse(shape: TypeAdapter[Parsed], name: str) -> Parsed:
        try:
            # Pydantic's own parser refuses a whole file for half an emoji in a cut-off preview.
            return shape.validate_python(json.loads(load(name)))
        except ValueError as error:
            error.add_note(name)
            raise

    paths = {name: PurePosixPath(_as_utf8(name).replace("\\", "/")) for name in sorted(sizes)}
    days = [name for name, path in paths.items() if path.match(f"*/{_DAY}")]
    lists = [name for name, path in paths.items() if path.name == "channels.json"]
    users = [name for name, path in paths.items() if path.name == "users.json"]
    read = [sizes[name] for name in (*days, *lists, *users)]
    if max(read, default=0) > MAX_FILE_BYTES or sum(read) > MAX_BYTES:
        raise FaqtotumError(
            f"{export} holds over {MAX_BYTES // 10**9} GB, or a file of over "
            f"{MAX_FILE_BYTES // 10**6} MB. Export a shorter period."
        )
    # Private channels and direct messages are listed in other files.
    public = {channel.name.casefold() for name in lists for channel in parse(_NAMED, name)}
    names = {user.id: user.name for name in users for user in parse(_NAMED, name)}
    found: dict[str, list[Message]] = {}
    for name in days:
        chat = paths[name].parent.name
        if chat.casefold() in (wanted or public):
            posts = (_message(post, chat, names) for post in parse(_POSTS, name))
            found.setdefault(chat, []).extend(filter(None, posts))
    return found


def _as_utf8(name: str) -> str:
    """An archive that does not flag its names as UTF-8 has them read as code page 437."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name


def _message(post: _Post, chat: str, names: Names) -> Message | None:
    if not (post.ts and post.text and post.user):
        return None
    message = to_message(post.model_dump(exclude_none=True), "", _NO_BOT, names)
    return message and replace(message, chat=chat)
