"""Each channel's mode, and who belongs to which audience."""

from aiohttp import web

from adapters.ids import audience_name, chat_id
from adapters.web import confirm
from adapters.web.views import PageView
from corpus import configuration
from corpus.changes.commits import Change
from corpus.changes.setting_changes import Setting, SettingKind
from corpus.errors import FaqtotumError
from corpus.questions.records import ChannelMode
from corpus.review import active_chats

routes = web.RouteTableDef()

_BUSIEST_SHOWN = 50


@routes.view("/channels")
class ChannelsPage(PageView):
    async def get(self, status: int = 200, problem: str = "") -> web.Response:
        current = await self.database.read(configuration.load)
        seen = await self.database.read(active_chats.busiest, _BUSIEST_SHOWN)
        places = sorted({*current.modes, *seen} - current.moves.keys())
        members = [(name, place) for place, names in current.audiences.items() for name in names]
        return await self.page(
            "channels.html",
            status,
            modes={place: current.mode(*place) for place in places},
            members=sorted(members),
            problem=problem,
        )

    async def post(self) -> web.Response:
        try:
            place = chat_id(self.text("chat"))
            mode = self.choice("mode", ChannelMode)
        except FaqtotumError as error:
            return await self.get(400, str(error))
        setting = Setting(SettingKind.MODE, place, mode)
        return await _save(self, setting, f"{place[1]} is now in {mode} mode.")


@routes.view("/audiences")
class SetMembership(PageView):
    async def post(self) -> web.Response:
        try:
            name, place = audience_name(self.text("name")), chat_id(self.text("target"))
        except FaqtotumError as error:
            return await ChannelsPage(self.request).get(400, str(error))
        joins = not self.text("remove")
        notice = f"{place[1]} is {'now' if joins else 'no longer'} in the audience {name}."
        return await _save(self, Setting(SettingKind.MEMBERSHIP, (name, *place), joins), notice)


async def _save(view: PageView, setting: Setting, notice: str) -> web.Response:
    number = await view.knowledge.commit(Change.of_setting(view.curator, setting))
    await view.knowledge.refresh_configuration()
    return confirm.saved(view, "/channels", number, notice)
