"""Who changed what, and taking a change back."""

from aiohttp import web

from adapters.web import confirm, diff
from adapters.web.pagination import Pagination
from adapters.web.views import PageView
from bot.review import undo
from corpus.changes import history, revisions

routes = web.RouteTableDef()

_RETURNED_TO = ("/", "/channels", "/words")  # after the Undo button in a notice there


@routes.view("/history")
class HistoryPage(PageView):
    async def get(self) -> web.Response:
        pagination, entry_id = Pagination.of(self), self.text("entry")
        # One more than fits tells whether there is another page.
        latest = await self.database.read(
            history.recent, entry_id, pagination.offset + pagination.size + 1
        )
        shown = pagination.cut(latest)
        return await self.page(
            "history.html",
            changes=shown,
            subjects=await self.database.read(revisions.subjects, [each.number for each in shown]),
            stored=(await self.knowledge.catalog()).stored,
            pagination=pagination.with_total(len(latest)),
            only=entry_id,
        )


@routes.view("/history/change")
class ChangePage(PageView):
    async def get(self) -> web.Response:
        pagination, number = Pagination.of(self, 20), self.number("number")
        past = await self.database.read(
            revisions.details, number, pagination.offset, pagination.size
        )
        return await self.page(
            "change.html",
            change=past.change,
            past=past,
            edits=[(old, new, diff.between_entries(old, new)) for old, new in past.entries],
            words=diff.between_vocabularies(*past.vocabularies),
            pagination=pagination.with_total(past.touched),
        )


@routes.view("/history/undo")
class UndoChange(PageView):
    async def post(self) -> web.Response:
        plan = await undo.plan(self.knowledge, self.curator, self.number("number"))
        # The button in a notice skips the preview, unless more people would come to see things.
        unread = plan.consequences.widenings and not self.text("previewed")
        if unread or not confirm.is_confirmed(self):
            verb = "Redo" if plan.past.is_undo else "Undo"
            return await confirm.ask_to_confirm(self, plan.change, "/history", verb=verb)
        back = self.text("from") if self.text("from") in _RETURNED_TO else "/history"
        return confirm.saved(self, back, await undo.carry_out(self.knowledge, plan))
