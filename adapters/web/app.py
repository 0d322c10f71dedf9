"""Adding the review page and the JSON API to the web server."""

from aiohttp import web

from adapters.settings import Settings
from adapters.web import api, pages
from adapters.web.api import middleware
from adapters.web.auth import AuthGuard
from bot.chat.service import ChatService


def install(app: web.Application, settings: Settings, service: ChatService) -> None:
    """Each route is guarded by itself, with no middleware, so other routes are left alone."""
    gate = AuthGuard(settings, service)
    app.add_routes(web.route(r.method, r.path, gate.guarding(r)) for r in pages.ROUTES)
    app.add_routes(
        web.route(r.method, r.path, middleware.guarding(r, settings, service)) for r in api.ROUTES
    )
