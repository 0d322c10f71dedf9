"""Who is a full member, in which user groups, and who else can read a channel."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from adapters.delivery.retry import retry_on_outage
from adapters.platform import PermanentError, TransientError
from adapters.slack.api import Identity, Json, SlackApi, UnknownMethodError
from adapters.slack.cache import FRESH_SECONDS, AsyncCache
from adapters.slack.facts import Fact, FactKind, FactStore
from adapters.slack.membership import belongs
from adapters.slack.names import NameCache, is_public, person_name, refill
from bot.messages import Membership, Message, SenderInfo
from corpus.db.database import Database
from corpus.errors import StoreError
from corpus.questions.records import ChatType

_WAIT_SECONDS = 8
_ROSTER_WAIT_SECONDS = 2  # a large workspace takes minutes; people are looked up singly meanwhile
_MOST_SINGLE_LOOKUPS = 50  # for one channel
_SHARED = ("is_ext_shared", "is_pending_ext_shared")
_NO_GROUPS = ("plan_upgrade_required", "paid_teams_only", "unknown_method")


@dataclass(frozen=True, slots=True)
class _Readers:
    outsiders: bool
    closed: bool


class Directory:
    """Reads the whole member list at once: a call for each asker would soon be throttled."""

    def __init__(self, api: SlackApi, me: Identity, database: Database) -> None:
        self._api = api
        self._me = me
        self._created_at = time.time()
        self.name_cache = NameCache(api, me.user)
        self._roster = AsyncCache("the member list", self._fetch_roster, 1, _ROSTER_WAIT_SECONDS)
        self._groups = AsyncCache("user groups", self._fetch_groups, 1, _WAIT_SECONDS)
        self._people = AsyncCache("a person", self._fetch_person, 20_000, _WAIT_SECONDS)
        self._readers = AsyncCache("a channel", self._fetch_readers, 5_000, _WAIT_SECONDS)
        self.facts = FactStore(database, self._drop_outdated)

    def warm_up(self) -> None:
        self._roster.begin()
        self._groups.begin()
        self.name_cache.warm_up()

    async def close(self) -> None:
        await self.facts.read_news.flush()
        self.name_cache.close()
        self._drop_all()

    async def sender_info(self, message: Message) -> SenderInfo:
        await retry_on_outage(self.facts.refresh)
        in_channel = message.venue is ChatType.CHANNEL
        self._groups.begin()
        if in_channel:
            self._readers.begin(message.chat)
        member = await self._is_member(message.person) if message.person else False
        if in_channel and message.person and member is False:
            with suppress(StoreError):
                await self.facts.learn([Fact(FactKind.EXPOSED, message.chat)])
        groups = await self._groups_of(message.person) if member else frozenset()
        readers = await self._readers_of(message.chat) if in_channel else _Readers(False, False)
        return SenderInfo(
            Membership.MEMBER if member else Membership.OUTSIDER,
            groups or frozenset(),
            outsiders_read=readers is None or readers.outsiders,
            closed=readers is None or readers.closed,
            complete=None not in (member, groups, readers),
        )

    def _drop_outdated(self, fact: Fact, earlier: Fact | None) -> None:
        match fact.kind:
            case FactKind.GAP if fact.at > self._created_at:
                self._drop_all()
            case FactKind.GROUP:
                self._groups.forget()
            case FactKind.READER | FactKind.SHARED:
                self._readers.forget(fact.subject)
            case FactKind.EXPOSED if not earlier:
                self._readers.forget(fact.subject)
            case FactKind.MEMBER:
                self._people.forget(fact.subject)
                # Most of these events are about a status or a picture.
                if fact.value != (earlier.value if earlier else True):
                    self._readers.clear()

    def _drop_all(self) -> None:
        for cache in (self._roster, self._groups, self._people, self._readers):
            cache.clear()

    def _is_known_outsider(self, person: str) -> bool:
        member = self.facts.get(FactKind.MEMBER, person)
        return bool((member and not member.value) or self.facts.get(FactKind.FOREIGN, person))

    async def _is_member(self, person: str) -> bool | None:
        """None if that cannot be found out."""
        if self._is_known_outsider(person):
            return False
        roster = await self._roster.get() or {}
        # Only a yes is taken from the list, so that a promotion counts without waiting for it.
        return roster.get(person) or await self._people.get(person)

    async def _groups_of(self, person: str) -> frozenset[str] | None:
        listed = await self._groups.get()
        if listed is None:
            return None
        groups = set(listed.get(person, ()))
        gap = self.facts.get(FactKind.GAP)
        # Having joined counts only until the list has caught up, and not across missed events.
        trusted_from = max(time.time() - FRESH_SECONDS, gap.at if gap else 0)
        for fact in self.facts.about(FactKind.IN_GROUP, person):
            if not fact.value:
                groups.discard(fact.other)
            elif fact.at > trusted_from:
                groups.add(fact.other)
        return frozenset(group for group in groups if not self._was_left_out(person, group))

    def _was_left_out(self, person: str, group: str) -> bool:
        """Whether an event has listed the group without the person, who has not joined since."""
        listing = self.facts.get(FactKind.GROUP, group)
        if not (listing and isinstance(listing.value, list)) or person in listing.value:
            return False
        joined = self.facts.get(FactKind.IN_GROUP, person, group)
        return not (joined and joined.at >= listing.at)

    async def _readers_of(self, chat: str) -> _Readers | None:
        readers = await self._readers.get(chat)
        if readers and self.facts.get(FactKind.CLOSED, chat):
            readers = _Readers(readers.outsiders, closed=True)
        if self.facts.get(FactKind.SHARED, chat) or self.facts.get(FactKind.EXPOSED, chat):
            return _Readers(outsiders=True, closed=readers is None or readers.closed)
        return readers

    async def _fetch_roster(self, _: str) -> dict[str, bool | None]:
        """Whether each person is a full member; None if deactivated, and so no reader either."""
        roster = {}
        names = {}
        with suppress(UnknownMethodError):  # then everyone is looked up singly
            async for user in self._api.pages("users.list", "members", limit=500):
                roster[user["id"]] = None if user.get("deleted") else belongs(user, self._me)
                names[user["id"]] = person_name(user)
        refill(self.name_cache.people, names)
        return roster

    async def _fetch_person(self, person: str) -> bool:
        return belongs((await self._api.read("users.info", user=person))["user"], self._me)

    async def _fetch_groups(self, _: str) -> dict[str, frozenset[str]]:
        try:
            found = await self._api.read("usergroups.list", include_users=1)
        except PermanentError as error:
            if str(error) in _NO_GROUPS:
                return {}
            raise
        groups = defaultdict(set)
        names = {}
        for group in found["usergroups"] or ():
            names[group["id"]] = group.get("handle") or group.get("name")
            for person in group.get("users", ()):
                groups[person].add(group["id"])
        refill(self.name_cache.groups, names)
        return {person: frozenset(ids) for person, ids in groups.items()}

    async def _fetch_readers(self, chat: str) -> _Readers:
        channel = None
        with suppress(UnknownMethodError):  # its members tell as much
            channel = (await self._api.read("conversations.info", channel=chat))["channel"]
        outsiders = await self._has_outsiders(chat, channel)
        return _Readers(outsiders, closed=not is_public(channel or {}))

    async def _has_outsiders(self, chat: str, channel: Json | None) -> bool:
        if channel and any(channel.get(flag) for flag in _SHARED):
            return True
        members = self._api.pages("conversations.members", "members", channel=chat, limit=1000)
        try:
            readers = {str(person) async for person in members}
        except UnknownMethodError:
            # Anyone in the workspace may be in it, but nobody else if it is not shared.
            everyone = await self._fetch_roster("")
            if not (channel and everyone) or False in everyone.values():
                return True
            readers = {person for person, member in everyone.items() if member is not None}
        readers.update(fact.other for fact in self.facts.about(FactKind.READER, chat) if fact.value)
        readers.discard(self._me.user)
        roster = await self._roster.get() or {}
        if any(
            roster.get(person) is False or self._is_known_outsider(person) for person in readers
        ):
            return True
        unlisted = readers - roster.keys()
        if len(unlisted) > _MOST_SINGLE_LOOKUPS:
            raise TransientError("the member list has not been read yet")
        are_members = await asyncio.gather(*map(self._people.get, unlisted))
        if None in are_members:
            raise TransientError("some of its members are unknown")
        return not all(are_members)
