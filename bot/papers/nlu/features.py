"""What the SVMs see of a question, with or without its paraphrases."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import pairwise

from bot.context.slots.crf import Gazetteer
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
