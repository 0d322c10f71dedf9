"""The last step of every paper's matcher."""

from collections.abc import Iterable

from bot.matching.interface import Candidate

MAX_CANDIDATES = 5


def best_candidates(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """Each entry's most confident candidate, best first. Ties keep their order."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
        best.setdefault(candidate.entry.id, candidate)
        if len(best) == MAX_CANDIDATES:
            break
    return tuple(best.values())
