import pytest

from corpus.changes import commits
from tests.conversations.driver import running
from tests.conversations.faq import ENTRIES


@pytest.fixture
async def faq(database):
    await database.write(commits.commit, commits.Change("test", "Load the FAQ", put=ENTRIES))


@pytest.fixture(params=["slack", "telegram"])
def platform(request):
    return request.param


@pytest.fixture
async def chat(platform, faq, database_url):
    async with running(platform, database_url) as chat:
        yield chat
