"""What the matcher makes of the ways in which people ask."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.faq.entries import Entry
from tests.bot.matching.faqs import CLUB, answer, matcher, offered

STORY = "The rehearsal last night was lovely, the weather held and we all went out afterwards. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I forgot my password, how can I get a new one", "reset"),
        ("where can i keep my bicycle", "bike"),
        ("turn on dark mode", "dark"),
        ("I haven't paid my invoice yet", "unpaid"),
        ("error E1043", "network"),
        ("hwo do i resett my pasword", "reset"),
        ("how can u reset a pw", "reset"),
        ("how do I set up MFA", "factor"),
        ("Hi all, quick question: what do tickets cost? Thanks in advance!", "ticket"),
        (STORY + "How much is a ticket? My cousin has never been to a concert.", "ticket"),
        (STORY * 400 + "How much is a ticket?", "ticket"),
    ],
    ids=lambda value: value[:40],
)
def test_a_question_in_other_words_is_answered(club, text, expected):
    assert answer(club.match(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "How do I disable dark mode?",
        "How do I leave the choir?",
        "How do I uninstall Python 3.11?",
        "How do I install Python 3.12?",
        "What does error E1044 mean?",
        "Where can I store my luggage?",
        "How much is a sandwich?",
        "What is the capital of Peru?",
    ],
)
def test_a_question_about_something_else_is_not_answered_and_not_lost(club, text):
    match = club.match(text)
    assert answer(match) is None
    assert match.asks


def test_a_statement_of_the_opposite_is_not_answered(club):
    match = club.match("I have paid my invoice")
    assert match.best.offer_only
    assert answer(match) is None


@pytest.mark.parametrize("entry", CLUB, ids=lambda entry: entry.id)
def test_a_phrasing_word_for_word_is_certain(club, entry):
    for text in (entry.question.upper(), f"  {entry.question.rstrip('?')} "):
        best = club.match(text).candidates[0]
        assert (best.entry, best.confidence) == (entry, 1.0)


@pytest.mark.parametrize("phrasing", ["Hi, who is on call? And why?", "thanks", "👍", "?", "the"])
def test_that_holds_for_any_phrasing(phrasing):
    assert answer(matcher([*CLUB, Entry("odd", (phrasing,), "Yes.")]).match(phrasing)) == "odd"


def test_phrasings_that_differ_only_in_their_last_mark_keep_their_own_entries():
    both = matcher(
        [Entry("asked", ("It is down?",), "No."), Entry("told", ("It is down.",), "Oh.")]
    )
    assert [answer(both.match(text)) for text in ("it is down?", "it is down.")] == [
        "asked",
        "told",
    ]


@pytest.mark.parametrize("count", [2, 3, 30])
def test_a_phrasing_that_entries_share_is_offered(count):
    shared = matcher(Entry(f"e{n}", ("Is it open?",), f"Place {n} is.") for n in range(count))
    match = shared.match("is it open?")
    assert len(offered(match)) == min(count, 3)
    assert len({candidate.confidence for candidate in match.candidates}) == 1


def test_a_word_that_fits_several_entries_offers_them(club):
    assert offered(club.match("password")) == {"reset", "length"}
    assert answer(club.match("choir")) == "choir"


@pytest.mark.parametrize("text", ["the choir was lovely yesterday", "how do I", "the", "🎉", ""])
def test_a_remark_asks_nothing(club, text):
    assert not club.match(text).asks


@pytest.mark.parametrize(
    "text",
    ["my locker is broken", "the heating keeps failing", "parking", "who are you", "I lost my hat"],
)
def test_a_request_needs_no_question_mark(club, text):
    assert club.match(text).asks


@pytest.mark.parametrize("joint", ["? ", " and ", "?\nAlso, "])
def test_two_questions_in_a_message_are_both_answered(club, joint):
    match = club.match(f"How much are tickets{joint}where can I store a bike?")
    assert [answer(each) for each in (match, *match.further)] == ["ticket", "bike"]


@pytest.mark.parametrize("second", ["Is there a swimming pool?", "and when is it open?"])
def test_a_second_question_without_an_answer_is_passed_on(club, second):
    match = club.match(f"How much is a ticket? {second}")
    assert answer(match) == "ticket"
    assert [each.text for each in match.further] == [second.removeprefix("and ")]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("how much is a ticket? and when is it?", 1),
        ("how much is it and how long does it take?", 1),
        ("Can I join the choir? How do I do that?", 0),
        ("I need to store my bike. Where can I do that?", 0),
    ],
)
def test_a_question_that_leans_on_another_is_split_off_only_if_it_asks_more(club, text, count):
    assert len(club.match(text).further) == count


def test_none_of_many_questions_is_lost(club):
    questions = [entry.question for entry in CLUB if entry.question.endswith("?")]
    match = club.match(" ".join(questions))
    assert " ".join(each.text for each in (match, *match.further)) == " ".join(questions)


def test_a_plea_for_help_is_no_second_question(club):
    match = club.match("How can I reset my password? Can anyone help? What should I do?")
    assert (answer(match), match.further) == ("reset", ())


def test_an_explanation_names_scores_and_words(club):
    match = club.match("Where can I store my trombone?", explain=True)
    assert (match.counted, match.unexplained) == (("store",), ("trombone",))
    assert 0 < match.candidates[0].scores["closest phrasing"] < 1
    assert not club.match("Where can I store my trombone?").candidates[0].scores


def test_synonyms_work_in_both_directions(club):
    taught = matcher(synonyms=(("Zorb pass", "ticket"), ("choir", "Nightingales", "NG")))
    assert answer(club.match("what does a zorb pass cost")) is None
    assert answer(taught.match("what do Zorb passes cost")) == "ticket"
    assert answer(taught.match("can I join NG?")) == "choir"
    in_house = matcher([Entry("pass", ("How much is a Zorb?",))], synonyms=(("zorb", "ticket"),))
    assert answer(in_house.match("what does a ticket cost")) == "pass"


def test_a_known_non_question_asks_nothing_but_hides_no_question():
    taught = matcher(non_questions=("dark mode enabled, finally", "choir time?"))
    for text in ("Dark mode enabled, finally!", "finally, dark mode enabled", "CHOIR TIME?"):
        assert not taught.match(text).asks
    assert answer(taught.match("how can dark mode be enabled?")) == "dark"


def test_an_empty_faq_has_no_candidates():
    match = matcher([]).match("When is payday?")
    assert (match.candidates, match.asks) == ((), True)


def test_one_entry_answers_only_its_own_question():
    one = matcher([Entry("payday", ("When is payday?",), "The 25th.")])
    assert answer(one.match("what day is payday")) == "payday"
    assert answer(one.match("When is the summer party?")) is None


def check(match):
    confidences = [candidate.confidence for candidate in match.candidates]
    assert confidences == sorted(confidences, reverse=True)
    assert all(0 <= confidence <= 1 for confidence in confidences)
    assert sum(confidences) <= 1 + 1e-6
    assert len({candidate.entry.id for candidate in match.candidates}) == len(confidences) <= 5


@pytest.mark.parametrize(
    "unit",
    ["\0", "\ud800", "😀", "a", "? ", ". ", "\n", " ", "hi ", "密", '" OR *', "and how ", "9"],
)
def test_a_huge_odd_text_gets_a_match(club, unit):
    check(club.match((unit * 40_000)[:40_000], explain=True))


PIECES = st.sampled_from(["password", "?", ". ", " and how ", "hi, ", " thanks", "E1042", " not "])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(PIECES | st.text(st.characters(), max_size=6), max_size=8).map("".join))
def test_any_text_gets_a_match(club, text):
    match = club.match(text, explain=True)
    for each in (match, *match.further):
        check(each)


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.text(min_size=1, max_size=12), min_size=1, max_size=4), st.text(max_size=12))
def test_any_faq_can_be_asked(phrasings, text):
    entries = [Entry(str(n), (phrasing,), phrasing) for n, phrasing in enumerate(phrasings)]
    check(matcher(entries, synonyms=(tuple(phrasings),), non_questions=(text,)).match(text + "x"))
