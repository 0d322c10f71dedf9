"""Whether a letter may go where it is addressed, by what is known when it is to be sent."""

from dataclasses import dataclass
from enum import Enum, auto

from bot import post
from bot.audiences import Access, access_of, answer_shown, is_open_to
from bot.messages import Membership, OutgoingMessage, Readership, SenderInfo
from corpus.catalog import Catalog
from corpus.configuration import Configuration
from corpus.entries import INSIDERS, Entry, Status
from corpus.records import ChannelMode, ChatType


class SendDecision(Enum):
    SEND = auto()
    PRIVATELY = auto()  # its person may read it, but not everyone in the chat
    REWRITE = auto()  # its person may read the entry, but gets something else of it by now
    WAIT = auto()  # who its readers are cannot be found out yet
    WITHHOLD = auto()


@dataclass(frozen=True, slots=True)
class SendRules:
    catalog: Catalog
    configuration: Configuration
    curators: frozenset[str] = frozenset()
    experts_chat: str = ""

    def apply(self, letter: OutgoingMessage, standing: SenderInfo) -> SendDecision:
        if letter.readership is Readership.EXPERTS:
            return self._for_experts(letter, standing)
        if self.is_silenced(letter) and not letter.relays:
            return SendDecision.WITHHOLD
        access = self.access(letter, standing)
        ruling = self._for_person(letter, standing, access)
        if ruling is not SendDecision.SEND:
            return ruling if access.is_certain else SendDecision.WAIT
        if letter.private or letter.venue is not ChatType.CHANNEL:
            return SendDecision.SEND
        if self.is_silenced(letter) or not self._suits_room(letter, access):
            return SendDecision.PRIVATELY
        return SendDecision.SEND

    def access(self, letter: OutgoingMessage, standing: SenderInfo) -> Access:
        return access_of(post.recipient(letter), standing, self.configuration)

    def visible(self, entry_id: str, audiences: frozenset[str]) -> Entry | None:
        stored = self.catalog.stored.get(entry_id)
        if stored and stored.entry.status is Status.LIVE and stored.entry.is_for(audiences):
            return stored.entry
        return None

    def is_silenced(self, letter: OutgoingMessage) -> bool:
        """Whether the channel's mode forbids it. The experts are served in any mode."""
        if letter.venue is not ChatType.CHANNEL:
            return False
        mode = self.configuration.mode(letter.platform, letter.chat)
        if letter.unasked:
            return mode is not ChannelMode.LISTEN
        if letter.entry_id:
            return mode in (ChannelMode.OFF, ChannelMode.SHADOW)
        among_experts = self._is_experts_chat(letter) and letter.question_id is None
        return mode is ChannelMode.OFF and not among_experts

    def _for_experts(self, letter: OutgoingMessage, standing: SenderInfo) -> SendDecision:
        if not standing.complete:
            return SendDecision.WAIT
        # Where a platform lists no readers, whoever named the experts' chat answers for them.
        exposed = standing.outsiders_read and standing.readers_listed
        unrestricted = all(self.visible(shown.entry_id, INSIDERS) for shown in letter.shows)
        if unrestricted and self._is_experts_chat(letter) and not exposed:
            return SendDecision.SEND
        return SendDecision.WITHHOLD

    def _for_person(
        self, letter: OutgoingMessage, standing: SenderInfo, access: Access
    ) -> SendDecision:
        if letter.readership is not Readership.ANYONE and standing.rank is not Membership.MEMBER:
            return SendDecision.WITHHOLD
        if letter.readership is Readership.CURATORS:
            is_curator = f"{letter.platform}:{letter.person}" in self.curators
            return SendDecision.SEND if is_curator else SendDecision.WITHHOLD
        if standing.rank is Membership.STRANGER and (letter.shows or letter.relays):
            return SendDecision.WITHHOLD
        answer = letter.answer
        if answer:
            entry = self.visible(answer.entry_id, access.person)
            if entry is None:
                return SendDecision.WITHHOLD
            if answer_shown(entry, access.person) != answer:
                return SendDecision.REWRITE
        if all(self.visible(shown.entry_id, access.person) for shown in letter.shows):
            return SendDecision.SEND
        return SendDecision.REWRITE if answer else SendDecision.WITHHOLD

    def _suits_room(self, letter: OutgoingMessage, access: Access) -> bool:
        if not access.room.issuperset(letter.room):
            return False
        for shown in letter.shows:
            stored = self.catalog.stored.get(shown.entry_id)
            if stored is None:  # one that a curator proposes
                continue
            if letter.readership is Readership.CURATORS:
                suits = is_open_to(stored.entry, access.room)
            elif shown.answer:
                suits = not access.is_secret(stored.entry)
            else:
                suits = stored.entry.is_for(access.room)
            if not suits:
                return False
        return True

    def _is_experts_chat(self, letter: OutgoingMessage) -> bool:
        platform, _, chat = self.experts_chat.partition(":")
        experts = self.configuration.current(platform, chat)
        return self.configuration.current(letter.platform, letter.chat) == experts
