"""An answer to one question of a message never closes the others."""

import pytest

from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.faq.entries import Entry, Faq, Slot, SlotValue
from corpus.questions.records import ReviewStatus

OFFICES = Slot("office", (SlotValue("Berlin", "By the river.", ("Zorbhaus Quuxplatz",)),))
ENTRIES = (
    Entry("gym", ("When is the gym open?",), "From 6 to 22."),
    Entry("pay", ("When is payday?",), "The 25th."),
    Entry("address", ("What is the address of the {office} office?",), slot=OFFICES),
    Entry("expired", ("My session has expired",), "Sign in again.", patterns=("ERR-4012",)),
)


@pytest.fixture(scope="module")
def responder():
    return Responder(Snapshot.build(Faq(ENTRIES), MatcherOptions()))


def in_review(response):
    return " ".join(q.text for q in response.questions if q.review is ReviewStatus.OPEN).lower()


@pytest.mark.parametrize(
    ("text", "unanswered"),
    [
        ("When is the gym open? And is there a sauna?", "sauna"),
        ("When is the gym open and is there a sauna?", "sauna"),
        ("Is there a sauna? When is the gym open?", "sauna"),
        ("When is the gym open? And the sauna?", "sauna"),
        ("When is the gym open? I also wonder about a sauna.", "sauna"),
        ("When is the gym open? Is the sauna open?", "sauna"),
        ("What is the address of the Oslo office? What is the address of the Rome office?", "rome"),
        ("What is ERR-4012? And is there a sauna?", "sauna"),
        ("I get ERR-4012. What does the code mean? And is there a sauna?", "sauna"),
        ("gym times? is there a sauna?", "sauna"),
        ("when can I use the gym? is there a sauna?", "sauna"),
        ("I am new here. When is the gym open? And where is it?", "where"),
        ("I am new here. When is the gym open? When is payday? Is it taxed?", "taxed"),
    ],
)
def test_the_question_without_an_answer_reaches_review(responder, text, unanswered):
    assert unanswered in in_review(Simulator(responder).ask(text))


def test_a_question_that_matches_only_without_its_value_is_split_off_too(responder):
    text = "Where is the Zorbhaus Quuxplatz office? And is there a sauna?"
    first, second = Simulator(responder).ask(text).questions
    assert (first.slot_value, second.text) == ("Berlin", "is there a sauna?")


def test_two_questions_with_one_answer_get_it_once_and_both_stay_in_the_log(responder):
    response = Simulator(responder).ask("When is the gym open? What are the gym's opening hours?")
    assert len(response.messages) == 1
    (question,) = response.questions
    assert question.text == "When is the gym open? What are the gym's opening hours?"


@pytest.mark.parametrize("plea", ["Can anyone help?", "Does anybody know?", "Why?"])
def test_a_plea_is_no_question_of_its_own(responder, plea):
    response = Simulator(responder).ask(f"When is the gym open? {plea}")
    assert [question.entry_id for question in response.questions] == ["gym"]
