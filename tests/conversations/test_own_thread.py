"""Follow-ups in the bot's thread that do not mention it."""

from tests.conversations.curating import drained
from tests.conversations.faq import PARKING, SHARED, UNKNOWN, for_review, one_database, slack_only


@slack_only
@one_database
async def test_a_follow_up_that_gets_no_answer_reaches_review(chat, database):
    answer = await chat.ask(PARKING.question, chat=chat.channel)
    follow_ups = [UNKNOWN, SHARED, "and for lorries?", "is there parking for guests?"]
    for text in (*follow_ups, "off to see my dentist", "thanks!"):
        chat.say(text, chat=chat.channel, thread=answer.thread)
        await drained(chat, database)
    chat.say("Ask Kim", chat.other, chat.channel, thread=answer.thread)
    await drained(chat, database)
    chat.say("Which Kim do you mean?", chat=chat.channel, thread=answer.thread)
    await drained(chat, database)
    assert await for_review(database) == follow_ups
