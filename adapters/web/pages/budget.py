"""The error budget."""

from aiohttp import web

from adapters.web.visit import PageRequest, Routes
from bot.review import budget
from corpus.errors import FaqtotumError

routes = Routes()


@routes.on("GET", "/budget")
async def current(visit: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    found = await budget.current(visit.library)
    return await visit.page("budget.html", status, budget=found, problem=problem)


@routes.on("POST", "/budget")
async def set_budget(visit: PageRequest) -> web.Response:
    try:
        share = None if visit.text("remove") else float(visit.text("percent")) / 100
        await budget.set_budget(visit.library, share, visit.curator)
    except ValueError:
        return await current(visit, 400, "Write the percentage as a number, such as 5.")
    except FaqtotumError as error:
        return await current(visit, 400, str(error))
    return visit.redirect("/budget", f"The budget is {'removed' if share is None else 'set'}.")
