"""What Slack's payloads say about who belongs where."""

import time
from collections.abc import Iterator
from dataclasses import replace

from adapters.slack.api import Identity, Json
from adapters.slack.facts import Fact, FactKind

_NOT_FULL_MEMBER = ("deleted", "is_restricted", "is_ultra_restricted", "is_stranger")


def belongs(user: Json, me: Identity) -> bool:
    """Whether a user is a full member of the bot's workspace or organisation."""
    if any(user.get(flag) for flag in _NOT_FULL_MEMBER):
        return False
    organisation = (user.get("enterprise_user") or {}).get("enterprise_id")
    if not (user.get("team_id") or organisation):  # a simpler server, with one workspace
        return user.get("is_restricted") is False
    return user.get("team_id") == me.team or organisation == me.enterprise != ""


def facts_in(payload: Json, me: Identity) -> list[Fact]:
    event = payload.get("event", {})
    # By Slack's clock, since a retried event can arrive after the one that reverses it.
    at = float(event.get("event_ts") or time.time())
    changes = [replace(fact, at=at) for fact in _changes(event, me)]
    return changes + list(_signs_of_outsiders(payload, event, me))


def _changes(event: Json, me: Identity) -> Iterator[Fact]:
    match event.get("type"):
        case "member_joined_channel":
            yield Fact(FactKind.READER, event["channel"], event["user"])
        case "member_left_channel":
            yield Fact(FactKind.READER, event["channel"], event["user"], value=False)
        case "channel_shared":
            yield Fact(FactKind.SHARED, event["channel"])
        case "message" if event.get("subtype") == "channel_convert_to_private":
            yield Fact(FactKind.CLOSED, event["channel"])
        case "user_change":
            yield Fact(FactKind.MEMBER, event["user"]["id"], value=belongs(event["user"], me))
        case "subteam_members_changed":
            group = event["subteam_id"]
            yield Fact(FactKind.GROUP, group, "changed")
            for person in event.get("added_users") or ():
                yield Fact(FactKind.IN_GROUP, person, group)
            for person in event.get("removed_users") or ():
                yield Fact(FactKind.IN_GROUP, person, group, value=False)
        case "subteam_updated":
            yield _group(event["subteam"])


def _group(group: Json) -> Fact:
    people = [] if group.get("date_delete") else group.get("users")
    # The event cuts a long list short.
    if people is None or 0 < len(people) < int(group.get("user_count") or 0):
        return Fact(FactKind.GROUP, group["id"], "changed")
    return Fact(FactKind.GROUP, group["id"], value=people)


def _signs_of_outsiders(payload: Json, event: Json, me: Identity) -> Iterator[Fact]:
    person, chat = event.get("user"), event.get("channel")
    joined = event.get("type") == "member_joined_channel"
    team = event.get("team") if joined else event.get("user_team")
    # Within Enterprise Grid, another workspace's people may be members all the same.
    foreign = team not in (None, "", me.team) and not me.enterprise
    if foreign and isinstance(person, str):
        yield Fact(FactKind.FOREIGN, person)
    if (foreign or payload.get("is_ext_shared_channel")) and isinstance(chat, str):
        yield Fact(FactKind.EXPOSED, chat)
