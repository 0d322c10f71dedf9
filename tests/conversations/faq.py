"""The FAQ that the conversations are about, and ways to look behind the bot."""

import pytest

from corpus.faq.entries import PUBLIC, Entry
from corpus.questions import log
from corpus.questions.records import ReviewStatus

slack_only = pytest.mark.parametrize("platform", ["slack"])
telegram_only = pytest.mark.parametrize("platform", ["telegram"])
# For what happens on the wire alone, which a second database would only repeat.
one_database = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

PASSWORD = Entry(
    "password",
    ("How do I reset my password?", "I forgot my password", "How can I change my password?"),
    "Use the **reset link** on [the portal](https://it.example/reset?a=1&b=2), then `{done}`.",
    "IT",
)
PARKING = Entry(
    "parking",
    ("Where can visitors park?", "Is there parking for guests?"),
    "In the yard behind the building.",
    "Office",
    audiences=(PUBLIC,),
)
# These two share a phrasing, so that it is sure to bring choices.
SHARED = "What are the opening hours?"
GYM = Entry("gym", ("When is the gym open?", SHARED), "From six until ten.", "Gym")
CANTEEN = Entry("canteen", ("When is the canteen open?", SHARED), "From noon until two.", "Food")
STEPS = [f"Step {n} is **bold <{n}>** and [linked](https://it.example/{n})." for n in range(200)]
HANDBOOK = Entry("handbook", ("How do I set up a new laptop?",), "\n\n".join(STEPS), "IT")
ENTRIES = (PASSWORD, PARKING, GYM, CANTEEN, HANDBOOK)

UNKNOWN = "Who won the chess championship in 1972?"


async def logged(database):
    return await database.read(log.where)


async def for_review(database):
    return [
        question.text for question in await logged(database) if question.review is ReviewStatus.OPEN
    ]
