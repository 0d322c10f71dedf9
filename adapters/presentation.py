"""What the terminal, the page and the API show alike: counts with their nouns, groups as JSON."""

from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.review.queue import Group


def group_json(group: "Group") -> dict[str, object]:
    return {
        "id": group.id,
        "count": group.count,
        "questions": [wording.text for wording in group.wordings for _ in wording.question_ids],
        "people": group.people,
        "last_asked": datetime.fromtimestamp(group.last_asked, UTC).isoformat(timespec="seconds"),
        "kind": group.review,
        "entry": group.entry_id or None,
    }


def details_json(group: "Group") -> dict[str, object]:
    wordings = [
        asdict(wording) | {"question_ids": list(map(str, wording.question_ids))}
        for wording in group.wordings
    ]
    nearest = [
        {"id": near.entry.id, "question": near.entry.question, "confidence": near.confidence}
        for near in group.nearest
    ]
    return group_json(group) | {"wordings": wordings, "nearest": nearest}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def people(number: int) -> str:
    return counted(number, "person", "people")
