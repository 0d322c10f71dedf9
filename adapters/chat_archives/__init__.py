"""Reading the history that Slack and Telegram export, as the bot's own messages."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from pydantic import ValidationError

from adapters.chat_archives import slack, telegram
from bot.messages import Message
from corpus.errors import FaqtotumError

_EXPECTED = "Give the ZIP that Slack exports, or the result.json of Telegram Desktop."


def read_history(path: Path, chats: Collection[str] = ()) -> Iterator[Message]:
    """What people wrote in the named chats or, by default, in all that are not private.

    The export is read as the messages are taken, each chat's oldest first. Only a public
    chat's come as a channel's; those of any other come as direct messages.
    """
    wanted = {name.removeprefix("#").casefold() for name in chats}
    try:
        names, messages = _chats_in(path, wanted)
        _check_chats(path, names, wanted)
        yield from messages
    except OSError as error:
        raise FaqtotumError(f"{path}: {error.strerror}. Check the path.") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise FaqtotumError(f"{path} is damaged or has a password. Export it again.") from None
    except ValueError as error:
        problem = _first_problem(error) if isinstance(error, ValidationError) else error
        name = "".join(f", {note}" for note in getattr(error, "__notes__", ()))
        raise FaqtotumError(f"{path}{name} cannot be read ({problem}). {_EXPECTED}") from None


def _chats_in(path: Path, wanted: Collection[str]) -> tuple[set[str], Iterator[Message]]:
    """The names of the chats that were found, and their messages."""
    if (path / "result.json").is_file():
        return telegram.read(path / "result.json", wanted)
    if path.is_dir():
        return slack.read_folder(path, wanted)
    if path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        return slack.read_archive(path, wanted)
    return telegram.read(path, wanted)


def _check_chats(path: Path, found: Collection[str], wanted: set[str]) -> None:
    for name in sorted(wanted - {chat.casefold() for chat in found}):
        raise FaqtotumError(f"{path} has no chat named {name!r}. Check --channel.")
    if not found:
        raise FaqtotumError(
            f"{path} holds no public channel or group. {_EXPECTED} "
            "Name a private one with --channel."
        )


def _first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return f"{where}: {first['msg']}" if where else first["msg"]
