"""Which audiences a person belongs to, and which everyone who can read the chat does."""

from dataclasses import dataclass

from bot.messages import Message, Rank, Standing
from corpus.configuration import Configuration
from corpus.entries import INSIDERS, OUTSIDERS, Entry
from corpus.records import TERMINAL, Venue


@dataclass(frozen=True, slots=True)
class Access:
    person: frozenset[str] = INSIDERS
    room: frozenset[str] = INSIDERS
    closed: bool = True  # not every member can read what is said here

    def is_secret(self, entry: Entry) -> bool:
        """Whether this person's view of the entry is more than others in the room may see."""
        return not entry.may_read(self.room, entry.variant_for(self.person))


def access_of(message: Message, standing: Standing, configuration: Configuration) -> Access:
    def named(target: str) -> frozenset[str]:
        return configuration.audiences_of(message.platform, target)

    in_chat = INSIDERS | named(message.chat)
    if message.venue is Venue.CHANNEL:
        closed = standing.closed or in_chat != INSIDERS
    else:
        closed = message.platform != TERMINAL
    if standing.rank is not Rank.MEMBER:
        return Access(OUTSIDERS, OUTSIDERS, closed)
    person = in_chat.union(*map(named, standing.groups))
    if message.venue is not Venue.CHANNEL:
        return Access(person, person, closed)
    return Access(person, OUTSIDERS if standing.outsiders_read else in_chat, closed)
