"""Paraphrases as records, as features and not at all, on shares of snips' training data."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from benchmarks.common import parser, print_table
from benchmarks.slots import f1, gazetteer_of, train_tagger
from bot.context.slots.crf import OUTSIDE, TaggedSentence, bio, spans
from bot.papers.nlu.classifier import IntentClassifier, IntentExample
from bot.papers.nlu.features import Use, svm_features
from bot.papers.nlu.paraphraser import Paraphrase, Paraphraser

SAMPLES = {1: 10, 10: 3, 100: 1}  # per cent of the training data, and how many draws of it
FOLDS = 5
# snips has intents only.
DOMAINS = {
    "AddToPlaylist": "music",
    "PlayMusic": "music",
    "RateBook": "works",
    "SearchCreativeWork": "works",
    "SearchScreeningEvent": "works",
    "BookRestaurant": "places",
    "GetWeather": "places",
}


@dataclass(frozen=True, slots=True)
class Query:
    intent: str
    example: TaggedSentence
    paraphrases: Sequence[Paraphrase] = ()

    def features_from(self, use: Use) -> Sequence[Paraphrase]:
        return self.paraphrases if use is Use.FEATURES else ()

    def examples(self, use: Use) -> list[TaggedSentence]:
        """The query as the CRF sees it, and then any further records."""
        if use is Use.FEATURES:
            extra = crf_features(len(self.example.tokens), self.paraphrases)
            return [replace(self.example, extra=extra)]
        records = self.paraphrases if use is Use.RECORDS else ()
        return [self.example, *(crf_record(self.example, each) for each in records)]


def crf_features(length: int, paraphrases: Sequence[Paraphrase]) -> list[list[str]]:
    """For each word of a question, the words that its paraphrases put in its place."""
    columns = [dict(zip(each.origins, each.words, strict=True)) for each in paraphrases]
    return [
        sorted({f"paraphrase={column.get(at, OUTSIDE)}" for column in columns})
        for at in range(length)
    ]


def crf_record(example: TaggedSentence, paraphrase: Paraphrase) -> TaggedSentence:
    """A paraphrase as a new example, its slot tags carried over along the alignment."""
    tags = [OUTSIDE] * len(paraphrase.words)
    for span in spans(example.tags):
        inside = [at for at, o in enumerate(paraphrase.origins) if span.start <= o < span.end]
        if inside:
            tags[inside[0] : inside[-1] + 1] = bio(span.label, len(inside))
    return TaggedSentence(paraphrase.words, tags)


def read(path: Path) -> list[Query]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Query(row["intent"], TaggedSentence(row["tokens"], row["tags"])) for row in rows]


def svm_records(training: Sequence[Query], use: Use) -> Iterator[IntentExample]:
    for fold in range(FOLDS):
        # A dictionary that held the query's own values would be right more often than in use.
        others = gazetteer_of(q.example for at, q in enumerate(training) if at % FOLDS != fold)
        for query in training[fold::FOLDS]:
            for example in query.examples(use):
                features = svm_features(example.tokens, others, query.features_from(use))
                yield IntentExample(features, DOMAINS[query.intent], query.intent)


def score(training: Sequence[Query], test: Sequence[Query], use: Use) -> tuple[float, ...]:
    """Domain accuracy, intent accuracy and slot F1, with each stage fed by the one before."""
    dictionary = gazetteer_of(query.example for query in training)
    classifier = IntentClassifier(list(svm_records(training, use)))
    taggers = {}
    for intent in {query.intent for query in training}:
        queries = [query for query in training if query.intent == intent]
        # The same kind of dictionary for every use: by default, records would add their own values.
        taggers[intent] = train_tagger(
            [example for query in queries for example in query.examples(use)],
            gazetteer_of(query.example for query in queries),
        )
    intents, tags = [], []
    for query in test:
        example = query.examples(use)[0]
        features = svm_features(example.tokens, dictionary, query.features_from(use))
        intents.append(classifier.predict(features)[0].intent)
        tags.append(taggers[intents[-1]].tag(example.tokens, example.extra))
    pairs = list(zip(intents, (query.intent for query in test), strict=True))
    return (
        100 * fmean(DOMAINS[found] == DOMAINS[expected] for found, expected in pairs),
        100 * fmean(found == expected for found, expected in pairs),
        100 * f1((query.example.tags for query in test), tags),
    )


def rows(everything: Sequence[Query], test: Sequence[Query]) -> Iterator[list[object]]:
    for share, draws in SAMPLES.items():
        scores: dict[Use, list[tuple[float, ...]]] = {use: [] for use in Use}
        for seed in range(draws):
            training = random.Random(seed).sample(everything, len(everything) * share // 100)
            paraphraser = Paraphraser(query.example.tokens for query in training)
            both = [
                [replace(q, paraphrases=paraphraser.paraphrases(q.example.tokens)) for q in queries]
                for queries in (training, test)
            ]
            for use in Use:
                scores[use].append(score(both[0], both[1], use))
        for use in Use:
            yield [f"{share}%", use.value, *map(fmean, zip(*scores[use], strict=True))]


def main() -> None:
    snips = parser(__doc__).parse_args().data / "snips"
    print_table(
        "Paraphrases on snips",
        ("Training data", "Paraphrases", "Domain accuracy", "Intent accuracy", "Slot F1"),
        rows(read(snips / "train.jsonl"), read(snips / "test.jsonl")),
    )


if __name__ == "__main__":
    main()
