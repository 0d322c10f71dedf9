from corpus import turns
from corpus.delivery import queues, workers
from corpus.delivery.queues import Queue, QueueRow
from corpus.questions import log
from corpus.questions.records import Outcome, Question, new_question_id
from corpus.turns import TurnResult


def item(message_id, lane="ada"):
    return QueueRow(0.0, lane, "slack", "C1", lane, message_id, "{}")


async def claimed(database, worker, skip=(), limit=10):
    items = await database.write(queues.claim, Queue.INBOX, worker, "slack", skip, limit)
    return [each.message_id for each in items]


async def join(database, *names):
    for name in names:
        await database.write(workers.join, name, alone=False)


async def test_a_message_is_taken_once_however_often_it_is_delivered(database):
    await join(database, "a")
    await database.write(queues.receive, [item("1"), item("1"), item("2")])
    first = await database.write(queues.claim, Queue.INBOX, "a", "slack", (), 10)
    await database.write(queues.finish, Queue.INBOX, first)
    await database.write(queues.receive, [item("2"), item("3")])
    assert [each.message_id for each in first] == ["1", "2"]
    assert await claimed(database, "a") == ["3"]


async def test_a_lane_is_in_one_workers_hands_at_a_time(database):
    await join(database, "a", "b")
    await database.write(queues.receive, [item("1"), item("2"), item("3", "bo"), item("4", "cy")])
    assert await claimed(database, "a", limit=1) == ["1"]
    assert await claimed(database, "b", skip=["cy"]) == ["3"]
    assert await claimed(database, "a") == ["2", "4"]


async def test_a_dead_workers_rows_and_roles_pass_on(database):
    await join(database, "a", "b")
    await database.write(queues.receive, [item("1")])
    await claimed(database, "a")
    assert await database.write(workers.renew, "a", 60, ["poll"]) == {"poll"}
    assert await database.write(workers.renew, "b", 60, ["poll"]) == set()

    assert await database.write(workers.renew, "b", 0, ["poll"]) == {"poll"}
    assert await database.write(workers.renew, "a", 60, ["poll"]) is None
    assert await claimed(database, "a") == []
    assert await claimed(database, "b") == ["1"]


async def test_a_row_that_two_workers_answered_is_saved_once(database):
    await join(database, "a")
    await database.write(queues.receive, [item("1")])
    (source,) = await database.write(queues.claim, Queue.INBOX, "a", "slack", (), 10)
    for _ in range(2):
        question = Question(new_question_id(), 0, "slack", "C1", "ada", "Hm?", Outcome.UNKNOWN)
        await database.write(turns.save, [TurnResult(source, [question], messages=[item("1")])])
    assert len(await database.read(log.where)) == 1
    assert await database.read(queues.length, Queue.OUTBOX) == 1
