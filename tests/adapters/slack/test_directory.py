import asyncio
import time

import pytest

from adapters.delivery import retry
from adapters.slack import cache
from adapters.slack.platform import Slack
from bot.messages import Membership, SenderInfo
from tests.adapters.wired import sender, wired
from tests.fakes.slack import FakeSlack

MEMBER, OUTSIDER = SenderInfo(), SenderInfo(Membership.OUTSIDER)
UNKNOWN = SenderInfo(Membership.OUTSIDER, outsiders_read=True, closed=True, complete=False)


@pytest.fixture
async def wire():
    slack = FakeSlack(paced=True)
    slack.people |= {f"U{number}" for number in range(500)}
    slack.guests.add("UGUEST")
    slack.externals.add("UOTHER")
    slack.groups["S1"] = {"U7", "UGUEST"}
    slack.members["C1"] = set(slack.people)
    async with wired(Slack, slack) as wire:
        yield wire


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds):
        monkeypatch.setattr(cache, "monotonic", lambda: time.monotonic() + seconds)

    return skip


async def test_members_guests_and_other_organisations(wire):
    assert await sender(wire, "U1") == await sender(wire, "UNEW") == MEMBER
    assert await sender(wire, "U7") == SenderInfo(groups=frozenset({"S1"}))
    for person in ("UGUEST", "UOTHER", ""):
        assert await sender(wire, person) == OUTSIDER


async def test_outsiders_read_shared_channels_and_those_that_they_are_in(wire, slack):
    slack.shared.add("C2")
    slack.members["C3"] = slack.people | {"UGUEST"}
    slack.members["C4"] = {"U1", "UOTHER"}
    found = [await sender(wire, "U1", chat) for chat in ("C1", "C2", "C3", "C4")]
    assert [each.outsiders_read for each in found] == [False, True, True, True]


async def test_private_channels_and_group_messages_are_closed(wire, slack):
    slack.private.add("C2")
    found = [await sender(wire, "U1", chat) for chat in ("C1", "C2", "G1")]
    assert found == [MEMBER, SenderInfo(closed=True), SenderInfo(closed=True)]


@pytest.mark.parametrize(
    ("error", "complete"), [("missing_scope", False), ("plan_upgrade_required", True)]
)
async def test_unknown_user_groups_are_not_taken_for_none(error, complete):
    slack = FakeSlack()
    slack.errors["usergroups.list"] = error
    async with wired(Slack, slack) as wire:
        assert await sender(wire, "U1") == SenderInfo(complete=complete)


async def test_a_crowd_costs_a_few_calls(wire, slack):
    found = await asyncio.gather(*(sender(wire, f"U{n}", "C1") for n in range(8, 500)))
    assert set(found) == {MEMBER}
    assert slack.calls["users.info"] == 0
    assert slack.calls.total() <= 11


@pytest.mark.parametrize("change", ["joins", "demoted", "shared"])
async def test_a_channel_that_opens_to_outsiders_counts_at_once(wire, slack, change):
    assert await sender(wire, "U1", "C1") == MEMBER
    if change == "joins":
        slack.join("UGUEST", "C1")
    elif change == "demoted":
        slack.guests.add("U2")
        slack.emit({"type": "user_change", "user": slack.user("U2")})
    else:
        slack.shared.add("C1")
        slack.say("hello", "U1", "C1")
    await slack.settled()
    assert (await sender(wire, "U1", "C1")).outsiders_read
    assert await sender(wire, "U2") == (OUTSIDER if change == "demoted" else MEMBER)


async def test_leaving_a_user_group_counts_at_once(wire, slack):
    assert (await sender(wire, "U7")).groups
    slack.groups["S1"].remove("U7")
    await slack.emit({"type": "subteam_members_changed", "subteam_id": "S1"})
    assert await sender(wire, "U7") == MEMBER


async def test_a_change_with_no_event_counts_once_the_cache_expires(wire, slack, skip_ahead):
    assert await sender(wire, "U1") == MEMBER
    slack.guests.add("U1")
    skip_ahead(cache.FRESH_SECONDS + 1)
    assert await sender(wire, "U1") == OUTSIDER


async def test_a_brief_throttle_is_waited_out(wire, slack):
    slack.throttle("users.info", 0.5)
    assert await sender(wire, "UNEW") == MEMBER
    assert slack.throttled == 1


async def test_an_outage_demotes_nobody_until_it_has_lasted(wire, slack, skip_ahead, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_PAUSE_SECONDS", 0)
    assert await sender(wire, "U1", "C1") == MEMBER
    slack.down = True
    skip_ahead(cache.FRESH_SECONDS + 1)
    assert await sender(wire, "U1", "C1") == MEMBER
    skip_ahead(cache.USABLE_SECONDS + 1)
    assert await sender(wire, "U1", "C1") == UNKNOWN


async def test_a_failure_closes_the_door_but_is_soon_forgotten(wire, slack, skip_ahead):
    slack.errors = {"users.info": "user_not_visible", "conversations.members": "missing_scope"}
    assert await sender(wire, "UNEW", "C1") == UNKNOWN
    slack.errors = {}
    skip_ahead(cache.FAILURE_SECONDS + 1)
    assert await sender(wire, "UNEW", "C1") == MEMBER


async def test_an_outsider_who_speaks_is_known_to_read_the_channel(wire, slack):
    assert await sender(wire, "U1", "C1") == MEMBER
    await sender(wire, "UGUEST", "C1")
    assert (await sender(wire, "U1", "C1")).outsiders_read


async def test_an_event_that_names_another_workspace_outranks_the_look_up(wire, slack):
    slack.say("hello", "U1", "C1", user_team="T2")
    slack.say("hello", "U2", "C1", user_team="T1")
    await slack.settled()
    assert [await sender(wire, person) for person in ("U1", "U2")] == [OUTSIDER, MEMBER]


@pytest.mark.parametrize(
    ("lacking", "guests", "exposed"),
    [
        (["users.list", "usergroups.list", "conversations.info"], set(), False),
        (["users.list", "usergroups.list", "conversations.info"], {"U2"}, True),
        (["conversations.members"], set(), False),
        (["conversations.members"], {"U9"}, True),
        (["conversations.members", "users.list"], set(), True),
        (["conversations.members", "conversations.info"], set(), True),
    ],
)
async def test_a_simpler_server_is_trusted_as_far_as_it_can_tell(lacking, guests, exposed, caplog):
    slack = FakeSlack()
    slack.errors = dict.fromkeys(lacking, "unknown_method")
    slack.people = slack.members["C1"] = {"U1", "U2"}
    slack.guests = guests
    slack.user = lambda person: {"id": person, "is_restricted": person in guests}
    async with wired(Slack, slack) as wire:
        closed = "conversations.info" in lacking
        assert await sender(wire, "U1", "C1") == SenderInfo(outsiders_read=exposed, closed=closed)
    assert "Could not look up" not in caplog.text
