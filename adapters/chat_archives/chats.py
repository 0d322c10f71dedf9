"""What a reader finds in an export."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from bot.messages import Message


@dataclass(frozen=True, slots=True)
class ExportedChats:
    names: Collection[str]
    messages: Iterator[Message]  # read from the export on demand
