"""Tests of the page and the commands run on SQLite; on PostgreSQL too where SQL matters."""

import pytest

both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def database_url(request, monkeypatch):
    url = request.getfixturevalue(f"{getattr(request, 'param', 'sqlite')}_url")
    monkeypatch.setenv("DATABASE_URL", url)
    return url
