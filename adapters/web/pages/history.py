"""Who changed what, and taking a change back."""

from aiohttp import web

from adapters.web import confirming, differences
from adapters.web.paging import Pagination
from adapters.web.visit import PageRequest, Routes
from bot import undo
from corpus import history, revisions

routes = Routes()

_RETURNED_TO = ("/", "/channels", "/words")  # after the Undo button in a notice there


@routes.on("GET", "/history")
async def changes(visit: PageRequest) -> web.Response:
    paging, entry_id = Pagination.of(visit), visit.text("entry")
    # One more than fits tells whether there is another page.
    latest = await visit.database.read(history.recent, entry_id, paging.offset + paging.size + 1)
    shown = paging.cut(latest)
    return await visit.page(
        "history.html",
        changes=shown,
        subjects=await visit.database.read(revisions.subjects, [each.number for each in shown]),
        stored=(await visit.library.catalog()).stored,
        paging=paging.among(len(latest)),
        only=entry_id,
    )


@routes.on("GET", "/history/change")
async def change(visit: PageRequest) -> web.Response:
    paging, number = Pagination.of(visit, 20), visit.number("number")
    past = await visit.database.read(revisions.details, number, paging.offset, paging.size)
    return await visit.page(
        "change.html",
        change=past.change,
        past=past,
        edits=[(old, new, differences.between_entries(old, new)) for old, new in past.entries],
        words=differences.between_vocabularies(*past.vocabularies),
        paging=paging.among(past.touched),
    )


@routes.on("POST", "/history/undo")
async def take_back(visit: PageRequest) -> web.Response:
    plan = await undo.plan(visit.library, visit.curator, visit.number("number"))
    # The button in a notice skips the preview, but not where more people would come to see things.
    unread = plan.consequences.widenings and not visit.text("previewed")
    if unread or not confirming.is_confirmed(visit):
        verb = "Redo" if plan.past.is_undo else "Undo"
        return await confirming.ask_to_confirm(visit, plan.change, "/history", verb=verb)
    back = visit.text("from") if visit.text("from") in _RETURNED_TO else "/history"
    return confirming.saved(visit, back, await undo.carry_out(visit.library, plan))
