"""Erasure covers a question that arrives after it, and is confirmed only if it happened."""

import asyncio

from typer.testing import CliRunner

from adapters.cli.main import app
from tests.conversations.curating import drained
from tests.conversations.faq import UNKNOWN, logged, one_database, telegram_only


@one_database
async def test_the_operators_erasure_covers_what_the_platform_still_held(chat, database):
    done = await asyncio.to_thread(
        CliRunner().invoke, app, ["forget", f"{chat.name}:{chat.person}"]
    )
    assert done.exit_code == 0
    chat.say("Asked while the bot was down?", age=600)
    chat.say(UNKNOWN)
    await drained(chat, database)
    assert [question.text for question in await logged(database)] == [UNKNOWN]


@telegram_only
@one_database
async def test_someone_without_a_name_is_not_told_of_an_erasure_that_never_was(chat):
    as_group = {"sender_chat": {"id": int(chat.channel), "type": "supergroup"}}
    reply = await chat.ask("forget me", chat=chat.channel, **as_group)
    assert "erased nothing" in reply.text
