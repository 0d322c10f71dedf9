import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from bot.messages import Message
from bot.responder import callback_data
from bot.responder.access import Access
from bot.responder.request import Request
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from bot.strings import Strings
from corpus.faq.entries import INSIDERS, OUTSIDERS, Entry, Faq
from corpus.questions.records import ChatType, Feedback, Outcome, ReviewStatus, TurnKind
from tests.faqs import FAQ

SAYS = Strings()


@pytest.fixture(scope="module")
def responder():
    return Responder(Snapshot.build(FAQ, MatcherOptions(), {"payday": 7}))


def said(response):
    (outgoing,) = response.messages
    return outgoing.reply.text


def pressed(responder, response, label, person="trial", access=None):
    buttons = [button for row in response.messages[0].reply.buttons for button in row]
    action = next(button.action for button in buttons if label in button.label)
    about = (*response.questions, *response.amended)[0]
    message = Message("trial", "trial", person, "press", action=action)
    return responder.respond(Request(message, access or Access(), about=about))


def test_an_answer_is_headed_by_its_question_and_logged_with_its_revision(responder):
    response = Simulator(responder).ask("when do we get our SALARY?")
    reply, (question,) = response.messages[0].reply, response.logged
    assert (reply.heading, reply.text) == ("When is payday?", "On the 25th.")
    assert (question.outcome, question.revision, question.review) == (Outcome.ANSWER, 7, "")


@pytest.mark.parametrize("text", ["When is the summer party?", "My account is still locked"])
def test_nothing_is_answered_from_drafts_or_unreached_follow_ups(responder, text):
    (question,) = Simulator(responder).ask(text).logged
    assert not {"party", "locked"} & {question.best_id, *question.choices}


@pytest.mark.parametrize("text", ["Who won the cup in 1974?", "When is the summer party?"])
def test_what_the_faq_lacks_goes_to_review(responder, text):
    (question,) = Simulator(responder).ask(text).logged
    assert (question.entry_id, question.review) == ("", ReviewStatus.OPEN)


def test_an_empty_faq_knows_nothing():
    response = Simulator(Responder(Snapshot.build(Faq(), MatcherOptions()))).ask("When is payday?")
    assert said(response) == SAYS.unknown


@pytest.mark.parametrize(
    ("text", "sentence"), [("hello", SAYS.greeting), ("thanks!", SAYS.welcome), ("help", SAYS.help)]
)
def test_small_talk_is_logged_but_stays_out_of_review(responder, text, sentence):
    response = Simulator(responder).ask(text)
    assert said(response) == sentence
    assert [(q.manner, q.review) for q in response.logged] == [(TurnKind.REMARK, ReviewStatus.NONE)]


def test_choices_stay_in_review_until_one_is_picked(responder):
    offer = Simulator(responder).ask("What are the fees?")
    assert offer.logged[0].review is ReviewStatus.OPEN
    picked = pressed(responder, offer, "(parking)")
    assert said(picked) == "Five a day."
    assert [(q.feedback, q.review) for q in picked.amended] == [
        (Feedback.PICKED, ReviewStatus.NONE)
    ]


def test_a_typed_number_picks_what_stands_at_that_place(responder):
    dialogue = Simulator(responder)
    second = dialogue.ask("What are the fees?").logged[0].choices[1]
    assert dialogue.ask("the second one").amended[0].entry_id == second


def test_a_down_vote_stays_on_record_when_a_runner_up_is_picked(responder):
    dialogue = Simulator(responder)
    dialogue.ask("What are the fees?")
    (picked,) = dialogue.ask("1").amended
    (voted,) = dialogue.ask("no, that's not it").amended
    assert voted.entry_id == picked.entry_id
    assert (voted.feedback, voted.review) == ("unhelpful", ReviewStatus.OPEN)
    second_try = dialogue.ask("1")
    assert second_try.amended == ()
    assert second_try.logged[0].entry_id == voted.choices[0] != picked.entry_id


def test_an_up_voted_wording_is_only_suggested(responder):
    voted = pressed(responder, Simulator(responder).ask("when is pay day"), "👍")
    assert voted.amended[0].review is ReviewStatus.SUGGESTED


def test_only_the_asker_may_vote_but_anyone_may_follow_up(responder):
    answer = Simulator(responder).ask("How do I reset my password?")
    refused = pressed(responder, answer, "👎", person="other")
    assert (said(refused), refused.amended) == (SAYS.not_yours, ())
    assert said(pressed(responder, answer, "Still locked", person="other")) == "Call the desk."


def test_a_button_gives_an_outsider_nothing_restricted(responder):
    answer = Simulator(responder).ask("How do I reset my password?")
    outsider = Access(OUTSIDERS, OUTSIDERS)
    assert said(pressed(responder, answer, "Still locked", "guest", outsider)) == SAYS.gone


