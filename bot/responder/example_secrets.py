"""What looks like a secret, but stands in the FAQ's own questions: a test card's number, say.

It is masked like any other wherever it is stored. A waiting message keeps a fingerprint for each
such mask, by which the FAQ's own spelling is put back for matching alone.
"""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace

from bot.knowledge.knowledge_base import KnowledgeBase
from bot.messages import Message
from bot.responder.callback_data import fingerprint
from bot.responder.request import Response
from bot.text.masking import MASK, MAX_TEXT, clean
from corpus.faq.entries import Entry, Faq
from corpus.questions.records import Question
from corpus.text import UNSTORABLE, fold


class ExampleSecrets:
    def __init__(self, faq: Faq) -> None:
        texts = (text for entry in faq.live().entries for text in _matched_texts(entry))
        self._spellings = {_key(value): value for text in texts for value in _masked_parts(text)}

    def find(self, text: str) -> tuple[str, ...]:
        """The `Message.examples` of an unmasked text. Nothing is derived from a true secret."""
        keys = [_key(value) for value in _masked_parts(text)] if self._spellings else []
        known = tuple(key if key in self._spellings else "" for key in keys)
        return known if any(known) else ()

    def restore(self, message: Message) -> Message:
        keys = iter(message.examples)
        text = re.sub(
            re.escape(MASK), lambda _: self._spellings.get(next(keys, ""), MASK), message.text
        )
        return replace(message, text=text)

    def mask(self, message: Message, response: Response) -> Response:
        """The response to the restored `message`, as it may be stored."""
        values = [self._spellings[key] for key in message.examples if key in self._spellings]
        if not values:
            return response
        restored = re.compile("|".join(map(re.escape, sorted(values, key=len, reverse=True))))

        def masked(question: Question) -> Question:
            text, understood = (restored.sub(MASK, t) for t in (question.text, question.understood))
            return replace(question, text=text, understood=understood, vector=None)

        return replace(response, questions=tuple(map(masked, response.questions)))


class StoredExampleSecrets:
    """Those of the stored FAQ, read only when a message needs them, and without the matcher."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._age: tuple[int, int] | None = None
        self._reading = asyncio.Lock()
        self.latest = ExampleSecrets(Faq())

    async def refresh(self) -> ExampleSecrets:
        async with self._reading:
            catalog = await self._knowledge.catalog()
            if catalog.age != self._age:
                self.latest = await asyncio.to_thread(ExampleSecrets, catalog.faq)
                self._age = catalog.age
            return self.latest


def holds_secret(text: str) -> bool:
    return clean(text).count(MASK) > text.count(MASK)


def _matched_texts(entry: Entry) -> Iterator[str]:
    yield from (*entry.phrasings, *entry.keywords)
    for known in entry.slot_values:
        yield from (known.value, *known.aliases)


def _masked_parts(text: str) -> list[str]:
    """What stood in the place of each mask."""
    opening, *between = clean(text).split(MASK)
    if not between:
        return []
    text = UNSTORABLE.sub(" ", text[:MAX_TEXT]).strip()
    *inner, closing = between
    parts, start = [], len(opening)
    for piece in inner:
        end = text.find(piece, start + 1)
        if end < 0:
            return []
        parts.append(text[start:end])
        start = end + len(piece)
    return [*parts, text[start : len(text) - len(closing)]]


def _key(value: str) -> str:
    """The same however a number is grouped, and whatever mark ends the sentence."""
    return fingerprint("".join(filter(str.isalnum, fold(value))))
