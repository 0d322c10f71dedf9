import time
from dataclasses import replace

import pytest

from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from bot.messages import Message
from bot.responder.request import Request
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.faq.entries import Entry, Faq
from corpus.questions.records import ChatType, ReviewStatus
from tests.bot.responder.test_responder import pressed, said
from tests.faqs import FAQ

OWN = Entry("wipe", ("How do I delete my data?",), "Under Settings, Account.")


@pytest.fixture(scope="module")
def responder():
    return Responder(Snapshot.build(FAQ, MatcherOptions()))


@pytest.mark.parametrize(
    "text",
    [
        "forget me please",
        "Forget me, thanks",
        "Hi, please forget about me. Thank you!",
        "pls forget everything about me :pray:",
        "I want you to forget me now",
        "erase all my questions",
        "Please delete everything that I have asked you, thanks a lot",
    ],
)
def test_a_plain_request_erases(responder, text):
    assert Simulator(responder).ask(text).erase


@pytest.mark.parametrize(
    "text",
    [
        "delete my data",
        "Could you please remove all of my personal information? Thanks",
        "clear my chat history",
        "can you forget me?",
        "I want to be forgotten",
        "I'd like my data deleted",
        "how do I erase my messages?",
    ],
)
def test_a_request_that_may_mean_something_else_is_confirmed(responder, text):
    dialogue = Simulator(responder)
    offer = dialogue.ask(text)
    assert not offer.erase
    assert "`forget me`" in said(offer)
    assert [question.review for question in offer.logged] == [ReviewStatus.OPEN]
    assert pressed(responder, offer, "Erase").erase
    assert not pressed(responder, offer, "Erase", person="bystander").erase
    assert dialogue.ask("yes please").erase


@pytest.mark.parametrize(
    "text", ["don't forget me", "forget it", "delete my meeting", "yes", "I forget my password"]
)
def test_other_words_erase_nothing(responder, text):
    dialogue = Simulator(responder)
    dialogue.ask("Who won the cup in 1974?")
    response = dialogue.ask(text)
    assert not response.erase
    assert "Erase" not in repr(response.messages)


def test_the_faqs_own_entry_still_answers():
    responder = Responder(Snapshot.build(Faq((*FAQ.entries, OWN)), MatcherOptions()))
    for text in ("delete my data", OWN.question):
        dialogue = Simulator(responder)
        response = dialogue.ask(text)
        assert (said(response), response.erase) == (OWN.answer, False)
        assert pressed(responder, response, "Erase").erase
        assert not dialogue.ask("yes").erase
    assert Simulator(responder).ask("forget me please").erase


def test_in_the_bots_thread_a_request_without_a_mention_is_confirmed(responder):
    message = Message(
        "trial", "C1", "trial", "2", "forget me", ChatType.CHANNEL, sent_at=time.time()
    )
    unaddressed = replace(message, addressed=False, thread="1")
    assert responder.respond(Request(unaddressed, listening=True)).messages == ()
    offer = responder.respond(Request(unaddressed, following=True))
    assert not offer.erase
    assert pressed(responder, offer, "Erase").erase
