"""The question log's rows as plain values."""

from dataclasses import dataclass
from enum import StrEnum


class Venue(StrEnum):
    DIRECT = "direct"
    CHANNEL = "channel"
    COMMAND = "command"  # typed in a channel, but only the person sees it and its reply


class Outcome(StrEnum):
    ANSWER = "answer"
    CHOICES = "choices"
    UNKNOWN = "unknown"


class Manner(StrEnum):
    """How the question came to the bot, and whether the bot could speak."""

    ASKED = "asked"
    OVERHEARD = "overheard"  # only an answer was sent
    SHADOW = "shadow"  # nothing was sent
    GUIDED = "guided"  # a follow-up button: the text is the curator's
    REMARK = "remark"  # a greeting, thanks or other talk that asks nothing
    MISSED = "missed"  # too old, over the rate limit, or the responder failed on it
    IMPORTED = "imported"  # an unapproved suggestion from a file


class Feedback(StrEnum):
    NONE = ""
    PICKED = "picked"
    HELPFUL = "helpful"
    UNHELPFUL = "unhelpful"
    NONE_OF_THESE = "none_of_these"
    HANDED_OVER = "handed_over"


class Review(StrEnum):
    NONE = ""
    OPEN = "open"  # the person got no answer that helped
    SUGGESTED = "suggested"  # picked or up-voted: a possible phrasing of `entry_id`
    SETTLED = "settled"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Question:
    id: int  # grows with time; 63 bits, so a string in JSON
    asked_at: float
    platform: str
    chat: str
    person: str
    text: str  # masked
    outcome: Outcome
    thread: str = ""
    message_id: str = ""
    venue: Venue = Venue.DIRECT
    manner: Manner = Manner.ASKED
    understood: str = ""  # the text with its ellipsis filled in, where that differs
    previous_id: int | None = None  # the same person's turn before
    best_id: str = ""  # the top entry, whatever the outcome
    confidence: float = 0.0  # in `best_id`
    choices: tuple[str, ...] = ()  # the entries offered or, after an answer, the runners-up
    entry_id: str = ""  # the entry that the person was given, directly or by a pick
    revision: int = 0  # of that entry, as sent
    slot_value: str = ""
    feedback: Feedback = Feedback.NONE
    review: Review = Review.NONE
    settled_id: str = ""  # the entry that a curator says is right
