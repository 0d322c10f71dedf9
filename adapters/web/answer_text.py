"""An answer in the editor's box: shown without escapes, and stored as Markdown again.

What a curator types is plain text. What they leave alone keeps the Markdown that it had, so an
imported answer's italics, headings and tables outlast an edit.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import unescape
from itertools import accumulate, pairwise, takewhile
from operator import eq
from urllib.parse import quote, unquote

from adapters.markup.spans import code_lines, from_markdown
from corpus.markdown.links import TOKEN
from corpus.markdown.plain_text import from_plain

_PIECE = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~]|\n(?![ \t]*(?:\n|\Z)))"
    r"|(?P<entity>&#?\w{1,32};)"
    r"|`(?P<tags>(?:<[bB][rR] ?/?>)+)`(?!`)"
    r"|(?P<nothing>\[\]\(\))"
    r"|(?P<code>(?P<ticks>`++)(?:(?!\n\n).){1,2000}?(?<!`)(?P=ticks)(?!`))"
    rf"|{TOKEN}|https?://[^\s\\`<>()\[\]]+|`+|.",
    re.DOTALL,
)
_WORD = re.compile(r"[^\W_]+|\n[ \t]*|.")
_MOST_WORDS = 500  # beyond this, the comparison skips common words to stay quick


@dataclass(frozen=True, slots=True)
class _Character:
    shown: str
    source: str
    in_code: bool = False


def editable(markdown: str) -> str:
    return _shown(_characters(markdown))


def edited(markdown: str, typed: str) -> str:
    """The Markdown to store, now that the box that showed `markdown` holds `typed`."""
    old, fresh = _characters(markdown.lstrip("\r\n")), from_plain(typed)
    untouched = from_plain(_shown(old))
    if fresh == untouched:
        return markdown
    if from_markdown(untouched) == from_markdown(markdown):
        return fresh
    if markdown.lstrip("\n")[:1].isspace():  # here the first line's indent is no stray space
        fresh = from_plain(f"x\n\n{typed}").removeprefix("x").lstrip("\n")
    return "".join(each.source for each in _merged(old, _characters(fresh)))


def to_field(markdown: str) -> str:
    """What a hidden field must hold for `edited`: nothing, if the box's text says it all."""
    if from_plain(editable(markdown)) == markdown:
        return ""
    # Browsers change the line breaks in a field.
    return re.sub(r"[%\r\n]", lambda special: quote(special[0]), markdown)


def from_field(field: str) -> str:
    return unquote(field)


def _shown(characters: list[_Character]) -> str:
    return "".join(each.shown for each in characters)


def _characters(markdown: str) -> list[_Character]:
    markdown = re.sub(r"\r\n?", "\n", markdown)
    lines, blocks = re.findall(r".*\n|.+", markdown), code_lines(markdown)
    characters: list[_Character] = []
    done = 0
    for start, end in [*blocks, (len(lines), len(lines))]:
        characters += _in_text("".join(lines[done:start]))
        characters += (_Character(each, each, True) for each in "".join(lines[start:end]))
        done = end
    return characters


def _in_text(markdown: str) -> Iterator[_Character]:
    unseen = ""
    for piece in _PIECE.finditer(markdown):
        source, kind = piece[0], piece.lastgroup
        if kind == "nothing":
            unseen += source
            continue
        if kind == "escaped":
            pairs = [(source[1], source)]
        elif kind == "entity" and len(unescape(source)) == 1:
            pairs = [(unescape(source), source)]
        elif kind == "tags":
            pairs = [("<", "`<"), *((each, each) for each in source[2:-2]), (">", ">`")]
        else:
            pairs = [(each, each) for each in source]
        for shown, written in pairs:
            yield _Character(shown, unseen + written, in_code=kind == "code")
            unseen = ""


def _merged(old: list[_Character], new: list[_Character]) -> list[_Character]:
    """The new characters, each written as it was before if it was there before."""
    merged, known = list(new), [False] * len(new)
    for old_start, new_start, size in _unchanged(_shown(old), _shown(new)):
        for step in range(size):
            before, place = old[old_start + step], new_start + step
            # A bare backslash may have gained something to escape, and code has no escapes.
            if before.in_code or not (new[place].in_code or before.source == "\\"):
                merged[place], known[place] = before, True
    in_indented_code = False
    for place, each in enumerate(merged):
        if place == 0 or merged[place - 1].shown == "\n":
            # A new line goes on with the code if it is indented.
            in_indented_code = each.in_code or (in_indented_code and each.shown in " \t")
            in_indented_code = in_indented_code and each.shown.isspace()
        if in_indented_code and not known[place]:
            merged[place] = _Character(each.shown, each.shown, in_code=True)
    return merged


def _unchanged(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Where the same words are in both texts: the two starts and the length, in characters."""
    before, after = _words(old), _words(new)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    middles = before[head : len(before) - tail], after[head : len(after) - tail]
    matcher = SequenceMatcher(None, *middles, autojunk=max(map(len, middles)) > _MOST_WORDS)
    blocks = [(head + a, head + b, size) for a, b, size in matcher.get_matching_blocks()]
    # Places count from the line break that `_words` puts first.
    old_at, new_at = (
        [max(end - 1, 0) for end in accumulate((len(word) for word, _ in words), initial=0)]
        for words in (before, after)
    )
    for a, b, size in [(0, 0, head), *blocks, (len(before) - tail, len(after) - tail, tail)]:
        yield old_at[a], new_at[b], old_at[a + size] - old_at[a]


def _words(text: str) -> list[tuple[str, bool]]:
    """Each with whether it is a line's first mark, which means something else in that place."""
    words = _WORD.findall(f"\n{text}")
    return [
        (word, before.startswith("\n") and not word.isalnum())
        for before, word in pairwise(["", *words])
    ]


def _shared(one: Iterable[object], other: Iterable[object]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
