"""Plan an import: merge each file with what curators have done since the last one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corpus.entries import MEMBERS, PUBLIC, Entry, Faq, Status, Vocabulary, fold
from corpus.errors import FaqtotumError
from corpus.formats.document import BLANK, FIELDS, Document, Origin, Suggestion, distinct
from corpus.formats.source import FormatError
from corpus.recognition import Incoming, identify, is_serial
from corpus.validation import check_entry


class Update(NamedTuple):
    before: Entry
    after: Entry

    @property
    def fields(self) -> list[str]:
        return [f for f in FIELDS if getattr(self.before, f) != getattr(self.after, f)]


class Conflict(NamedTuple):
    """A field that the file and a curator both changed. The curator's value is kept."""

    entry: str
    field: str
    kept: Any
    offered: Any


@dataclass(frozen=True, slots=True)
class Plan:
    added: tuple[Entry, ...]
    updated: tuple[Update, ...]
    removed: tuple[Entry, ...]
    unchanged: int
    conflicts: tuple[Conflict, ...]
    vocabulary: Vocabulary | None  # None if it stays as it is
    old_vocabulary: Vocabulary
    bases: Mapping[str, Entry | None]  # what the next import will be merged against
    suggestions: tuple[Suggestion, ...]
    notes: tuple[str, ...]


def plan_import(
    documents: Sequence[Document],
    stored: Faq,
    bases: Mapping[str, Entry],
    *,
    replace_all: bool = False,
    overwrite: bool = False,
) -> Plan:
    """`bases` holds each entry as its last import brought it, even if since removed.

    `replace_all` removes what the files lack. `overwrite` lets them win over curators' edits.
    """
    current = {entry.id: entry for entry in stored.entries}
    incoming, suggestions = identify(documents, current, bases, replace_all)
    if replace_all and not incoming:
        raise FaqtotumError(
            "The files hold no entries, so --replace would remove them all. Omit it."
        )
    offered = {fold(text) for item in incoming.values() for text in item.entry.phrasings}
    added, updated, conflicts, left_removed, rewritten = [], [], [], [], []
    new_bases: dict[str, Entry | None] = {}
    for name, (theirs, origin, file) in incoming.items():
        ours = current.get(name)
        if ours is None and name in bases and not overwrite:
            left_removed.append(name)
        elif ours is None:
            added.append(theirs)
            new_bases[name] = theirs
        else:
            base = ours if overwrite else bases.get(name, BLANK)
            # Without --replace a phrasing goes only when the file has moved it to another entry,
            # or has given its row's number to another question, whose answer it must not get.
            whole = replace_all or (is_serial(name) and _is_rewritten(ours, theirs, base))
            droppable = {fold(t) for t in base.phrasings if whole or fold(t) in offered}
            merged, new_base, clashes = _merge(
                bases.get(name, BLANK), base, ours, theirs, origin, droppable
            )
            try:
                check_entry(merged)
            except FaqtotumError as error:
                raise FormatError(file, str(error), origin.place) from error
            new_bases[name] = new_base
            conflicts += clashes
            if _is_rewritten(ours, theirs, base) and merged.phrasings != theirs.phrasings:
                rewritten.append(name)
            updated += [Update(ours, merged)] if merged != ours else []
    removed = [entry for entry in stored.entries if replace_all and entry.id not in incoming]
    new_bases |= {entry.id: None for entry in removed}
    vocabulary = _vocabulary(stored.vocabulary, [d.faq.vocabulary for d in documents], replace_all)

    result = current | {entry.id: entry for entry in (*added, *(u.after for u in updated))}
    for entry in removed:
        del result[entry.id]
    return Plan(
        tuple(added),
        tuple(updated),
        tuple(removed),
        len(incoming) - len(added) - len(updated) - len(left_removed),
        tuple(conflicts),
        vocabulary if vocabulary != stored.vocabulary else None,
        stored.vocabulary,
        {name: base for name, base in new_bases.items() if base != bases.get(name)},
        tuple(suggestion for suggestion in suggestions if suggestion.entry in result),
        tuple(_notes(result, incoming, left_removed, rewritten)),
    )


def _is_rewritten(ours: Entry, theirs: Entry, base: Entry) -> bool:
    asked = set(map(fold, (*ours.phrasings, *base.phrasings)))
    return theirs.answer not in (ours.answer, base.answer) and asked.isdisjoint(
        map(fold, theirs.phrasings)
    )


