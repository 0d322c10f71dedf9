import shutil

import pytest

from corpus.db.database import open_database
from tests.bot.knowledge.importer import Importer


@pytest.fixture
async def faq(sqlite_url, migrated_file, tmp_path):
    shutil.copy(migrated_file, tmp_path / "faqtotum.db")
    async with open_database(sqlite_url) as database:
        yield Importer(database)
