"""Answers to someone whose rank or groups could not be found out."""

from dataclasses import replace

from bot.messages import Reply
from bot.responder.request import Request, Response
from bot.strings import Strings
from corpus.questions.records import Outcome, Question, ReviewStatus, TurnKind


def without_doubtful(
    request: Request, assumed: Response, widest: Response, strings: Strings
) -> Response:
    """Keep the answers that the person gets whoever they are. The other questions go to review.

    `assumed` is the response to what is known of them, and `widest` to all that they may be.
    """
    certain = {None, *(outgoing.answer for outgoing in widest.messages)}
    doubtful = {
        outgoing.question_id for outgoing in assumed.messages if outgoing.answer not in certain
    }
    if not doubtful:
        return assumed
    messages = [outgoing for outgoing in assumed.messages if outgoing.question_id not in doubtful]
    if request.is_for_bot:
        private = any(outgoing.private for outgoing in assumed.messages)
        messages.append(request.reply_with(Reply(strings.unverified), private=private))
    return replace(
        assumed,
        messages=tuple(messages),
        questions=tuple(_missed(q) if q.id in doubtful else q for q in assumed.questions),
        amended=(),  # the pick or the value led to nothing, so its question stays open
    )


def _missed(question: Question) -> Question:
    unanswered = replace(question, outcome=Outcome.UNKNOWN, entry_id="", revision=0, choices=())
    return replace(unanswered, manner=TurnKind.MISSED, review=ReviewStatus.OPEN)