def test_a_missing_value_is_asked_for_and_then_needs_no_review(responder):
    asked = Simulator(responder).ask("What is the address of the office?")
    assert said(asked) == "Which office do you mean?"
    given = pressed(responder, asked, "Lisbon")
    assert said(given) == "Rua Um 2."
    assert given.amended[0].review is ReviewStatus.NONE


@pytest.mark.parametrize(
    ("person", "room", "text", "private"),
    [
        (OUTSIDERS, OUTSIDERS, "Join Guest.", False),
        (INSIDERS, INSIDERS, "Join Staff.", False),
        (INSIDERS, OUTSIDERS, "Join Staff.", True),
    ],
)
def test_an_answer_that_the_room_may_not_read_is_private(responder, person, room, text, private):
    message = Message("slack", "C1", "U1", "1", "How do I join the wifi?", ChatType.CHANNEL)
    response = responder.respond(Request(message, Access(person, room)))
    assert (said(response), response.messages[0].private) == (text, private)


@pytest.mark.parametrize(
    ("circumstances", "spoken", "manner"),
    [
        ({"listening": True}, True, TurnKind.OVERHEARD),
        ({"following": True}, True, TurnKind.OVERHEARD),
        ({"listening": True, "muted": True}, False, TurnKind.SHADOW),
        ({"listening": True, "joined": True}, False, TurnKind.SHADOW),
        ({"listening": True, "said": frozenset({("payday", "")})}, False, TurnKind.SHADOW),
        ({}, False, TurnKind.IGNORED),
    ],
)
def test_when_an_unaddressed_question_is_answered(responder, circumstances, spoken, manner):
    message = Message(
        "slack", "C1", "U1", "1", "When is payday?", ChatType.CHANNEL, addressed=False
    )
    response = responder.respond(Request(message, **circumstances))
    assert (bool(response.messages), response.questions[0].manner) == (spoken, manner)


def test_of_overheard_talk_only_questions_are_logged(responder):
    question = Simulator(responder, overheard=True).ask("Who won the cup in 1974?")
    remark = Simulator(responder, overheard=True).ask("lovely weather today")
    assert question.messages == remark.messages == ()
    assert (len(question.logged), len(remark.logged)) == (1, 0)


@pytest.mark.parametrize("text", ["", '"a" OR NOT (b*', "🙂🙂", "a\0b\ud800", "payday " * 6000])
def test_odd_text_gets_a_reply(responder, text):
    assert Simulator(responder).ask(text).messages


@given(
    st.lists(st.text() | st.sampled_from(["What are the fees?", "1", "no", "Berlin"]), max_size=5)
)
def test_any_conversation_gets_buttons_that_fit_and_parse(responder, texts):
    dialogue = Simulator(responder)
    for outgoing in (outgoing for text in texts for outgoing in dialogue.ask(text).messages):
        for button in (button for row in outgoing.reply.buttons for button in row):
            assert len(button.action.encode()) <= 64
            assert str(callback_data.parse(button.action)) == button.action


@pytest.mark.parametrize("code", ["x", "up:1", "up:99999999999999999999:", "pick:1:zz", "up:1:"])
def test_a_made_up_button_is_harmless(responder, code):
    response = responder.respond(Request(Message("slack", "C1", "U1", "1", action=code)))
    assert (said(response), response.amended) == (SAYS.gone, ())


def test_a_rejection_that_is_typed_twice_is_answered_twice(responder):
    dialogue = Simulator(responder)
    dialogue.ask("What are the fees?")
    assert [said(dialogue.ask("none of these")) for _ in range(2)] == [SAYS.noted] * 2


@pytest.mark.parametrize("text", ["👍", ":+1:", "?", "ok", "bye"])
def test_a_nod_stays_out_of_review(responder, text):
    response = Simulator(responder).ask(text)
    assert (said(response), response.logged[0].review) == (SAYS.no_question, ReviewStatus.NONE)


@pytest.mark.parametrize("text", ["thanks a lot", "all good here"])
def test_a_few_overheard_words_are_not_answered_even_from_their_own_entry(text):
    faq = Faq((Entry("chat", (text,), "Glad to hear it."),))
    responder = Responder(Snapshot.build(faq, MatcherOptions()))
    assert said(Simulator(responder).ask(text)) == "Glad to hear it."
    assert Simulator(responder, overheard=True).ask(text).messages == ()


def test_a_runner_up_does_not_read_like_the_rejected_answer(responder):
    dialogue = Simulator(responder)
    for text in ("What are the fees?", "1"):
        dialogue.ask(text)
    assert "1. What are the fees? (" in said(dialogue.ask("no, that's not it"))


def test_a_down_vote_offers_no_unrelated_entries(responder):
    voted = pressed(responder, Simulator(responder).ask("When is payday?"), "👎")
    assert (said(voted), voted.amended[0].choices) == (SAYS.noted, ())
