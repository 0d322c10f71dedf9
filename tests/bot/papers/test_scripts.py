"""The papers' script formats, from the file to the answer."""

import pytest

from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.formats import read_faq

RULES = b"""
m:broken-0 broken
m:broken-0 out of order

c:bikes
<Rule_01>
a:0.5
p:50 *bike*<broken-0>*
s: My bicycle needs a repair
r: Bring it to the workshop.

<Rule_02>
p:30 how much*
r: A repair costs ten euros.

c:lockers
<Rule_03>
a:0.9
p:50 *locker*
s: I want a locker
r: Ask at the desk.

<Rule_04>
p:30 how much*
r: A locker is free.
"""

KEYWORDS = b"""
<SCRIPT><TOPIC>Opening hours</TOPIC>
<KEYWORD>when open</KEYWORD><KEYWORD>closing time</KEYWORD>
<ANSWER>From nine to five.</ANSWER></SCRIPT>
<SCRIPT><TOPIC>Address</TOPIC>
<KEYWORD>where shop</KEYWORD>
<ANSWER>By the harbour.</ANSWER></SCRIPT>
"""


def replies(script, matcher, *texts):
    faq = read_faq("script.txt", content=script).faq
    dialogue = Simulator(Responder(Snapshot.build(faq, MatcherOptions(matcher))))
    answers = {entry.id: entry.answer for entry in faq.entries}
    return [answers.get(dialogue.ask(text).questions[0].entry_id) for text in texts]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("My bike is out of order!", "Bring it to the workshop."),
        ("The bike locker is broken", "Ask at the desk."),
        ("My bike is blue", None),
    ],
)
def test_macros_and_activation_levels_take_effect(text, answer):
    assert replies(RULES, "patterns", text) == [answer]


def test_a_rule_fires_within_the_context_of_the_last():
    texts = ("my bike is broken", "how much is it?", "any lockers here?", "how much is it?")
    assert replies(RULES, "patterns", *texts)[1::2] == [
        "A repair costs ten euros.",
        "A locker is free.",
    ]


@pytest.mark.usefixtures("wordnet")
def test_a_rules_sentences_are_compared_by_meaning():
    assert replies(RULES, "wordnet", "My bicycle needs a fix") == ["Bring it to the workshop."]


@pytest.mark.parametrize("matcher", ["patterns", "nlu"])
def test_keyword_lists_find_their_script(matcher):
    texts = ("What is the closing time today?", "Where is your shop?")
    assert replies(KEYWORDS, matcher, *texts) == ["From nine to five.", "By the harbour."]
