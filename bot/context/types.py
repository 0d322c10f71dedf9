"""What the responder and the context resolver hand each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.matching.types import Candidate, Match


@dataclass(frozen=True, slots=True)
class Turn:
    """One of the same person's earlier questions."""

    text: str  # as it was understood: an ellipsis is filled in
    entry_id: str = ""  # the entry that answered it, or asked for its slot; blank if none did
    slot_value: str = ""
    said: str = ""  # the person's own words, if `text` is more than those


@dataclass(frozen=True, slots=True)
class Resolution:
    match: Match
    understood: str  # the question made whole; the next turn's `Turn.text`
    needs_more: bool = False  # elliptic, with nothing to complete it: never answer directly
    slot_value: str = ""  # for the best entry's slot: the `SlotValue.value` that was named
    unknown_value: str = ""  # for the best entry's slot: a value that it has no answer for
    topics: Mapping[str, float] = field(default_factory=dict)  # when explaining
    further: tuple["Resolution", ...] = ()  # the message's other questions

    @property
    def best(self) -> Candidate | None:
        return self.match.best

    @property
    def offer_only(self) -> bool:
        """Whether no threshold would make the best entry the answer."""
        return self.needs_more or (self.best is not None and self.best.offer_only)

    @property
    def confidence(self) -> float:
        return self.best.confidence if self.best else 0.0
