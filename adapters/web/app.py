"""Adding the review page and the JSON API to the web server."""

from aiohttp import web

from adapters.settings import Settings
from adapters.web.gate import Gate
from adapters.web.pages import session
from bot.desk import Desk

_PAGES = (session,)


def install(app: web.Application, settings: Settings, desk: Desk) -> None:
    """Each route is guarded by itself, with no middleware, so other routes are left alone."""
    gate = Gate(settings, desk)
    for module in _PAGES:
        for route in module.routes:
            app.add_routes([web.route(route.method, route.path, gate.guarding(route))])
