"""What curators set while the bot runs: channel modes, audiences and options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, delete, select, update

from corpus.records import Mode
from corpus.schema.base import replace_rows, upsert
from corpus.schema.catalog import audiences, channels, moves, options

Place = tuple[str, str]  # a platform, and a chat or user group on it


@dataclass(frozen=True, slots=True)
class Configuration:
    modes: Mapping[Place, Mode] = field(default_factory=dict)
    audiences: Mapping[Place, frozenset[str]] = field(default_factory=dict)
    moves: Mapping[Place, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)

    def mode(self, platform: str, chat: str) -> Mode:
        return self.modes.get((platform, chat), Mode.MENTION)


def load(connection: Connection) -> Configuration:
    named: dict[Place, frozenset[str]] = {}
    for name, platform, target in connection.execute(select(audiences)):
        named[platform, target] = named.get((platform, target), frozenset()) | {name}
    return Configuration(
        {(row.platform, row.chat): Mode(row.mode) for row in connection.execute(select(channels))},
        named,
        {(row.platform, row.chat): row.new_chat for row in connection.execute(select(moves))},
        {row.name: row.value for row in connection.execute(select(options))},
    )


def set_mode(connection: Connection, platform: str, chat: str, mode: Mode) -> None:
    replace_rows(connection, channels, [{"platform": platform, "chat": chat, "mode": mode}])


def set_option(connection: Connection, name: str, value: Any) -> None:
    replace_rows(connection, options, [{"name": name, "value": value}])


def add_to_audience(connection: Connection, name: str, platform: str, target: str) -> None:
    row = {"name": name, "platform": platform, "target": target}
    connection.execute(upsert(connection, audiences).on_conflict_do_nothing(), row)


def remove_from_audience(connection: Connection, name: str, platform: str, target: str) -> bool:
    query = delete(audiences).filter_by(name=name, platform=platform, target=target)
    return connection.execute(query).rowcount > 0


def move_chat(connection: Connection, platform: str, chat: str, new_chat: str) -> None:
    """Record a chat's new id, and carry its mode and audiences over."""
    current = load(connection)
    if current.moves.get((platform, chat)) == new_chat:
        return
    replace_rows(connection, moves, [{"platform": platform, "chat": chat, "new_chat": new_chat}])
    if (platform, new_chat) not in current.modes:
        moved = update(channels).filter_by(platform=platform, chat=chat)
        connection.execute(moved.values(chat=new_chat))
    for name in current.audiences.get((platform, chat), ()):
        remove_from_audience(connection, name, platform, chat)
        add_to_audience(connection, name, platform, new_chat)
