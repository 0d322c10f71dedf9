"""The questions in a chat's history with their replies, found in one pass over it."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.chat.turn_history import thread_root
from bot.messages import Message
from bot.responder import small_talk
from bot.text.masking import MAX_TEXT, clean
from bot.text.sentences import looks_like_question
from corpus.questions.records import ChatType

MAX_QUESTIONS = 50_000  # the latest
_REPLY_SECONDS = 15 * 60  # within which the next message in a channel may be the reply


@dataclass(slots=True)
class Exchange:
    question: Message
    threaded: str = ""  # the first thing that someone else replied to it
    following: str = ""  # what someone else said next in the chat

    @property
    def reply(self) -> str:
        return self.threaded if self.threaded else self.following

    @property
    def is_public(self) -> bool:
        return self.question.venue is ChatType.CHANNEL


def exchanges_in(history: Iterable[Message]) -> tuple[list[Exchange], int]:
    """The latest questions, masked and oldest first, and how many messages there were.

    Each chat's messages must come oldest first. Only those questions and replies are held.
    """
    latest: list[tuple[float, int, Exchange]] = []
    by_id: dict[tuple[str, str], Exchange] = {}
    last: dict[tuple[str, str], Exchange] = {}  # where a chat's last message is a question
    total = 0
    for total, message in enumerate(history, start=1):
        root = thread_root(message)
        if root:
            asked = by_id.get((message.chat, root))
            if asked and not asked.threaded and _could_answer(message, asked):
                asked.threaded = message.text[:MAX_TEXT]
            continue
        asked = last.pop((message.chat, message.thread), None)
        if looks_like_question(message.text):
            exchange = Exchange(replace(message, text=message.text[:MAX_TEXT]))
            last[message.chat, message.thread] = by_id[message.chat, message.id] = exchange
            heapq.heappush(latest, (message.sent_at, total, exchange))
            if len(latest) > MAX_QUESTIONS:
                _, _, oldest = heapq.heappop(latest)
                by_id.pop((oldest.question.chat, oldest.question.id), None)
        elif asked and _is_soon_after(message, asked) and _could_answer(message, asked):
            asked.following = message.text[:MAX_TEXT]
    found = [exchange for _, _, exchange in sorted(latest)]
    for exchange in found:
        exchange.question = replace(exchange.question, text=clean(exchange.question.text))
    return found, total


def _is_soon_after(message: Message, asked: Exchange) -> bool:
    return message.sent_at - asked.question.sent_at <= _REPLY_SECONDS


def _could_answer(message: Message, asked: Exchange) -> bool:
    if message.person == asked.question.person:
        return False
    return not (small_talk.recognise(message.text) or message.text.rstrip().endswith("?"))
