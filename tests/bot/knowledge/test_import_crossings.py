"""Imports that meet a curator's edit, another file or an earlier import of the same export."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace

import pytest

from corpus.db.database import open_database
from corpus.faq.entries import OUTSIDERS, Entry, Faq, Status
from corpus.formats.export import export_faq
from corpus.markdown.plain_text import from_plain
from tests.bot.knowledge.importer import FIRST_SCHEMA, Importer

SHEET = "id,question,answer,audience\nbonus,Is there a bonus?,{},{}"
GYM = Entry("gym", ("Where is the gym?",), "Upstairs")


async def test_an_answer_for_managers_is_not_given_to_the_audience_that_wins_a_conflict(faq):
    await faq.take(SHEET.format("Ask HR", "members"))
    await faq.edit("bonus", audiences=("public",))
    plan = await faq.take(SHEET.format("Twelve percent", "managers"))
    assert await faq.readable() == set()
    assert "only for managers" in plan.held[0].reason

    await faq.edit("bonus", status=Status.LIVE)
    await faq.take(SHEET.format("Twelve percent", "managers"))
    assert await faq.readable(OUTSIDERS) == {"Twelve percent"}


async def test_nor_is_one_that_was_written_in_an_export(faq):
    await faq.put(GYM)
    export = await faq.export()
    await faq.edit("gym", audiences=("public",))
    await faq.take(export.replace(b"Upstairs", b"Code 4711").replace(b"members", b"managers"))
    assert await faq.readable() == set()


@pytest.mark.parametrize("answer", ["Ask HR", "Ask your manager"])
async def test_a_file_does_not_open_a_curators_answer_that_it_has_not_seen(faq, answer):
    await faq.take(SHEET.format("Ask HR", "managers"))
    await faq.edit("bonus", answer="Twelve percent")
    await faq.take(SHEET.format(answer, "public"))
    assert await faq.readable() == set()


async def test_another_files_question_with_the_same_answer_is_another_entry(faq):
    await faq.take("q,a\nWhere is the leave form?,Ask at the front desk.", "hr.csv")
    rows = "q,a\nI lost my badge?,Ask at the front desk.\nWifi?,Staff\nPrinter?,Hall"
    plan = await faq.take(rows, "it.csv")
    assert (len(plan.added), plan.updated) == (3, ())


async def test_an_edit_of_an_export_can_be_changed_back_in_the_same_file(faq):
    await faq.put(GYM)
    download = await faq.export()
    edited = download.replace(b"the gym", b"our gym")
    await faq.take(edited.replace(b"Upstairs", b"Downstairs"))
    assert not (await faq.take(download)).updated
    await faq.take(edited)
    assert await faq.readable() == {"Upstairs"}


async def test_what_is_typed_into_an_exported_sheet_is_plain_text(faq):
    typed = r"\\files01\team\_templates has *.docx and build/*.xlsx"
    await faq.put(GYM)
    await faq.put(Entry("pool", ("Is there a pool?",), "It is *very* cold"))
    export = (await faq.export()).replace(b"Upstairs", typed.encode()).replace(b"cold", b"warm")
    export += rb",Where are my keys?,C:\Users\you\.ssh"
    await faq.take(export)
    expected = {from_plain(typed), from_plain(r"C:\Users\you\.ssh"), "It is *very* warm"}
    assert await faq.readable() == expected
    assert not (await faq.take(export)).updated


async def test_an_export_without_a_revision_does_not_hand_a_curators_entry_to_a_file(faq):
    sheet = "q,a\nWifi?,Staff\nPrinter?,Hall\nLunch?,Noon"
    await faq.take(sheet)
    await faq.put(GYM)
    export = export_faq(Faq(tuple((await faq.entries()).values())), ".csv")
    await faq.take(export.replace(b"Noon", b"At one"), "download.csv")
    assert not (await faq.take(sheet, remove_missing=True)).removed


async def test_an_upgrade_keeps_an_edit_whose_export_was_imported(tmp_path, sqlite_url):
    shutil.copyfile(FIRST_SCHEMA, tmp_path / "faqtotum.db")
    sheet, edit = (json.dumps(asdict(replace(GYM, answer=a))) for a in ("Upstairs", "Roof"))
    steps = [("Import faq.csv", sheet, sheet), ("Edit", edit, sheet), ("Import x.csv", edit, edit)]
    with closing(sqlite3.connect(tmp_path / "faqtotum.db")) as connection, connection:
        for number, (summary, body, base) in enumerate(steps, 101):
            connection.execute(
                "INSERT INTO changes (version, made_at, author, summary) VALUES (?, 1, 'ann', ?)",
                (number, summary),
            )
            connection.execute(
                "INSERT INTO revisions VALUES ('gym', ?, ?, ?)", (number, body, base)
            )
        connection.execute("INSERT INTO entries VALUES ('gym', 99, 103, ?, ?, '')", (edit, edit))
        connection.execute("UPDATE state SET version = 103")
    async with open_database(sqlite_url) as database:
        upgraded = Importer(database)
        await upgraded.take("q,a\nWhere is the gym?,Upstairs")
        assert (await upgraded.entries())["gym"].answer == "Roof"
