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


def pytest_collection_modifyitems(items):
    """Storage is the same for both platforms, so one of them on PostgreSQL is enough."""

    def is_on_postgres(item, platform):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        return (params.get("platform"), params.get("database_url")) == (platform, "postgres")

    covered = {item.function for item in items if is_on_postgres(item, "slack")}
    items[:] = [i for i in items if not (is_on_postgres(i, "telegram") and i.function in covered)]