def _merge(
    imported: Entry, base: Entry, ours: Entry, theirs: Entry, origin: Origin, droppable: set[str]
) -> tuple[Entry, Entry, list[Conflict]]:
    """The merged entry, its next base, and the fields that both sides changed."""
    taken: dict[str, Any] = {}
    agreed: dict[str, Any] = {}
    conflicts = []
    for name in (name for name in FIELDS if name in origin.stated and name != "phrasings"):
        was, kept, offered = (getattr(entry, name) for entry in (base, ours, theirs))
        if kept == was:
            taken[name] = offered
        elif offered not in (was, kept):
            conflicts.append(Conflict(ours.id, name, kept, offered))
            continue  # the base stays, so the conflict shows until it is settled
        agreed[name] = offered
    if (
        theirs.status is Status.DRAFT
        and ours.status is Status.LIVE
        and taken.get("answer", ours.answer) != ours.answer
    ):
        taken["status"] = Status.DRAFT  # the curator approved the old answer, not this one
    taken["phrasings"] = _phrasings(base, ours, theirs, droppable)
    lingering = (t for t in imported.phrasings if t in taken["phrasings"])
    agreed["phrasings"] = distinct((*theirs.phrasings, *lingering))
    return replace(ours, **taken), replace(imported, id=ours.id, **agreed), conflicts


def _phrasings(base: Entry, ours: Entry, theirs: Entry, droppable: set[str]) -> tuple[str, ...]:
    was, kept, offered = ({fold(text): text for text in e.phrasings} for e in (base, ours, theirs))
    # A spelling that the file has corrected wins; what a curator removed stays removed.
    new = {
        key: text
        for key, text in offered.items()
        if text != was.get(key) and (key in kept or key not in was)
    }
    merged = {
        key: text for key, text in kept.items() if key in offered or key not in droppable
    } | new
    order = [key for key in offered if key in merged]
    if base is not ours and (base is BLANK or theirs.question == base.question):
        order = []  # the file has not changed which question heads the answer
    return tuple(merged[key] for key in dict.fromkeys([*order, *merged])) or theirs.phrasings


def _vocabulary(stored: Vocabulary, offered: list[Vocabulary], replace_all: bool) -> Vocabulary:
    groups = [group for vocabulary in offered for group in vocabulary.synonyms]
    remarks = [text for vocabulary in offered for text in vocabulary.non_questions]
    if not (replace_all and groups):
        held = {frozenset(map(fold, group)) for group in stored.synonyms}
        groups = [*stored.synonyms, *(g for g in groups if frozenset(map(fold, g)) not in held)]
    if not (replace_all and remarks):
        remarks = [*stored.non_questions, *remarks]
    return Vocabulary(tuple(dict.fromkeys(groups)), distinct(remarks))


def _notes(
    result: Mapping[str, Entry],
    incoming: Mapping[str, Incoming],
    left_removed: list[str],
    rewritten: list[str],
) -> Iterable[str]:
    targets = {link.entry for entry in result.values() for link in entry.follow_ups}
    present = [result[name] for name in incoming if name in result]
    others = {fold(e.question) for e in result.values() if e.id not in incoming}
    asked = Counter((entry.topic, fold(entry.question)) for entry in present if _is_open(entry))
    remarks = {
        "these ask the same as an entry with another id (--replace would remove that one)": [
            entry.id for entry in present if fold(entry.question) in others
        ],
        "these ask the same as each other, under one topic": [
            e.id for e in present if _is_open(e) and asked[e.topic, fold(e.question)] > 1
        ],
        "these have a new question and answer; check that their older phrasings still fit": (
            rewritten
        ),
        "these are only for the audiences that they name (see `faqtotum audience`)": [
            entry.id for entry in present if {MEMBERS, PUBLIC}.isdisjoint(entry.audiences)
        ],
        "removed by a curator, and left so (--overwrite brings them back)": left_removed,
        "follow-ups lead to these ids, which no entry has": sorted(targets - result.keys()),
        "only reachable as follow-ups, but no entry leads to them": [
            entry.id for entry in present if entry.follow_up_only and entry.id not in targets
        ],
    }
    for remark, names in remarks.items():
        if names:
            more = f" and {len(names) - 10} more" if len(names) > 10 else ""
            yield f"{remark}: {', '.join(names[:10])}{more}"


def _is_open(entry: Entry) -> bool:
    return entry.status is Status.LIVE and not entry.follow_up_only
