"""A linear-chain CRF that marks slot values in a question, with BIO tags.

Its features are the words around each position, their shapes, and matches in a dictionary of known
values. The previous tag enters through the CRF's transitions.
"""

import random
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pycrfsuite

from corpus.text import normalized

OUTSIDE = "O"
_MANY = 1000
_ACCENT = re.compile("[\u0300-\u036f]")

# More features for each token of a sentence, such as the words that paraphrases align with it.
Extra = Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class SlotSpan:
    label: str
    start: int
    end: int  # one past the last token


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    tokens: Sequence[str]
    tags: Sequence[str]
    extra: Extra = ()


def spans(tags: Sequence[str]) -> list[SlotSpan]:
    """The values that BIO tags mark. As in CoNLL's scorer, a stray `I-` begins one."""
    found: list[SlotSpan] = []
    for at, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        label = tag[2:]
        if tag[0] == "I" and found and found[-1].end == at and found[-1].label == label:
            found[-1] = SlotSpan(label, found[-1].start, at + 1)
        else:
            found.append(SlotSpan(label, at, at + 1))
    return found


def bio(label: str, length: int) -> list[str]:
    return [f"{'I' if at else 'B'}-{label}" for at in range(length)]


class Gazetteer:
    """Known values by label, each a sequence of tokens. Case and accents do not count."""

    def __init__(self, values: Iterable[tuple[str, Sequence[str]]] = ()) -> None:
        self._labels: dict[tuple[str, ...], list[str]] = {}
        for label, tokens in values:
            labels = self._labels.setdefault(tuple(map(_plain, tokens)), [])
            if label not in labels:
                labels.append(label)
        self._longest = max(map(len, self._labels), default=0)

    @classmethod
    def of(cls, examples: Iterable[TaggedSentence]) -> "Gazetteer":
        return cls((s.label, e.tokens[s.start : s.end]) for e in examples for s in spans(e.tags))

    def find(self, tokens: Sequence[str]) -> Iterator[SlotSpan]:
        """The longest known value at each position, unless it lies inside an earlier one."""
        folded = tuple(map(_plain, tokens))
        reached = 0
        for start in range(len(folded)):
            for end in range(min(start + self._longest, len(folded)), max(start, reached), -1):
                if labels := self._labels.get(folded[start:end]):
                    yield from (SlotSpan(label, start, end) for label in labels)
                    reached = end
                    break


class Tagger:
    """A trained CRF. Any thread may use it."""

    def __init__(self, model: bytes, dictionary: Gazetteer) -> None:
        self.model = model  # CRFsuite reads from this buffer without holding on to it
        self.dictionary = dictionary
        self._lock = threading.Lock()
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)

    def tag(self, tokens: Sequence[str], extra: Extra = ()) -> list[str]:
        items = _features(tokens, self.dictionary, extra)
        with self._lock:
            return list(self._crf.tag(items))


def train(
    examples: Sequence[TaggedSentence],
    dictionary: Gazetteer | None = None,
    *,
    iterations: int = 15,
    folds: int = 5,
    seed: int = 0,
) -> Tagger:
    """Fit a tagger. The dictionary is by default every value that the examples mark.

    A dictionary that held every value in training would teach the CRF that nothing else is one.
    So each example sees only the values of the other folds, or a given dictionary half the time.
    """
    order = random.Random(seed).sample(examples, len(examples))
    if dictionary is None:
        dictionary = Gazetteer.of(order)
        views = [
            Gazetteer.of(e for at, e in enumerate(order) if at % folds != fold)
            for fold in range(folds)
        ]
    else:
        views = [dictionary, Gazetteer()]
    # L-BFGS always gives the same model. Stochastic descent does not, but is quicker on much data.
    algorithm, steps = ("lbfgs", 4) if len(order) < _MANY else ("l2sgd", 1)
    settings = {"c2": 0.05, "max_iterations": iterations * steps}
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    for at, example in enumerate(order):
        items = _features(example.tokens, views[at % len(views)], example.extra)
        trainer.append(items, example.tags)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return Tagger(path.read_bytes(), dictionary)


def _features(tokens: Sequence[str], dictionary: Gazetteer, extra: Extra) -> list[list[str]]:
    words = ["^", "^", "^", *(token.casefold() for token in tokens), "$", "$", "$"]
    items = []
    for at, token in enumerate(tokens):
        before3, before2, before, word, after, after2, after3 = words[at : at + 7]
        items.append(
            [
                "bias",
                f"w={word}",
                f"-1={before}",
                f"-2={before2}",
                f"-3={before3}",
                f"+1={after}",
                f"+2={after2}",
                f"+3={after3}",
                f"-1w={before} {word}",
                f"w+1={word} {after}",
                f"-2-1={before2} {before}",
                f"+1+2={after} {after2}",
                f"opening={words[3]} {words[4]}",
                f"prefix={word[:3]}",
                f"suffix={word[-3:]}",
                f"shape={_shape(token)}",
                *(extra[at] if extra else ()),
            ]
        )
    for span in dictionary.find(tokens):
        length = span.end - span.start
        for at, tag in enumerate(bio(span.label, length), span.start):
            items[at] += (f"known={tag}", f"known={tag}/{min(length, 3)}")
    return items


def _plain(token: str) -> str:
    folded = token.casefold()
    return folded if folded.isascii() else _ACCENT.sub("", normalized("NFKD", folded))


def _shape(token: str) -> str:
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else "-" for c in token
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
