"""Tests an FAQ on its own phrasings, by leaving some out and asking them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.evaluation.predictions import EvalQuestion, Prediction, predict
from bot.knowledge.snapshot import Snapshot
from bot.matching.types import Progress
from bot.responder.responder import Responder
from corpus.faq.entries import INSIDERS, Entry, Faq
from corpus.text import fold


@dataclass(frozen=True, slots=True)
class Fold:
    faq: Faq  # what is left
    trials: list[EvalQuestion]


def comparable(phrasing: str) -> str:
    """What two phrasings share if only case, spacing and end marks tell them apart."""
    return fold(phrasing).strip("?!.。¿¡ ")


def as_asked(entry: Entry, phrasing: str) -> str:
    """A phrasing as a person would type it: with a value in the place of its slot."""
    if entry.slot and entry.slot.values:
        return phrasing.replace(entry.slot.placeholder, entry.slot.values[0].value)
    return phrasing


def testable(entry: Entry) -> list[str]:
    """The phrasings that can be left out while the entry stays, without near-duplicates."""
    distinct = {comparable(phrasing): phrasing for phrasing in entry.phrasings}
    return list(distinct.values()) if len(distinct) > 1 else []


def phrasing_folds(faq: Faq, tested: list[Entry], count: int) -> Iterator[Fold]:
    """Each testable phrasing is left out once, and should still lead to its entry."""
    # Round robin, so that no fold takes all of an entry's phrasings.
    pairs = [(entry, phrasing) for entry in tested for phrasing in testable(entry)]
    for start in range(min(count, len(pairs))):
        held_out = pairs[start::count]
        left_out = {(entry.id, comparable(phrasing)) for entry, phrasing in held_out}
        touched = {entry.id for entry, _ in held_out}
        entries = [_without(e, left_out) if e.id in touched else e for e in faq.entries]
        trials = [EvalQuestion(as_asked(entry, phrasing), entry.id) for entry, phrasing in held_out]
        yield Fold(replace(faq, entries=tuple(entries)), trials)


def entry_folds(faq: Faq, tested: list[Entry], count: int) -> Iterator[Fold]:
    """Each entry is left out once, and its question should then get no answer."""
    for start in range(min(count, len(tested))):
        held_out = tested[start::count]
        left_out = {entry.id for entry in held_out}
        entries = tuple(entry for entry in faq.entries if entry.id not in left_out)
        trials = [EvalQuestion(as_asked(entry, entry.question)) for entry in held_out]
        yield Fold(replace(faq, entries=entries), trials)


def cross_validate(
    snapshot: Snapshot, count: int, *, overheard: bool = False, progress: Progress | None = None
) -> list[Prediction]:
    """Both kinds of fold, over the entries that a member can ask for outright."""
    scope = snapshot.scope(INSIDERS)
    tested = [entry for entry in snapshot.faq.entries if scope.admits(entry.id)]
    faq = snapshot.faq
    folds = [*phrasing_folds(faq, tested, count), *entry_folds(faq, tested, count)]
    total = sum(len(each.trials) for each in folds)
    predictions: list[Prediction] = []
    for each in folds:
        responder = Responder(snapshot.updated(each.faq))
        for trial in each.trials:
            predictions += predict(responder, [trial], overheard=overheard)
            if progress:
                progress(len(predictions), total)
    return predictions


def _without(entry: Entry, left_out: set[tuple[str, str]]) -> Entry:
    kept = (text for text in entry.phrasings if (entry.id, comparable(text)) not in left_out)
    return replace(entry, phrasings=tuple(kept))
