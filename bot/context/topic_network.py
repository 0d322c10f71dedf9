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
# A topic dominates when it is this likely, and has this many times the odds of the next.
DOMINANT = 0.3
LEAD = 2.0
# A keyword of more sub-topics than this costs much and tells nothing.
MAX_PARENTS = 100


@dataclass(frozen=True, slots=True)
class SubTopic:
    keywords: frozenset[str]
    entry_id: str


@dataclass(frozen=True)
class TopicTree:
    """One topic. A node that gets a fourth child splits in two, so all but the last have two."""

    sub_topics: tuple[SubTopic, ...]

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
    if first < DOMINANT or first * (1 - second) <= LEAD * second * (1 - first):
        return ""
    return max(topics, key=topics.__getitem__)


class TopicNetwork:
    def __init__(self, index: KeywordIndex) -> None:
        self.index = index
        self._trees: dict[str, TopicTree] = {}
        self._parents: dict[str, list[tuple[str, int, SubTopic]]] = {}

    def tree(self, topic: str) -> TopicTree:
        if topic not in self._trees:
            lists = (
                SubTopic(words, entry_id)
                for entry_id in self.index.members(topic)
                for words in self._keyword_lists(entry_id)
            )
            # In the order of their keywords, so that neither ids nor the FAQ's order count.
            sub_topics = tuple(sorted(lists, key=lambda sub_topic: sorted(sub_topic.keywords)))
            self._trees[topic] = TopicTree(sub_topics)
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
        """The topics of a text. While none dominates, the turn before lends its keywords."""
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
        return set(map(keywords, given)) if given else {self.index.keywords[entry_id]}

    def _parents_of(self, word: str) -> list[tuple[str, int, SubTopic]]:
        """The sub-topics that hold a keyword, each after its topic and its place there."""
        holders = self.index.holding(word)
        if not 0 < len(holders) <= MAX_PARENTS:
            return []
        if word not in self._parents:
            self._parents[word] = [
                (topic, place, sub_topic)
                for topic in set(map(self.index.topic_of, holders))
                for place, sub_topic in enumerate(self.tree(topic).sub_topics)
                if sub_topic.entry_id in holders and word in sub_topic.keywords
            ]
        return self._parents[word]
