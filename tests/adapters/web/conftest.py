import pytest
from aiohttp import web

from adapters.settings import Settings
from adapters.web.app import install
from bot.chat.service import ChatService
from bot.knowledge.knowledge_base import KnowledgeBase
from corpus.changes.commits import Change
from tests.adapters import databases
from tests.adapters.web.site import CURATOR, TOKEN, Site
from tests.faqs import FAQ

database_url = databases.database_url


@pytest.fixture
def start(aiohttp_client, database):
    """Starts a server on the test's database, as one more process would."""

    async def started(faq=FAQ, **overrides):
        settings = Settings(**{"curators": CURATOR, "api_token": TOKEN} | overrides)
        service = ChatService(KnowledgeBase(database, settings.matcher_options), settings.config())
        await service.knowledge.commit(Change("terminal:setup", "Load the FAQ", faq.entries))
        app = web.Application()
        app.router.add_post("/hook", _hook)
        install(app, settings, service)
        return Site(await aiohttp_client(app), service)

    return started


async def _hook(request):
    return web.Response(text="taken")


@pytest.fixture
async def site(start):
    started = await start()
    await started.sign_in()
    return started
