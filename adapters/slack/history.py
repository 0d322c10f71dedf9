"""Finding the bot's conversations, and what was said in them during a gap."""

import logging
from collections.abc import AsyncIterator, Sequence

from adapters.platform import PermanentError
from adapters.slack.api import Json, SlackApi
from corpus.delivery.gaps import Gap

CHANNEL_TYPES = ("public_channel", "private_channel", "mpim")
# Only a thread's first message tells of new replies, so this many earlier ones are looked at.
OLDER_MESSAGES = 2_500
_PAGE = 999

logger = logging.getLogger(__name__)


async def conversations(api: SlackApi, kind: str) -> list[Json]:
    """The bot's conversations of one type, the most lately changed first."""
    listed = api.pages(
        "users.conversations", "channels", types=kind, exclude_archived=1, limit=_PAGE
    )
    try:
        found = [chat async for chat in listed if not chat.get("is_user_deleted")]
    except PermanentError as error:
        logger.warning(
            "Slack will not list the bot's conversations of type %s (%s), so questions asked "
            "there during downtime may be lost. Run `faqtotum doctor`.",
            kind,
            error,
        )
        return []
    return sorted(found, key=changed_at, reverse=True)


def changed_at(chat: Json) -> float:
    """Only a hint: Slack does not promise that a new message moves it."""
    return max(float(chat.get("created") or 0), float(chat.get("updated") or 0) / 1000)


async def said_during(api: SlackApi, chat: str, gaps: Sequence[Gap]) -> list[Json]:
    """The messages and thread replies from within the gaps, in the form of events."""
    since = min(gap.since for gap in gaps)
    found = {}
    threads = set()
    older = 0
    async for item in api.pages("conversations.history", "messages", channel=chat, limit=_PAGE):
        if float(item["ts"]) >= since:
            found[item["ts"]] = item
        else:
            older += 1
        if float(item.get("latest_reply") or 0) >= since:
            threads.add(item["ts"])
        if older >= OLDER_MESSAGES:
            break
    for thread in threads:
        try:
            async for item in replies(api, chat, thread, oldest=f"{since:.6f}"):
                found[item["ts"]] = item
        except PermanentError as error:
            if str(error) != "thread_not_found":  # deleted just now
                raise
    return [
        {"type": "message"} | item | {"channel": chat}
        for item in found.values()
        if any(gap.holds(float(item["ts"])) for gap in gaps)
    ]


def replies(api: SlackApi, chat: str, thread: str, **params: str) -> AsyncIterator[Json]:
    return api.pages(
        "conversations.replies", "messages", channel=chat, ts=thread, limit=_PAGE, **params
    )
