"""Messages that are read from a chat's history, after later ones have been handled."""

import time

from sqlalchemy import update

from bot.chat import inbox, serialization
from bot.messages import Message
from bot.responder.request import Request, Response
from corpus import retention, turns
from corpus.db.schema.delivery import marks
from corpus.delivery import platform_state, queues
from corpus.delivery.platform_state import StateNote
from corpus.delivery.queues import Queue
from corpus.questions import log

DAY = 24 * 3600


def handle(connection, text, sent_at, recovered=False):
    message = Message("slack", "D1", "U1", str(sent_at), text, sent_at=sent_at, recovered=recovered)
    queues.receive(connection, [inbox.to_row(inbox.UserMessage(message))])
    (item,) = connection.execute(Queue.INBOX.table.select()).mappings()
    asked = Response((), (Request(message).question(),))
    response = Response(erase=True) if text == "forget me" else asked
    turns.save(connection, [serialization.turn_result(message, response, queues.QueueRow(**item))])


async def test_an_erasure_counts_from_when_it_was_asked_for(database):
    now = time.time()
    await database.write(handle, "long before", now - 50)
    await database.write(handle, "long after", now - 10)
    await database.write(handle, "forget me", now - 30, recovered=True)
    await database.write(handle, "just before", now - 40, recovered=True)
    await database.write(handle, "just after", now - 20, recovered=True)
    assert [asked.text for asked in await database.read(log.where)] == ["long after", "just after"]


async def test_a_delivery_is_remembered_while_its_history_may_be_read(database):
    then = time.time() - 10 * DAY
    await database.write(queues.mark, ["got it"])
    await database.write(lambda connection: connection.execute(update(marks).values(made_at=then)))
    await database.write(platform_state.put, "slack", [StateNote("gap", 1, then)])
    await database.write(retention.expire, 0)
    assert await database.read(queues.is_marked, "got it")
    await database.write(platform_state.remove, "slack", "gap")
    await database.write(retention.expire, 0)
    assert not await database.read(queues.is_marked, "got it")


async def test_a_note_about_an_earlier_moment_replaces_nothing(database):
    await database.write(platform_state.put, "slack", [StateNote("a 1", False, 20)])
    _, serial = await database.read(platform_state.written_after, "slack", "a ", 0)
    late = [StateNote("a 1", True, 10), StateNote("a 2", True, 10), StateNote("b 1", True, 10)]
    await database.write(platform_state.put, "slack", late)
    news, _ = await database.read(platform_state.written_after, "slack", "a ", serial)
    assert news == [StateNote("a 2", True, 10)]
