"""Finds WordNet 3 on this machine and opens it with NLTK's reader."""

import threading
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from corpus.errors import FaqtotumError

DEBIAN_FOLDER = Path("/usr/share/wordnet")
_LEXICOGRAPHER_FILES = 45

# The reader seeks in files that all its users share.
LOCK = threading.RLock()


class WordNetReader(WordNetCorpusReader):  # type: ignore[misc]
    """English only, and without two files that Debian leaves out and nothing here needs."""

    def __init__(self, root: Any) -> None:
        super().__init__(root, omw_reader=False)

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Other languages are mapped through `index.sense`."""


def locate() -> Any:
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    if not (DEBIAN_FOLDER / "data.noun").is_file():
        raise FaqtotumError(
            "This matcher needs WordNet, which is not installed. Run `apt install wordnet-base` "
            "or `python -m nltk.downloader wordnet`, or set NLTK_DATA to a folder that holds "
            "corpora/wordnet. The default matcher does not need it."
        )
    nltk.data.path.append(str(DEBIAN_FOLDER))  # NLTK reads only from the folders listed there
    return nltk.data.FileSystemPathPointer(str(DEBIAN_FOLDER))


@cache
def wordnet() -> WordNetReader:
    return WordNetReader(locate())
