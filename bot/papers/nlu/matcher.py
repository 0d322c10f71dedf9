"""The NLU matcher: topics are the domains, and entries the intents.

Slot values are found by the CRF in bot.context, which the responder runs over any matcher.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from bot.context.slots.crf import Gazetteer
from bot.matching.types import MAX_CANDIDATES, Scope, Thresholds
from bot.papers import pos
from bot.papers.base import Method, ScoreCalibration, Scored
from bot.papers.nlu.classifier import Features, IntentClassifier, IntentExample
from bot.papers.nlu.features import Use, svm_features
from bot.papers.nlu.paraphraser import Paraphrase, Paraphraser
from corpus.faq.entries import Faq

# An SVM's weights take intents times features, so a larger topic becomes several domains.
MAX_INTENTS = 500


class IntentRanker:
    def __init__(self, faq: Faq, use: Use = Use.NONE) -> None:
        self._use = use
        self._entries = {entry.id: entry for entry in faq.entries}
        self._dictionary = Gazetteer(
            (label, pos.words(term)) for label, term in _dictionary_terms(faq)
        )
        sentences = (pos.words(text) for entry in faq.entries for text in entry.phrasings)
        self._paraphraser = None if use is Use.NONE else Paraphraser(sentences)
        records = list(self._records(faq))
        self._known = frozenset().union(*(record.features for record in records))
        self._classifier = IntentClassifier(records) if records else None

    def rank(self, text: str, scope: Scope) -> Iterator[Scored]:
        features = self._features(pos.words(text))
        if self._classifier is None or self._known.isdisjoint(features):
            return
        predictions = self._classifier.predict(features, scope.admits)[:MAX_CANDIDATES]
        for found in predictions:
            entry = self._entries[found.intent]
            closest = extractOne(text[:200], entry.phrasings, scorer=ratio, processor=str.lower)
            parts = {"domain": found.domain_margin, "intent": found.intent_margin}
            # The less sure stage counts. The intent's margin still orders a domain's entries.
            doubt = max(predictions[0].intent_margin - found.domain_margin, 0.0)
            yield Scored(entry, closest[0], found.intent_margin - doubt, parts)

    def _records(self, faq: Faq) -> Iterator[IntentExample]:
        sizes: Counter[str] = Counter()
        for entry in faq.entries:
            domain = entry.topic, sizes[entry.topic] // MAX_INTENTS
            sizes[entry.topic] += 1
            for words in map(pos.words, entry.phrasings):
                for each in (words, *(p.words for p in self._paraphrases(words, Use.RECORDS))):
                    yield IntentExample(self._features(each), domain, entry.id)

    def _features(self, words: Sequence[str]) -> Features:
        return svm_features(words, self._dictionary, self._paraphrases(words, Use.FEATURES))

    def _paraphrases(self, words: Sequence[str], use: Use) -> list[Paraphrase]:
        if self._paraphraser is None or self._use is not use:
            return []
        return self._paraphraser.paraphrases(words)


def _dictionary_terms(faq: Faq) -> Iterator[tuple[str, str]]:
    """Each slot, keyword set and group of synonyms is a dictionary. A slot's holds its own name."""
    for entry in faq.entries:
        yield from ((f"entry {entry.id}", keyword) for keyword in entry.keywords)
        slot = entry.slot
        if slot:
            names = (name for value in slot.values for name in (value.value, *value.aliases))
            yield from ((f"slot {slot.name}", name) for name in (slot.name, *names))
    for group in faq.vocabulary.synonyms:
        yield from ((f"synonym {group[0]}", term) for term in group)


PLAIN = Method(IntentRanker, ScoreCalibration(7.85, 3.89), Thresholds(0.49, 0.46, 0.96))
WITH_RECORDS = Method(
    partial(IntentRanker, use=Use.RECORDS),
    ScoreCalibration(6.64, 3.12),
    Thresholds(0.41, 0.45, 0.96),
)
WITH_FEATURES = Method(
    partial(IntentRanker, use=Use.FEATURES),
    ScoreCalibration(8.51, 4.18),
    Thresholds(0.5, 0.47, 0.95),
)
