"""The FAQs that were written for training, in `faqs/`: model-written and model-labelled.

A line starts with its kind: `Q` an entry's question, `A` its answer, `+` other ways to ask it,
`-` questions close to it that the FAQ does not answer, `~` remarks that ask nothing.
"""

from dataclasses import dataclass
from pathlib import Path

from corpus.faq.entries import Entry


@dataclass(frozen=True, slots=True)
class Domain:
    """Entries with every phrasing that is known for them, and what they do not answer."""

    name: str
    entries: tuple[Entry, ...]
    unanswerable: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


def written_domains() -> list[Domain]:
    return [_read(path) for path in sorted((Path(__file__).parent / "faqs").glob("*.txt"))]


def _read(path: Path) -> Domain:
    lines: dict[str, list[str]] = {kind: [] for kind in "QA+-~"}
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        lines[line[0]].append(line[2:])
    entries = tuple(
        Entry(f"{path.stem}-{number}", (question, *others.split(" | ")), answer)
        for number, (question, answer, others) in enumerate(
            zip(lines["Q"], lines["A"], lines["+"], strict=True)
        )
    )
    unanswerable, remarks = (
        tuple(text for line in lines[kind] for text in line.split(" | ")) for kind in "-~"
    )
    return Domain(path.stem, entries, unanswerable, remarks)
