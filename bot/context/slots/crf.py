"""A linear-chain CRF that marks slot values in a question, with BIO tags.

Its features are the words around each position, their shapes, and matches in a dictionary of known
values. The previous tag enters through the CRF's transitions.
"""

import re
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import pycrfsuite

from corpus.text import normalized

OUTSIDE = "O"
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

    def find(self, tokens: Sequence[str]) -> Iterator[SlotSpan]:
        """The longest known value at each position, unless it lies inside an earlier one."""
        folded = tuple(map(_plain, tokens))
        reached = 0
        for start in range(len(folded)):
            for end in range(min(start + self._longest, len(folded)), max(start, reached), -1):
                labels = self._labels.get(folded[start:end])
                if labels:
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
    dictionary: Gazetteer,
    views: Sequence[Gazetteer] = (),
    *,
    algorithm: str = "lbfgs",
    iterations: int = 60,
) -> Tagger:
    """Fit a tagger. The examples take turns at seeing each of `views` in the dictionary's place.

    A dictionary that held every value in training would teach the CRF that nothing else is one.
    So by default every other example sees an empty one.
    """
    if not views:
        views = [dictionary, Gazetteer()]
    settings = {"c2": 0.05, "max_iterations": iterations}
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    for example, view in zip(examples, cycle(views)):
        trainer.append(_features(example.tokens, view, example.extra), example.tags)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return Tagger(path.read_bytes(), dictionary)


def _features(tokens: Sequence[str], dictionary: Gazetteer, extra: Extra) -> list[list[str]]:
    """For each token: its form, the words and word pairs within three places, and known values."""
    words = ["^", "^", "^", *(token.casefold() for token in tokens), "$", "$", "$"]
    items = []
    for at, token in enumerate(tokens):
        word = words[at + 3]
        item = ["bias", f"opening={words[3]} {words[4]}", f"shape={_shape(token)}"]
        item += (f"prefix={word[:3]}", f"suffix={word[-3:]}")
        item += (f"{offset}={words[at + 3 + offset]}" for offset in range(-3, 4))
        item += (f"pair {o}={words[at + 3 + o]} {words[at + 4 + o]}" for o in range(-2, 2))
        items.append([*item, *extra[at]] if extra else item)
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
