"""Builds the table of English words: meanings from a larger encoder, relations from WordNet."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from bot.matching.encoder import Floats, unit_rows
from bot.matching.lexicon import DIMENSIONS, RELATION_KEYS
from bot.text import english
from bot.text.ngrams import stable_hash
from corpus.text import terms
from training.written import Domain

TEACHER = "sentence-transformers/all-mpnet-base-v2"
TEACHER_REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
_SENSES = 3  # of each part of speech; rarer senses relate words that people never confuse
_LEAST_COSINE = 0.25  # of two words that are listed as related
_LEVELS = 31  # a component's steps on either side of zero; coarser steps compress better


def build_lexicon(
    domains: Sequence[Domain],
    written: Sequence[Domain],
    by_frequency: Sequence[str],
    teach: Callable[[list[str]], Floats],
    wordnet: Any,
) -> dict[str, Any]:
    """`by_frequency` is a tokenizer's vocabulary; `teach` encodes words with the teacher."""
    spread = _spread([*domains, *written])
    words = _choose(by_frequency, spread, _spread(written), wordnet)
    rank = {word: place for place, word in enumerate(by_frequency)}
    vectors = _reduce(teach(words), [spread[word] > 0 for word in words])
    stems = [english.stem(_base(word, wordnet)) for word in words]
    rarity = np.array([_rarity(rank.get(word), spread[word]) for word in words])
    kept = _retention([*domains, *written], dict(zip(words, stems, strict=True)), vectors, rarity)
    stop = [word in english.STOP_WORDS for word in words]
    weights = np.where(stop, 0.05, np.minimum(1.1 * np.sqrt(rarity * kept), 1))
    arrays: dict[str, Any] = {
        "words": np.frombuffer(" ".join(words).encode(), np.uint8),
        "stems": np.frombuffer(" ".join(stems).encode(), np.uint8),
        "vectors": np.rint(vectors / abs(vectors).max(1)[:, None] * _LEVELS).astype(np.int8),
        "weights": weights.astype(np.float16),
        "others": _other_spellings(set(words), wordnet),
    }
    rows = {word: row for row, word in enumerate(words)}
    relations = [_relations(word, wordnet) for word in words]
    related = _link([found[0] for found in relations], rows, vectors)
    antonyms = _link([found[2] for found in relations], rows, vectors)
    cohyponyms = _link([found[1] for found in relations], rows, vectors)
    cohyponyms = [some - close for some, close in zip(cohyponyms, related, strict=True)]
    for kind, lists in zip(RELATION_KEYS, (related, cohyponyms, antonyms), strict=True):
        arrays[kind] = np.array([row for some in lists for row in sorted(some)], np.uint16)
        arrays[f"{kind}_starts"] = np.array([0, *accumulate(map(len, lists))], np.uint32)
    return arrays


def _spread(domains: Iterable[Domain]) -> Counter[str]:
    """In how many entries each word is used."""
    return Counter(
        word
        for domain in domains
        for entry in domain.entries
        for word in set(terms(" ".join(entry.phrasings)))
    )


def _choose(
    by_frequency: Sequence[str], used: Counter[str], written: Counter[str], wordnet: Any
) -> list[str]:
    """Frequent words first. Names stay in; typos and the short words of other languages do not."""

    def is_english(word: str) -> bool:
        return word in english.STOP_WORDS or bool(wordnet.morphy(word)) or used[word] > 2

    tagged = {line.split("%")[0] for line in wordnet.open("cntlist.rev")}
    common = [word for word in by_frequency if len(word) > 4 or is_english(word)]
    more = {word for word in tagged | set(used) if wordnet.morphy(word) or word in written}
    words = dict.fromkeys([*common, *sorted(more)])
    return [word for word in words if word.isascii() and word.isalpha()]


def _reduce(vectors: Floats, everyday: list[bool]) -> Floats:
    """The main components of everyday words, half whitened."""
    centre = vectors[everyday].mean(0)
    variances, axes = np.linalg.eigh(np.cov(vectors[everyday].T))
    kept = axes[:, -DIMENSIONS:] * variances[-DIMENSIONS:] ** -0.25
    return unit_rows(((vectors - centre) @ kept).astype(np.float32))


