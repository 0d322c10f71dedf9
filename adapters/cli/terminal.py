"""The terminal as a chat platform."""

import asyncio
import io
import re
import secrets
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from rich.console import Console
from rich.text import Text

from adapters.cli.common import author, user
from adapters.markup.spans import from_markdown
from adapters.markup.split import reachable
from adapters.presentation import printable
from adapters.settings import Settings
from bot.chat.service import ChatService
from bot.dispatcher import Dispatcher
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.messages import Message, Reply
from bot.platforms import TERMINAL
from bot.responder import callback_data
from bot.responder.callback_data import ButtonKind
from bot.responder.request import Response
from corpus.changes.commits import Change

_STYLES = {"bold": "bold", "italic": "italic", "strike": "strike", "code": "cyan"}
_NO_LINKS = re.compile(r"(?!)")  # not every terminal can follow one, so all are written out


def service_for(knowledge: KnowledgeBase, settings: Settings) -> ChatService:
    return ChatService(knowledge, replace(settings.config(), rate_limit=0, experts_chat=""))


def typed(text: str, session: str = "") -> Message:
    return Message(TERMINAL, session, user(), secrets.token_hex(8), text)


def show(response: Response, *, numbered: bool = True) -> None:
    console = Console(highlight=False)
    for outgoing in response.messages:
        reply = outgoing.reply
        if reply.heading:
            console.print(Text(printable(reply.heading), style="bold"), soft_wrap=True)
        if console.is_terminal:
            console.print(_drawn(reply.text))
        else:  # a program that reads this wants the answer as it was written
            console.out(printable(reply.text).strip())
        for number, label in enumerate(_unlisted_options(reply), start=1):
            mark = f"{number}." if numbered else "-"
            console.print(Text(f"  {mark} {printable(label)}", style="cyan"), soft_wrap=True)


def _drawn(markdown: str) -> Text:
    """An answer as the chats show it."""
    text = Text()
    for span in reachable(from_markdown(markdown), _NO_LINKS):
        styles = span.styled("code").styles if span.frame == "pre" else span.styles
        text.append(printable(span.text), " ".join(_STYLES[style] for style in styles))
    return text


def _unlisted_options(reply: Reply) -> list[str]:
    """Follow-ups and slot values. Choices are in the text, and votes are typed."""
    labels = []
    for button in chain.from_iterable(reply.buttons):
        action = callback_data.parse(button.action)
        if action and action.verb in (ButtonKind.NEXT, ButtonKind.VALUE):
            labels.append(button.label)
    return labels


async def run_chat(service: ChatService) -> None:
    await service.knowledge.snapshot()
    session = secrets.token_hex(8)
    if sys.stdin.isatty():
        print("Ask a question. Type a number to pick an option, and Ctrl-D to leave.")
    async for line in _lines():
        if line.strip():
            await service.knowledge.refresh()
            show(await Dispatcher(service).ask(typed(line, session)))
            print(flush=True)


async def run_demo(knowledge: KnowledgeBase, settings: Settings) -> None:
    from aiohttp import web

    from adapters.web import server
    from adapters.web.app import install
    from bot.curators import sign_in
    from corpus.formats import read_example

    faq = read_example().faq
    await knowledge.commit(Change("demo", "Load the example", faq.entries, (), faq.vocabulary))
    service = service_for(knowledge, settings)
    app = web.Application()
    install(app, settings, service)
    async with server.listening(app, settings) as address:
        await knowledge.snapshot()
        print("This is the FAQ of a made-up company. Try: could I have another screen?")
        print(f"Review page: {await sign_in.make_link(knowledge.database, address, author())}\n")
        await run_chat(service)


async def _lines() -> AsyncIterator[str]:
    """Standard input, read on a thread that neither blocks the web server nor delays the exit."""
    loop = asyncio.get_running_loop()
    interactive = sys.stdin.isatty()
    lines: asyncio.Queue[bytes] = asyncio.Queue()
    # A thread that held a buffer's lock would abort the interpreter's exit.
    unbuffered = io.FileIO(sys.stdin.fileno(), closefd=False)

    def read() -> None:
        line = unbuffered.readline()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lines.put_nowait, line)

    while True:
        if interactive:
            print("> ", end="", flush=True)
        threading.Thread(target=read, daemon=True).start()
        line = await lines.get()
        if not line:
            return
        yield line.decode(errors="replace")
