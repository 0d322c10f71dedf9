"""What a change does to an entry or to the vocabulary, word by word."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from adapters.markup.mentions import named
from adapters.markup.spans import from_markdown, plain
from adapters.web.answer_text import editable
from corpus.faq.entries import Entry, Vocabulary

# The comparison takes quadratic time, so longer texts are compared line by line.
_MOST_WORDS = 600
_LONG_LIST = 8  # lines, beyond which only those that differ are shown

Run = tuple[Literal["same", "gone", "new"], str]


@dataclass(frozen=True, slots=True)
class Difference:
    label: str
    runs: list[Run]
    formatted: tuple[str, ...] = ()  # its new answers that readers get in another form, as Markdown


def between_entries(old: Entry | None, new: Entry | None) -> list[Difference]:
    """Answers are compared as the editor shows them, unless only their escapes differ."""
    shown = _between(_described(old, editable), _described(new, editable))
    runs = {difference.label: difference.runs for difference in shown}
    before, after = _answers(old), _answers(new)
    found = []
    for stored in _between(_described(old, str), _described(new, str)):
        fresh = (a for a in after.get(stored.label, ()) if a not in before.get(stored.label, ()))
        formatted = tuple(answer for answer in fresh if _is_formatted(answer))
        found.append(Difference(stored.label, runs.get(stored.label, stored.runs), formatted))
    return found


def between_vocabularies(old: Vocabulary, new: Vocabulary) -> list[Difference]:
    before, after = (
        {"Synonyms": [" = ".join(g) for g in v.synonyms], "Not questions": list(v.non_questions)}
        for v in (old, new)
    )
    return _between(before, after)


def _answers(entry: Entry | None) -> dict[str, list[str]]:
    if entry is None:
        return {}
    return {
        "Answer": [entry.answer],
        "Answers by audience": [variant.answer for variant in entry.variants],
        "Values": [value.answer for value in entry.slot.values] if entry.slot else [],
    }


def _is_formatted(answer: str) -> bool:
    return plain(named(from_markdown(answer))) != editable(answer)


def _described(entry: Entry | None, show: Callable[[str], str]) -> dict[str, str | list[str]]:
    if entry is None:
        return {}
    values = entry.slot.values if entry.slot else ()
    return {
        "Questions": list(entry.phrasings),
        "Answer": show(entry.answer),
        "Topic": entry.topic,
        "Status": entry.status,
        "Audiences": ", ".join(entry.audiences),
        "Answers by audience": "\n".join(f"{v.audience}: {show(v.answer)}" for v in entry.variants),
        "Varies by": entry.slot.name if entry.slot else "",
        "Values": "\n".join(
            f"{' / '.join((v.value, *v.aliases))}: {show(v.answer)}" for v in values
        ),
        "Follow-ups": [f"{link.label} → {link.entry}".strip() for link in entry.follow_ups],
        "Only as a follow-up": "yes" if entry.follow_up_only else "",
        "Keywords": list(entry.keywords),
        "Patterns": list(entry.patterns),
        "Owner": entry.owner,
        "Review by": str(entry.review_by or ""),
    }


def _between(
    before: Mapping[str, str | list[str]], after: Mapping[str, str | list[str]]
) -> list[Difference]:
    found = []
    for label in {**before, **after}:
        old, new = before.get(label, ""), after.get(label, "")
        if (old or new) and old != new:
            if isinstance(old, str) and isinstance(new, str):
                found.append(Difference(label, _by_word(old, new)))
            else:
                found.append(Difference(label, _by_line(old, new)))
    return found


def _by_line(old: Iterable[str], new: Iterable[str]) -> list[Run]:
    before, after = dict.fromkeys(old), dict.fromkeys(new)
    runs: list[Run] = [("gone", f"{line}\n") for line in before if line not in after]
    runs += [("same" if line in before else "new", f"{line}\n") for line in after]
    differing = [run for run in runs if run[0] != "same"]
    return differing if differing and len(runs) > _LONG_LIST else runs


def _by_word(old: str, new: str) -> list[Run]:
    before, after = (re.findall(r"\s*\S+|\s+", text) for text in (old, new))
    if max(len(before), len(after)) > _MOST_WORDS:
        return _by_line(old.splitlines(), new.splitlines())
    runs: list[Run] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        gone, added = "".join(before[start:end]), "".join(after[new_start:new_end])
        runs += [("same", gone)] if kind == "equal" else [("gone", gone), ("new", added)]
    return [run for run in runs if run[1]]
