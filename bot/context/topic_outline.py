"""The topic network as a plain tree, for people to read."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.context.keyword_index import KeywordIndex
from bot.context.topic_network import TopicNetwork, TopicTree
from corpus.faq.entries import Faq


@dataclass(frozen=True, slots=True)
class Node:
    name: str  # a topic's name or a sub-topic's entry id; blank for a mid-topic
    keywords: tuple[str, ...] = ()
    children: tuple["Node", ...] = ()


def outline(faq: Faq) -> list[Node]:
    index = KeywordIndex(faq.live())
    network = TopicNetwork(index)
    roots = []
    for topic in sorted(set(map(index.topic_of, index.entries))):
        tree = network.tree(topic)
        top = _node(tree, len(tree.widths) - 1, 0, index.spellings(index.members(topic)))
        roots.append(Node(index.title(topic), children=top.children))
    return roots


def _node(tree: TopicTree, level: int, place: int, spellings: Mapping[str, str]) -> Node:
    if level == 0:
        sub_topic = tree.sub_topics[place]
        words = tuple(spellings[word] for word in sorted(sub_topic.keywords))
        return Node(sub_topic.entry_id, words)
    below = tree.children(level, place)
    return Node("", children=tuple(_node(tree, level - 1, each, spellings) for each in below))
