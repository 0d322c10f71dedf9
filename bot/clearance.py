"""The last look at a letter before each attempt to send it. `bot.disclosure` has the rules."""

import time
from dataclasses import replace

from bot import post
from bot.cases import Request
from bot.desk import ChatService
from bot.disclosure import SendDecision, SendRules
from bot.messages import Membership, OutgoingMessage, Readership, Reply, SenderInfo
from bot.replies import ReplyBuilder
from bot.wording import fill
from corpus import access_state, configuration, log
from corpus.access_state import AccessState
from corpus.batching import Batcher
from corpus.entries import INSIDERS
from corpus.records import ChatType, Question, TurnKind


class UndecidedError(Exception):
    """Who would read the letter cannot be found out yet."""


class WithheldError(Exception):
    """The letter must not be sent."""

    def __init__(self, reason: str, instead: tuple[OutgoingMessage, ...] = ()) -> None:
        super().__init__(reason)
        self.instead = instead


def depends_on_readers(letter: OutgoingMessage) -> bool:
    restricted = letter.readership is not Readership.ANYONE
    return restricted or bool(letter.shows or letter.room or letter.entry_id or letter.relays)


class SendCheck:
    def __init__(self, desk: ChatService) -> None:
        self._library = desk.library
        self._database = desk.library.database
        self._policy = desk.policy
        self._rules: SendRules | None = None
        self._state: AccessState | None = None
        self._read_at = 0.0
        self._read: Batcher[None, SendRules] = Batcher(self._read_for_all)

    async def clear(
        self, letter: OutgoingMessage, standing: SenderInfo, *, as_of: float, begun: bool = False
    ) -> OutgoingMessage:
        """The letter as it may be sent, by the database's state at `as_of` or later.

        Once it has `begun` to arrive, its text cannot change. Raises one of the errors above.
        """
        if letter.overwrites:  # it only takes words away
            return letter
        if letter.venue is not ChatType.CHANNEL and not depends_on_readers(letter):
            return letter
        rules = self._rules
        if rules is None or self._read_at < as_of:
            rules = await self._read(None)
        plain = not (letter.is_late or letter.readership is Readership.EXPERTS)
        if plain and rules.apply(letter, standing) is SendDecision.SEND:
            return letter
        return await self._look_closer(letter, standing, begun)

    async def refusal(self, letter: OutgoingMessage) -> WithheldError:
        """For a letter that has waited too long."""
        question = await self._database.read(log.get, letter.question_id or 0)
        instead = self._apologies(letter, question, await self._read(None))
        return WithheldError("who would read it could not be found out", instead)

    async def _look_closer(
        self, letter: OutgoingMessage, standing: SenderInfo, begun: bool
    ) -> OutgoingMessage:
        question = await self._database.read(log.get, letter.question_id or 0)
        if letter.entry_id and not letter.shows:
            letter = await self._rewritten(letter, standing, question)
        if letter.readership is Readership.EXPERTS:
            letter = await self._for_experts(letter, question)
        rules = await self._read(None)
        ruling = rules.apply(letter, standing)
        if ruling is SendDecision.REWRITE and not (begun or letter.entry_id):
            letter = await self._rewritten(letter, standing, question)
            rules = await self._read(None)
            ruling = rules.apply(letter, standing)
        if ruling is SendDecision.WAIT or (ruling is SendDecision.REWRITE and not begun):
            raise UndecidedError
        if ruling in (SendDecision.WITHHOLD, SendDecision.REWRITE):
            stranger = standing.rank is Membership.STRANGER
            instead = () if stranger else self._apologies(letter, question, rules)
            raise WithheldError("it is no longer for those who would read it", instead)

        went_private = letter.is_late and question is not None and question.went_private
        if letter.venue is ChatType.CHANNEL and (ruling is SendDecision.PRIVATELY or went_private):
            if question and not question.went_private:
                await self._database.write(log.mark_replied_privately, question.id)
            return _in_private(letter)
        if letter.relays and letter.venue is ChatType.CHANNEL:
            # It stands under the question, and a copy of that would outlive its deletion.
            return replace(letter, reply=replace(letter.reply, heading=""))
        return letter

    async def _rewritten(
        self, letter: OutgoingMessage, standing: SenderInfo, question: Question | None
    ) -> OutgoingMessage:
        """The letter with its entry's answer, as the person may have it now."""
        snapshot = await self._library.refresh()
        access = (await self._read(None)).access(letter, standing)
        case = Request(post.recipient(letter), access)
        composer = ReplyBuilder(snapshot, self._policy.wording, case)
        entry_id = letter.answer.entry_id if letter.answer else letter.entry_id
        entry = snapshot.entries.get(entry_id)
        if entry and access.is_in_doubt(entry):
            raise UndecidedError
        if entry is None or question is None or not entry.is_for(access.person):
            raise WithheldError("its entry is gone, or not for this person")
        if letter.entry_id:
            return composer.news(letter, entry, question)
        given = composer.given(question, entry, question.slot_value)
        await self._database.write(log.set_revision, given)
        fresh = composer.entry(given, entry)
        private = letter.private or fresh.private
        if private and not question.went_private:
            await self._database.write(log.mark_replied_privately, question.id)
        return replace(letter, reply=fresh.reply, shows=fresh.shows, private=private)

    async def _for_experts(
        self, letter: OutgoingMessage, question: Question | None
    ) -> OutgoingMessage:
        """The turn before is added only now, so that no queued copy outlives its erasure."""
        rules = await self._read(None)
        is_heading = question and question.manner is TurnKind.GUIDED
        if question and is_heading and not rules.visible(question.best_id, INSIDERS):
            instead = self._apologies(letter, question, rules)
            raise WithheldError("it quotes the heading of a restricted entry", instead)
        before = await self._database.read(log.get, letter.quotes)
        if before is None:
            return letter
        turn = fill(self._policy.wording.turn_before, question=before.text)
        return replace(letter, reply=replace(letter.reply, quote=f"{letter.reply.quote}\n\n{turn}"))

    def _apologies(
        self, letter: OutgoingMessage, question: Question | None, rules: SendRules
    ) -> tuple[OutgoingMessage, ...]:
        """What is said in place of a withheld letter, to whoever is waiting for it."""
        wording = self._policy.wording
        if letter.readership is Readership.EXPERTS:
            if not (question and letter.tag == str(question.id)):
                return ()
            to_asker = post.later_message(question, Reply(wording.not_handed_over))
            to_experts = OutgoingMessage(
                letter.platform, letter.chat, "", Reply(wording.not_shown), ChatType.CHANNEL
            )
            return to_asker, to_experts
        if question is None or letter.is_late or letter.unasked or rules.is_silenced(letter):
            return ()
        return (replace(letter, reply=Reply(wording.withheld), shows=(), question_id=None),)

    async def _read_for_all(self, callers: list[None]) -> list[SendRules]:
        began = time.time()
        state = await self._database.read(access_state.read)
        if self._rules is None or state != self._state:
            self._rules = SendRules(
                await self._library.catalog(),
                await self._database.read(configuration.load),
                self._policy.curators,
                self._policy.experts_chat,
            )
            # What changed while they were read may change back, and must not then pass for them.
            steady = state == await self._database.read(access_state.read)
            self._state = state if steady else None
        self._read_at = began
        return [self._rules] * len(callers)


def _in_private(letter: OutgoingMessage) -> OutgoingMessage:
    return post.by_direct_message(letter) if letter.is_late else replace(letter, private=True)
