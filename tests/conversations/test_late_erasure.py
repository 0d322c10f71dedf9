"""A question that reaches the bot only after its asker was erased stays erased."""

import asyncio

from typer.testing import CliRunner

from adapters.cli.main import app
from tests.conversations.curating import drained
from tests.conversations.faq import UNKNOWN, logged, one_database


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
