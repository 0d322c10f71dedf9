"""A conversation that went private in a channel stays private."""

from dataclasses import replace

from bot.cases import Response
from bot.replies import ReplyBuilder
from bot.text.ellipsis import is_elliptic
from corpus.records import ChatType, Outcome, Question, TurnKind


def keep_private(composer: ReplyBuilder, response: Response) -> Response:
    """Hide the letters if they go on from hidden ones, and note in the log which are hidden."""
    in_channel = composer.case.message.venue is ChatType.CHANNEL
    # A channel's question can be taken up elsewhere only by a button in a private reply.
    all_hidden = not in_channel or _goes_on_privately(composer, response)
    letters = response.letters
    if in_channel and all_hidden:
        letters = tuple(replace(letter, private=True) for letter in letters)
    hidden = {letter.question_id for letter in letters if letter.private}

    def noted(question: Question) -> Question:
        if question.venue is ChatType.CHANNEL and (all_hidden or question.id in hidden):
            return replace(question, replied_privately=True)
        return question

    questions, amended = tuple(map(noted, response.questions)), tuple(map(noted, response.amended))
    return replace(response, letters=letters, questions=questions, amended=amended)


def _goes_on_privately(composer: ReplyBuilder, response: Response) -> bool:
    case = composer.case
    if case.about:
        return case.about.went_private
    if not any(turn.went_private for turn in case.turns):
        return False
    in_thread = bool(case.message.thread) and not case.message.forum
    if in_thread or any(question.understood for question in response.questions):
        return True
    if response.questions and all(_starts_afresh(composer, q) for q in response.questions):
        return False
    return case.turns[-1].went_private


def _starts_afresh(composer: ReplyBuilder, question: Question) -> bool:
    """Whether it surely owes nothing to the turns before: small talk, or whole and answered."""
    if question.manner is TurnKind.REMARK:
        return True
    if question.manner is TurnKind.GUIDED or question.outcome is not Outcome.ANSWER:
        return False
    entry = composer.snapshot.entries[question.entry_id]
    return not (entry.follow_up_only or is_elliptic(question.text))
