"""Which entries hold which keywords and phrasings, and which topic each belongs to."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from bot.text.ellipsis import parse
from bot.text.english import keywords, stem
from bot.text.noun_phrases import NounPhrase
from bot.text.tokens import without_final_mark
from corpus.faq.entries import Entry, Faq
from corpus.text import terms

# Marks a topic that no curator named. The rest is the keyword that its entries share.
AUTOMATIC = "~"
# A keyword that this many entries share makes the best group.
GROUP_SIZE = 7
# So many of an entry's phrasings show well enough what it is about.
MAX_PHRASINGS = 10
_CAPITALISED = re.compile(r"(?<= )[A-Z]\w+")

Postings = dict[str, frozenset[str]]  # entry ids by keyword, phrasing or topic
_NONE: frozenset[str] = frozenset()


class KeywordIndex:
    """Never changes. With `previous`, only the entries that differ are read."""

    def __init__(self, faq: Faq, previous: "KeywordIndex | None" = None) -> None:
        self.entries = {entry.id: entry for entry in faq.entries}
        self.synonyms = faq.vocabulary.synonyms
        self._synonyms = [[keywords(term) for term in group] for group in self.synonyms]
        if previous and previous.synonyms != self.synonyms:
            previous = None
        before = previous.entries if previous else {}
        added = _differing(self.entries, before)
        gone = _differing(before, self.entries)

        old = previous.keywords if previous else {}
        self.keywords: dict[str, frozenset[str]] = dict(old)
        for entry in gone:
            del self.keywords[entry.id]
        self.keywords.update((entry.id, self._keywords_of(entry)) for entry in added)
        self._by_keyword: Postings = _amended(
            previous._by_keyword if previous else {},
            ((e.id, old[e.id]) for e in gone),
            ((e.id, self.keywords[e.id]) for e in added),
        )
        self._by_phrasing: Postings = _amended(
            previous._by_phrasing if previous else {},
            ((e.id, map(without_final_mark, e.phrasings)) for e in gone),
            ((e.id, map(without_final_mark, e.phrasings)) for e in added),
        )
        self._by_topic: Postings = _amended(
            previous._by_topic if previous else {},
            ((e.id, [e.topic]) for e in gone),
            ((e.id, [e.topic]) for e in added),
        )
        self.has_patterns = any(entry.patterns for entry in faq.entries)
        self._automatic: dict[str, str] = {}

    def holding(self, keyword: str) -> frozenset[str]:
        return self._by_keyword.get(keyword, _NONE)

    def phrased(self, text: str) -> frozenset[str]:
        """The entries that have this very phrasing."""
        return self._by_phrasing.get(without_final_mark(text), _NONE)

    def weight(self, words: Iterable[str]) -> float:
        """How much these keywords tell: the sum of their inverse entry frequencies."""
        size, postings = len(self.entries) + 1, self._by_keyword
        counts = [len(postings[word]) if word in postings else 1 for word in words]
        return math.fsum([math.log(1 + size / count) for count in counts])

    def share(self, words: frozenset[str], among: frozenset[str]) -> float:
        """The part of the keywords' weight that is found among the others."""
        if words <= among:
            return 1.0
        return self.weight(words & among) / self.weight(words)

    def best_share(self, words: frozenset[str], entries: frozenset[str]) -> float:
        """The largest part of the keywords' weight that one of these entries holds."""
        held: Counter[str] = Counter()
        weights = {word: self.weight([word]) for word in sorted(words)}
        for word, weight in weights.items():
            held.update(dict.fromkeys(self.holding(word) & entries, weight))
        return max(held.values(), default=0) / sum(weights.values()) if words else 1.0

    def salience(self, thing: NounPhrase, members: frozenset[str]) -> float:
        """A topic's subject is what its members, and few other entries, keep naming."""
        holders = filter(None, map(self.holding, thing.keywords))
        salience = max((len(ids & members) ** 2 / len(ids) for ids in holders), default=0.0)
        return salience * 2 if thing.is_name else salience

    def topic_of(self, entry_id: str) -> str:
        entry = self.entries[entry_id]
        if entry.topic:
            return entry.topic
        if entry_id not in self._automatic:
            self._automatic[entry_id] = AUTOMATIC + self._binding_keyword(entry)
        return self._automatic[entry_id]

    def title(self, topic: str) -> str:
        """A topic's name for people: an automatic one has a whole word in place of its stem."""
        if topic in self._by_topic:
            return topic
        word = topic.removeprefix(AUTOMATIC)
        return AUTOMATIC + self.spellings(self.members(topic)).get(word, word)

    def spellings(self, entry_ids: Iterable[str]) -> dict[str, str]:
        entries = [self.entries[key] for key in entry_ids]
        texts = (*(e.phrasings + e.keywords for e in entries), *self.synonyms)
        words = terms(" ".join(chain.from_iterable(texts)))
        return {stem(word): word for word in sorted(words, key=lambda word: (-len(word), word))}

    def members(self, topic: str) -> frozenset[str]:
        if topic in self._by_topic:
            return self._by_topic[topic]
        holders = self.holding(topic.removeprefix(AUTOMATIC))
        return frozenset(key for key in holders if self.topic_of(key) == topic)

    def _binding_keyword(self, entry: Entry) -> str:
        """The thing that an entry's phrasings name most, among those that other entries name too.

        A name, which has a capital, counts double.
        """
        named: Counter[str] = Counter()
        for phrasing in entry.phrasings[:MAX_PHRASINGS]:
            for thing in parse(phrasing).things:
                named.update(thing.keywords)
                names = _CAPITALISED.findall(phrasing, max(thing.start - 1, 0), thing.end)
                named.update(keywords(" ".join(names)))

        def binding(word: str) -> tuple[bool, float, str]:
            size = len(self.holding(word))
            return size > 1, named[word] ** 2 * min(size / GROUP_SIZE, GROUP_SIZE / size), word

        own = self.keywords[entry.id]
        return max(own.intersection(named) or own, key=binding, default="")

    def _keywords_of(self, entry: Entry) -> frozenset[str]:
        own = keywords(" ".join((*entry.phrasings, *entry.keywords)))
        for group in self._synonyms:
            if any(term and term <= own for term in group):
                own = own.union(*group)
        return own


def _differing(entries: Mapping[str, Entry], others: Mapping[str, Entry]) -> list[Entry]:
    return [e for key, e in entries.items() if (other := others.get(key)) is not e and other != e]


def _amended(
    postings: Postings,
    removed: Iterable[tuple[str, Iterable[str]]],
    added: Iterable[tuple[str, Iterable[str]]],
) -> Postings:
    amended = dict(postings)
    for key, ids in _inverted(removed).items():
        amended[key] = amended[key].difference(ids)
        if not amended[key]:
            del amended[key]
    for key, ids in _inverted(added).items():
        amended[key] = amended.get(key, _NONE).union(ids)
    return amended


def _inverted(keys_by_entry: Iterable[tuple[str, Iterable[str]]]) -> dict[str, list[str]]:
    inverted = defaultdict(list)
    for entry_id, keys in keys_by_entry:
        for key in keys:
            inverted[key].append(entry_id)
    return inverted
