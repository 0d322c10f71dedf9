import pytest

from corpus import catalog
from tests.faqs import FAQ


@pytest.fixture
async def faq(database):
    await database.write(catalog.commit, catalog.Change("test", "Load the FAQ", FAQ.entries))
