"""Trying a question, with nothing logged or sent."""

import asyncio

from aiohttp import web

from adapters.web.answer_text import edited, from_field
from adapters.web.jinja import markdown
from adapters.web.request import PageRequest, Routes
from bot.responder.access import Access
from bot.responder.request import Response
from bot.responder.simulator import Simulator
from corpus.faq.entries import INSIDERS, MEMBERS, OUTSIDERS, PUBLIC
from corpus.faq.validation import MAX_ANSWER

routes = Routes()


@routes.on("GET", "/try")
async def trial(request: PageRequest) -> web.Response:
    question, before = request.text("q").strip(), request.text("before").strip()
    audience, overheard = request.text("audience") or MEMBERS, bool(request.text("overheard"))
    response = thresholds = None
    if question:
        responder = await request.service.responder()
        seen = OUTSIDERS if audience == PUBLIC else INSIDERS | {audience}
        dialogue = Simulator(responder, overheard=overheard, access=Access(seen, seen))
        response = await asyncio.to_thread(_ask, dialogue, before, question)
        thresholds = responder.thresholds
    return await request.page(
        "trial.html",
        question=question,
        before=before,
        audience=audience,
        audiences=await request.audiences(),
        overheard=overheard,
        response=response,
        thresholds=thresholds,
    )


@routes.on("POST", "/markdown")
async def preview(request: PageRequest) -> web.Response:
    """The editor's live preview of an answer."""
    source, typed = from_field(request.text("source")), request.text("text")
    html = await asyncio.to_thread(
        lambda: markdown(edited(source[:MAX_ANSWER], typed[:MAX_ANSWER]))
    )
    return web.Response(text=html, content_type="text/html")


def _ask(dialogue: Simulator, before: str, question: str) -> Response:
    if before:
        dialogue.ask(before)
    return dialogue.ask(question, explain=True)
