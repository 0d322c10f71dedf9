"""Who changed what, and taking a change back."""

from aiohttp import web

from adapters.web import differences
from adapters.web.confirming import save_once_confirmed
from adapters.web.paging import Paging
from adapters.web.visit import Routes, Visit
from corpus import history, revisions

routes = Routes()


@routes.on("GET", "/history")
async def changes(visit: Visit) -> web.Response:
    paging, entry_id = Paging.of(visit), visit.text("entry")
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
async def change(visit: Visit) -> web.Response:
    paging, number = Paging.of(visit, 20), visit.number("number")
    past = await visit.database.read(revisions.details, number, paging.offset, paging.size)
    return await visit.page(
        "change.html",
        change=past,
        edits=[(old, new, differences.between_entries(old, new)) for old, new in past.entries],
        words=differences.between_vocabularies(*past.vocabularies),
        paging=paging.among(past.touched),
    )


@routes.on("POST", "/history/undo")
async def undo(visit: Visit) -> web.Response:
    number = visit.number("number")
    reversal = await visit.database.read(history.reversal, visit.curator, number)
    return await save_once_confirmed(visit, reversal, "/history", verb="Undo")
