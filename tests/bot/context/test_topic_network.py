import random
from dataclasses import replace

import pytest

from bot.context.keyword_index import KeywordIndex
from bot.context.topic_network import LEAK, TOPIC_ALPHA, TopicNetwork, dominant_topic, noisy_or
from bot.context.topic_outline import outline
from bot.matching.types import Scope
from corpus.faq.entries import Entry, Faq, Vocabulary


def network(*entries):
    return TopicNetwork(KeywordIndex(Faq(entries)))


def leaves(node, depth=0):
    assert len(node.children) <= 3
    below = [leaf for child in node.children for leaf in leaves(child, depth + 1)]
    return below or [(node.name, depth)]


def test_the_noisy_or_follows_the_formula():
    assert noisy_or([]) == pytest.approx(LEAK)
    assert noisy_or([(0.75, 1)]) == pytest.approx(0.75)
    assert noisy_or([(0.75, 1), (0.6, 1)]) == pytest.approx(1 - 0.25 * 0.4 / (1 - LEAK))


def test_a_worked_example():
    net = network(
        Entry("a", ("?",), "A", "gym", keywords=("gym price",)),
        Entry("b", ("?",), "B", "gym", keywords=("gym hours",)),
        Entry("c", ("?",), "C", "parking", keywords=("parking price",)),
    )
    sub_topic = 0.5 + 0.5 / (2 * 2)  # "price" has two parents, each with two children
    strength = TOPIC_ALPHA + (1 - TOPIC_ALPHA) / 2
    expected = {"gym": sub_topic * strength, "parking": sub_topic}
    assert net.infer("price") == pytest.approx(expected, abs=2 * LEAK)


@pytest.mark.parametrize("size", range(1, 20))
def test_no_node_has_a_fourth_child_and_no_entry_is_left_out(size):
    entries = tuple(Entry(str(n), (f"word{n}",), "A", "all") for n in range(size))
    (root,) = outline(Faq(entries))
    names, depths = zip(*leaves(root), strict=True)
    assert sorted(names) == sorted(entry.id for entry in entries)
    assert len(set(depths)) == 1


def test_the_turn_before_counts_only_when_no_topic_dominates(example_faq):
    net = network(*example_faq.entries)
    assert dominant_topic(net.infer("what does it cost?")) == ""
    assert dominant_topic(net.infer("what does it cost?", ["when is the gym open"])) == "gym"
    assert (
        dominant_topic(net.infer("what does it cost?", ["can I park in the garage"])) == "parking"
    )
    assert net.infer("my VPN client", ["when is the gym open"]) == net.infer("my VPN client")


def test_hidden_entries_give_no_evidence():
    net = network(
        Entry("a", ("merger date",), "A", "secret"), Entry("b", ("pay date",), "B", "pay")
    )
    assert list(net.infer("merger date", scope=Scope(frozenset("a")))) == ["pay"]


def test_entries_without_a_topic_are_grouped_by_what_they_name():
    questions = ("When is the gym open?", "How do I join the gym?", "Where are my expenses?")
    questions += ("Who approves expenses?",)
    faq = Faq(tuple(Entry(str(n), (text,), "A") for n, text in enumerate(questions)))
    groups = {root.name: sorted(name for name, _ in leaves(root)) for root in outline(faq)}
    assert groups == {"~gym": ["0", "1"], "~expenses": ["2", "3"]}


def test_synonyms_reach_the_topic():
    faq = Faq(
        (Entry("a", ("Where is Compass?",), "A", "hr"),), Vocabulary((("Compass", "portal"),))
    )
    assert list(TopicNetwork(KeywordIndex(faq)).infer("portal")) == ["hr"]


def test_order_and_ids_are_no_evidence(example_faq):
    shuffled = random.Random(0).sample(example_faq.entries, len(example_faq.entries))
    renamed = [replace(entry, id=str(n)) for n, entry in enumerate(shuffled)]
    for text in ("get a new laptop for the office", "who approves the cost"):
        assert network(*renamed).infer(text) == pytest.approx(
            network(*example_faq.entries).infer(text)
        )
