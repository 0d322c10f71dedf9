"""Each channel's mode, and who belongs to which audience."""

from aiohttp import web

from adapters.names import audience_name, chat_id
from adapters.web.visit import Routes, Visit
from corpus import chats, configuration
from corpus.errors import FaqtotumError
from corpus.records import Mode

routes = Routes()

_BUSIEST_SHOWN = 50


@routes.on("GET", "/channels")
async def channels(visit: Visit, status: int = 200, problem: str = "") -> web.Response:
    current = await visit.database.read(configuration.load)
    seen = await visit.database.read(chats.busiest, _BUSIEST_SHOWN)
    places = sorted({*current.modes, *seen} - current.moves.keys())
    members = [(name, place) for place, names in current.audiences.items() for name in names]
    return await visit.page(
        "channels.html",
        status,
        modes={place: current.mode(*place) for place in places},
        members=sorted(members),
        problem=problem,
    )


@routes.on("POST", "/channels")
async def set_mode(visit: Visit) -> web.Response:
    try:
        place, mode = chat_id(visit.text("chat")), visit.choice("mode", Mode)
    except FaqtotumError as error:
        return await channels(visit, 400, str(error))
    await visit.database.write(configuration.set_mode, *place, mode)
    return await _done(visit, f"{place[1]} is now in {mode} mode.")


@routes.on("POST", "/audiences")
async def set_membership(visit: Visit) -> web.Response:
    try:
        name, place = audience_name(visit.text("name")), chat_id(visit.text("target"))
    except FaqtotumError as error:
        return await channels(visit, 400, str(error))
    if visit.text("remove"):
        await visit.database.write(configuration.remove_from_audience, name, *place)
        return await _done(visit, f"{place[1]} is no longer in the audience {name}.")
    await visit.database.write(configuration.add_to_audience, name, *place)
    return await _done(visit, f"{place[1]} is now in the audience {name}.")


async def _done(visit: Visit, notice: str) -> web.Response:
    await visit.library.refresh_configuration()
    return visit.redirect("/channels", notice)
