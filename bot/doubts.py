"""Answers to someone whose rank or groups could not be found out."""

from dataclasses import replace

from bot.cases import Request, Response
from bot.messages import Reply
from bot.wording import Strings
from corpus.records import Outcome, Question, ReviewStatus, TurnKind


def without_doubtful(
    case: Request, assumed: Response, widest: Response, wording: Strings
) -> Response:
    """Keep the answers that the person gets whoever they are. The other questions go to review.

    `assumed` is the response to what is known of them, and `widest` to all that they may be.
    """
    certain = {None, *(letter.answer for letter in widest.letters)}
    doubtful = {letter.question_id for letter in assumed.letters if letter.answer not in certain}
    if not doubtful:
        return assumed
    letters = [letter for letter in assumed.letters if letter.question_id not in doubtful]
    if case.is_for_bot:
        private = any(letter.private for letter in assumed.letters)
        letters.append(case.letter(Reply(wording.unverified), private=private))
    return replace(
        assumed,
        letters=tuple(letters),
        questions=tuple(_missed(q) if q.id in doubtful else q for q in assumed.questions),
        amended=(),  # the pick or the value led to nothing, so its question stays open
    )


def _missed(question: Question) -> Question:
    unanswered = replace(question, outcome=Outcome.UNKNOWN, entry_id="", revision=0, choices=())
    return replace(unanswered, manner=TurnKind.MISSED, review=ReviewStatus.OPEN)
