"""Spans as HTML, in the few tags that Telegram and browsers share."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from adapters.markup.spans import Span

_TAGS = {"bold": "b", "italic": "i", "strike": "s", "code": "code"}
_FRAMES = {"": "", "quote": "blockquote", "pre": "pre"}


def to_html(spans: Iterable[Span]) -> str:
    """Line breaks and indents are left as they are."""
    return "".join(
        _tagged(_FRAMES[frame], "".join(map(_html, run)))
        for frame, run in groupby(spans, key=lambda span: span.frame)
    )


def _html(span: Span) -> str:
    html = escape(span.text, quote=False)
    # Code can be neither styled nor linked, and the link matters more.
    code = "code" in span.styles and not span.link
    for style in ["code"] if code else sorted(span.styles - {"code"}):
        html = _tagged(_TAGS[style], html)
    if not span.link:
        return html
    target = escape(span.link, quote=False).replace('"', "&quot;")
    return f'<a href="{target}">{html}</a>'


def _tagged(tag: str, html: str) -> str:
    return f"<{tag}>{html}</{tag}>" if tag else html
