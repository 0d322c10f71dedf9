"""Each channel's mode, and who belongs to which audience."""

from aiohttp import web

from adapters.ids import audience_name, chat_id
from adapters.web import confirm
from adapters.web.request import PageRequest, Routes
from corpus import configuration
from corpus.changes.commits import Change
from corpus.changes.setting_changes import Setting, SettingKind
from corpus.errors import FaqtotumError
from corpus.questions.records import ChannelMode
from corpus.review import active_chats

routes = Routes()

_BUSIEST_SHOWN = 50


@routes.on("GET", "/channels")
async def channels(request: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    current = await request.database.read(configuration.load)
    seen = await request.database.read(active_chats.busiest, _BUSIEST_SHOWN)
    places = sorted({*current.modes, *seen} - current.moves.keys())
    members = [(name, place) for place, names in current.audiences.items() for name in names]
    return await request.page(
        "channels.html",
        status,
        modes={place: current.mode(*place) for place in places},
        members=sorted(members),
        problem=problem,
    )


@routes.on("POST", "/channels")
async def set_mode(request: PageRequest) -> web.Response:
    try:
        place, mode = chat_id(request.text("chat")), request.choice("mode", ChannelMode)
    except FaqtotumError as error:
        return await channels(request, 400, str(error))
    setting = Setting(SettingKind.MODE, place, mode)
    return await _save(request, setting, f"{place[1]} is now in {mode} mode.")


@routes.on("POST", "/audiences")
async def set_membership(request: PageRequest) -> web.Response:
    try:
        name, place = audience_name(request.text("name")), chat_id(request.text("target"))
    except FaqtotumError as error:
        return await channels(request, 400, str(error))
    joins = not request.text("remove")
    notice = f"{place[1]} is {'now' if joins else 'no longer'} in the audience {name}."
    return await _save(request, Setting(SettingKind.MEMBERSHIP, (name, *place), joins), notice)


async def _save(request: PageRequest, setting: Setting, notice: str) -> web.Response:
    number = await request.knowledge.commit(Change.of_setting(request.curator, setting))
    await request.knowledge.refresh_configuration()
    return confirm.saved(request, "/channels", number, notice)
