"""Signing in and out."""

from aiohttp import web

from adapters.web.visit import PageRequest, Routes
from bot import sign_in
from corpus import passes

routes = Routes()


@routes.on("GET", sign_in.PATH, open=True)
async def offer(visit: PageRequest) -> web.Response:
    """Only shows a button: chat apps and mail scanners fetch links before people do."""
    if not visit.text("key"):
        return await visit.page("signed_out.html")
    if curator := await _invited(visit):
        return await visit.page("sign_in.html", invited=curator, key=visit.text("key"))
    return await _spent(visit)


@routes.on("POST", sign_in.PATH, open=True)
async def enter(visit: PageRequest) -> web.Response:
    key = visit.text("key")
    session = await _invited(visit) and await sign_in.open_session(visit.database, key)
    if not session:
        return await _spent(visit)
    response = visit.redirect("/")
    visit.set_cookie(response, visit.session_cookie, session, sign_in.SESSION_SECONDS)
    return response


@routes.on("POST", "/sign-out")
async def leave(visit: PageRequest) -> web.Response:
    await visit.database.write(passes.revoke, visit.session)
    response = visit.redirect(sign_in.PATH, "You are signed out.")
    visit.set_cookie(response, visit.session_cookie, "", seconds=0)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


async def _invited(visit: PageRequest) -> str | None:
    curators = visit.desk.policy.curators
    return await sign_in.curator_of(
        visit.database, passes.TokenKind.LINK, visit.text("key"), curators
    )


async def _spent(visit: PageRequest) -> web.Response:
    return await visit.page("signed_out.html", 403, spent_after=sign_in.LINK_MINUTES)
