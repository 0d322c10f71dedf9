import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.evaluation.predictions import EvalQuestion, predict
from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from bot.responder.responder import Responder
from corpus.questions.records import Outcome
from tests.faqs import FAQ

FEES = "What are the fees?"


@pytest.fixture(scope="module")
def responder():
    return Responder(Snapshot.build(FAQ, MatcherOptions()))


def test_turns_of_one_dialogue_share_a_memory_wherever_their_rows_stand(responder):
    rows = [
        EvalQuestion(FEES, dialogue="ann"),
        EvalQuestion("2", dialogue="bo"),
        EvalQuestion("2", dialogue="ann"),
    ]
    offer, stranger, pick = predict(responder, rows)
    assert sorted(offer.choices) == ["gym-cost", "parking-cost"]
    assert not stranger.answered
    assert (pick.outcome, pick.best) == (Outcome.ANSWER, offer.choices[1])


def test_rows_without_a_dialogue_stand_alone(responder):
    assert not predict(responder, [EvalQuestion(FEES), EvalQuestion("2")])[1].answered


def test_questions_are_asked_as_a_member(responder):
    rows = [
        EvalQuestion("When is payday?", "payday"),
        EvalQuestion("What are the salary bands?", "bands"),
    ]
    assert [p.ranked_right for p in predict(responder, rows)] == [True, False]


def test_overheard_talk_is_answered_or_passed_over_and_still_ranked(responder):
    sure, unsure = predict(
        responder, [EvalQuestion("When is payday?"), EvalQuestion(FEES)], overheard=True
    )
    assert sure.answered
    assert (unsure.outcome, unsure.choices) == (Outcome.UNKNOWN, ())
    assert unsure.best in ("gym-cost", "parking-cost")


TEXTS = [FEES, "1", "no", "thanks", "forget me", "When is payday? How do I join the wifi?", ""]


@given(st.lists(st.sampled_from(TEXTS) | st.text(max_size=20), max_size=5), st.booleans())
def test_every_row_gets_exactly_one_prediction(responder, texts, overheard):
    trials = [EvalQuestion(text, dialogue="one") for text in texts]
    predictions = predict(responder, trials, overheard=overheard)
    assert [p.trial for p in predictions] == trials
    for p in predictions:
        assert bool(p.choices) == (p.outcome is Outcome.CHOICES)
        assert p.best or not p.answered
        assert 0 <= p.confidence <= 1
