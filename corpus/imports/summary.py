"""What an import did, or would do, as lines of text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus.faq.diff import FieldChange, compare_entries, compare_vocabularies, lines_of
from corpus.faq.entries import BLANK, Entry, Status
from corpus.formats.document import Document
from corpus.imports.field_merge import Conflict
from corpus.imports.planning import ImportPlan
from corpus.text import counted


def findings(documents: Sequence[Document]) -> Iterator[str]:
    """What each file held, and what of it was skipped or not carried over."""
    for document in documents:
        entries = document.faq.entries
        phrasings = sum(len(entry.phrasings) for entry in entries)
        drafts = sum(entry.status is Status.DRAFT for entry in entries)
        figures = [counted(len(entries), "entry", "entries"), counted(phrasings, "phrasing")]
        figures += [counted(drafts, "draft")] if drafts else []
        yield f"{document.name}: {', '.join(figures)}"
        yield from (f"  skipped {line}" for line in document.skipped)
        yield from (f"  {line}" for line in document.notes)


def difference(plan: ImportPlan) -> Iterator[str]:
    for entry in plan.added:
        yield f"Add {entry.id}: {entry.question}"
    for update in plan.updated:
        yield f"Change {update.after.id}: {update.after.question}"
        yield from _changed_lines(compare_entries(update.before, update.after))
    for entry in plan.removed:
        yield f"Remove {entry.id}: {entry.question}"
    if plan.vocabulary:
        yield "Change the synonyms and non-questions"
        yield from _changed_lines(compare_vocabularies(plan.old_vocabulary, plan.vocabulary))


def sides(conflict: Conflict) -> list[Entry]:
    """The curator's value and the file's, each as an entry that has nothing else."""
    return [replace(BLANK, **{conflict.field: each}) for each in (conflict.kept, conflict.offered)]


def warnings(plan: ImportPlan) -> Iterator[str]:
    for conflict in plan.conflicts:
        yield (
            f"Conflict in {conflict.entry}: the file and a curator both changed it. "
            "The curator's edit is kept; --overwrite would make this change:"
        )
        kept, offered = sides(conflict)
        yield from _changed_lines(compare_entries(kept, offered))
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


def _changed_lines(fields: Sequence[FieldChange]) -> Iterator[str]:
    for field in fields:
        old, new = lines_of(field.old), lines_of(field.new)
        common = set(old) & set(new)
        shown = {"before": old or ["(none)"], "after": new or ["(none)"]}
        if any(common) and set(old) != set(new):  # of a list or a long text, only what differs
            shown = {
                "removed": [line for line in old if line not in common],
                "added": [line for line in new if line not in common],
            }
        for word, lines in shown.items():
            yield from (f"    {field.label} {word}: {line}" for line in lines if line)
