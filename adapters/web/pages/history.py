"""Who changed what, and taking a change back."""

from aiohttp import web

from adapters.web import confirm, diff
from adapters.web.pagination import Pagination
from adapters.web.request import PageRequest, Routes
from bot.review import undo
from corpus.changes import history, revisions

routes = Routes()

_RETURNED_TO = ("/", "/channels", "/words")  # after the Undo button in a notice there


@routes.on("GET", "/history")
async def changes(request: PageRequest) -> web.Response:
    pagination, entry_id = Pagination.of(request), request.text("entry")
    # One more than fits tells whether there is another page.
    latest = await request.database.read(
        history.recent, entry_id, pagination.offset + pagination.size + 1
    )
    shown = pagination.cut(latest)
    return await request.page(
        "history.html",
        changes=shown,
        subjects=await request.database.read(revisions.subjects, [each.number for each in shown]),
        stored=(await request.knowledge.catalog()).stored,
        pagination=pagination.among(len(latest)),
        only=entry_id,
    )


@routes.on("GET", "/history/change")
async def change(request: PageRequest) -> web.Response:
    pagination, number = Pagination.of(request, 20), request.number("number")
    past = await request.database.read(
        revisions.details, number, pagination.offset, pagination.size
    )
    return await request.page(
        "change.html",
        change=past.change,
        past=past,
        edits=[(old, new, diff.between_entries(old, new)) for old, new in past.entries],
        words=diff.between_vocabularies(*past.vocabularies),
        pagination=pagination.among(past.touched),
    )


@routes.on("POST", "/history/undo")
async def take_back(request: PageRequest) -> web.Response:
    plan = await undo.plan(request.knowledge, request.curator, request.number("number"))
    # The button in a notice skips the preview, but not where more people would come to see things.
    unread = plan.consequences.widenings and not request.text("previewed")
    if unread or not confirm.is_confirmed(request):
        verb = "Redo" if plan.past.is_undo else "Undo"
        return await confirm.ask_to_confirm(request, plan.change, "/history", verb=verb)
    back = request.text("from") if request.text("from") in _RETURNED_TO else "/history"
    return confirm.saved(request, back, await undo.carry_out(request.knowledge, plan))
