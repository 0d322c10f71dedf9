"""Which earlier file a file is a new edition of, and so which entries it no longer has.

Names prove little: files get renamed, and many are called faq.csv. Shared entries decide.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import PurePath

_FEW = 3  # entries, all of which one new edition may well reword


@dataclass(frozen=True, slots=True)
class ImportedFile:
    name: str
    held: frozenset[str]  # the ids of its entries
    dropped: frozenset[str] = frozenset()  # and of those that only its earlier editions had
    key: str = ""  # blank until it is stored


def next_edition(
    name: str, held: frozenset[str], earlier: Sequence[ImportedFile], imported: Set[str]
) -> ImportedFile:
    """The record of a file. `imported` holds the ids of the entries that came from any file."""

    def likeness(file: ImportedFile) -> tuple[bool, int]:
        own = file.held & imported
        shared = len(own & held)
        if _title(file.name) == _title(name):
            if shared and 4 * shared >= min(len(own), len(held)):
                return True, shared
            if file.name == name and 0 < len(own) <= _FEW:
                return True, shared
        return False, shared if 2 * shared > len(own) and 2 * shared >= len(held) else 0

    last = max(earlier, key=likeness, default=None)
    if last is None or not any(likeness(last)):
        return ImportedFile(name, held)
    return ImportedFile(name, held, (last.held | last.dropped) - held, last.key)


def dropped(files: Sequence[ImportedFile], earlier: Sequence[ImportedFile]) -> set[str]:
    """The ids that these files once had, and that no file has now."""
    renewed = {file.key for file in files}
    others = (file for file in earlier if file.key not in renewed)
    held = {name for file in (*files, *others) for name in file.held}
    return {name for file in files for name in file.dropped} - held


def is_known(name: str, earlier: Sequence[ImportedFile]) -> bool:
    return any(_title(file.name) == _title(name) for file in earlier)


def held_by_others(name: str, earlier: Sequence[ImportedFile]) -> set[str]:
    """The ids that only files with other names have."""
    own = {each for file in earlier if _title(file.name) == _title(name) for each in file.held}
    return {each for file in earlier for each in file.held} - own


def _title(name: str) -> str:
    """Without the folder, the format and the number that a browser gives a second download."""
    return re.sub(r" ?\(\d+\)$", "", PurePath(name).stem).casefold()
