"""Who is a full member, in which user groups, and who else can read a channel."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from cachetools import TTLCache

from adapters.platform import RefusedError, RetryError
from adapters.slack.api import Api, Identity, Json, UnknownMethodError
from adapters.slack.lookups import FRESH_SECONDS, USABLE_SECONDS, Lookups
from adapters.slack.names import NameBook, is_public, person_name, refill
from adapters.slack.reading import pages, read
from bot.messages import Message, Rank, Standing
from corpus.records import Venue

_WAIT_SECONDS = 8
_ROSTER_WAIT_SECONDS = 2  # a large workspace takes minutes; people are looked up singly meanwhile
_MOST_SINGLE_LOOKUPS = 50  # for one channel
_NOT_FULL_MEMBER = ("deleted", "is_restricted", "is_ultra_restricted", "is_stranger")
_SHARED = ("is_ext_shared", "is_pending_ext_shared")
_NO_GROUPS = ("plan_upgrade_required", "paid_teams_only", "unknown_method")


@dataclass(frozen=True, slots=True)
class _Readers:
    outsiders: bool
    closed: bool


class Directory:
    """Reads the whole member list at once: a call for each asker would soon be throttled."""

    def __init__(self, api: Api, me: Identity) -> None:
        self._api = api
        self._me = me
        self.name_book = NameBook(api, me.user)
        self.names = self.name_book.names
        self._roster = Lookups("the member list", self._fetch_roster, 1, _ROSTER_WAIT_SECONDS)
        self._groups = Lookups("user groups", self._fetch_groups, 1, _WAIT_SECONDS)
        self._people = Lookups("a person", self._fetch_person, 20_000, _WAIT_SECONDS)
        self._readers = Lookups("a channel", self._fetch_readers, 5_000, _WAIT_SECONDS)
        # People whom the member list may have wrong, until it can no longer be in use.
        self._demoted: TTLCache[str, bool] = TTLCache(20_000, 2 * USABLE_SECONDS)
        self._foreign: TTLCache[str, bool] = TTLCache(20_000, USABLE_SECONDS)  # as events say
        self._seen_exposed: TTLCache[str, bool] = TTLCache(5_000, FRESH_SECONDS)

    def warm_up(self) -> None:
        self._roster.begin()
        self._groups.begin()
        self.name_book.warm_up()

    def close(self) -> None:
        self.name_book.close()
        for lookups in (self._roster, self._groups, self._people, self._readers):
            lookups.clear()

    async def standing(self, message: Message) -> Standing:
        in_channel = message.venue is Venue.CHANNEL
        self._groups.begin()
        if in_channel:
            self._readers.begin(message.chat)
        member = await self._is_member(message.person) if message.person else False
        if in_channel and message.person and member is False:
            self._seen_exposed[message.chat] = True
        groups = await self._groups.get() if member else {}
        readers = await self._readers_of(message.chat) if in_channel else _Readers(False, False)
        return Standing(
            Rank.MEMBER if member else Rank.OUTSIDER,
            (groups or {}).get(message.person, frozenset()),
            outsiders_read=readers is None or readers.outsiders,
            closed=readers is None or readers.closed,
            complete=None not in (member, groups, readers),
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
            self._readers.forget(event["channel"])
        elif kind.startswith("subteam_"):
            self._groups.forget()
        elif kind == "user_change":
            person = event["user"]["id"]
            if self._belongs(event["user"]):
                self._demoted.pop(person, None)
            elif person not in self._demoted:
                self._demoted[person] = True
                self._readers.clear()
            self._people.forget(person)

    async def _is_member(self, person: str) -> bool | None:
        """None if that cannot be found out."""
        if person in self._foreign:
            return False
        roster = await self._roster.get() or {}
        # Only a yes is taken from the list, so that a promotion counts without waiting for it.
        if roster.get(person) and person not in self._demoted:
            return True
        return await self._people.get(person)

    async def _readers_of(self, chat: str) -> _Readers | None:
        readers = await self._readers.get(chat)
        if chat in self._seen_exposed:
            return _Readers(outsiders=True, closed=readers is None or readers.closed)
        return readers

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
            async for user in pages(self._api, "users.list", "members", limit=500):
                roster[user["id"]] = None if user.get("deleted") else self._belongs(user)
                names[user["id"]] = person_name(user)
        refill(self.name_book.people, names)
        return roster

    async def _fetch_person(self, person: str) -> bool:
        return self._belongs((await read(self._api, "users.info", user=person))["user"])

    async def _fetch_groups(self, _: str) -> dict[str, frozenset[str]]:
        try:
            found = await read(self._api, "usergroups.list", include_users=1)
        except RefusedError as error:
            if str(error) in _NO_GROUPS:
                return {}
            raise
        groups, names = defaultdict(set), {}
        for group in found["usergroups"] or ():
            names[group["id"]] = group.get("handle") or group.get("name")
            for person in group.get("users", ()):
                groups[person].add(group["id"])
        refill(self.name_book.groups, names)
        return {person: frozenset(ids) for person, ids in groups.items()}

    async def _fetch_readers(self, chat: str) -> _Readers:
        channel = None
        with suppress(UnknownMethodError):  # its members tell as much
            channel = (await read(self._api, "conversations.info", channel=chat))["channel"]
        outsiders = await self._has_outsiders(chat, channel)
        return _Readers(outsiders, closed=not is_public(channel or {}))

    async def _has_outsiders(self, chat: str, channel: Json | None) -> bool:
        if channel and any(channel.get(flag) for flag in _SHARED):
            return True
        members = pages(self._api, "conversations.members", "members", channel=chat, limit=1000)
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
