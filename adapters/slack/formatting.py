"""A Slack message's formatting as spans: from its rich text, or else from its mrkdwn."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from adapters.markup.mentions import Names, with_name
from adapters.markup.spans import Frame, Span, Style, from_token
from adapters.slack.api import Json

_STYLES: tuple[Style, ...] = ("bold", "italic", "strike", "code")
_FRAMES: dict[str, Frame] = {"rich_text_quote": "quote", "rich_text_preformatted": "pre"}
_MENTIONS = {"user": "@", "usergroup": "@", "channel": "#"}
_MARKS: dict[str, Style] = {"*": "bold", "_": "italic", "~": "strike"}
_DEEPEST_LIST = 5
_ATOM = re.compile(r"```(.+?)```|(?<![\w`])`([^`\n]+)`|<([^<>]+)>", re.DOTALL)
# Around whole words only, so that `*.docx and build/*.xlsx` and `__init__.py` stay as they are.
_EMPHASIS = re.compile(
    r"(?<![^\s(\"'])([*_~])(?!\1)(?=[\w\0*~\"'(])((?:(?!\1).)++)(?<![\s/\\])\1(?![^\s.,;:!?)\"'-])"
)


def spans_of(message: Json, names: Names) -> list[Span]:
    spans: list[Span] = []
    # Rich text of a shape that is not known here must not cost the message.
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        blocks = [block for block in message["blocks"] if block["type"] == "rich_text"]
        spans = list(_parts([part for block in blocks for part in block["elements"]]))
    spans = spans or list(_mrkdwn(message.get("text") or "", Span("")))
    return [with_name(span, names) for span in spans if span.text]


def unescaped(mrkdwn: str) -> str:
    return mrkdwn.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _parts(parts: list[Json]) -> Iterator[Span]:
    for part in parts:
        look = Span("", frame="quote" if part.get("border") else "")
        if part.get("type") == "rich_text_list":
            spans = list(_list(part, look))
        else:
            look = Span("", frame=_FRAMES.get(part.get("type", ""), ""))
            spans = [_element(element, look) for element in part.get("elements") or ()]
        yield from spans
        if spans and not spans[-1].text.endswith("\n"):  # each part ends its line
            yield look.with_text("\n")


def _list(part: Json, look: Span) -> Iterator[Span]:
    indent = "   " * min(int(part.get("indent") or 0), _DEEPEST_LIST)
    first = int(part.get("offset") or 0) + 1
    for number, item in enumerate(part.get("elements") or (), start=first):
        marker = f"{number}." if part.get("style") == "ordered" else "-"
        yield look.with_text(f"{indent}{marker} ")
        yield from (_element(element, look) for element in item.get("elements") or ())
        yield look.with_text("\n")


def _element(element: Json, look: Span) -> Span:
    style = element.get("style") or {}
    look = replace(look, styles=frozenset(name for name in _STYLES if style.get(name)))
    match element.get("type"):
        case "user" | "usergroup" | "channel" as kind:
            key = element[f"{kind}_id"]
            return replace(look, text=_MENTIONS[kind] + key, mention=key)
        case "broadcast":
            return from_token(f"!{element['range']}", look)
        case "date":
            return from_token(f"!date^{element['timestamp']}^|{element.get('fallback', '')}", look)
        case "emoji":
            return look.with_text(_emoji(element))
        case "color":
            return look.with_text(element["value"])
    url = element.get("url") or ""
    return replace(look, text=element.get("text") or url, link=url)


def _emoji(element: Json) -> str:
    """The character where there is one, since only Slack knows the names."""
    with suppress(KeyError, ValueError):
        return "".join(chr(int(point, 16)) for point in element["unicode"].split("-"))
    return f":{element['name']}:"


def _mrkdwn(text: str, look: Span) -> Iterator[Span]:
    outline = _ATOM.sub(lambda atom: "\0" * len(atom[0]), text)
    done = 0
    for match in _EMPHASIS.finditer(outline):
        yield from _atoms(text[done : match.start()], look)
        yield from _mrkdwn(text[match.start(2) : match.end(2)], look.styled(_MARKS[match[1]]))
        done = match.end()
    yield from _atoms(text[done:], look)


def _atoms(text: str, look: Span) -> Iterator[Span]:
    done = 0
    for atom in _ATOM.finditer(text):
        yield look.with_text(unescaped(text[done : atom.start()]))
        block, code, token = atom.groups()
        if token:
            yield from_token(unescaped(token), look)
        else:
            # Slack makes links of addresses even in code.
            inner = re.sub(r"<(?:[^<>|]*\|)?([^<>]*)>", r"\1", block or code)
            frame = Span("", frame="pre") if block else look.styled("code")
            yield frame.with_text(unescaped(inner))
        done = atom.end()
    yield look.with_text(unescaped(text[done:]))
