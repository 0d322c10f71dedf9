"""The topic network of Lim and Cho: keyword -> sub-topic -> mid-topics -> topic.

Every node is a leaky noisy-OR of its children. A topic's tree is built when evidence first reaches
it, and only the nodes above an observed keyword are worked out.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.context.keyword_index import KeywordIndex
from bot.matching.types import EVERYTHING, Scope
from bot.text.english import keywords

LEAK = 0.001
MAX_CHILDREN = 3
SUB_TOPIC_ALPHA = 0.5
TOPIC_ALPHA = 0.95
# A topic is settled when it is this likely, and has this many times the odds of the next.
SETTLED = 0.3
LEAD = 2.0
# A keyword of more sub-topics than this costs much and tells nothing.
MAX_PARENTS = 100


@dataclass(frozen=True, slots=True)
class SubTopic:
    keywords: frozenset[str]
    entry_id: str


_Parent = tuple[str, int, SubTopic]  # with its topic and its place there


@dataclass(frozen=True)
class TopicTree:
    """One topic. A node that gets a fourth child splits in two, so all but the last have two."""

    sub_topics: tuple[SubTopic, ...]
    places: Mapping[str, Sequence[int]]  # each entry's sub-topics

    @cached_property
    def widths(self) -> list[int]:
        """The number of nodes at each level, from the sub-topics up to the topic."""
        widths = [len(self.sub_topics)]
        while widths[-1] > MAX_CHILDREN:
            widths.append(widths[-1] // 2)
        return [*widths, 1]

    def children(self, level: int, place: int) -> range:
        """The places, one level down, of a node's children."""
        below, width = self.widths[level - 1 : level + 1]
        return range(2 * place, 2 * place + 2 if place < width - 1 else below)

    def probability(self, active: Mapping[int, float]) -> float:
        """The topic's probability, from those of its active sub-topics by place."""
        widths = self.widths
        for level, width in enumerate(widths[1:], 1):
            alpha = SUB_TOPIC_ALPHA + (TOPIC_ALPHA - SUB_TOPIC_ALPHA) * level / (len(widths) - 1)
            causes = defaultdict(list)
            for place, probability in sorted(active.items()):
                parent = min(place // 2, width - 1)
                children = len(self.children(level, parent))
                causes[parent].append((alpha + (1 - alpha) / children, probability))
            active = {parent: noisy_or(each) for parent, each in causes.items()}
        return active.get(0, LEAK)


def noisy_or(causes: Iterable[tuple[float, float]]) -> float:
    """A node's probability, from each child's strength and the probability that it is active."""
    absent = 1 - LEAK
    for strength, probability in causes:
        absent *= 1 - probability + probability * (1 - strength) / (1 - LEAK)
    return 1 - absent


def dominant_topic(topics: Mapping[str, float]) -> str:
    """The topic that stands out, if one does."""
    first, second, *_ = *sorted(topics.values(), reverse=True), 0.0, 0.0
    if first < SETTLED or first * (1 - second) <= LEAD * second * (1 - first):
        return ""
    return max(topics, key=topics.__getitem__)


class TopicNetwork:
    def __init__(self, index: KeywordIndex) -> None:
        self.index = index
        self._trees: dict[str, TopicTree] = {}
        self._parents: dict[str, list[_Parent]] = {}

    def topics(self) -> list[str]:
        return sorted(set(map(self.index.topic_of, self.index.entries)))

    def tree(self, topic: str) -> TopicTree:
        if topic not in self._trees:
            lists = (
                SubTopic(words, entry_id)
                for entry_id in self.index.members(topic)
                for words in self._keyword_lists(entry_id)
            )
            # In the order of their keywords, so that neither ids nor the FAQ's order count.
            sub_topics = tuple(sorted(lists, key=lambda sub_topic: sorted(sub_topic.keywords)))
            places = defaultdict(list)
            for place, sub_topic in enumerate(sub_topics):
                places[sub_topic.entry_id].append(place)
            self._trees[topic] = TopicTree(sub_topics, dict(places))
        return self._trees[topic]

    def probabilities(self, words: Iterable[str], scope: Scope = EVERYTHING) -> dict[str, float]:
        """The probability of each topic that these keywords reach, likeliest first."""
        causes = defaultdict(list)
        for word in sorted(words):
            parents = [each for each in self._parents_of(word) if scope.admits(each[2].entry_id)]
            for topic, place, sub_topic in parents:
                own = (1 - SUB_TOPIC_ALPHA) / (len(parents) * len(sub_topic.keywords))
                causes[topic, place].append((SUB_TOPIC_ALPHA + own, 1.0))
        active: dict[str, dict[int, float]] = defaultdict(dict)
        for (topic, place), each in causes.items():
            active[topic][place] = noisy_or(each)
        found = {topic: self.tree(topic).probability(each) for topic, each in active.items()}
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))

    def infer(
        self, text: str, earlier: Sequence[str] = (), scope: Scope = EVERYTHING
    ) -> dict[str, float]:
        """The topics of a text. While none is settled, the turn before lends its keywords."""
        words = keywords(text)
        topics = self.probabilities(words, scope)
        for turn in reversed(earlier):
            if dominant_topic(topics):
                break
            words |= keywords(turn)
            topics = self.probabilities(words, scope)
        return topics

    def _keyword_lists(self, entry_id: str) -> set[frozenset[str]]:
        given = self.index.entries[entry_id].keywords
        return {keywords(each) for each in given} or {self.index.keywords[entry_id]}

    def _parents_of(self, word: str) -> list[_Parent]:
        holders = self.index.holding(word)
        if not 0 < len(holders) <= MAX_PARENTS:
            return []
        if word not in self._parents:
            parents = []
            for entry_id in holders:
                tree = self.tree(topic := self.index.topic_of(entry_id))
                own = ((topic, at, tree.sub_topics[at]) for at in tree.places.get(entry_id, ()))
                parents += [each for each in own if word in each[2].keywords]
            self._parents[word] = parents
        return self._parents[word]
