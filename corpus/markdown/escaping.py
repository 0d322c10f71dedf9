"""Escapes what Markdown would take for markup, and no more, in linear time and with no parser."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MARKUP = "\0"  # stands in a shape for each character that is meant as markup
SEPARATOR = "[]()"  # an empty link shows nothing, and keeps markup from running together

_ANYWHERE = re.compile(r"\\(?=[!-/:-@\[-`{-~\0\n])|&(?=#?\w{1,32};)|\](?=\()")
_ANGLE = re.compile(r"<(?=[@#!]|[^ \n<>:@]*[:@][^ \n<>]*>|(?i:https?://|mailto:|tel:))")
_IN_A_SENTENCE = re.compile(r"[`\[\]]|\\\Z")
_BLOCK_START = re.compile(
    r"#(?=#{0,5}(?:[ \t]|$))|>|[-+*](?=[ \t]|$)|`{3,}|~{3,}"
    r"|(?:\*++|_++)(?=[*_ \t]*$)|=(?==*$)|[-|:](?=[-|: \t]*$)",
    re.MULTILINE,
)
_NUMBER = re.compile(r"([0-9]{1,9})[.)](?=[ \t]|$)", re.MULTILINE)
_LINE_BREAK_TAGS = re.compile(r"(?:<br ?/?>)+", re.IGNORECASE)
_SCHEME = re.compile(r"https?(:)//")
_SIMPLE_ADDRESS = re.compile(r"https?://[^\s\\`<>()\[\]\"]*[^\s\\`<>()\[\]\".,;:!?'*_~]")
_AFTER_ADDRESS = re.compile(r"[.,;:!?'*_~)\"]*")


@dataclass(frozen=True, slots=True)
class Marked:
    """A text, and its shape: the same text with `MARKUP` over whatever is not to be escaped."""

    text: str
    shape: str

    @classmethod
    def literal(cls, text: str) -> "Marked":
        return cls(text, text)

    @classmethod
    def markup(cls, text: str) -> "Marked":
        return cls(text, MARKUP * len(text))

    def cut(self, start: int, end: int | None = None) -> "Marked":
        return Marked(self.text[start:end], self.shape[start:end])


def joined(parts: list[Marked], gap: str = "") -> Marked:
    return Marked(gap.join(p.text for p in parts), gap.join(p.shape for p in parts))


def escaped(paragraph: Marked, starts: list[int], *, embedded: bool = False) -> str:
    """`starts` are the places where a block could begin. `embedded` text has unknown neighbours."""
    text, shape = paragraph.text, _with_addresses_kept(paragraph)
    places = {match.start() for match in _ANYWHERE.finditer(shape)}
    places.update(m.start() for m in _ANGLE.finditer(text) if shape[m.start()] != MARKUP)
    if embedded:
        places.update(match.start() for match in _IN_A_SENTENCE.finditer(shape))
    elif len(re.findall("`+", text)) > 1 or _LINE_BREAK_TAGS.search(shape):
        places.update(match.start() for match in re.finditer("`", shape))
    for run in (r"\*+", "_+", "~~+"):
        places.update(_emphasis(text, shape, run, embedded))
    places.update(_block_starts(text, shape, starts))
    places.update(m.start() for m in re.finditer(r"!\0", shape) if text[m.end() - 1] == "[")
    changes = {place: "\\" + text[place] for place in places}
    # No backslash keeps an indent, or the tag that answers may use for a line break.
    changes.update({at: f"&#{ord(text[at])};" for at in starts if shape[at : at + 1].isspace()})
    for tags in _LINE_BREAK_TAGS.finditer(shape):
        changes.update(_as_code(text, shape, *tags.span()))
    changes.update(dict.fromkeys(list(_awkward_addresses(shape, changes)), "\\:"))
    if not changes:
        return text
    return "".join(changes.get(place, character) for place, character in enumerate(text))


def _with_addresses_kept(paragraph: Marked) -> str:
    """Readers take a web address as it stands, so an ordinary one needs no escapes."""

    def keep(word: re.Match[str]) -> str:
        scheme = _SCHEME.search(word[0])
        if not scheme or word[0][: scheme.start()].endswith("\\"):
            return word[0]
        address = _SIMPLE_ADDRESS.match(paragraph.text, word.start() + scheme.start(), word.end())
        if not address or not _AFTER_ADDRESS.fullmatch(paragraph.text, address.end(), word.end()):
            return word[0]
        if address[0] != paragraph.shape[address.start() : address.end()]:
            return word[0]
        before, after = word[0][: scheme.start()], paragraph.shape[address.end() : word.end()]
        return before + "x" * len(address[0]) + after

    return re.sub(r"\S+", keep, paragraph.shape) if "://" in paragraph.shape else paragraph.shape


def _awkward_addresses(shape: str, changes: dict[int, str]) -> Iterator[int]:
    """The colons of addresses that would swallow an escape or markup, were they read as such."""
    if "://" not in shape:
        return
    for word in re.finditer(r"\S+", shape):
        colons = [scheme.start(1) for scheme in _SCHEME.finditer(shape, *word.span())]
        rest = range(colons[0], word.end()) if colons else ()
        if any(place in changes or shape[place] == MARKUP for place in rest):
            yield from colons


def _emphasis(text: str, shape: str, run: str, embedded: bool) -> Iterator[int]:
    """The characters of the runs that could open or close emphasis, if any two could pair up."""
    live, opened, paired = [], False, embedded or bool(re.search(run, _markup_of(text, shape)))
    for match in re.finditer(run, shape):
        start, end = match.span()
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        if run == "_+" and before.isalnum() and after.isalnum():
            continue
        # The space of an indent is written as an entity, which is no space to the parser.
        indented = start == 1 or text[max(start - 2, 0) : start - 1] == "\n"
        opens = after not in (" ", "\n") and (embedded or bool(after))
        closes = before != "\n" and (before != " " or indented) and (embedded or bool(before))
        paired = paired or (opened and closes)
        opened = opened or opens
        if opens or closes:
            live.append(range(start, end))
    if paired:
        for places in live:
            yield from places


def _markup_of(text: str, shape: str) -> str:
    return "".join(text[slice(*run.span())] for run in re.finditer(r"\0+", shape))


def _block_starts(text: str, shape: str, starts: list[int]) -> Iterator[int]:
    may_define_a_link = "]:" in text
    for start in starts:
        if block := _BLOCK_START.match(shape, start):
            yield from range(*block.span())
        elif number := _NUMBER.match(shape, start):
            yield number.end(1)
        elif may_define_a_link and shape.startswith("[", start):
            yield start


def _as_code(text: str, shape: str, start: int, end: int) -> dict[int, str]:
    before = SEPARATOR if start and shape[start - 1] == MARKUP and text[start - 1] == "`" else ""
    after = SEPARATOR if shape.startswith(MARKUP, end) and text[end] == "`" else ""
    return {start: f"{before}`<", end - 1: f">`{after}"}


def backticks(code: str, fewest: int = 1) -> str:
    """A run long enough to enclose the code."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", code))])
