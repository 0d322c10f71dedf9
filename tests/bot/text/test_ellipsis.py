import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.ellipsis import is_elliptic, parse


@pytest.mark.parametrize(
    "text",
    [
        "who approves it?",
        "how much?",
        "and how do I get one",
        "what are its hours",
        "is it free?",
        "for how long?",
        "and the price?",
        "can someone else order it?",
        "how do I change the address on it?",
    ],
)
def test_a_missing_subject_is_seen(text):
    assert parse(text).refers_back
    assert not parse(text).continues


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("what about contractors?", "contractors"),
        ("OK, and on Sundays then?", "on Sundays"),
        ("same for a monitor please", "a monitor"),
        ("for a cat?", "for a cat"),
        ("no, I meant Lisbon", "Lisbon"),
    ],
)
def test_a_missing_question_is_seen(text, fragment):
    assert parse(text).continues
    assert parse(text).fragment == fragment


@pytest.mark.parametrize(
    "text",
    [
        "How do I get a monitor?",
        "and how do I get a monitor?",
        "my card is lost, can I freeze it?",
        "is it possible to work from abroad",
        "how long does it take to get a visa",
        "what time is it in Lisbon",
        "is there a gym?",
        "how do I contact IT?",
        "how do I dispute this charge",
        "android setup",
        "order form",
        "what are your prices?",
        "thanks for all your help",
        "on-call rota",
        "my card is lost, what do I do about it?",
    ],
)
def test_a_whole_question_is_not_elliptic(text):
    assert not is_elliptic(text)


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("how do I book a meeting room in Berlin", ["a meeting room", "Berlin"]),
        ("when does the parking permit expire?", ["the parking permit"]),
        ("when is the gym open", ["the gym"]),
        ("do you ship to canada", ["canada"]),
        ("how much does it cost to neuter a dog", ["a dog"]),
        ("when will the new monitor be delivered", ["the new monitor"]),
        ("cancel my order", ["my order"]),
    ],
)
def test_things_are_found_without_their_verbs(text, things):
    assert [thing.text for thing in parse(text).noun_phrases] == things


@given(st.text(max_size=60))
def test_pieces_of_any_text_lie_where_they_say(text):
    sentence = parse(text)
    for piece in filter(None, (*sentence.noun_phrases, sentence.pronoun)):
        assert sentence.replacing(piece, piece.text) == sentence.text
