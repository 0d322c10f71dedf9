"""What a chat platform must offer for `serve` to run it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from aiohttp import web

from bot.messages import Event, Message, OutgoingMessage, SenderInfo

# Returns once the events are safely stored, and raises if they are not: acknowledge only after it.
EventSink = Callable[[Sequence[Event]], Awaitable[None]]

Payload = dict[str, Any]  # one message of a reply, ready for the platform's API


class TransientError(Exception):
    """The send failed for now: the platform is down, throttling, or refuses the token."""

    def __init__(self, reason: str, after: float | None = None, *, uncertain: bool = False) -> None:
        super().__init__(reason)
        self.after = after  # seconds, where the platform says how long
        self.uncertain = uncertain  # the platform may have taken it without saying so


class PermanentError(Exception):
    """The send can never succeed, as when the person has blocked the bot."""


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: int


@dataclass(frozen=True, slots=True)
class CheckResult:
    ok: bool
    text: str  # what was checked or, if not ok, what to fix


class Platform(Protocol):
    name: str
    account: str  # the bot's id, where message ids are unique only for one bot
    exclusive: bool  # only one process at a time may listen
    overall_rate: Rate | None

    async def start(self) -> None:
        """Check the tokens, raising `FaqtotumError` for a bad one and `RetryError` in an outage."""

    async def listen(self) -> None:
        """Feed the inlet until cancelled, reconnecting as needed."""

    async def catch_up(self) -> None:
        """Feed the inlet what was lost to downtime. One process calls this again and again."""

    def routes(self) -> list[web.RouteDef]:
        """Where the platform posts events, if it does. They refuse events until `start` ends."""

    async def close(self) -> None: ...

    async def sender_info(self, message: Message) -> SenderInfo:
        """Look up the sender and the chat, from a cache where possible. Never raises.

        Whatever any process has stored by now counts, so this waits while the database is down.
        """

    async def read_thread(self, chat: str, thread: str) -> list[Message]:
        """What people wrote there, oldest first, or raise `RetryError` or `RefusedError`."""

    def moved(self, chat: str, new_chat: str) -> None:
        """Follow a stored `Move`. Telling of the same one again does no harm."""

    def render(self, outgoing: OutgoingMessage) -> list[Payload]: ...

    def rate(self, outgoing: OutgoingMessage) -> Rate:
        """How fast the letter's chat may be written to."""

    async def send(self, part: Payload) -> str:
        """Try once and return the new message's id, or raise `RetryError` or `RefusedError`."""

    def trouble(self) -> str:
        """Why the platform is unusable right now; blank when it is well."""

    async def diagnose(self) -> list[CheckResult]:
        """Check tokens, scopes and modes, for `faqtotum doctor`."""
