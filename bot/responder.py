"""A message in, a response out: the one path for every adapter and for `eval`."""

from dataclasses import dataclass, field, replace
from typing import Any

from bot import actions, erasure, presses, small_talk
from bot.actions import ButtonKind, CallbackData
from bot.cases import Request, Response
from bot.context.interface import Resolution, Turn
from bot.decision import decide, worth_offering
from bot.matching.interface import Match, Scope, Thresholds
from bot.matching.text import looks_like_question
from bot.messages import OutgoingMessage, Reply
from bot.private_turns import keep_private
from bot.replies import ReplyBuilder
from bot.small_talk import SmallTalk
from bot.snapshot import Snapshot
from bot.wording import Strings
from corpus.records import Feedback, Outcome, Question, ReviewStatus, TurnKind
from corpus.text import fold, terms

FEW_WORDS = 4
_REMARK: dict[str, Any] = {"manner": TurnKind.REMARK, "review": ReviewStatus.NONE}


@dataclass(frozen=True, slots=True)
class Responder:
    """Synchronous, and without effects: the caller stores and sends what it returns."""

    snapshot: Snapshot
    wording: Strings = field(default_factory=Strings)
    calibrated: Thresholds | None = None  # from the error budget, in place of the matcher's own
    experts: bool = False

    @property
    def thresholds(self) -> Thresholds:
        return self.calibrated or self.snapshot.matcher.thresholds

    def respond(self, case: Request, *, explain: bool = False) -> Response:
        composer = ReplyBuilder(self.snapshot, self.wording, case, self.experts)
        if erasure.is_requested(case):
            return keep_private(composer, erasure.confirmation(case, self.wording))
        response = self._respond(composer, explain)
        if erasure.may_be_requested(case):
            response = erasure.with_offer(composer, response)
        return keep_private(composer, response)

    def _respond(self, composer: ReplyBuilder, explain: bool) -> Response:
        case, message = composer.case, composer.case.message
        if message.action:
            return presses.press(composer, actions.parse(message.action), case.about)
        turns = [_turn(question) for question in case.turns]
        scope = self.snapshot.scope(case.access.person, turns[-1].entry_id if turns else "")
        if steered := self._steer(composer, scope):
            return steered

        reading = self.snapshot.reader.read(
            message.text, turns, scope, explain=explain, thresholds=self.thresholds
        )
        further = reading.further
        letters: list[OutgoingMessage] = []
        questions: list[Question] = []
        for each in (reading, *further):
            question = self._judge(composer, each, each.match.text if further else message.text)
            if any(_repeats(question, earlier) for earlier in questions):
                continue
            if not message.addressed:
                question = self._overhear(case, question, each)
            questions.append(question)
            letters += self._letters(composer, question, each)
        return Response(tuple(letters), tuple(questions), _completed(case, questions[0]), reading)

    def _steer(self, composer: ReplyBuilder, scope: Scope) -> Response | None:
        """The response to a typed pick, a rejection or small talk; None for anything else."""
        case, text = composer.case, composer.case.message.text
        last = case.turns[-1] if case.turns else None
        if not (case.message.addressed or case.following) or len(text) > small_talk.LONGEST:
            return None
        options = composer.options(last) if last else []
        position = small_talk.picked_position(text, len(options)) if options else None
        if position is not None and all(fold(text) != fold(option.label) for option in options):
            return presses.press(composer, actions.parse(options[position].action), last)

        talk = small_talk.recognise(text)
        if talk is None:
            return None
        match = self.snapshot.matcher.match(text, scope, thresholds=self.thresholds)
        # An FAQ may have its own entry for such words, but "help" must always explain the bot.
        if match.answers_at(self.thresholds.overheard) and fold(text) != "help":
            return None
        if talk is SmallTalk.REJECTION and last and (last.entry_id or options) and not case.joined:
            answered = last.entry_id and last.feedback is not Feedback.UNHELPFUL
            verb = ButtonKind.DOWN if answered else ButtonKind.NONE
            pressed = presses.press(composer, CallbackData(verb, last.id), last)
            if pressed.letters or not case.message.addressed:
                return pressed
            # A second press needs no reply, but typed words that get none look lost.
            return Response((case.letter(Reply(self.wording.noted)),))
        if not case.message.addressed:
            return Response()
        sentence = {
            SmallTalk.HELP: self.wording.help,
            SmallTalk.GREETING: self.wording.greeting,
            SmallTalk.THANKS: self.wording.welcome,
        }.get(talk, self.wording.no_question)
        remark = case.question(**_best(match), **_REMARK)
        return Response((case.letter(Reply(sentence)),), (remark,), reading=Resolution(match, text))

    def _judge(self, composer: ReplyBuilder, reading: Resolution, text: str) -> Question:
        """The log row of a question, as if it had been put to the bot."""
        match = reading.match
        understood = "" if reading.understood in (text, match.text) else reading.understood
        vector = None if understood else match.vector
        verdict = self._verdict(composer, reading) | _best(match)
        private = bool(understood) and _draws_on_private(composer, match)
        return composer.case.question(
            private=private,
            text=text,
            understood=understood,
            vector=vector,
            offer_only=reading.offer_only,
            **verdict,
        )

    def _verdict(self, composer: ReplyBuilder, reading: Resolution) -> dict[str, Any]:
        """The fields in which a question's log row differs from an unanswered one's."""
        match = reading.match
        if not match.asks:
            return _REMARK
        outcome = decide(match, self.thresholds)
        if outcome is Outcome.UNKNOWN:
            return _REMARK if small_talk.is_wordless(match.text) else {}
        if outcome is Outcome.CHOICES or reading.needs_more:
            return {"outcome": Outcome.CHOICES, "choices": worth_offering(match)}
        entry = match.candidates[0].entry
        value = "" if reading.unknown_value else reading.slot_value
        revision = self.snapshot.revisions.get(entry.id, 0)
        given = {"entry_id": entry.id, "revision": revision, "slot_value": value}
        if composer.answer_text(entry, value) is not None:
            return given | {"outcome": Outcome.ANSWER, "review": ReviewStatus.NONE}
        if reading.unknown_value:
            return given
        return given | {"outcome": Outcome.CHOICES, "choices": (entry.id,)}

    def _overhear(self, case: Request, question: Question, reading: Resolution) -> Question:
        """Hold a question that was not put to the bot to a higher bar."""
        tete_a_tete = case.is_for_bot
        bar = self.thresholds.answer if tete_a_tete else self.thresholds.overheard
        complete = question.outcome is Outcome.ANSWER or (tete_a_tete and question.entry_id)
        if complete and question.confidence >= bar and (tete_a_tete or _seeks_help(question.text)):
            repeated = (question.entry_id, question.slot_value) in case.said
            invited = case.following or (case.listening and not (case.muted or case.joined))
            if invited and not repeated:
                return replace(question, manner=TurnKind.OVERHEARD)
            if not (tete_a_tete and _is_follow_up(question, reading)):
                return replace(
                    question, manner=TurnKind.SHADOW if case.listening else TurnKind.IGNORED
                )
        silent = replace(question, outcome=Outcome.UNKNOWN, entry_id="", revision=0, choices=())
        if tete_a_tete and _is_follow_up(question, reading):
            return replace(silent, manner=TurnKind.OVERHEARD, review=ReviewStatus.OPEN)
        if case.listening and reading.match.asks and looks_like_question(question.text):
            manner = TurnKind.SHADOW if case.muted else TurnKind.OVERHEARD
            return replace(silent, manner=manner, review=ReviewStatus.OPEN)
        return replace(silent, manner=TurnKind.IGNORED, review=ReviewStatus.NONE)

    def _letters(
        self, composer: ReplyBuilder, question: Question, reading: Resolution
    ) -> list[OutgoingMessage]:
        if question.manner is TurnKind.REMARK:
            return [composer.case.letter(Reply(self.wording.no_question))]
        if question.manner in (TurnKind.SHADOW, TurnKind.IGNORED):
            return []
        if question.entry_id:
            return [composer.entry(question, self.snapshot.entries[question.entry_id])]
        if question.manner is TurnKind.OVERHEARD:
            return []
        if question.outcome is Outcome.CHOICES:
            return [composer.choices(question, self.wording.choices)]
        sentence = self.wording.needs_more if reading.needs_more else self.wording.unknown
        return [composer.unknown(question, sentence)]


