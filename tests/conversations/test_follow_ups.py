"""Follow-ups, memory and slots on the example FAQ."""

from importlib.resources import files

import pytest

from bot.strings import Strings
from corpus.changes import commits
from corpus.formats import read_faq
from corpus.questions.records import Feedback
from tests.conversations.driver import SlackChat, TelegramChat, running, serving
from tests.conversations.faq import for_review, logged, slack_only
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

STRINGS = Strings()
EXAMPLE = read_faq(str(files("corpus") / "example.yaml")).faq
ASKS_BACK = (STRINGS.choices, STRINGS.needs_more)
GYM_HOURS, GYM_PRICE, PARKING_PRICE = "6:00 to 22:00", "€15 a month", "€4 a day"


@pytest.fixture
async def faq(database):
    change = commits.Change("test", "Load", put=EXAMPLE.entries, vocabulary=EXAMPLE.vocabulary)
    await database.write(commits.commit, change)


async def test_a_chain_is_followed_until_the_subject_changes(chat, database):
    for text, answer in [
        ("How do I get a monitor?", "27 inches"),
        ("how long does it take?", "three working days"),
        ("and a laptop?", "two weeks"),
        ("how do I get one?", "30 months"),
        ("how do I get it repaired?", "a spare"),
        ("when does the gym open", GYM_HOURS),
        ("and on Sundays?", "closed on Sundays"),
        ("how much is it?", GYM_PRICE),
        ("who built it?", STRINGS.unknown),
    ]:
        assert answer in (await chat.ask(text)).text, text
    *_, before, unanswered = await logged(database)
    assert await for_review(database) == ["who built it?"]
    assert (unanswered.understood, unanswered.previous_id) == ("who built the gym?", before.id)


async def test_memory_is_one_persons_in_one_chat(chat):
    await chat.ask("When is the gym open?")
    await chat.ask("Can I leave my car in the garage?", chat.other)
    for stranger in (
        await chat.ask("how much is it?", chat.new_person()),
        await chat.ask("how much is it?", chat=chat.channel),
    ):
        assert stranger.text.startswith(ASKS_BACK)
    assert GYM_PRICE in (await chat.ask("how much is it?")).text
    assert PARKING_PRICE in (await chat.ask("how much is it?", chat.other)).text


async def test_memory_survives_a_restart_until_it_expires(platform, faq, database_url):
    fake = FakeSlack() if platform == "slack" else FakeTelegram()
    chat = SlackChat(fake) if platform == "slack" else TelegramChat(fake)
    async with fake:
        async with serving(fake, database_url):
            await chat.ask("When is the gym open?")
            await chat.ask("When is the gym open?", chat.other)
        async with serving(fake, database_url):
            assert GYM_PRICE in (await chat.ask("how much is it?")).text
        async with serving(fake, database_url, memory_minutes=0):
            assert (await chat.ask("how much is it?", chat.other)).text.startswith(ASKS_BACK)


@slack_only
async def test_a_thread_has_its_own_longer_memory_and_needs_no_mention(platform, faq, database_url):
    async with running(platform, database_url, memory_minutes=0) as chat:
        gym = (await chat.ask("When is the gym open?", chat=chat.channel)).thread
        parking = (await chat.ask("Can I leave my car in the garage?", chat=chat.channel)).thread
        for thread, price in ((gym, GYM_PRICE), (parking, PARKING_PRICE)):
            chat.say("how much is it?", **chat.under(thread, chat.channel))
            answer = await chat.reply()
            assert (answer.thread, price in answer.text) == (thread, True)
        chat.say("who built it?", **chat.under(gym, chat.channel))
        chat.say("and on Sundays?", chat.other, **chat.under(gym, chat.channel))
        assert await chat.rest() == []


async def test_a_shared_phrasing_is_offered_and_then_settled_by_the_topic(chat, database):
    offer = await chat.ask("Who approves it?")
    assert sum(label.startswith("Who approves") for label in offer.buttons) == 3
    assert (await chat.ask("the second one")).text.startswith(list(offer.buttons)[1])
    await chat.ask("Can I attend a conference?")
    assert "head of department" in (await chat.ask("Who approves it?")).text
    rejection = await chat.ask("no, that's not it")
    assert "Who approves my expenses?" in rejection.buttons
    assert Feedback.UNHELPFUL in [question.feedback for question in await logged(database)]


async def test_guided_follow_ups_are_pressed_or_typed(chat):
    assert "vpn diagnose" not in (await chat.ask("It does not work")).text
    answer = await chat.ask("How do I connect to the VPN?")
    assert "vpn diagnose" in (await chat.ask("it doesn't work")).text
    assert "enrolled" in (await chat.press(answer, "On a phone")).text
    await chat.press(await chat.ask("How do I get a monitor?"), "Delivery time")
    assert "two weeks" in (await chat.ask("and a laptop?")).text


async def test_a_slot_is_asked_for_swapped_and_never_guessed(chat, database):
    which = await chat.ask("What is the address of the office?")
    assert {"Berlin", "Lisbon", "New York"} <= set(which.buttons)
    assert "Beispielstraße" in (await chat.press(which, "Berlin")).text
    assert "Rua do Exemplo" in (await chat.ask("and Lisbon?")).text
    assert "9:00 to 19:00" in (await chat.ask("when is reception open there?")).text
    unknown = await chat.ask("where is the Tokyo office?")
    assert STRINGS.unknown_value.format(slot="office") in unknown.text
    assert "Example Avenue" in (await chat.ask("NYC")).text
    assert await for_review(database) == ["where is the Tokyo office?"]
