"""What people, public channels and user groups are called, by id."""

import asyncio
import re
from collections import ChainMap
from contextlib import suppress

from cachetools import TTLCache

from adapters.markup.mentions import use_names
from adapters.platform import PermanentError
from adapters.slack.api import Json, SlackApi, UnknownMethodError
from adapters.slack.cache import USABLE_SECONDS, AsyncCache

_WAIT_SECONDS = 0.3  # of the three that Slack allows for an acknowledgement
_MOST_LOOKUPS = 10  # for one message
_MENTION = re.compile(r"<[@#]([A-Z0-9]+)\|?>")  # one that carries no name


class NameCache:
    """Never holds a private channel's name: whoever reads the text may not be in that channel."""

    def __init__(self, api: SlackApi, bot: str) -> None:
        self._api = api
        self.bot = bot
        self.people: dict[str, str] = {}
        self.groups: dict[str, str] = {}
        self._channels: dict[str, str] = {}
        self._unlisted: TTLCache[str, str] = TTLCache(5_000, USABLE_SECONDS)
        self.names = ChainMap(self.people, self.groups, self._channels, self._unlisted)
        self._list = AsyncCache("the channel list", self._fetch_channels, 1, _WAIT_SECONDS)
        self._singles = AsyncCache("a name", self._fetch_name, 5_000, _WAIT_SECONDS)

    def warm_up(self) -> None:
        use_names(self.names)
        self._list.begin()

    def close(self) -> None:
        self._list.clear()
        self._singles.clear()

    async def look_up(self, mrkdwn: str) -> None:
        """Add those whom the text mentions and the lists lack, if Slack answers at once."""
        if "<#" in mrkdwn:
            self._list.begin()
        mentioned = dict.fromkeys(_MENTION.findall(mrkdwn))
        unknown = [each for each in mentioned if each not in self.names and each != self.bot]
        if unknown:
            await asyncio.gather(*map(self._singles.get, unknown[:_MOST_LOOKUPS]))

    async def _fetch_channels(self, _: str) -> None:
        found = {}
        listed = self._api.pages("conversations.list", "channels", limit=1000)
        with suppress(UnknownMethodError):
            async for channel in listed:
                if is_public(channel) and channel.get("name"):
                    found[channel["id"]] = channel["name"]
        refill(self._channels, found)

    async def _fetch_name(self, key: str) -> None:
        name = ""
        with suppress(PermanentError):  # as for a private channel that the bot is not in
            if key.startswith(("U", "W")):
                name = person_name((await self._api.read("users.info", user=key))["user"])
            else:
                channel = (await self._api.read("conversations.info", channel=key))["channel"]
                name = channel.get("name", "") if is_public(channel) else ""
        if name:
            self._unlisted[key] = name


def person_name(user: Json) -> str:
    return str((user.get("profile") or {}).get("display_name") or user.get("real_name") or "")


def is_public(channel: Json) -> bool:
    return bool(channel) and not any(map(channel.get, ("is_private", "is_group", "is_mpim")))


def refill(names: dict[str, str], fresh: dict[str, str]) -> None:
    names.clear()
    names.update({key: name for key, name in fresh.items() if name})
