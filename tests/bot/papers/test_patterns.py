import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.knowledge.matchers import build_matcher
from bot.knowledge.snapshot import Snapshot
from bot.matching.patterns.scanner import Scanner
from bot.matching.types import MatcherOptions, Scope
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.faq.entries import Entry, Faq, Vocabulary
from corpus.faq.patterns import from_script, parse_pattern
from corpus.questions.records import Outcome


def fits(pattern, text):
    return Scanner(text, {}).finds(parse_pattern(pattern))


def rule(entry_id, *patterns, topic=""):
    return Entry(entry_id, (f"About {entry_id}",), entry_id, topic, patterns=patterns)


def talk(*entries, name="patterns", synonyms=()):
    faq = Faq(entries, Vocabulary(synonyms))
    dialogue = Simulator(Responder(Snapshot.build(faq, MatcherOptions(name))))

    def ask(text):
        question = dialogue.ask(text).questions[0]
        return question.entry_id if question.outcome is Outcome.ANSWER else set(question.choices)

    return ask


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        ("ERR-40", "I get err-40!", "I get ERR-401"),
        ("INC-<number>", "see (INC-20931).", "INC-abc, ZINC-12, INC-12a"),
        ("err 40", "ERR: 40", "err40"),
        ("0x<word>", "code 0x80070005", "code 0x"),
        ("*help*", "unhelpful", "hel p"),
        ("sent * payment", "sent payment", "payment sent"),
        ("(vpn|wi fi) down", "the wi-fi down again", "the fi down"),
        ("E12|E13", "e13", "e14"),
        ("^yes$", " Yes! ", "yes please"),
        (r"5\*5", "5*5", "5x5"),
        ("c++", "in C++ too", "in C"),
        ("<understand-0>", "I understand", "I see"),
        ("E42", "エラーE42が出ます", "エラーE421"),
        ("ошибка <number>", "ОШИБКА 42", "ошибкам 42"),
        ("can't", "I can’t", "I can"),
    ],
)
def test_what_a_pattern_fits(pattern, fitting, other):
    assert fits(pattern, fitting)
    assert not fits(pattern, other)


def test_a_script_pattern_must_cover_the_message():
    pattern = from_script("*I* not *quit* course")
    assert fits(pattern, "I have not quit my course.")
    assert not fits(pattern, "I have not quit my course yet")
    assert fits(from_script("* no *"), "no")


AS_REGEX = {"a": "a", "b": "b", "1": "1", "*": ".*", "<number>": r"\d+", "(a|b1|)": "(a|b1|)"}


@settings(max_examples=300)
@given(st.lists(st.sampled_from(list(AS_REGEX)), max_size=5), st.text("ab1", max_size=6))
def test_the_scanner_agrees_with_regular_expressions(parts, text):
    expected = re.fullmatch("".join(AS_REGEX[part] for part in parts), text)
    assert fits(f"^{''.join(parts)}$", text) == bool(expected)


@pytest.mark.parametrize("part", ["*a", "(a|aa|*)", "<word>"])
def test_each_part_is_visited_once_where_backtracking_would_explode(part, monkeypatch):
    steps = []
    step = Scanner._step
    monkeypatch.setattr(Scanner, "_step", lambda *args: steps.append(1) or step(*args))
    pattern = part * 200 + "b"
    assert not fits(pattern, "a" * 20_000)
    assert 200 <= len(steps) <= len(pattern)


def test_activation_times_strength_decides_and_then_detail():
    ask = talk(
        rule("quiet", "a:0.2 p:50 help"),
        rule("loud", "a:0.9 p:20 help"),
        rule("any", "E*"),
        rule("numbered", "E<number>"),
        rule("named", "E42"),
    )
    assert [ask(text) for text in ("I want help", "E42", "E7", "Ex")] == [
        "loud",
        "named",
        "numbered",
        "any",
    ]


def test_a_tie_is_offered():
    assert talk(rule("one", "refund"), rule("two", "refund"))("I want a refund") == {"one", "two"}


def test_a_group_of_synonyms_is_a_macro():
    ask = talk(rule("laptop", "new <laptop>"), synonyms=(("laptop", "note book"),))
    assert ask("Can I get a new note-book?") == "laptop"


def test_a_catch_all_is_the_last_resort():
    ask = talk(rule("pardon", "*"), Entry("fee", ("pay the fee",), "A"))
    assert (ask("Can I pay my fee?"), ask("Do zebras gallop?")) == ("fee", "pardon")


def test_a_keyword_list_needs_all_its_words():
    ask = talk(Entry("name", ("Agent",), "A", keywords=("your name",)))
    assert (ask("What is your name?"), ask("What is my name?")) == ("name", set())


def test_the_context_of_the_last_rule_settles_a_tie():
    rules = [rule(topic, topic, topic=topic) for topic in ("loan", "fee")]
    rules += [rule(f"{topic}-when", "*when*", topic=topic) for topic in ("loan", "fee")]
    for topic in ("loan", "fee"):
        ask = talk(*rules)
        assert ask(f"Tell me about my {topic}") == topic
        assert ask("when is it due?") == f"{topic}-when"


VPN = Entry("vpn", ("How do I connect to the VPN?",), "A")
EXPIRED = Entry("expired", ("My certificate has expired",), "B", patterns=("ERR-4012",))
TICKET = Entry("ticket", ("What is the status of my ticket?",), "C", patterns=("INC-<number>",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ERR-4012", "expired"),
        ("How do I connect to the VPN with err-4012?", "expired"),
        ("It says ERR-4012. What do I do?", "expired"),
        ("any news on INC-0012345678", "ticket"),
        ("How can I connect to the VPN?", "vpn"),
    ],
)
def test_a_curators_pattern_answers_under_the_default_matcher(text, expected):
    assert talk(VPN, EXPIRED, TICKET, name="default")(text) == expected


def test_under_the_default_matcher_a_light_pattern_only_offers_and_a_catch_all_does_nothing():
    ask = talk(VPN, rule("light", "a:0.5 ZX9"), rule("all", "*"), name="default")
    offered = ask("Do zebras like ZX9?")
    assert isinstance(offered, set)
    assert "light" in offered
    assert ask("How can I connect to the VPN?") == "vpn"


def test_a_pattern_yields_to_another_entrys_exact_phrasing():
    ask = talk(VPN, rule("greedy", "vpn"), name="default")
    assert (ask(VPN.question.lower()), ask("Is the VPN free?")) == ("vpn", "greedy")


@pytest.mark.parametrize("name", ["default", "patterns"])
def test_patterns_follow_edits_and_scope_and_a_bad_one_is_passed_over(name):
    bare = build_matcher(Faq((VPN, replace(EXPIRED, patterns=("(oops",)))), MatcherOptions(name))
    matcher = bare.updated(Faq((VPN, EXPIRED)))
    assert all(candidate.confidence < 0.5 for candidate in bare.match("ERR-4012").candidates)
    assert matcher.match("ERR-4012").candidates[0].confidence == 1
    hidden = matcher.match("ERR-4012", Scope(frozenset({"expired"})))
    assert EXPIRED not in [candidate.entry for candidate in hidden.candidates]
