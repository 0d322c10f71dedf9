"""Faults that other chat bots have shipped."""

import logging
import threading

import pytest

from bot.chat.serialization import outbox_rows
from bot.messages import OutgoingMessage, Reply
from bot.responder.responder import Responder
from corpus.delivery import queues
from corpus.errors import FaqtotumError
from tests.conversations.driver import TelegramChat, running, serving
from tests.conversations.faq import (
    GYM,
    HANDBOOK,
    PARKING,
    STEPS,
    logged,
    one_database,
    slack_only,
    telegram_only,
)
from tests.fakes.slack import BOT
from tests.fakes.telegram import FakeTelegram


@slack_only
@one_database
async def test_a_mention_is_answered_once_whichever_twin_comes_first(chat):
    slack = chat.fake
    for order in (1, -1):
        event = slack.message(PARKING.question, chat="C1", mention=True)
        for twin in [event, slack.twin(event)][::order]:
            await slack.emit(twin)
        assert len(await chat.rest()) == 1


async def test_a_message_delivered_again_after_its_answer_gets_no_second(chat):
    message = chat.fake.message(PARKING.question, chat.person)
    for replies in (1, 0):
        chat.fake.emit(message if chat.name == "slack" else {"message": message})
        assert len(await chat.rest()) == replies


@slack_only
@one_database
async def test_an_event_first_seen_as_a_retry_is_answered(chat):
    chat.fake.emit(chat.fake.message(PARKING.question), attempt=1)
    assert PARKING.answer in (await chat.reply()).text


@slack_only
@one_database
async def test_a_link_preview_on_the_bots_reply_draws_nothing(chat):
    answer = await chat.ask(PARKING.question)
    for author in (BOT, chat.person):
        changed = {"user": author, "ts": answer.id, "text": GYM.question, "attachments": [{}]}
        chat.say("", subtype="message_changed", message=changed)
    assert await chat.rest() == []


@slack_only
@one_database
async def test_broadcast_replies_and_file_comments_are_answered(chat):
    root = chat.say("Morning all", chat.other, "C1")
    broadcast = await chat.ask(PARKING.question, chat="C1", thread=root, subtype="thread_broadcast")
    assert (broadcast.thread, PARKING.answer in broadcast.text) == (root, True)
    assert GYM.answer in (await chat.ask(GYM.question, subtype="file_share", files=[{}])).text


@one_database
async def test_mass_mentions_are_inert_wherever_they_are_quoted(chat, database):
    words = "<!channel> <!here> <@U2> @here @everyone"
    reply = await chat.ask(f"{words} {PARKING.question}", chat=chat.channel)
    outgoing = OutgoingMessage(
        chat.name, chat.channel, "", Reply("Asked:", heading=words, quote=words)
    )
    await database.write(queues.push, queues.Queue.OUTBOX, outbox_rows([outgoing]))
    quoted = await chat.reply()
    assert words in quoted.text
    assert reply.mentions == quoted.mentions == []


@one_database
async def test_a_post_that_is_accepted_but_cut_off_is_not_repeated_for_ever(chat, monkeypatch):
    monkeypatch.setattr("adapters.delivery.outbox_worker.UNCERTAIN_WAITS", (0, 0))
    chat.fake.cuts = 1000
    chat.say(PARKING.question)
    chat.say("thanks")  # its reply waits until the one before is given up on
    await chat.fake.until(lambda: any("welcome" in sent.text for sent in chat.fake.sent))
    assert sum(PARKING.answer in sent.text for sent in chat.fake.sent) == 3


@slack_only
@one_database
async def test_answers_resume_after_a_disconnect_and_a_refused_socket(chat):
    chat.fake.refuse_sockets = 1
    await chat.fake.ask_to_reconnect()
    assert PARKING.answer in (await chat.ask(PARKING.question)).text
    assert chat.fake.refuse_sockets == 0


@one_database
async def test_privacy_mode_is_explained_and_ask_works_under_it(faq, database_url, caplog):
    async with running("telegram", database_url, FakeTelegram(privacy_mode=True)) as chat:
        chat.say(f"/ask@faq_bot {PARKING.question}", chat=chat.channel)
        assert PARKING.answer in (await chat.reply()).text
    assert "privacy mode is on" in caplog.text


@one_database
async def test_a_long_answer_with_markup_arrives_whole(chat):
    chat.say(HANDBOOK.question)
    parts = await chat.rest()
    assert len(parts) > 1
    assert [target for part in parts for _, target in part.links] == [
        f"https://it.example/{n}" for n in range(len(STEPS))
    ]
    shown = " ".join(part.text for part in parts).split()
    steps = " ".join(f"Step {n} is bold <{n}> and linked." for n in range(len(STEPS)))
    assert shown == f"{HANDBOOK.question} {steps}".split()
    assert [bool(part.buttons) for part in parts] == [False] * (len(parts) - 1) + [True]


@telegram_only
@one_database
async def test_a_thread_id_outside_a_topic_is_not_echoed(chat):
    answer = await chat.ask(PARKING.question, chat=chat.channel, message_thread_id=12)
    assert (answer.thread, PARKING.answer in answer.text) == ("", True)


async def test_a_group_that_moves_is_still_allowed_even_after_a_restart(faq, database_url):
    async with FakeTelegram(allow="-100") as telegram:
        chat = TelegramChat(telegram)
        telegram.migrate("-100", "-200")
        for _ in range(2):
            async with serving(telegram, database_url):
                answer = await chat.ask(GYM.question, chat="-200")
                assert (answer.chat, GYM.answer in answer.text) == ("-200", True)


@one_database
async def test_no_token_or_question_is_logged(platform, faq, database_url, caplog):
    caplog.set_level(logging.INFO)
    for package in ("adapters", "bot", "corpus"):  # last, since each call sets the handler's level
        caplog.set_level(logging.DEBUG, package)
    async with running(platform, database_url) as chat:
        await chat.ask(PARKING.question)
    fake = type(chat.fake)()
    fake.revoked = True
    with pytest.raises(FaqtotumError, match="_BOT_TOKEN") as refusal:
        async with running(platform, database_url, fake):
            pytest.fail("it ran with a revoked token")
    output = caplog.text + str(refusal.getrepr(style="native", chain=True))
    tokens = [value for name, value in fake.env.items() if name.endswith("TOKEN")]
    assert not any(secret in output for secret in [*tokens, PARKING.question])


ODD = ["what's", "wi-fi", "c++", "a:b", "NOT", '" OR *', "😀🎉", "a\0b", "\ud800", "停车", "\u202e"]
ODD += ["why " * 10_000, "x" * 40_000, "<b>", "{0}%s", "\0", "\u200b"]


@pytest.mark.parametrize(
    ("platform", "database_url"),
    [("slack", "sqlite"), ("telegram", "postgres")],
    indirect=["database_url"],
)
async def test_any_text_gets_an_outcome(chat, database, caplog):
    for text in ODD:
        assert (await chat.ask(text, chat.new_person())).text
    assert len(await logged(database)) == len(ODD)
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


@one_database
async def test_a_slow_matcher_delays_no_acknowledgement(chat, monkeypatch):
    await chat.ask("hello")
    respond, go_on = Responder.respond, threading.Event()

    def slowly(*args, **kwargs):
        go_on.wait(30)
        return respond(*args, **kwargs)

    monkeypatch.setattr(Responder, "respond", slowly)
    try:
        for _ in range(3):
            chat.say(PARKING.question, chat=chat.channel, mention=True)
        await chat.fake.settled()
        assert len(chat.fake.sent) == 1
    finally:
        go_on.set()
    assert len(await chat.rest()) == 3
