"""Plain text as Markdown that shows the same characters.

Only unmistakable markup keeps its meaning:

- `**bold**`, `~~struck~~` and code in backticks, around whole words within a line;
- `[label](address)`, `![label](address)`, `<address>` and Slack's `<address|label>`;
- Slack's tokens for people, channels, groups and dates, such as `<@U0LEGAL001>`;
- code between two lines of three backticks;
- two or more lines that start with `- ` or with `* `, and numbered lines that count up.

What cannot be seen is dropped: control characters, space at the end of a line or around the
text, and all but one of several blank lines.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from corpus.markdown.escaping import MARKUP, Marked, escaped, joined
from corpus.markdown.links import TOKEN, is_address

_NEWLINE = re.compile("\r\n?|[\x0b\x0c\x85]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_FENCE = re.compile(r"(````?)[\w+#-]*")
_ITEM = re.compile(r"( *)([-*]|[1-9][0-9]{0,7}\.) {1,4}(?=\S)(?![-*|:\s]*$)")
_DEEPEST_LIST = 6
_CODE = r"(?<![`\\A-Za-z0-9])`[^`\s\0](?:[^`\0]*[^`\s\0])?`(?!`)"
_LINK = (
    r"(?P<open>(?<!\S)!\[|(?<![A-Za-z0-9_\\])\[)(?P<label>[^\[\]\0]*+)"
    r"\]\((?P<target>(?:[^\s()<>\\\0`]|\([^\s()<>\\\0`]*+\)){1,2000}+)\)"
)
_ATOM = re.compile(rf"{_CODE}|{TOKEN}|{_LINK}")
_EMPHASIS = [
    re.compile(
        rf"(?<![^ \t(\"']){mark}{mark}(?![\s./])"
        rf"(?:(?!{mark}{mark}).)++(?<![\s/]){mark}{mark}(?![^ \t.,;:!?)\"'-])"
    )
    for mark in (r"\*", "~")
]


def escape(text: str) -> str:
    """Text on one line, with no markup at all, to go anywhere in a sentence of Markdown."""
    line = " ".join(visible(text).split())
    return escaped(Marked.literal(line), [0], embedded=True)


def from_plain(text: str) -> str:
    """Markdown that shows what was written, apart from unmistakable markup."""
    return from_marked(Marked.literal(visible(text)))


def as_blocks(markdown: str) -> str:
    """An answer that reads the same after a label such as "Now: ", and before more text."""
    if markdown[:1].isalpha() and "\n" not in markdown:
        return markdown
    fence = ""
    for line in re.finditer(r"(?m)^ {0,3}(`{3,}+(?!.*`)|~{3,})(.*)", markdown):
        if not fence:
            fence = line[1]
        elif line[1].startswith(fence) and not line[2].strip():
            fence = ""
    return f"\n\n{markdown}\n{fence}".rstrip("\n")


def visible(text: str) -> str:
    return _CONTROL.sub("", _NEWLINE.sub("\n", text))


def from_marked(source: Marked) -> str:
    """As `from_plain`, for `visible` text of which some is known to be markup."""
    lines = _lines(source)
    items = (_ITEM.match(line.shape) for line in lines)
    lists = _Lists(Counter(item[2] for item in items if item))
    written: list[str] = []
    paragraph: list[tuple[str, Marked]] = []
    for line in [*_with_fences(lines), Marked.literal("")]:
        fence = line.shape.startswith(MARKUP) and "\n" in line.text
        if line.text and not fence:
            marker = lists.marker(line.shape, after_blank=not paragraph)
            paragraph.append((line.text[:marker], _with_inline_markup(line.cut(marker))))
            continue
        if paragraph:
            written.append(_paragraph(paragraph))
            paragraph = []
        if fence:
            lists.close()
        if fence or (written and written[-1]):
            written.append(line.text)
    return "\n".join(written).rstrip("\n")


def _lines(source: Marked) -> list[Marked]:
    lines = [source.cut(*line.span()) for line in re.finditer(r"(?m)^.*", source.shape)]
    filled = [number for number, line in enumerate(lines) if line.shape.strip()]
    # A stray space before the text is no indent.
    if filled and not any(lines[number].shape[0].isspace() for number in filled[1:]):
        first = lines[filled[0]]
        lines[filled[0]] = first.cut(len(first.shape) - len(first.shape.lstrip()))
    return lines


def _with_fences(lines: list[Marked]) -> Iterator[Marked]:
    """The lines without their trailing space; a block of code counts as one line of markup."""
    closers = [
        len(line.text.strip()) if re.fullmatch(r" {0,3}`{3,}[ \t]*", line.text) else 0
        for line in lines
    ]
    last = {size: number for number, run in enumerate(closers) for size in (3, 4) if run >= size}
    number = 0
    while number < len(lines):
        line = lines[number].cut(0, len(lines[number].shape.rstrip()))
        fence = _FENCE.fullmatch(line.shape)
        if fence and last.get(len(fence[1]), 0) > number:
            end = next(n for n in range(number + 1, len(lines)) if closers[n] >= len(fence[1]))
            code = [each.text for each in lines[number + 1 : end]]
            if "".join(code).strip():
                line, number = Marked.markup("\n".join([line.text, *code, fence[1]])), end
        yield line
        number += 1


@dataclass(slots=True)
class _Level:
    indent: int  # where its last item's text starts
    next_marker: str


class _Lists:
    """Follows the lists that Markdown will see, to tell which markers it would leave alone."""

    def __init__(self, markers: Counter[str]) -> None:
        self._markers = markers
        self._open: list[_Level] = []

    def close(self) -> None:
        self._open = []

    def marker(self, line: str, *, after_blank: bool) -> int:
        """The length of the line's list marker; 0 if it is no item."""
        item = _ITEM.match(line)
        if item and self._accepts(item, after_blank):
            return item.end()
        if after_blank:
            self.close()
        return 0

    def _accepts(self, item: re.Match[str], after_blank: bool) -> bool:
        indent, marker = len(item[1]), item[2]
        parents = [level for level in self._open if level.indent <= indent]
        sibling = self._open[len(parents)].next_marker if len(parents) < len(self._open) else ""
        if indent - (parents[-1].indent if parents else 0) > 3 or len(parents) >= _DEEPEST_LIST:
            return False
        numbered = marker.endswith(".")
        if numbered and sibling.endswith("."):
            accepted = marker == sibling
        elif numbered:
            accepted = after_blank or marker == "1."
        else:
            accepted = bool(parents) or self._markers[marker] > 1
        if accepted:
            following = f"{int(marker[:-1]) + 1}." if numbered else marker
            self._open = [*parents, _Level(item.end(), following)]
        return accepted


