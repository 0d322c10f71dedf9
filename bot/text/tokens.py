"""Tokens that keep their place and their case. `corpus.text.terms` gives the folded words."""

import re
from dataclasses import dataclass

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
