"""Requests to be forgotten. Erasing cannot be undone, so a doubtful one is confirmed first."""

import re
from dataclasses import replace

from bot import actions, small_talk
from bot.actions import ButtonKind, CallbackData, fingerprint
from bot.cases import Request, Response
from bot.messages import Button, OutgoingMessage, Reply
from bot.replies import ReplyBuilder
from bot.small_talk import ERASE, PLEASE, THANK_YOU, SmallTalk
from bot.wording import Strings
from corpus.records import Outcome, Question, TurnKind

_DATA = r"(data|info(rmation)?|details|history|messages|chats?|conversations?|records|logs?)"
_MINE = (
    rf"(all (of )?)?(my|our|this) ((personal|chat|question|stored|previous) )?({_DATA}|questions)"
    rf"|(everything|(all |the |any )?{_DATA}|what)( that)?( you (have|know|store))? (about|on) me"
)
# These may as well be about the product that the FAQ is for.
_DOUBTFUL = re.compile(
    rf"{PLEASE}((can|could|may|how (do|can)) i |how to |i (want|need|would like) to |id like to "
    rf"|(can|could|will|would) you )?{PLEASE}"
    rf"({ERASE} ({_MINE}|me)( from (here|(the|this|your) (bot|faq|logs?|memory|records)))?"
    rf"|forget (about )?me|be forgotten|(i (want|would like)|id like) ({_MINE}) "
    rf"(to be )?(deleted|erased|removed)){THANK_YOU}"
)
_ERASING = re.compile(r"\b(delet|eras|remov|wip|clear|purg)", re.IGNORECASE)
_YES = re.compile(rf"(yes|yeah|yep|y|confirm)( (do it|{ERASE}( it| them)?))?{THANK_YOU}")


def is_requested(case: Request) -> bool:
    """In plain words, by the person's own button, or by a "yes" to the offer."""
    message = case.message
    if action := actions.parse(message.action):
        return action.verb is ButtonKind.FORGET and action.target == fingerprint(message.person)
    if message.addressed and small_talk.recognise(message.text) is SmallTalk.FORGET:
        return True
    if not (case.turns and case.is_for_bot and _YES.fullmatch(small_talk.bare(message.text))):
        return False
    last = case.turns[-1]
    # After an answer or a menu, "yes" may mean that.
    return last.outcome is Outcome.UNKNOWN and not last.entry_id and _speaks_of_it(last.text)


def may_be_requested(case: Request) -> bool:
    return bool(case.message.person) and case.is_for_bot and _speaks_of_it(case.message.text)


def confirmation(case: Request, wording: Strings) -> Response:
    sentence = wording.erased if case.message.person else wording.not_erased
    return Response((case.letter(Reply(sentence)),), erase=True)


def offer(case: Request, wording: Strings, question: Question | None = None) -> OutgoingMessage:
    return _with_button(case.letter(Reply(wording.offer_erasure), question), wording)


def with_offer(composer: ReplyBuilder, response: Response) -> Response:
    """The FAQ's own entry still answers. With none, the question waits in review until erased."""
    case, wording = composer.case, composer.wording
    found = response.questions[0] if response.letters and response.questions else None
    near = composer.visible(*found.choices) if found else []
    choices = tuple(entry.id for entry in near if _ERASING.search(" ".join(entry.phrasings)))
    if found and found.entry_id:
        letter = _with_button(response.letters[0], wording)
    elif found and choices:
        found = replace(found, choices=choices)
        menu = composer.choices(found, f"{wording.offer_erasure}\n\n{wording.or_choices}")
        letter = _with_button(menu, wording)
    else:
        found = case.question(manner=TurnKind.ASKED)
        letter = offer(case, wording, found)
    return replace(response, letters=(letter,), questions=(found,))


def _speaks_of_it(text: str) -> bool:
    plain = small_talk.recognise(text) is SmallTalk.FORGET
    return plain or _DOUBTFUL.fullmatch(small_talk.bare(text)) is not None


def _with_button(letter: OutgoingMessage, wording: Strings) -> OutgoingMessage:
    action = CallbackData(ButtonKind.FORGET, letter.question_id or 0, fingerprint(letter.person))
    rows = (*letter.reply.buttons, (Button(wording.erase_label, str(action)),))
    return replace(letter, reply=replace(letter.reply, buttons=rows))
