"""Small FAQs with dialogues over them, all model-written and model-labelled.

`train/` is for fitting. `held-out/` is only ever scored: neither fit to it nor study its errors.

A file has an entry on each line, `id; topic; phrasing / phrasing; answer`, then a blank line, then
a dialogue on each line with `|` between its turns. A turn is `text > id` if it stands alone, and
`text < id` if it leans on those before it. The id is `-` where the FAQ has no answer.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from corpus.faq.entries import Entry, Faq

_TURN = re.compile(r"(.+) ([<>]) (\S+)")


@dataclass(frozen=True, slots=True)
class LabelledTurn:
    text: str
    expected: str  # an entry's id; blank if the FAQ has no answer
    leans: bool = False


@dataclass(frozen=True, slots=True)
class DialogueSet:
    name: str
    faq: Faq
    dialogues: tuple[tuple[LabelledTurn, ...], ...]


def dialogue_sets(part: str) -> list[DialogueSet]:
    """`part` is "train" or "held-out"."""
    return [_read(path) for path in sorted(Path(__file__).with_name(part).glob("*.txt"))]


def _read(path: Path) -> DialogueSet:
    entries, dialogues = path.read_text(encoding="utf-8").split("\n\n")
    return DialogueSet(
        path.stem,
        Faq(tuple(map(_entry, entries.splitlines()))),
        tuple(tuple(map(_turn, line.split(" | "))) for line in dialogues.splitlines()),
    )


def _entry(line: str) -> Entry:
    entry_id, topic, phrasings, answer = line.split("; ")
    return Entry(entry_id, tuple(phrasings.split(" / ")), answer, topic)


def _turn(written: str) -> LabelledTurn:
    found = _TURN.fullmatch(written)
    if found is None:
        raise ValueError(f"The turn {written!r} has no label.")
    text, mark, expected = found.groups()
    return LabelledTurn(text, expected.removeprefix("-"), leans=mark == "<")
