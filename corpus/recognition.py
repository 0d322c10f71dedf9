"""Tell which stored entry, if any, each entry of a file is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from corpus.entries import Entry, fold
from corpus.formats.corpus_table import is_mere
from corpus.formats.document import Document


class _Likeness(NamedTuple):
    """Evidence that two entries are one, weightiest first."""

    share: float  # of the file entry's phrasings
    same_answer: bool
    same_topic: bool
    same_id: bool


def is_serial(entry_id: str) -> bool:
    """A bare number: every file has a 1, and rows get renumbered, so it proves little."""
    return entry_id.isdecimal()


def recognise(
    document: Document, known: Mapping[str, Collection[Entry]], *, whole: bool = False
) -> dict[str, str]:
    """Ids in the file -> stored ids.

    `known` gives each stored entry as it is and as it was imported. `whole` says that the file
    replaces the FAQ, and so is surely about the same things.
    """
    entries = document.faq.entries
    named = {entry.id for entry in entries if document.origins[entry.id].named}
    pairs = {name: name for name in named if name in known and not is_serial(name)}
    free = {name: versions for name, versions in known.items() if name not in pairs}
    sought = [entry for entry in entries if entry.id not in named or is_serial(entry.id)]

    firm: list[tuple[str, str]] = []
    doubtful: list[tuple[str, str]] = []
    for likeness, entry, name in _candidates(sought, free):
        # "How much is it?" under another topic, with another answer, is likely another entry.
        agrees = (
            likeness.same_answer
            or likeness.same_topic
            or (likeness.share * len(entry.phrasings) > 1.5)
        )
        (firm if agrees else doubtful).append((entry.id, name))
    doubtful += [(e.id, e.id) for e in sought if e.id in named and e.id in free]

    taken = set(pairs.values())

    def pair(candidates: list[tuple[str, str]]) -> None:
        for own, stored in candidates:
            if own not in pairs and stored not in taken:
                pairs[own] = stored
                taken.add(stored)

    pair(firm)
    in_doubt = {own for own, stored in doubtful if own not in pairs and stored not in taken}
    if whole or len(pairs) >= max(len(in_doubt), len(entries) / 2):  # a new edition of one file
        pair(doubtful)
    return pairs


def _candidates(
    sought: list[Entry], known: Mapping[str, Collection[Entry]]
) -> list[tuple[_Likeness, Entry, str]]:
    """Pairs that share a phrasing or a telling answer, most alike first."""
    holders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for name, versions in known.items() if sought else ():
        for key in (key for version in versions for key in _keys(version)):
            holders[key].add(name)
    found = []
    for entry in sought:
        shared = Counter[str]()
        for key in _keys(entry):
            for name in holders.get(key, ()):
                shared[name] += key[0] == "phrasing"
        for name in sorted(shared):
            likeness = _Likeness(
                shared[name] / len(entry.phrasings),
                any(entry.answer == old.answer for old in known[name]),
                any(
                    not (entry.topic and old.topic) or entry.topic == old.topic
                    for old in known[name]
                ),
                entry.id == name,
            )
            found.append((likeness, entry, name))
    return sorted(found, key=lambda candidate: candidate[0], reverse=True)


def _keys(entry: Entry) -> Iterator[tuple[str, ...]]:
    yield from (("phrasing", fold(text)) for text in entry.phrasings)
    if not is_mere(entry.answer):
        yield ("answer", entry.topic, entry.answer)
