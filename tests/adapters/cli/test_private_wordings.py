import asyncio
import json
import time

import pytest

from corpus.db.database import open_database
from corpus.questions import log
from corpus.questions.records import ChatType, Outcome, Question, ReviewStatus, new_question_id

OPEN = "Could somebody tell me how parental leave works at this company?"
PRIVATE = "how does parental leave work? im due in May"


@pytest.fixture
def ask(database_url):
    async def logged(text, venue):
        fields = {"venue": venue, "private": venue is ChatType.DIRECT, "review": ReviewStatus.OPEN}
        row = Question(
            new_question_id(), time.time(), "slack", "C", "U", text, Outcome.UNKNOWN, **fields
        )
        async with open_database(database_url) as database:
            await database.write(log.add, [row])

    return lambda text, venue=ChatType.CHANNEL: asyncio.run(logged(text, venue))


def only_entry(faqtotum):
    [entry] = json.loads(faqtotum("entry", "list", "--json").out)
    return entry


def test_a_wording_that_came_after_the_look_stays_open(faqtotum, ask):
    ask(OPEN)
    faqtotum("review", "show", 1)
    ask(PRIVATE, ChatType.DIRECT)
    assert "1 wording that you have not seen" in faqtotum("review", "answer", 1, "See HR.").out
    assert only_entry(faqtotum)["questions"] == [OPEN]
    assert "Look at it again" in faqtotum("review", "dismiss", 1).err
    assert f"{PRIVATE}  (private)" in faqtotum("review", "show", 1).out


def test_a_private_wording_never_heads_an_entry(faqtotum, ask, tmp_path):
    ask(OPEN)
    ask(PRIVATE, ChatType.DIRECT)
    faqtotum("review", "answer", 1, "See HR.")
    entry = only_entry(faqtotum)
    assert (entry["questions"], "may" in entry["id"]) == ([OPEN, PRIVATE], False)

    remove = ("entry", "edit", entry["id"], "--remove-question", OPEN)
    assert "asked in private" in faqtotum(*remove).err
    faqtotum(*remove, "-q", "How does parental leave work?")
    assert only_entry(faqtotum)["questions"] == ["How does parental leave work?", PRIVATE]


def test_with_only_private_wordings_a_person_is_asked_for_the_question(faqtotum, ask, monkeypatch):
    ask(PRIVATE, ChatType.DIRECT)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda _: "Parental leave?")
    faqtotum("review", "answer", 1, "See HR.")
    assert only_entry(faqtotum)["id"] == "parental-leave"


def test_a_script_gets_a_placeholder_which_the_next_question_replaces(faqtotum, ask):
    ask(PRIVATE, ChatType.DIRECT)
    assert "Give it a question" in faqtotum("review", "answer", 1, "See HR.").out
    assert faqtotum("ask", PRIVATE).out.split("\n")[:2] == ["FAQ entry 1", "See HR."]
    faqtotum("entry", "edit", "faq-entry-1", "-q", "Parental leave?")
    assert only_entry(faqtotum)["questions"] == ["Parental leave?", PRIVATE]
