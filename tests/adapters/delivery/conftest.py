import pytest

from corpus.changes import commits
from tests.faqs import FAQ


@pytest.fixture
async def faq(database):
    await database.write(commits.commit, commits.Change("test", "Load the FAQ", FAQ.entries))
