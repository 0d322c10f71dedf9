"""Generates paraphrases as phrase-based translation does, from English into English."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from bot.papers import pos
from bot.papers.nlu import phrases
from bot.papers.nlu.phrases import Phrase, PhraseTable
from bot.papers.wordnet.loader import wordnet
from bot.papers.wordnet.words import synonyms

BEST = 5  # as in the paper
BEAM = 8
SYNONYM_SHARE = 0.1  # a WordNet synonym's probability, on the phrase table's scale
FLUENCY = 0.3  # the language model's weight against the table's
WORD_BONUS = 6.0  # about what a word costs in the language model, which would favour dropping it
MIN_SCORE = 0.01

_EDGE = ""


@dataclass(frozen=True, slots=True)
class Paraphrase:
    words: Phrase
    origins: tuple[int, ...]  # for each word, the position of the original's word that it renders
    score: float  # from 0 to 1


class _Hypothesis(NamedTuple):
    score: float
    words: Phrase
    origins: tuple[int, ...]


class _Option(NamedTuple):
    """A way to render the next `length` words."""

    length: int
    words: Phrase
    origins: tuple[int, ...]  # counted from the first of them
    score: float


class LanguageModel:
    """Word pairs from the given sentences, backing off to word frequencies in general English."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._pairs = Counter(p for words in sentences for p in pairwise((_EDGE, *words)))
        self._firsts = Counter(first for first, _ in self._pairs.elements())
        self.log_probability = lru_cache(maxsize=100_000)(self._log_probability)

    def _log_probability(self, previous: str, word: str) -> float:
        general = (pos.frequency(word) + 1) / pos.corpus_size()
        return math.log((self._pairs[previous, word] / (self._firsts[previous] + 1) + general) / 2)

    def score(self, words: Sequence[str], previous: str = _EDGE) -> float:
        return sum(map(self.log_probability, (previous, *words), words)) + WORD_BONUS * len(words)


class Paraphraser:
    def __init__(
        self, sentences: Iterable[Sequence[str]] = (), table: PhraseTable | None = None
    ) -> None:
        """`sentences` teach the language model how people write in the domain."""
        pos.load()
        wordnet()
        self._table = phrases.load() if table is None else table
        self._model = LanguageModel(sentences)
        self._options = lru_cache(maxsize=50_000)(self._options_for)

    def paraphrases(self, words: Sequence[str], best: int = BEST) -> list[Paraphrase]:
        """The best rewordings, best first. The sentence itself is never one of them."""
        original = tuple(words)
        beams: list[dict[Phrase, _Hypothesis]] = [{} for _ in range(len(original) + 1)]
        beams[0][()] = _Hypothesis(0.0, (), ())
        options: list[list[_Option]] = [[] for _ in original]
        for start, phrase in phrases.phrases_in(original):
            options[start] += self._options(phrase)
        for start in range(len(original)):
            for hypothesis in heapq.nlargest(max(BEAM, best + 1), beams[start].values()):
                for option in options[start]:
                    longer = self._extend(hypothesis, option, start)
                    beam = beams[start + option.length]
                    beam[longer.words] = max(beam.get(longer.words, longer), longer)

        beams[-1].pop(original, None)
        unchanged = FLUENCY * self._model.score(original)
        found = (
            # The paraphrase's share, when it and the original are the only two ways to say it.
            Paraphrase(each.words, each.origins, (1 + math.tanh((each.score - unchanged) / 2)) / 2)
            for each in heapq.nlargest(best, beams[-1].values())
        )
        return [paraphrase for paraphrase in found if paraphrase.score >= MIN_SCORE]

    def _extend(self, hypothesis: _Hypothesis, option: _Option, start: int) -> _Hypothesis:
        previous = hypothesis.words[-1] if hypothesis.words else _EDGE
        return _Hypothesis(
            hypothesis.score + option.score + FLUENCY * self._model.score(option.words, previous),
            hypothesis.words + option.words,
            hypothesis.origins + tuple([start + at for at in option.origins]),
        )

    def _options_for(self, phrase: Phrase) -> list[_Option]:
        shares = dict(self._table.get(phrase, {}))
        if len(phrase) == 1:
            if any(word.is_content for word in pos.tagged(phrase[0])):
                for synonym in synonyms(phrase[0]):
                    shares.setdefault(tuple(pos.words(synonym)), SYNONYM_SHARE)
            shares[phrase] = 1.0
        negated = pos.is_negated(phrase)
        return [
            _Option(len(phrase), other, tuple(_origins(phrase, other)), math.log(share))
            for other, share in shares.items()
            if pos.is_negated(other) == negated
        ]


def _origins(phrase: Phrase, other: Phrase) -> Iterator[int]:
    """Align by edit distance. An added word goes with the word that it comes before."""
    for edit in Levenshtein.opcodes(phrase, other):
        for step in range(edit.dest_end - edit.dest_start):
            yield min(edit.src_start + (0 if edit.tag == "insert" else step), len(phrase) - 1)
