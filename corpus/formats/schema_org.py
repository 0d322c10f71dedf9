"""schema.org's FAQPage, as JSON-LD or microdata."""

import html
import json
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

from corpus.entries import Entry
from corpus.formats.document import Reading
from corpus.formats.markup import from_html, tidy
from corpus.formats.page import text_of
from corpus.formats.source import Source
from corpus.formats.structured import as_list, as_text, as_texts, get


def claims(source: Source) -> bool:
    return any(get(item, "@context") for item in as_list(source.data))


def read(source: Source, into: Reading) -> None:
    for number, entry in enumerate(_questions(source.data, source.url), 1):
        into.add(f"question {number}", entry)


def in_page(page: BeautifulSoup, url: str) -> Iterator[Entry]:
    for script in page.find_all("script", type="application/ld+json"):
        try:
            data = json.loads(script.string or "", strict=False)
        except ValueError:
            continue  # browsers ignore it too, and the visible page is still there
        yield from _questions(data, url)
    for item in page.select("[itemtype$='schema.org/Question'], [typeof=Question]"):
        name = _property(item, "name")
        answer = _property(item, "acceptedAnswer")
        text = answer and (_property(answer, "text") or answer)
        if name and text:
            question = str(name.get("content") or text_of(name))
            yield Entry("", (question,), tidy(str(text.get("content", ""))) or from_html(text, url))


def _property(item: Tag, name: str) -> Tag | None:
    return item.select_one(f"[itemprop~={name}], [property~={name}]")


def _questions(data: Any, url: str) -> Iterator[Entry]:
    if "Question" in as_texts(get(data, "@type")):
        answers = as_list(get(data, "acceptedAnswer"))
        answer = as_text(get(answers[0], "text") or answers[0]) if answers else ""
        if "&lt;/" in answer and "<" not in answer:
            answer = html.unescape(answer)
        question = html.unescape(as_text(get(data, "name") or get(data, "text")))
        yield Entry("", (question,), tidy(answer, url))
    elif isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from _questions(child, url)
