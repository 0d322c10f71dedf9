from dataclasses import replace

import pytest

from adapters.platform import PermanentError
from adapters.telegram.allowlist import Allowlist
from bot.messages import ChatMoved, Membership, Message, OutgoingMessage, Reply, SenderInfo
from corpus.questions.records import ChatType

OPEN = OutgoingMessage("telegram", "-100", "1", Reply("Yes"), ChatType.CHANNEL, replies_to="9")


def message(person, chat):
    return Message(
        "telegram", chat, person, "9", venue=ChatType.DIRECT if chat == person else ChatType.CHANNEL
    )


@pytest.mark.parametrize(
    ("outgoing", "place"),
    [
        (OPEN, ("-100", "", "9")),
        (replace(OPEN, thread="55"), ("-100", "55", "9")),
        (replace(OPEN, thread="55", private=True), ("1", "", "")),
        (replace(OPEN, thread="55", chat=""), ("1", "", "")),
        (replace(OPEN, chat="1", venue=ChatType.DIRECT), ("1", "", "")),
    ],
)
async def test_where_a_message_goes(wire, telegram, outgoing, place):
    telegram.known.add("1")
    telegram.topics.add(("-100", "55"))
    (sent,) = await wire.deliver(outgoing)
    assert (sent.chat, sent.thread, sent.replies_to) == place


@pytest.mark.parametrize("person", ["1", ""])
async def test_a_private_letter_is_never_posted_openly(wire, telegram, person):
    with pytest.raises(PermanentError):
        await wire.deliver(replace(OPEN, person=person, private=True))
    assert telegram.sent == []


async def test_groups_are_paced_slower_than_people(wire):
    group, person = wire.platform.rate(OPEN), wire.platform.rate(replace(OPEN, private=True))
    assert group.burst + 60 * group.per_second <= 20
    assert person.per_second == 1


@pytest.mark.parametrize("announced", [True, False])
async def test_sends_and_the_allow_list_follow_a_group_that_moves(wire, telegram, announced):
    telegram.migrate("-100", "-200", announced)
    await telegram.settled()
    (sent,) = await wire.deliver(OPEN)
    assert (sent.chat, sent.replies_to) == ("-200", "")
    assert await wire.heard() == [ChatMoved("telegram", "-100", "-200")]
    assert await wire.platform.sender_info(message("2", "-200")) == SenderInfo()


def unlisted(*membership, **chat):
    """In a chat that TELEGRAM_ALLOW does not name."""
    return SenderInfo(*membership, **chat, readers_listed=False)


@pytest.mark.parametrize(
    ("allow", "person", "chat", "sender"),
    [
        ("1,-100", "1", "1", SenderInfo()),
        ("1,-100", "2", "-100", SenderInfo()),
        ("1,-100", "", "-100", SenderInfo()),
        ("1,-100", "1", "-300", unlisted(outsiders_read=True, closed=True)),
        ("1,-100", "2", "2", unlisted(Membership.STRANGER)),
        ("1,-100", "", "-300", unlisted(Membership.STRANGER, outsiders_read=True, closed=True)),
        ("1, public", "2", "2", unlisted(Membership.OUTSIDER)),
        ("1, public", "1", "1", SenderInfo()),
        ("everyone", "2", "-300", SenderInfo(closed=True)),
    ],
)
def test_the_allow_list(allow, person, chat, sender):
    access = Allowlist(allow)
    access.moved("-299", "-300")
    assert access.sender_info(message(person, chat)) == sender
