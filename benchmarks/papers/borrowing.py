"""Whether anything in the papers' methods would help the default matcher.

A logistic model re-judges the default's best three entries from its confidence and one method's
scores. It is fitted on development questions and measured on FAQs that neither has seen.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from benchmarks.common import load, parser, print_table, run
from benchmarks.papers.faqs import SETS
from bot.evaluation.metrics import curve, measure
from bot.evaluation.predictions import EvalQuestion, Prediction
from bot.knowledge.matchers import build_matcher
from bot.matching.decision import MAX_CHOICES
from bot.matching.types import MatcherOptions, Scope
from bot.papers import pos
from bot.papers.caesar.features import PairFeatures
from bot.papers.nlu.paraphraser import Paraphraser
from corpus.faq.entries import Faq

DEVELOPMENT = ("clinc150/faq-1.csv", "banking77/faq-5.csv", "hwu64/faq-10.csv")
QUESTIONS = 600  # from each
PRECISION = 90
# What is added: the matcher that supplies it, and which of its scores.
ADDITIONS: dict[str, tuple[str, Sequence[str]]] = {
    "Nothing": ("fts", ()),
    "BM25": ("fts", ("score",)),
    "Caesar's ten features": ("caesar", PairFeatures._fields),
    "WordNet similarity and word order": ("wordnet", ("semantic", "order")),
    "Negation and antonyms": ("wordnet", ("contradicts",)),
    "Domain and intent margins": ("nlu-features", ("domain", "intent")),
}


@dataclass(frozen=True, slots=True)
class Pair:
    trial: EvalQuestion
    entry_id: str
    features: dict[str, list[float]]  # by addition


def pairs(faq: Faq, trials: Sequence[EvalQuestion]) -> Iterator[Pair]:
    default = build_matcher(faq, MatcherOptions())
    names = {name for name, _ in ADDITIONS.values()}
    others = {name: build_matcher(faq, MatcherOptions(name)) for name in names}
    for trial in trials:
        for candidate in default.match(trial.text).candidates[:MAX_CHOICES]:
            scope = Scope(only=frozenset({candidate.entry.id}))
            found = {n: m.match(trial.text, scope, explain=True) for n, m in others.items()}
            scores = {n: m.candidates[0].scores if m.candidates else {} for n, m in found.items()}
            odds = logit(np.clip(candidate.confidence, 1e-4, 1 - 1e-4))
            features = {
                addition: [odds, *(scores[name].get(part, 0.0) for part in parts)]
                for addition, (name, parts) in ADDITIONS.items()
            }
            yield Pair(trial, candidate.entry.id, features)


def rejudged(addition: str, training: list[Pair], test: list[Pair]) -> list[Prediction]:
    model = LogisticRegression(max_iter=1000).fit(
        [pair.features[addition] for pair in training],
        [pair.entry_id == pair.trial.expected for pair in training],
    )
    probabilities = model.predict_proba([pair.features[addition] for pair in test])[:, 1]
    best: dict[EvalQuestion, Prediction] = {}
    for chance, pair in sorted(zip(probabilities, test, strict=True), key=lambda both: -both[0]):
        best.setdefault(pair.trial, Prediction(pair.trial, best=pair.entry_id, confidence=chance))
    return list(best.values())


def paraphrased(faq: Faq) -> Faq:
    paraphraser = Paraphraser(pos.words(p) for entry in faq.entries for p in entry.phrasings)
    entries = []
    for entry in faq.entries:
        more = (p for text in entry.phrasings for p in paraphraser.paraphrases(pos.words(text)))
        phrasings = (*entry.phrasings, *(" ".join(each.words) for each in more))
        entries.append(replace(entry, phrasings=tuple(dict.fromkeys(phrasings))))
    return Faq(tuple(entries))


def figures(predictions: list[Prediction]) -> str:
    recall = max((p.recall for p in curve(predictions) if p.precision >= PRECISION), default=0.0)
    return f"{measure(predictions).top1:.1f} / {recall:.1f}"


def main() -> None:
    data = parser(__doc__).parse_args().data
    training: list[Pair] = []
    for faq_file in DEVELOPMENT:
        faq, trials = load(data, faq_file, f"{faq_file.partition('/')[0]}/dev.csv")
        training += pairs(faq, random.Random(0).sample(trials, QUESTIONS))
    sets = [load(data, f"{name}/faq.csv") for name in SETS]
    tests = [list(pairs(faq, trials)) for faq, trials in sets]
    rows = [
        [addition, *(figures(rejudged(addition, training, test)) for test in tests)]
        for addition in ADDITIONS
    ]
    with_records = (figures(run(paraphrased(faq), trials)) for faq, trials in sets)
    rows.append(["Paraphrases as phrasings, no model", *with_records])
    print_table(f"Top-1 / recall at {PRECISION}% precision", ("Added", *SETS), rows)


if __name__ == "__main__":
    main()
