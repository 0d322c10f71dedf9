"""Reads from Slack's history what was said while nobody listened, and feeds it to the sink.

The inbox takes each message once, so reading one twice does no harm.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from aiolimiter import AsyncLimiter

from adapters.delivery.retry import backoff, retry, retry_on_outage
from adapters.delivery.tasks import Task, cancel_all
from adapters.platform import EventSink, PermanentError, TransientError
from adapters.slack import history
from adapters.slack.api import Json, SlackApi
from adapters.slack.incoming import NAME
from bot.messages import Event, Message
from corpus.db.database import Database
from corpus.delivery import gaps
from corpus.delivery.gaps import Gap
from corpus.errors import StoreError
from corpus.review import active_chats

CHATS_A_MINUTE = 40  # Slack allows 50 calls; the rest are for people who write meanwhile
CHATS_AT_ONCE = 20  # their messages are put in order together, and the progress is stored
RETRY_SECONDS = 15
_WAIT_SECONDS = 1  # of the three that Slack allows for an acknowledgement
_MOST_EARLY_READS = 10

logger = logging.getLogger(__name__)


class CatchUp:
    def __init__(
        self,
        api: SlackApi,
        database: Database,
        translate: Callable[[Json], Awaitable[Event | None]],
        sink: EventSink,
    ) -> None:
        self._api = api
        self._database = database
        self._translate = translate
        self._sink = sink
        self._rate = AsyncLimiter(CHATS_A_MINUTE, 60)
        self._early: dict[str, Task] = {}

    async def read_all(self) -> None:
        """Read every chat for the gaps known now. After a failure, it goes on where it was."""
        await retry(self._read_chats, pause=_pause)

    async def read_early(self, chat: str) -> None:
        """Put what a chat has missed ahead of its new message, if that can be done at once."""
        if chat not in self._early and len(self._early) < _MOST_EARLY_READS:
            self._early[chat] = asyncio.create_task(self._read_one(chat))
            self._early[chat].add_done_callback(lambda _: self._early.pop(chat))
        if chat in self._early:
            await asyncio.wait([self._early[chat]], timeout=_WAIT_SECONDS)

    async def close(self) -> None:
        await cancel_all(self._early.values())

    async def _read_one(self, chat: str) -> None:
        with suppress(TransientError, StoreError):  # then it is read in its turn
            unread = await self._database.read(gaps.unread, NAME, chat)
            if unread:
                said = await self._messages_in(chat, unread)
                await self._feed(said, [chat], max(gap.until for gap in unread))

    async def _read_chats(self) -> None:
        pending = await self._database.read(gaps.pending, NAME)
        if not pending:
            return
        until = max(gap.until for gap in pending)
        channels, direct = await self._list_chats(min(gap.since for gap in pending))
        done = defaultdict(float, await self._database.read(gaps.progress, NAME))
        # Those that have waited longest come first, so that frequent restarts starve none.
        direct.sort(key=lambda chat: done[chat])
        waiting = [chat for chat in channels + direct if done[chat] < until]
        logger.info("Reading what was missed in %d Slack conversations.", len(waiting))
        failure = None
        for start in range(0, len(waiting), CHATS_AT_ONCE):
            said, read = [], []
            for chat in waiting[start : start + CHATS_AT_ONCE]:
                await self._rate.acquire()
                unread = [gap for gap in pending if gap.until > done[chat]]
                try:
                    said += await self._messages_in(chat, unread)
                    read.append(chat)
                except TransientError as error:  # one broken chat must not hold up the others
                    failure = error
            await self._feed(said, read, until)
            done.update(dict.fromkeys(read, until))
            if any(gap.until > until for gap in await self._database.read(gaps.pending, NAME)):
                break  # to start again with the channels, whose questions soon go stale
        covered = min((done[chat] for chat in waiting), default=until)
        await self._database.write(gaps.close, NAME, covered)
        if failure:
            raise failure
        if covered == until:
            logger.info("Caught up with Slack.")

    async def _list_chats(self, since: float) -> tuple[list[str], list[str]]:
        """The channels, and the direct chats with the likeliest to hold a question first."""
        channels = []
        for kind in history.CHANNEL_TYPES:
            channels += [chat["id"] for chat in await history.conversations(self._api, kind)]
        listed = await history.conversations(self._api, "im")
        direct = [chat["id"] for chat in listed if history.changed_at(chat) >= since]
        direct += await self._database.read(active_chats.latest_direct, NAME)
        direct += [chat["id"] for chat in listed]
        return channels, list(dict.fromkeys(direct))

    async def _messages_in(self, chat: str, unread: Sequence[Gap]) -> list[Json]:
        try:
            return await history.said_during(self._api, chat, unread)
        except PermanentError as error:
            logger.warning("Slack will not show a conversation's history (%s).", error)
            return []

    async def _feed(self, said: list[Json], read: list[str], until: float) -> None:
        # One at a time, since the sink keeps no order within a call.
        for item in sorted(said, key=lambda item: float(item["ts"])):
            await retry_on_outage(self._feed_one, item)
        await retry_on_outage(self._database.write, gaps.note_read, NAME, read, until)

    async def _feed_one(self, item: Json) -> None:
        message = await self._translate({"event": item})
        if isinstance(message, Message):
            has_replies = bool(item.get("reply_count"))
            await self._sink([replace(message, recovered=True, has_replies=has_replies)])


def _pause(error: Exception, failures: int) -> float:
    logger.warning("Could not read all of Slack's history yet: %s", error)
    return backoff(error, failures, usual=RETRY_SECONDS)
