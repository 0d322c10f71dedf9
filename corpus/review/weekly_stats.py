"""What became of the questions, counted by week so that a report need not read the log."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, func, select

from corpus.db.schema.base import upsert
from corpus.db.schema.log import questions
from corpus.db.schema.review import tallies
from corpus.questions.records import REFUSED, SPOKEN, ChatType, Feedback, Outcome, TurnKind

Counted = Row[*tuple[Any, ...]]

COUNTED = questions.c[
    *("asked_at", "platform", "chat", "venue", "manner", "outcome"),
    *("best_id", "entry_id", "settled_id", "feedback", "counted_as"),
]
_PICKED = (Feedback.PICKED, Feedback.HELPFUL, Feedback.UNHELPFUL)  # a choice, and votes on it


class QuestionResult(StrEnum):
    HELPFUL = "helpful"
    UNCONFIRMED = "unconfirmed"
    WRONG = "wrong"
    HANDED_OVER = "handed_over"
    UNKNOWN = "unknown"


class Facet(StrEnum):
    CHAT = "chat"
    ENTRY = "entry"


def week_of(moment: float) -> int:
    """The ordinal of the Monday, in UTC."""
    day = datetime.fromtimestamp(moment, UTC)
    return day.toordinal() - day.weekday()


def count(connection: Connection, rows: Sequence[Counted]) -> list[str]:
    """Count the questions as they are now and not as before. Returns each one's `counted_as`."""
    labels = [_label(row) for row in rows]
    moves: Counter[tuple[str, int, str, str]] = Counter()
    for row, new in zip(rows, labels, strict=True):
        week = week_of(row.asked_at)
        # A direct chat's id would name the person.
        chat = f"{row.platform}:{'direct' if row.venue == ChatType.DIRECT else row.chat}"
        for label, step in ((row.counted_as, -1), (new, 1)):
            if label:
                result, _, entry_id = label.partition(" ")
                moves[Facet.CHAT, week, chat, result] += step
                moves[Facet.ENTRY, week, entry_id, result] += step
    names = tallies.c.keys()
    changed = [dict(zip(names, (*key, n), strict=True)) for key, n in moves.items() if n]
    if changed:
        insert = upsert(connection, tallies)
        added = {"total": tallies.c.total + insert.excluded.total}
        query = insert.on_conflict_do_update(index_elements=names[:-1], set_=added)
        connection.execute(query, changed)
    return labels


def totals(
    connection: Connection, facet: Facet, first_week: int, *, by_week: bool = False
) -> list[tuple[str, str, int]]:
    """A name or a week, a result, and how many questions had it."""
    key = tallies.c.week if by_week else tallies.c.name
    query = (
        select(key, tallies.c.fate, func.sum(tallies.c.total))
        .where(tallies.c.facet == facet, tallies.c.week >= first_week, tallies.c.total > 0)
        .group_by(key, tallies.c.fate)
    )
    return [(str(name), result, int(total)) for name, result, total in connection.execute(query)]


def _label(row: Counted) -> str:
    result = _result(row)
    if result is None:
        return ""
    return f"{result} {row.entry_id or (row.best_id if row.outcome == Outcome.CHOICES else '')}"


def _result(row: Counted) -> QuestionResult | None:
    """None for what was no question to the bot, or was never meant to get a reply."""
    put_to_bot = row.manner in (TurnKind.ASKED, TurnKind.MISSED)
    sent = bool(row.entry_id) and row.manner in SPOKEN
    if not (put_to_bot or sent):
        return None
    # Someone who was given an answer and then asked for a person was not helped by it.
    answered = sent and (row.outcome == Outcome.ANSWER or row.feedback in _PICKED)
    if answered and (row.feedback in REFUSED or row.settled_id not in ("", row.entry_id)):
        return QuestionResult.WRONG
    if row.manner == TurnKind.GUIDED:  # a button pressed, not a further question
        return None
    if answered:
        helped = row.feedback == Feedback.HELPFUL
        return QuestionResult.HELPFUL if helped else QuestionResult.UNCONFIRMED
    handed_over = row.feedback == Feedback.HANDED_OVER
    return QuestionResult.HANDED_OVER if handed_over else QuestionResult.UNKNOWN