def _paragraph(lines: list[tuple[str, Marked]]) -> str:
    starts, length = [], 0
    for marker, line in lines:
        starts.append(length + len(marker))
        length += len(marker) + len(line.text) + 1
    # A marker is neither escaped nor a reason to escape a star elsewhere.
    parts = [Marked(marker + line.text, " " * len(marker) + line.shape) for marker, line in lines]
    return escaped(joined(parts, "\n"), starts)


def _with_inline_markup(line: Marked) -> Marked:
    shape = list(line.shape)

    def keep(start: int, end: int) -> None:
        shape[start:end] = MARKUP * (end - start)

    def look(start: int, end: int) -> None:
        # Emphasis goes around an atom, never into one, and never across markup that was given.
        outline = list(line.shape[start:end].replace(MARKUP, "\n"))
        for atom in _ATOM.finditer(line.shape, start, end):
            if atom["open"] is None:
                keep(*atom.span())
            elif is_address(atom["target"]) and (atom["label"].strip() or "!" in atom["open"]):
                keep(*atom.span("open"))
                keep(atom.end("label"), atom.end())
                look(*atom.span("label"))
            else:
                continue
            outline[atom.start() - start : atom.end() - start] = MARKUP * len(atom[0])
        for pattern in _EMPHASIS:
            for match in list(pattern.finditer("".join(outline))):
                keep(start + match.start(), start + match.start() + 2)
                keep(start + match.end() - 2, start + match.end())
                inner = outline[match.start() + 2 : match.end() - 2]
                outline[match.start() + 2 : match.end() - 2] = [c.replace("~", "-") for c in inner]

    if re.search(r"[`<\[*~]", line.shape):
        look(0, len(shape))
    return Marked(line.text, "".join(shape))
