import os

import pytest
from hypothesis import settings as hypothesis_settings

from adapters.settings import Settings
from corpus.database import open_database

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'faqtotum.db'}"


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path, database_url):
    """No test sees the developer's settings, `.env` or database, or can reach a live service."""
    for name in list(os.environ):
        if name.lower() in Settings.model_fields:
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", database_url)
    monkeypatch.setenv("SLACK_API_URL", "http://127.0.0.1:1/api/")
    monkeypatch.setenv("TELEGRAM_API_URL", "http://127.0.0.1:1")


@pytest.fixture
async def database(database_url):
    async with open_database(database_url) as opened:
        yield opened
