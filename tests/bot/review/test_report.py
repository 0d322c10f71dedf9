import time

from bot.responder.callback_data import ButtonKind
from bot.review.usage import UsageRow, report
from corpus import retention
from corpus.questions.records import ChatType, Feedback, Outcome, ReviewStatus, TurnKind


async def test_silence_is_no_success_and_a_later_vote_moves_the_count(office):
    liked, disliked, _ = [await office.ask("When is payday?", f"U{n}") for n in range(3)]
    assert (await report(office.knowledge)).total == UsageRow("All", unconfirmed=3)
    await office.press(ButtonKind.UP, liked)
    await office.press(ButtonKind.DOWN, disliked)
    await office.log("Any sauna?", feedback=Feedback.HANDED_OVER, venue=ChatType.CHANNEL, chat="C1")
    await office.log("money?", days_ago=7, outcome=Outcome.CHOICES, best_id="payday")
    for manner in (TurnKind.REMARK, TurnKind.SHADOW, TurnKind.IMPORTED, TurnKind.OVERHEARD):
        await office.log("not put to the bot", manner=manner, review=ReviewStatus.NONE)

    found = await report(office.knowledge, weeks=3)
    assert found.total == UsageRow("All", 1, 1, 1, 1, 1)
    assert (found.total.answered, [week.asked for week in found.weeks]) == (3, [0, 1, 4])
    assert found.topics == (UsageRow("pay", 1, 1, 1, 0, 1), UsageRow("(no entry)", handed_over=1))
    assert [line.name for line in found.channels] == ["slack:direct", "slack:C1"]
    assert [line.name for line in found.most_wrong] == ["payday"]

    await office.database.write(retention.expire, time.time() + 60)
    assert await report(office.knowledge, weeks=3) == found
