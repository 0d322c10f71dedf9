"""Who is a full member, in which user groups, and who else can read a channel."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress

from cachetools import TTLCache
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.connection import pause_after
from adapters.platform import RefusedError, RetryError
from adapters.slack.api import Api, Identity, Json, TokenError, UnknownMethodError
from adapters.slack.lookups import FRESH_SECONDS, USABLE_SECONDS, Lookups
from bot.messages import Message, Rank, Standing
from corpus.records import Venue

_ATTEMPTS = 5
_WAIT_SECONDS = 8
_ROSTER_WAIT_SECONDS = 2  # a large workspace takes minutes; people are looked up singly meanwhile
_MOST_SINGLE_LOOKUPS = 50  # for one channel
_NOT_FULL_MEMBER = ("deleted", "is_restricted", "is_ultra_restricted", "is_stranger")
_SHARED = ("is_ext_shared", "is_pending_ext_shared")
_NO_GROUPS = ("plan_upgrade_required", "paid_teams_only", "unknown_method")


class Directory:
    """Reads the whole member list at once: a call for each asker would soon be throttled."""

    def __init__(self, api: Api, me: Identity) -> None:
        self._api = api
        self._me = me
        self.names: dict[str, str] = {}  # as of the last reading of the member list
        self._roster = Lookups("the member list", self._fetch_roster, 1, _ROSTER_WAIT_SECONDS)
        self._groups = Lookups("user groups", self._fetch_groups, 1, _WAIT_SECONDS)
        self._people = Lookups("a person", self._fetch_person, 20_000, _WAIT_SECONDS)
        self._exposed = Lookups("a channel", self._fetch_exposed, 5_000, _WAIT_SECONDS)
        # People whom the member list may have wrong, until it can no longer be in use.
        self._demoted: TTLCache[str, bool] = TTLCache(20_000, 2 * USABLE_SECONDS)
        self._foreign: TTLCache[str, bool] = TTLCache(20_000, USABLE_SECONDS)  # as events say
        self._seen_exposed: TTLCache[str, bool] = TTLCache(5_000, FRESH_SECONDS)

    def warm_up(self) -> None:
        self._roster.begin()
        self._groups.begin()

    def close(self) -> None:
        for lookups in (self._roster, self._groups, self._people, self._exposed):
            lookups.clear()

    async def standing(self, message: Message) -> Standing:
        public = message.venue is Venue.CHANNEL
        self._groups.begin()
        if public:
            self._exposed.begin(message.chat)
        member = await self._is_member(message.person) if message.person else None
        if public and member is False:
            self._seen_exposed[message.chat] = True
        groups = await self._groups.get() if member else None
        return Standing(
            Rank.MEMBER if member else Rank.OUTSIDER,
            (groups or {}).get(message.person, frozenset()),
            outsiders_read=public and await self._is_exposed(message.chat),
        )

    def notice(self, payload: Json) -> None:
        """Drop whatever an event shows to be out of date."""
        event = payload.get("event", {})
        kind = event.get("type", "")
        if payload.get("is_ext_shared_channel") and isinstance(event.get("channel"), str):
            self._seen_exposed[event["channel"]] = True
        # Within Enterprise Grid, another workspace's people may be members all the same.
        if event.get("user_team") not in (None, "", self._me.team) and not self._me.enterprise:
            self._foreign[str(event.get("user"))] = True
        if kind in ("member_joined_channel", "member_left_channel", "channel_shared"):
            self._exposed.forget(event["channel"])
        elif kind.startswith("subteam_"):
            self._groups.forget()
        elif kind == "user_change":
            person = event["user"]["id"]
            if self._belongs(event["user"]):
                self._demoted.pop(person, None)
            elif person not in self._demoted:
                self._demoted[person] = True
                self._exposed.clear()
            self._people.forget(person)

    async def pages(self, method: str, field: str, **params: str | int) -> AsyncIterator[Json]:
        """Every item of a paged list."""
        while True:
            page = await self._read(method, **params)
            if page[field] is None:
                raise UnknownMethodError(f"{method} lists nothing")
            for item in page[field]:
                yield item
            if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
                return
            params["cursor"] = cursor

    async def _read(self, method: str, **params: str | int) -> AsyncSlackResponse:
        for attempt in range(1, _ATTEMPTS):
            try:
                return await self._api.read(method, **params)
            except TokenError:
                raise
            except RetryError as error:
                await asyncio.sleep(error.after or pause_after(attempt))
        return await self._api.read(method, **params)

    async def _is_member(self, person: str) -> bool | None:
        """None if that cannot be found out."""
        if person in self._foreign:
            return False
        roster = await self._roster.get() or {}
        # Only a yes is taken from the list, so that a promotion counts without waiting for it.
        if roster.get(person) and person not in self._demoted:
            return True
        return await self._people.get(person)

    async def _is_exposed(self, chat: str) -> bool:
        return chat in self._seen_exposed or await self._exposed.get(chat) is not False

    def _belongs(self, user: Json) -> bool:
        if any(user.get(flag) for flag in _NOT_FULL_MEMBER):
            return False
        organisation = (user.get("enterprise_user") or {}).get("enterprise_id")
        if not (user.get("team_id") or organisation):  # a simpler server, with one workspace
            return user.get("is_restricted") is False
        return user.get("team_id") == self._me.team or organisation == self._me.enterprise != ""

    async def _fetch_roster(self, _: str) -> dict[str, bool | None]:
        """Whether each person is a full member; None if deactivated, and so no reader either."""
        roster, names = {}, {}
        with suppress(UnknownMethodError):  # then everyone is looked up singly
            async for user in self.pages("users.list", "members", limit=500):
                roster[user["id"]] = None if user.get("deleted") else self._belongs(user)
                if name := (user.get("profile") or {}).get("display_name") or user.get("real_name"):
                    names[user["id"]] = name
        self.names = names
        return roster

    async def _fetch_person(self, person: str) -> bool:
        return self._belongs((await self._read("users.info", user=person))["user"])

    async def _fetch_groups(self, _: str) -> dict[str, frozenset[str]]:
        try:
            found = await self._read("usergroups.list", include_users=1)
        except RefusedError as error:
            if str(error) in _NO_GROUPS:
                return {}
            raise
        groups = defaultdict(set)
        for group in found["usergroups"] or ():
            for person in group.get("users", ()):
                groups[person].add(group["id"])
        return {person: frozenset(ids) for person, ids in groups.items()}

    async def _fetch_exposed(self, chat: str) -> bool:
        channel = None
        with suppress(UnknownMethodError):  # its members tell as much
            channel = (await self._read("conversations.info", channel=chat))["channel"]
        if channel and any(channel.get(flag) for flag in _SHARED):
            return True
        members = self.pages("conversations.members", "members", channel=chat, limit=1000)
        try:
            readers = {str(person) async for person in members} - {self._me.user}
        except UnknownMethodError:
            # Anyone in the workspace may be in it, but nobody else if it is not shared.
            everyone = await self._fetch_roster("")
            return not (channel and everyone) or False in everyone.values()
        roster = await self._roster.get() or {}
        if any(roster.get(person) is False or person in self._demoted for person in readers):
            return True
        unlisted = readers - roster.keys()
        if len(unlisted) > _MOST_SINGLE_LOOKUPS:
            raise RetryError("the member list has not been read yet")
        ranks = await asyncio.gather(*map(self._people.get, unlisted))
        if None in ranks:
            raise RetryError("some of its members are unknown")
        return not all(ranks)
