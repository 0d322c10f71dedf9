"""What someone wrote with a chat app's own formatting, as Markdown that shows the same."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from string import punctuation

from adapters.markup import typed
from adapters.markup.spans import Span, merged, plain
from bot.curators import commands
from corpus.markdown.escaping import MARKUP, SEPARATOR, Marked, joined
from corpus.markdown.links import is_address
from corpus.markdown.plain_text import from_marked, visible

_MARKS = (("bold", "**"), ("italic", "*"), ("strike", "~~"))
_TOKENS = {"U": "@", "W": "@", "C": "#", "G": "#", "S": "!subteam^"}
_MOST_SPANS = 2000  # more would hold up the acknowledgement; the plain text is then used
_APART = Marked.markup(SEPARATOR)


def answer_in(spans: Sequence[Span], text: str) -> str:
    """`Message.markdown`, given `Message.text`: what follows a command's bar, or else all."""
    if len(spans) > _MOST_SPANS:
        return ""
    if commands.has_answer(text):
        bar = re.search(r"\| *", plain(spans))
        spans = _from(spans, bar.end() if bar else 0)
    return to_markdown(spans)


def without_address(spans: Sequence[Span]) -> list[Span]:
    """Without the colon or comma that followed the bot's name."""
    text = plain(spans)
    return _from(spans, len(text) - len(text.lstrip().lstrip(":,")))


def _from(spans: Iterable[Span], start: int) -> list[Span]:
    rest = []
    for span in spans:
        if start < len(span.text):
            rest.append(replace(span, text=span.text[start:], mention="") if start > 0 else span)
        start -= len(span.text)
    return rest


def to_markdown(spans: Iterable[Span]) -> str:
    blocks = []
    for frame, run in groupby(spans, key=lambda span: span.frame):
        if frame == "pre":
            code = visible(plain(run))
            blocks.append(typed.code_block(code, "", "") if code.strip() else "")
            continue
        text = from_marked(_marked(merged(map(_as_typed, run))))
        if frame == "quote" and text:
            text = "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
        blocks.append(text)
    return "\n\n".join(filter(None, blocks))


def _as_typed(span: Span) -> Span:
    """Without a link that the app made of the text itself, or that Markdown would refuse."""
    span = span.with_text(visible(span.text))
    if not span.link or typed.is_own_target(span.text, span.link):
        return replace(span, link="")
    if not is_address(span.link):
        return replace(span, text=f"{span.text} ({visible(span.link)})", link="")
    return span


def _marked(spans: Iterable[Span]) -> Marked:
    pieces = [piece for span in spans for piece in _pieces(span) if piece.text]
    parts = pieces[:1]
    for left, right in pairwise(pieces):
        parts += [_APART, right] if _would_clash(left, right) else [right]
    return joined(parts)


def _pieces(span: Span) -> Iterator[Marked]:
    """Each line's words in markup of their own: it can neither cross lines nor hold edge space."""
    if not (span.styles or span.link or span.mention):
        yield Marked.literal(span.text)
        return
    for line in re.split(r"(\n)", span.text):
        words = line.strip()
        before, _, behind = line.partition(words) if words else (line, "", "")
        yield Marked.literal(before)
        if words:
            yield _styled(span.with_text(words))
        yield Marked.literal(behind)


def _styled(span: Span) -> Marked:
    if span.mention:
        inner = Marked.markup(_token(span))
    elif "code" in span.styles:
        inner = Marked.markup(typed.code(span.text))
    elif span.link:
        parts = re.split(r"([\[\]])", span.text)
        inner = joined(
            [Marked.markup(f"\\{p}") if p in ("[", "]") else Marked.literal(p) for p in parts]
        )
    else:
        inner = Marked.literal(span.text)
    if span.link:
        inner = joined([Marked.markup("["), inner, Marked.markup(f"]({_target(span.link)})")])
    if "strike" in span.styles and "~" in (inner.text[0], inner.text[-1]):
        inner = joined([_APART, inner, _APART])
    marks = "".join(mark for style, mark in _MARKS if style in span.styles)
    return joined([Marked.markup(marks), inner, Marked.markup(marks[::-1])])


def _token(span: Span) -> str:
    """With the name, which shows wherever the id cannot be looked up."""
    name = re.sub(r"[<>|]", " ", span.text[1:100]).strip()
    label = "" if name in ("", span.mention) else f"|{name}"
    return f"<{_TOKENS.get(span.mention[0], '!')}{span.mention}{label}>"


def _target(link: str) -> str:
    link = re.sub(r"[\s<>`]", lambda bad: "".join(f"%{b:02X}" for b in bad[0].encode()), link)
    return re.sub(r"[()\\]|&(?=#?\w+;)", r"\\\g<0>", visible(link))


def _would_clash(left: Marked, right: Marked) -> bool:
    """Whether markup at the seam would run together, or fail to open or close."""
    if left.shape[-1] == right.shape[0] == MARKUP and left.text[-1] == right.text[0]:
        return True
    backwards = Marked(left.text[::-1], left.shape[::-1])
    return _cannot_open(right, left.text[-1]) or _cannot_open(backwards, right.text[0])


def _cannot_open(piece: Marked, neighbour: str) -> bool:
    mark = piece.text[0]
    if piece.shape[0] != MARKUP or mark not in "*~":
        return False
    if neighbour == "~":
        return mark == "~"
    stars = len(piece.shape) - len(piece.shape.lstrip(MARKUP))
    holds_a_word = not piece.text[:stars].strip(mark) and piece.text[stars].isalnum()
    return not (neighbour in f" \t\n{punctuation}" or holds_a_word)
