import time

import pytest

from bot.config import BotConfig
from bot.desk import ChatService
from bot.library import KnowledgeBase
from bot.matching.interface import MatcherOptions
from bot.messages import Membership, Message, SenderInfo
from corpus import commits, configuration, log, retention, vectors
from corpus.commits import Change
from corpus.entries import Entry
from corpus.records import ChannelMode, ChatType
from tests.faqs import FAQ


@pytest.fixture
async def desk(database):
    await database.write(commits.commit, Change("test", "Load the FAQ", FAQ.entries))
    return ChatService(KnowledgeBase(database, MatcherOptions()), BotConfig(rate_limit=3))


def message(number, text="", chat="C1", age=0, **fields):
    place = ("slack", chat, "U1", str(number))
    return Message(*place, text, ChatType.CHANNEL, sent_at=time.time() - age, **fields)


async def texts(database):
    return [question.text for question in await database.read(log.where)]


@pytest.mark.parametrize("obstacle", ["rate limit", "outage", "no longer allowed"])
async def test_nothing_keeps_a_person_from_being_forgotten(desk, database, obstacle):
    for number in range(3 if obstacle == "rate limit" else 1):
        await desk.converse(message(number, "When is payday?"))
    request = message(9, "forget me", age=7200 * (obstacle == "outage"))
    rank = Membership.STRANGER if obstacle == "no longer allowed" else Membership.MEMBER
    await desk.converse(request, standing=SenderInfo(rank))
    assert await texts(database) == []


async def test_after_an_outage_questions_go_to_review_and_greetings_do_not(desk, database):
    for number, text in enumerate(["hello", "When is payday?", "thanks"]):
        await desk.converse(message(number, text, age=7200))
    assert [q.text for q in await database.read(log.where) if q.review] == ["When is payday?"]


async def test_a_second_pick_leaves_no_copy_of_a_deleted_question(desk, database):
    offer = await desk.converse(message(1, "What are the fees?"))
    for number, (button,) in enumerate(offer.letters[0].reply.buttons[:2], start=2):
        await desk.converse(message(number, action=button.action))
    assert await texts(database) == ["What are the fees?"] * 2
    await database.write(retention.erase_message, "slack", "C1", "1")
    assert await texts(database) == []


async def test_a_chat_that_moved_keeps_its_mode_and_audience_under_either_id(desk, database):
    await database.write(configuration.add_to_audience, "managers", "slack", "C1")
    await database.write(configuration.move_chat, "slack", "C1", "C2")
    for chat in ("C1", "C2"):
        await desk.library.refresh()
        response = await desk.converse(message(1, "What are the salary bands?", chat))
        assert response.letters[0].reply.text == "A to F."
    await database.write(configuration.set_mode, "slack", "C1", ChannelMode.OFF)
    assert await database.write(configuration.remove_from_audience, "managers", "slack", "C1")
    await desk.library.refresh()
    assert [desk.admit(message(2, "Why?", chat)) for chat in ("C1", "C2")] == [None, None]


async def test_vectors_of_removed_phrasings_are_dropped(desk, database):
    await desk.library.snapshot()
    needed = await database.read(vectors.unused, "", [])
    await desk.library.commit(Change("test", "Add", (Entry("cat", ("Whose cat?",), "Mine."),)))
    await desk.library.commit(Change("test", "Remove", remove=("cat",)))
    assert len(await database.read(vectors.unused, "", [])) > len(needed) > 0

    restarted = KnowledgeBase(database, MatcherOptions())
    await restarted.snapshot()
    await restarted.shelf.drop_unused()
    assert set(await database.read(vectors.unused, "", [])) == set(needed)


async def test_a_follow_up_that_only_a_user_group_can_have_is_taken_up(desk, database):
    await database.write(configuration.add_to_audience, "managers", "slack", "S1")
    await desk.converse(message(1, "When is payday?"))
    follow_up = message(2, "What are the salary bands?", thread="1", addressed=False)
    assert await desk.would_take_up(follow_up)
    assert (await desk.respond(follow_up, SenderInfo())).letters == ()
    (letter,) = (await desk.respond(follow_up, SenderInfo(groups=frozenset({"S1"})))).letters
    assert (letter.reply.text, letter.private) == ("A to F.", True)


async def test_an_old_flood_gets_no_notice_out_of_the_blue(desk):
    for number in range(5):
        assert (await desk.converse(message(number, "When is payday?", age=7200))).letters == ()
