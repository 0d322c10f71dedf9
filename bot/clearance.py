"""The last look at a letter before each attempt to send it. `bot.disclosure` has the rules."""

import time
from dataclasses import replace

from bot import post
from bot.cases import Case
from bot.desk import Desk
from bot.disclosure import Rules, Ruling
from bot.messages import Letter, Rank, Readership, Reply, Standing
from bot.replies import Composer
from bot.wording import fill
from corpus import access_state, configuration, log
from corpus.access_state import AccessState
from corpus.batching import Batcher
from corpus.entries import INSIDERS
from corpus.records import Manner, Question, Venue


class UndecidedError(Exception):
    """Who would read the letter cannot be found out yet."""


class WithheldError(Exception):
    """The letter must not be sent."""

    def __init__(self, reason: str, instead: tuple[Letter, ...] = ()) -> None:
        super().__init__(reason)
        self.instead = instead


def depends_on_readers(letter: Letter) -> bool:
    restricted = letter.readership is not Readership.ANYONE
    return restricted or bool(letter.shows or letter.room or letter.entry_id or letter.relays)


class Clearance:
    def __init__(self, desk: Desk) -> None:
        self._library = desk.library
        self._database = desk.library.database
        self._policy = desk.policy
        self._rules: Rules | None = None
        self._state: AccessState | None = None
        self._read_at = 0.0
        self._read: Batcher[None, Rules] = Batcher(self._read_for_all)

    async def clear(
        self, letter: Letter, standing: Standing, *, as_of: float, begun: bool = False
    ) -> Letter:
        """The letter as it may be sent, by the database's state at `as_of` or later.

        Once it has `begun` to arrive, its text cannot change. Raises one of the errors above.
        """
        if letter.overwrites:  # it only takes words away
            return letter
        if letter.venue is not Venue.CHANNEL and not depends_on_readers(letter):
            return letter
        rules = self._rules
        if rules is None or self._read_at < as_of:
            rules = await self._read(None)
        plain = not (letter.is_late or letter.readership is Readership.EXPERTS)
        if plain and rules.apply(letter, standing) is Ruling.SEND:
            return letter
        return await self._look_closer(letter, standing, begun)

    async def refusal(self, letter: Letter) -> WithheldError:
        """For a letter that has waited too long."""
        question = await self._database.read(log.get, letter.question_id or 0)
        instead = self._apologies(letter, question, await self._read(None))
        return WithheldError("who would read it could not be found out", instead)

    async def _look_closer(self, letter: Letter, standing: Standing, begun: bool) -> Letter:
        question = await self._database.read(log.get, letter.question_id or 0)
        if letter.entry_id and not letter.shows:
            letter = await self._rewritten(letter, standing, question)
        if letter.readership is Readership.EXPERTS:
            letter = await self._for_experts(letter, question)
        rules = await self._read(None)
        ruling = rules.apply(letter, standing)
        if ruling is Ruling.REWRITE and not (begun or letter.entry_id):
            letter = await self._rewritten(letter, standing, question)
            rules = await self._read(None)
            ruling = rules.apply(letter, standing)
        if ruling is Ruling.WAIT or (ruling is Ruling.REWRITE and not begun):
            raise UndecidedError
        if ruling in (Ruling.WITHHOLD, Ruling.REWRITE):
            stranger = standing.rank is Rank.STRANGER
            instead = () if stranger else self._apologies(letter, question, rules)
            raise WithheldError("it is no longer for those who would read it", instead)

        went_private = letter.is_late and question is not None and question.went_private
        if letter.venue is Venue.CHANNEL and (ruling is Ruling.PRIVATELY or went_private):
            if question and not question.went_private:
                await self._database.write(log.mark_replied_privately, question.id)
            return _in_private(letter)
        if letter.relays and letter.venue is Venue.CHANNEL:
            # It stands under the question, and a copy of that would outlive its deletion.
            return replace(letter, reply=replace(letter.reply, heading=""))
        return letter

    async def _rewritten(
        self, letter: Letter, standing: Standing, question: Question | None
    ) -> Letter:
        """The letter with its entry's answer, as the person may have it now."""
        snapshot = await self._library.refresh()
        access = (await self._read(None)).access(letter, standing)
        case = Case(post.recipient(letter), access)
        composer = Composer(snapshot, self._policy.wording, case)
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

    async def _for_experts(self, letter: Letter, question: Question | None) -> Letter:
        """The turn before is added only now, so that no queued copy outlives its erasure."""
        rules = await self._read(None)
        is_heading = question and question.manner is Manner.GUIDED
        if question and is_heading and not rules.visible(question.best_id, INSIDERS):
            instead = self._apologies(letter, question, rules)
            raise WithheldError("it quotes the heading of a restricted entry", instead)
        before = await self._database.read(log.get, letter.quotes)
        if before is None:
            return letter
        turn = fill(self._policy.wording.turn_before, question=before.text)
        return replace(letter, reply=replace(letter.reply, quote=f"{letter.reply.quote}\n\n{turn}"))

    def _apologies(
        self, letter: Letter, question: Question | None, rules: Rules
    ) -> tuple[Letter, ...]:
        """What is said in place of a withheld letter, to whoever is waiting for it."""
        wording = self._policy.wording
        if letter.readership is Readership.EXPERTS:
            if not (question and letter.tag == str(question.id)):
                return ()
            to_asker = post.later_letter(question, Reply(wording.not_handed_over))
            to_experts = Letter(
                letter.platform, letter.chat, "", Reply(wording.not_shown), Venue.CHANNEL
            )
            return to_asker, to_experts
        if question is None or letter.is_late or letter.unasked or rules.is_silenced(letter):
            return ()
        return (replace(letter, reply=Reply(wording.withheld), shows=(), question_id=None),)

    async def _read_for_all(self, callers: list[None]) -> list[Rules]:
        began = time.time()
        state = await self._database.read(access_state.read)
        if self._rules is None or state != self._state:
            self._rules = Rules(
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


def _in_private(letter: Letter) -> Letter:
    return post.by_direct_message(letter) if letter.is_late else replace(letter, private=True)