def _best(match: Match) -> dict[str, Any]:
    if not match.candidates:
        return {}
    best = match.candidates[0]
    return {"best_id": best.entry.id, "confidence": float(best.confidence)}


def _draws_on_private(composer: ReplyBuilder, match: Match) -> bool:
    """Whether an ellipsis may have been filled in with words that not every member can read."""
    turns = composer.case.turns
    sources = [turn.entry_id for turn in turns] + [each.entry.id for each in match.candidates[:1]]
    return any(turn.private for turn in turns) or any(map(composer.is_restricted, sources))


def _is_follow_up(question: Question, reading: Resolution) -> bool:
    """Whether words in the bot's thread ask something: by their form, or by nearing an entry."""
    asks = question.outcome is Outcome.CHOICES or looks_like_question(question.text)
    return asks and reading.match.asks and question.manner is not TurnKind.REMARK


def _seeks_help(overheard: str) -> bool:
    """A few words that ask nothing are for the people in the room, even if an entry has them."""
    if small_talk.recognise(overheard):
        return False
    return len(terms(overheard)) > FEW_WORDS or looks_like_question(overheard)


def _turn(question: Question) -> Turn:
    entry_id = "" if question.feedback is Feedback.UNHELPFUL else question.entry_id
    said = question.text if question.understood else ""
    return Turn(question.understood or question.text, entry_id, question.slot_value, said)


def _repeats(question: Question, earlier: Question) -> bool:
    given = (question.entry_id, question.slot_value)
    return bool(question.entry_id) and given == (earlier.entry_id, earlier.slot_value)


def _completed(case: Request, question: Question) -> tuple[Question, ...]:
    """The turn before, if it asked for the value that this one typed."""
    if case.turns and question.slot_value and question.entry_id == case.turns[-1].entry_id:
        return presses.value_given(case.turns[-1])
    return ()
