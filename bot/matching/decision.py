"""From a matcher's confidences to an outcome."""

from bot.matching.types import Match, Thresholds
from corpus.questions.records import Outcome

MAX_CHOICES = 3
# A choice with less than this share of the best one's confidence would only be noise.
FAINT_CHOICE = 0.02


def decide(match: Match, thresholds: Thresholds) -> Outcome:
    """The outcome of a whole question that was put to the bot."""
    confidences = [candidate.confidence for candidate in match.candidates[:MAX_CHOICES]]
    if not (confidences and match.asks):
        return Outcome.UNKNOWN
    if match.answers_at(thresholds.answer):
        return Outcome.ANSWER
    if match.confidence >= thresholds.answer:
        return Outcome.CHOICES
    return Outcome.CHOICES if sum(confidences) >= thresholds.choices else Outcome.UNKNOWN


def worth_offering(match: Match) -> tuple[str, ...]:
    best = match.candidates[:MAX_CHOICES]
    return tuple(c.entry.id for c in best if c.confidence >= best[0].confidence * FAINT_CHOICE)
