"""Store an import: its change to the FAQ, and its unapproved suggestions for review."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection

from corpus import catalog, log
from corpus.entries import fold
from corpus.formats import Suggestion
from corpus.records import Manner, Outcome, Question, Review, new_question_id
from corpus.schema.log import questions


def unseen(connection: Connection, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Those that no earlier import has put up for review."""
    earlier = log.where(connection, questions.c.manner == Manner.IMPORTED) if suggestions else []
    seen = {(question.best_id, fold(question.text)) for question in earlier}
    return [each for each in suggestions if (each.entry, fold(each.text)) not in seen]


def commit(
    connection: Connection, change: catalog.Change, suggestions: Sequence[Suggestion]
) -> int | None:
    number = catalog.commit(connection, change)
    log.add(connection, [_for_review(each) for each in unseen(connection, suggestions)])
    return number


def _for_review(suggestion: Suggestion) -> Question:
    return Question(
        new_question_id(),
        time.time(),
        platform="import",
        chat="",
        person="",
        text=suggestion.text,
        outcome=Outcome.UNKNOWN,
        manner=Manner.IMPORTED,
        best_id=suggestion.entry,
        entry_id=suggestion.entry,
        review=Review.SUGGESTED,
    )
