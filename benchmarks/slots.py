"""The slot CRF on snips: one model for all intents, with a dictionary from the training values."""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.common import against, parser, print_table
from bot.context.slots.crf import Gazetteer, TaggedSentence, Tagger, spans, train

_FOLDS = 5
_MANY = 1000  # examples


def examples(file: Path) -> list[TaggedSentence]:
    lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return [TaggedSentence(line["tokens"], line["tags"]) for line in lines]


def gazetteer_of(tagged: Iterable[TaggedSentence]) -> Gazetteer:
    return Gazetteer((s.label, e.tokens[s.start : s.end]) for e in tagged for s in spans(e.tags))


def train_tagger(tagged: Sequence[TaggedSentence], dictionary: Gazetteer | None = None) -> Tagger:
    """Without a dictionary, each example sees the values that the other folds mark."""
    order = random.Random(0).sample(tagged, len(tagged))
    views = []
    if dictionary is None:
        dictionary = gazetteer_of(order)
        for fold in range(_FOLDS):
            views.append(gazetteer_of(e for at, e in enumerate(order) if at % _FOLDS != fold))
    if len(order) < _MANY:
        return train(order, dictionary, views)
    # L-BFGS always gives the same model. Stochastic descent does not, but is quicker on much data.
    return train(order, dictionary, views, algorithm="l2sgd", iterations=15)


def f1(expected: Iterable[Sequence[str]], found: Iterable[Sequence[str]]) -> float:
    """Slot F1 as CoNLL scores it: a value counts when its label and both its ends are right."""
    right = total = 0
    for expected_tags, found_tags in zip(expected, found, strict=True):
        wanted, got = set(spans(expected_tags)), set(spans(found_tags))
        right += len(wanted & got)
        total += len(wanted) + len(got)
    return 2 * right / total if total else 1.0


def main() -> None:
    folder = parser(__doc__).parse_args().data / "snips"
    training = examples(folder / "train.jsonl")
    tagger = train_tagger(training)
    seen = {(s.label, *e.tokens[s.start : s.end]) for e in training for s in spans(e.tags)}

    def row(name: str, target: int | None) -> list[object]:
        test = examples(folder / f"{name}.jsonl")
        found = [tagger.tag(example.tokens) for example in test]
        unseen = [
            span in spans(tags)
            for example, tags in zip(test, found, strict=True)
            for span in spans(example.tags)
            if (span.label, *example.tokens[span.start : span.end]) not in seen
        ]
        score = 100 * f1((example.tags for example in test), found)
        return [name, against(score, target), len(unseen), 100 * sum(unseen) / len(unseen)]

    header = ["snips", "Slot F1", "Values never seen", "Found of those"]
    print_table("Slot CRF", header, [row("valid", None), row("test", 93)])


if __name__ == "__main__":
    main()
