"""A message without its markup, for when a platform refuses that."""

import re
from collections.abc import Iterable
from itertools import groupby

from adapters.markup.spans import Span


def spelled_out(spans: Iterable[Span]) -> str:
    """The text with each link's target after its label."""
    pieces = []
    for link, run in groupby(spans, key=lambda span: span.link):
        label = "".join(map(_disarmed, run))
        pieces.append(label if link in ("", label) else f"{label} ({link})")
    return "".join(pieces).strip()


def _disarmed(span: Span) -> str:
    """With no code style left to keep a mention inert, an invisible character breaks it."""
    if span.link or not (span.inert or span.verbatim):
        return span.text
    return re.sub(r"(?<![^\W_])@(?=\w)", "@\N{WORD JOINER}", span.text)
