"""What a restore does with the questions that were asked after the backup."""

import asyncio
import json

import pytest

from corpus.db.database import open_database
from corpus.questions import log
from tests.adapters.databases import both_databases

SAUNA, DOGS, LIFT = "Is there a sauna?", "Are dogs allowed?", "Who repairs the lift?"


@pytest.fixture(autouse=True)
def payday(faqtotum):
    faqtotum("entry", "add", "-q", "When is payday?", "-a", "The 25th.")


def queue(faqtotum):
    groups = json.loads(faqtotum("review", "list", "--json").out)
    return {group["questions"][0]: group["id"] for group in groups}


def logged(database_url):
    async def read():
        async with open_database(database_url) as database:
            return await database.read(log.where)

    return asyncio.run(read())


@both_databases
def test_open_questions_outlast_a_restore_and_the_way_back(faqtotum, database_url):
    faqtotum("ask", SAUNA)
    faqtotum("backup", "monday.db")
    for text in (DOGS, LIFT, "When is payday?"):
        faqtotum("ask", text)
    faqtotum("review", "answer", queue(faqtotum)[LIFT], "Facilities.")
    before = logged(database_url)

    out = faqtotum("restore", "monday.db", "--replace", "--keep", "kept.db").out
    assert "Kept 2 questions asked since the backup in the review queue." in out
    assert set(queue(faqtotum)) == {SAUNA, DOGS, LIFT}  # the restore took the lift's entry away
    assert "Kept 2" in faqtotum("restore", "monday.db", "--replace", "--keep", "again.db").out

    assert "Kept" not in faqtotum("restore", "kept.db", "--replace", "--keep", "last.db").out
    assert logged(database_url) == before
    assert set(queue(faqtotum)) == {SAUNA, DOGS}


def test_going_back_drops_the_questions_of_a_wrong_backup(faqtotum, monkeypatch, tmp_path):
    faqtotum("ask", SAUNA)
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/other.db")
        faqtotum("ask", DOGS)
        faqtotum("backup", "wrong.db")
    faqtotum("restore", "wrong.db", "--replace", "--keep", "kept.db")
    faqtotum("ask", LIFT)
    assert set(queue(faqtotum)) == {SAUNA, DOGS, LIFT}
    assert "Kept 1 question " in faqtotum("restore", "kept.db", "--replace").out
    assert set(queue(faqtotum)) == {SAUNA, LIFT}
