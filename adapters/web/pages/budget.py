"""The error budget."""

from aiohttp import web

from adapters.web.views import PageView
from bot.review import budget
from corpus.errors import FaqtotumError

routes = web.RouteTableDef()


@routes.view("/budget")
class BudgetPage(PageView):
    async def get(self, status: int = 200, problem: str = "") -> web.Response:
        found = await budget.current(self.knowledge)
        return await self.page("budget.html", status, budget=found, problem=problem)

    async def post(self) -> web.Response:
        try:
            share = None if self.text("remove") else float(self.text("percent")) / 100
            await budget.set_budget(self.knowledge, share, self.curator)
        except ValueError:
            return await self.get(400, "Write the percentage as a number, such as 5.")
        except FaqtotumError as error:
            return await self.get(400, str(error))
        return self.redirect("/budget", f"The budget is {'removed' if share is None else 'set'}.")
