"""Keyword scripts: `<SCRIPT>` elements with a topic, keyword lists and answers."""

import html
import re
import textwrap

from corpus.faq.entries import Entry
from corpus.formats.access_columns import restriction_in
from corpus.formats.answers.undeclared import to_markdown
from corpus.formats.document import DocumentBuilder
from corpus.formats.source import Source
from corpus.text import distinct

# Not an XML parser's job: these files have no root, and leave & and < unescaped.
_OPENING = re.compile(r"<script\b[^<>]*>", re.I)


def claims(source: Source) -> bool:
    return bool(_OPENING.search(source.text)) and "<keyword" in source.text.lower()


def read(source: Source, into: DocumentBuilder) -> None:
    text = re.sub(r"(?s)<!--.*?(-->|\Z)", lambda found: "\n" * found[0].count("\n"), source.text)
    before, *scripts = _OPENING.split(text)
    line = before.count("\n") + 1
    for script in scripts:
        place = f"line {line}"
        line += script.count("\n")
        topics, keywords, answers = (
            _elements(name, script, place, into) for name in ("topic", "keyword", "answer")
        )
        lists = distinct(words.replace(",", " ") for words in keywords)
        topic = "".join(distinct(topics)[:1])
        entry = Entry("", lists, to_markdown("\n\n".join(answers)), topic, keywords=lists)
        others = dict(re.findall(r"<([\w-]+)>([^<>]*)</\1>", script))
        into.add(place, entry, hold=restriction_in(others, "keyword", "answer"))


def _elements(name: str, script: str, place: str, into: DocumentBuilder) -> list[str]:
    texts = []
    for element in re.split(rf"(?i)<{name}\b[^<>]*>", script)[1:]:
        inner, *after = re.split(rf"(?i)</{name}\s*>", element)
        if not after:
            raise into.error(place, f"a <{name.upper()}> of this script is never closed. Close it.")
        literal = re.fullmatch(r"(?s)\s*<!\[CDATA\[(.*)\]\]>\s*", inner)
        texts.append(textwrap.dedent(literal[1] if literal else html.unescape(inner)).strip())
    return texts
