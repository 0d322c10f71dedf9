"""What the SVMs and the CRF see of a question, with or without its paraphrases."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import pairwise

from bot.context.slots.crf import OUTSIDE, Gazetteer, TaggedSentence, bio, spans
from bot.papers import pos
from bot.papers.nlu.classifier import Features
from bot.papers.nlu.paraphraser import Paraphrase


class Use(StrEnum):
    """What generated paraphrases are used as."""

    NONE = "none"
    RECORDS = "records"
    FEATURES = "features"


def svm_features(
    words: Sequence[str], dictionary: Gazetteer, paraphrases: Iterable[Paraphrase] = ()
) -> Features:
    """Words, word pairs and dictionary labels. A paraphrase's words are features of their own."""
    stems = [pos.stem(word) for word in words]
    return frozenset(
        (
            *stems,
            *map(" ".join, pairwise(stems)),
            *(f"dictionary={span.label}" for span in dictionary.find(words)),
            *(f"paraphrase={pos.stem(word)}" for each in paraphrases for word in each.words),
        )
    )


def crf_features(length: int, paraphrases: Sequence[Paraphrase]) -> list[list[str]]:
    """For each word of a question, the words that its paraphrases put in its place."""
    columns = [paraphrase.aligned(length) for paraphrase in paraphrases]
    return [
        sorted({f"paraphrase={column[at] or OUTSIDE}" for column in columns})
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
