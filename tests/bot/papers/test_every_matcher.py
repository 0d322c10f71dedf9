"""What all the papers' matchers promise alike."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.knowledge.matchers import MATCHER_NAMES, build_matcher
from bot.knowledge.snapshot import Snapshot
from bot.matching.decision import decide
from bot.matching.types import EVERYTHING, MatcherOptions, Scope
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.errors import FaqtotumError
from corpus.faq.entries import Entry, Faq, Slot, SlotValue
from corpus.questions.records import Outcome

PASSWORD = Entry("password", ("How do I reset my password?", "I forgot my password"), "A", "it")
PRINTER = Entry("printer", ("Where is the printer?", "How do I print a page?"), "B", "it")
HOLIDAY = Entry("holiday", ("How do I book a holiday?", "Who approves my leave?"), "C", "people")
PAY = Entry("pay", ("When is my salary paid?", "Where is my payslip?"), "D", "people")
FAQ = Faq((PASSWORD, PRINTER, HOLIDAY, PAY))
REWORDED = "how can I reset my password"


@pytest.fixture(params=[name for name in MATCHER_NAMES if name != "default"])
def options(request):
    if request.param.startswith(("wordnet", "nlu-")):
        request.getfixturevalue("wordnet")
    return MatcherOptions(request.param, encoder="/no/encoder/is/needed")


def found(matcher, text, scope=EVERYTHING):
    return [candidate.entry.id for candidate in matcher.match(text, scope).candidates]


def test_a_reworded_question_is_answered_through_the_responder(options):
    [question] = Simulator(Responder(Snapshot.build(FAQ, options))).ask(REWORDED).questions
    assert (question.outcome, question.entry_id) == (Outcome.ANSWER, "password")


def test_a_slot_is_filled_through_the_responder(options):
    slot = Slot("city", (SlotValue("Oslo", "North"), SlotValue("Rome", "South")))
    address = Entry("address", ("What is the address of the {city} office?",), slot=slot)
    dialogue = Simulator(Responder(Snapshot.build(Faq((*FAQ.entries, address)), options)))
    [question] = dialogue.ask("What is the address of the Rome office?").questions
    assert (question.entry_id, question.slot_value) == ("address", "Rome")


@pytest.mark.parametrize("entries", [FAQ.entries, (PASSWORD,)])
def test_an_unrelated_question_is_not_answered(options, entries):
    matcher = build_matcher(Faq(entries), options)
    assert decide(matcher.match("zebras gallop quickly"), matcher.thresholds) is not Outcome.ANSWER


def test_an_unrelated_question_is_not_answered_from_the_one_before(options):
    dialogue = Simulator(Responder(Snapshot.build(FAQ, options)))
    dialogue.ask(PASSWORD.question)
    assert dialogue.ask("zebra stripes?").questions[0].outcome is not Outcome.ANSWER


def test_scope_applies_before_ranking(options):
    crowd = [replace(PASSWORD, id=f"secret-{n}", phrasings=(f"{REWORDED} {n}",)) for n in range(12)]
    secret = replace(PASSWORD, id="secret", phrasings=(REWORDED,), topic="secret")
    matcher = build_matcher(Faq((secret, *crowd, *FAQ.entries)), options)
    hidden = frozenset(entry.id for entry in (secret, *crowd))
    assert found(matcher, REWORDED, Scope(hidden))[0] == "password"
    assert hidden.isdisjoint(found(matcher, REWORDED, Scope(hidden)))
    assert set(found(matcher, REWORDED, Scope(only=frozenset({"pay"})))) <= {"pay"}
    assert not found(matcher, REWORDED, Scope(only=frozenset()))


def test_an_faq_grows_from_nothing_and_the_old_matcher_stays(options):
    empty = build_matcher(Faq(), options)
    single = empty.updated(Faq((replace(PASSWORD, phrasings=PASSWORD.phrasings[:1]),)))
    assert decide(single.match(REWORDED), single.thresholds) is Outcome.ANSWER
    assert found(empty, REWORDED) == []


@pytest.mark.parametrize("phrasing", ["Who are you?", "???", "パスワードを忘れた", "Где принтер?"])
def test_a_phrasing_asked_word_for_word_is_certain(options, phrasing):
    matcher = build_matcher(Faq((*FAQ.entries, Entry("own", (phrasing,), "E"))), options)
    best = matcher.match(phrasing.upper()).candidates[0]
    assert (best.entry.id, best.confidence) == ("own", 1)


def test_a_phrasing_of_two_entries_is_offered_not_guessed(options):
    matcher = build_matcher(Faq((*FAQ.entries, replace(PASSWORD, id="twin"))), options)
    match = matcher.match(PASSWORD.question)
    assert {candidate.entry.id for candidate in match.candidates[:2]} == {"password", "twin"}
    assert decide(match, matcher.thresholds) is Outcome.CHOICES


def test_any_text_gets_well_formed_candidates(options):
    matcher = build_matcher(FAQ, options)
    awkward = ["", "\0", "\ud800", '" OR * NEAR(', "my password " * 5000, "a" * 50_000, "n't 's"]

    def check(text):
        candidates = matcher.match(text, explain=True).candidates
        confidences = [candidate.confidence for candidate in candidates]
        assert confidences == sorted(confidences, reverse=True)
        assert all(0 <= confidence <= 1 for confidence in confidences)
        assert len({candidate.entry.id for candidate in candidates}) == len(candidates)
        assert all(candidate.phrasing in candidate.entry.phrasings for candidate in candidates)

    for text in awkward:
        check(text)
    pieces = st.lists(st.text(max_size=8) | st.sampled_from(REWORDED.split()), max_size=6)
    settings(max_examples=20)(given(pieces.map(" ".join))(check))()


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(FaqtotumError, match=r"'bert'.*default, fts, caesar"):
        build_matcher(FAQ, MatcherOptions("bert"))


def test_choosing_a_matcher_imports_nothing_heavy():
    code = "import sys, bot.knowledge.matchers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "nltk", "sklearn", "onnxruntime"}.isdisjoint(loaded)
