"""What an import did, or would do, as lines of text."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff

from corpus.faq.entries import Entry, Faq, Status
from corpus.formats import Document
from corpus.formats.fields import KEYS
from corpus.formats.native import to_yaml
from corpus.imports.planning import ImportPlan


def findings(documents: Sequence[Document]) -> Iterator[str]:
    """What each file held, and what of it was skipped or not carried over."""
    for document in documents:
        entries = document.faq.entries
        phrasings = sum(len(entry.phrasings) for entry in entries)
        drafts = sum(entry.status is Status.DRAFT for entry in entries)
        yield (
            f"{document.name}: {len(entries)} {'entry' if len(entries) == 1 else 'entries'}, "
            f"{phrasings} phrasing{'s' * (phrasings != 1)}"
            + (f", {drafts} draft{'s' * (drafts != 1)}" if drafts else "")
        )
        yield from (f"  skipped {line}" for line in document.skipped)
        yield from (f"  {line}" for line in document.notes)


def difference(plan: ImportPlan) -> Iterator[str]:
    for entry in plan.added:
        yield f"+ {entry.id}: {entry.question}"
    for update in plan.updated:
        yield f"~ {update.after.id}: {', '.join(KEYS.get(name, name) for name in update.fields)}"
        yield from _changed_lines(Faq((update.before,)), Faq((update.after,)))
    for entry in plan.removed:
        yield f"- {entry.id}: {entry.question}"
    if plan.vocabulary:
        yield "~ vocabulary"
        yield from _changed_lines(Faq((), plan.old_vocabulary), Faq((), plan.vocabulary))


def warnings(plan: ImportPlan) -> Iterator[str]:
    for name, field, kept, offered in plan.conflicts:
        yield (
            f"Conflict in {name}: the file and a curator both changed "
            f"its {KEYS.get(field, field)}. The curator's (-) is kept; "
            "--overwrite takes the file's (+)."
        )
        sides = (Faq((Entry(name, (), **{field: value}),)) for value in (kept, offered))
        yield from _changed_lines(*sides)
    yield from map(str, plan.opened)
    yield from held(plan)
    yield from (f"Note: {note}." for note in plan.notes)
    if plan.missing:
        yield "No longer in the file, but kept. To remove them, import it with --remove-missing:"
        yield from (f"  {line}" for line in missing(plan))


def held(plan: ImportPlan) -> Iterator[str]:
    for entry, reason in plan.held:
        state = "a draft" if entry.status is Status.DRAFT else "off"
        yield (
            f"Entry {entry.id!r} is {state}, because {reason}. "
            "Check who it is for, then make it live."
        )


def missing(plan: ImportPlan) -> Iterator[str]:
    return (f"{entry.id}: {entry.question}" for entry in plan.missing)


def totals(plan: ImportPlan) -> str:
    counts = {
        "added": len(plan.added),
        "updated": len(plan.updated),
        "removed": len(plan.removed),
        "unchanged": plan.unchanged,
    }
    extras = {
        "in conflict": len({conflict.entry for conflict in plan.conflicts}),
        "opened to more people": len(plan.opened),
        "held back": len(plan.held),
        "no longer in the file": len(plan.missing),
        "suggested for review": len(plan.suggestions),
    }
    shown = counts | {what: count for what, count in extras.items() if count}
    return ", ".join(f"{count} {what}" for what, count in shown.items())


def _changed_lines(before: Faq, after: Faq) -> Iterator[str]:
    old, new = (to_yaml(faq).split("\n") for faq in (before, after))
    for line in list(unified_diff(old, new, n=0, lineterm=""))[2:]:
        if not line.startswith("@@"):
            yield f"    {line[0]} {line[1:].strip()}"
