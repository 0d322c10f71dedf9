"""What every matcher takes and gives. Matchers are synchronous and never change once built."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from corpus.entries import Entry, Faq

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

Progress = Callable[[int, int], None]  # done, total


@dataclass(frozen=True, slots=True)
class Thresholds:
    answer: float = 0.7  # the best candidate's confidence, to answer
    choices: float = 0.2  # the best three's sum, to offer them
    overheard: float = 0.9  # the best candidate's confidence, to speak unasked


@dataclass(frozen=True, slots=True)
class Scope:
    """The entries that may be found. It applies before ranking."""

    hidden: frozenset[str] = frozenset()
    only: frozenset[str] | None = None

    def admits(self, entry_id: str) -> bool:
        return entry_id not in self.hidden and (self.only is None or entry_id in self.only)


EVERYTHING = Scope()


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    phrasing: str  # the entry's closest one
    confidence: float  # the probability that the entry answers the text
    scores: Mapping[str, float] = field(default_factory=dict)  # named parts, when explaining


@dataclass(frozen=True, slots=True)
class Match:
    text: str  # the part of the message that was matched
    candidates: tuple[Candidate, ...] = ()  # best first, one per entry, at most five
    asks: bool = True  # false for a remark that asks nothing: it stays out of review
    further: tuple["Match", ...] = ()  # the message's other questions
    counted: tuple[str, ...] = ()  # when explaining: words that the best entry accounts for
    unexplained: tuple[str, ...] = ()  # when explaining: words that it does not
    vector: bytes | None = None  # of the text as it was encoded, in the form that a shelf keeps


class Matcher(Protocol):
    @property
    def thresholds(self) -> Thresholds: ...

    def match(self, text: str, scope: Scope = EVERYTHING, *, explain: bool = False) -> Match:
        """Rank the entries for any text at all, without raising."""

    def updated(self, faq: Faq) -> "Matcher":
        """A matcher for the changed FAQ. This one stays usable, also on another thread."""


class VectorShelf(Protocol):
    """Keeps encoded texts, so that nothing is encoded twice."""

    def fetch(self, encoder: str, texts: Sequence[str]) -> dict[str, bytes]: ...

    def keep(self, encoder: str, vectors: Mapping[str, bytes]) -> None: ...


@dataclass(frozen=True, slots=True)
class MatcherOptions:
    name: str = "default"
    encoder: str = DEFAULT_ENCODER  # a name on the model hub, or a folder
    shelf: VectorShelf | None = None
    progress: Progress | None = None
