"""Tokens that keep their place and their case. `corpus.text.terms` gives the folded words."""

import re
from dataclasses import dataclass

from corpus.text import fold

# Kana and Han count one by one; "{office}", "3.11", "C++" and "C#" stay whole.
TOKEN = re.compile(
    r"\{[^{}]+\}|[\u3040-\u30ff\u3400-\u9fff]|\d+(?:\.\d+)+|[^\W_\u3040-\u9fff]+[+#]*"
)


@dataclass(frozen=True, slots=True)
class TextSpan:
    start: int
    end: int
    text: str


def tokenize(text: str) -> list[TextSpan]:
    return [TextSpan(*token.span(), token[0]) for token in TOKEN.finditer(text)]


def without_final_mark(text: str, marks: str = "?.!") -> str:
    """The form in which two texts are the same: case, spacing and final punctuation aside."""
    folded = fold(text)
    bare = folded.rstrip(marks + " ")
    return bare if bare else folded