def _retention(
    domains: Sequence[Domain], stems: dict[str, str], vectors: Floats, rarity: Any
) -> Any:
    """How surely other phrasings of a question keep each word: "password" more than "exactly".

    It is measured where the data allows, and carried to other words through their vectors.
    """
    kept: dict[str, float] = defaultdict(float)
    seen: dict[str, float] = defaultdict(float)
    for domain in domains:
        usage = []
        everywhere: dict[str, float] = defaultdict(float)
        for entry in domain.entries:
            bags = [{stems.get(word, word) for word in terms(text)} for text in entry.phrasings]
            for stem, count in Counter(stem for bag in bags for stem in bag).items():
                usage.append((stem, count / len(bags), (count - 1) / (len(bags) - 1)))
                everywhere[stem] += count / len(bags)
        for stem, share, again in usage:
            by_chance = (everywhere[stem] - share) / (len(domain.entries) - 1)
            kept[stem] += share * (again - by_chance)
            seen[stem] += share
    listed = list(stems.values())
    rows = {s: row for row, (w, s) in enumerate(stems.items()) if w not in english.STOP_WORDS}
    measured = sorted(rows.keys() & seen.keys())
    inputs = np.column_stack([vectors, rarity])
    model = Ridge(3).fit(
        inputs[[rows[stem] for stem in measured]],
        [kept[stem] / seen[stem] for stem in measured],
        [min(seen[stem], 1) for stem in measured],
    )
    guesses = zip(listed, model.predict(inputs), strict=True)
    blended = np.array([(kept[s] + 1.5 * guess) / (seen[s] + 1.5) for s, guess in guesses])
    return np.clip(blended / 0.3, 0.05, 1.3)


def _rarity(rank: int | None, entries: int) -> float:
    in_questions = 1.2 * (1 - math.log(1 + entries) / math.log(700))
    in_prose = 1.0 if rank is None else math.log(10 + rank) / math.log(5000)
    return float(max(0.1, min(in_questions, in_prose, 1.0)) ** 1.5)


def _base(word: str, wordnet: Any) -> str:
    """Irregular forms, which no stemmer knows: paid, children."""
    for part in "vn":
        if word not in english.STOP_WORDS and word in wordnet._exception_map[part]:
            return str(wordnet._exception_map[part][word][0])
    return word


def _relations(word: str, wordnet: Any) -> tuple[set[str], set[str], set[str]]:
    related, cohyponyms, antonyms = set(), set(), set()
    for part in "nva":
        for place, sense in enumerate(wordnet.synsets(word, part)[:_SENSES]):
            broader = sense.hypernyms() + sense.instance_hypernyms()
            for close in (sense, *broader, *sense.similar_tos()):
                related.update(close.lemma_names())
            for lemma in sense.lemmas():
                related.update(form.name() for form in lemma.derivationally_related_forms())
                antonyms.update(opposite.name() for opposite in lemma.antonyms())
            if part == "n" and place < 2:
                for parent in broader:
                    children = parent.hyponyms() + parent.instance_hyponyms()
                    cohyponyms.update(child.lemma_names()[0] for child in children)
    return related, cohyponyms, antonyms


def _link(named: list[set[str]], rows: dict[str, int], vectors: Floats) -> list[set[int]]:
    """Each relation in both directions, between listed words whose vectors agree with it."""
    links: list[set[int]] = [set() for _ in named]
    for row, names in enumerate(named):
        others = np.array([rows[name] for name in map(str.lower, names) if name in rows], int)
        for other in others[vectors[others] @ vectors[row] > _LEAST_COSINE].tolist():
            if other != row:
                links[row].add(other)
                links[other].add(row)
    return links


def _other_spellings(listed: set[str], wordnet: Any) -> Any:
    """Checksums of real words outside the table, so that they are not taken for typos."""
    others = {name for name in wordnet.all_lemma_names() if name.isalpha()} - listed
    return np.unique(np.array([stable_hash(name) for name in others], np.uint32))
