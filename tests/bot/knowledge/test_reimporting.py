"""Exports that come back, and files that have lost entries."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from corpus.backup import copying, restoring
from corpus.changes.commits import Change
from corpus.db.database import open_database
from corpus.faq.entries import Entry, Faq, Status, Vocabulary
from corpus.formats.export import export_faq
from tests.bot.knowledge.importer import FIRST_SCHEMA, Importer
from tests.faqs import FAQ

SHEET = "id,q,a\n1,Lunch?,At noon\n2,Parking?,In the garage\n3,Wifi?,Use Guest"
DOGS = Entry("dogs", ("Dogs?",), "On Fridays", status=Status.DRAFT, audiences=("hr",))


def without(export, word):
    return b"".join(line for line in export.splitlines(keepends=True) if word not in line)


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".csv", ".tsv", ".xlsx"])
async def test_an_unedited_export_changes_nothing_however_old(faq, suffix):
    await faq.take(SHEET)
    await faq.edit("1", answer="At  one\n", phrasings=("Lunch?", "lunch? "))
    await faq.put(DOGS)
    await faq.knowledge.commit(
        Change("bob", "Teach", vocabulary=Vocabulary((("a", "b"),), ("hi",)))
    )
    export, bases = await faq.export(suffix), await faq.bases()
    for options in ({}, {"replace_all": True, "overwrite": True}, {"remove_missing": True}):
        await faq.take(export, f"faq{suffix}", **options)
        assert (faq.change, await faq.bases()) == (None, bases)

    await faq.edit("dogs", status=Status.LIVE, phrasings=("Pets?",))
    await faq.remove("3")
    await faq.put(Entry("late", ("Late?",), "Call us"))
    await faq.knowledge.commit(Change("bob", "Forget", vocabulary=Vocabulary()))
    plan = await faq.take(export, f"faq{suffix}", remove_missing=True)
    assert (faq.change, plan.conflicts) == (None, ())
    await faq.take(SHEET)
    assert faq.change is None


@pytest.mark.parametrize("suffix", [".yaml", ".csv"])
async def test_edits_to_an_export_apply_again_and_again(database, suffix):
    faq = Importer(database)
    await faq.take(SHEET)
    await faq.put(DOGS)
    edited = await faq.export(suffix)
    for old, new in [("draft", "live"), ("hr", "public"), ("Fridays", "Mondays"), ("noon", "one")]:
        edited = edited.replace(old.encode(), new.encode())
    edited = edited.replace(b"Wifi?", b"Internet?").replace(b"Use Guest", b"Ask IT")
    plan = await faq.take(edited, f"download{suffix}")
    assert [opened.entry_id for opened in plan.opened] == ["dogs"]
    plan = await faq.take(edited.replace(b"Mondays", b"Sundays"), f"download{suffix}")
    assert not plan.conflicts
    await faq.take(SHEET)
    entries = await faq.entries()
    assert entries["dogs"] == Entry("dogs", ("Dogs?",), "On Sundays", audiences=("public",))
    assert (entries["1"].answer, entries["3"].phrasings) == ("At one", ("Internet?",))


async def test_stale_rows_conflict(faq):
    await faq.take(SHEET)
    await faq.put(DOGS)
    export = await faq.export()
    await faq.take(export.replace(b"noon", b"one"), author="cy")
    await faq.edit("dogs", status=Status.LIVE)
    await faq.edit("2", owner="ops")
    edited = export.replace(b"noon", b"two").replace(b"Fridays", b"TBD").replace(b"garage", b"lot")
    plan = await faq.take(edited)
    assert [(each.entry, each.kept) for each in plan.conflicts] == [
        ("1", "At one"),
        ("dogs", "On Fridays"),
    ]
    entries = await faq.entries()
    assert (entries["2"].answer, entries["2"].owner) == ("In the lot", "ops")
    assert entries["dogs"].status is Status.LIVE


async def test_an_old_export_does_not_lift_a_later_restriction_even_with_overwrite(faq):
    await faq.take(SHEET)
    export = await faq.export()
    await faq.edit("1", audiences=("hr",))
    await faq.edit("2", audiences=("hr",))
    await faq.remove("2")
    await faq.take(export, replace_all=True, overwrite=True)
    assert await faq.readable() == {"Use Guest"}
    assert len(await faq.entries()) == 3


async def test_an_export_goes_into_another_database_whose_numbers_mean_something_else(faq):
    async with open_database("sqlite:///other.db") as database:
        other = Importer(database)
        await other.put(DOGS)
        await faq.take(SHEET)
        for answer in ("At noon", "At one", "At noon"):
            await faq.edit("1", answer=answer)
            plan = await other.take(await faq.export(), remove_missing=True)
            assert not plan.conflicts
            assert await other.entries() == {"dogs": DOGS} | await faq.entries()


async def test_an_export_brings_back_what_a_restore_lost(faq, tmp_path):
    await faq.take(SHEET)
    await copying.back_up(faq.knowledge.database, tmp_path / "backup.db")
    await faq.edit("1", answer="At one")
    export = await faq.export()
    await restoring.restore(faq.knowledge.database, tmp_path / "backup.db", "ann", replace=True)
    await faq.edit("1", owner="ops")
    await faq.take(export)
    entry = (await faq.entries())["1"]
    assert (entry.answer, entry.owner) == ("At one", "ops")


async def test_an_export_that_names_no_revision_is_merged_like_any_file(faq):
    await faq.take(SHEET)
    await faq.edit("2", answer="On the roof")
    export = re.sub(rb"export_revision.*\n", b"", await faq.export(".yaml"))
    await faq.take(export, "download.yaml")
    assert faq.change is None
    await faq.take(export.replace(b"noon", b"one"), "download.yaml")
    assert (await faq.entries())["1"].answer == "At one"


async def test_only_the_files_own_lost_entries_are_named_and_removed(database):
    faq = Importer(database)
    rows = "q,a\nLunch?,At noon\nWifi?,Use Guest\nKeys?,At the desk\n"
    await faq.take(f"{rows}Parking?,In the garage\nPost?,Room 4")
    await faq.take("q,a\nPost?,Room 4\nTea?,In the pot\nCake?,In the tin", "kitchen.csv")
    await faq.take("q,a\nLunch?,At noon", "corrections.csv")
    assert not (await faq.take("q,a\nLeave?,Thirty days", "hr/faq.csv")).missing
    await faq.put(DOGS)
    for _ in range(2):
        plan = await faq.take(f"{rows}Cars?,On the roof", "March.csv")
        assert [entry.id for entry in plan.missing] == ["parking"]
    before = await faq.entries()
    plan = await faq.take(f"{rows}Cars?,On the roof", "March.csv", remove_missing=True)
    assert (before.keys() - (await faq.entries()).keys(), plan.missing) == ({"parking"}, ())


async def test_a_files_only_row_may_be_reworded(faq):
    await faq.take("q,a\nParking?,In the garage")
    assert [entry.id for entry in (await faq.take("q,a\nCars?,Roof")).missing] == ["parking"]


async def test_a_row_deleted_from_an_export_is_named_and_stays_removed(faq):
    await faq.take(SHEET)
    shorter = without(await faq.export(), b"Wifi")
    assert [entry.id for entry in (await faq.take(shorter)).missing] == ["3"]
    await faq.take(shorter, remove_missing=True)
    await faq.take(SHEET)
    assert list(await faq.entries()) == ["1", "2"]


async def test_a_database_of_the_first_schema_knows_its_files(tmp_path, sqlite_url):
    shutil.copyfile(FIRST_SCHEMA, tmp_path / "faqtotum.db")
    with closing(sqlite3.connect(tmp_path / "faqtotum.db")) as connection, connection:
        connection.execute("UPDATE changes SET summary = 'Import faq.yaml' WHERE version = 1")
    async with open_database(sqlite_url) as database:
        plan = await Importer(database).take(export_faq(Faq(FAQ.entries[1:]), ".yaml"), "faq.yaml")
    assert plan.missing == FAQ.entries[:1]


async def test_cells_once_read_as_markdown_make_no_conflicts(faq):
    cells = {"a": r"See \\files\team", "b": "Use a*b*c\n  and __init__.py"}
    old = {name: Entry(name, (f"{name}?",), cell) for name, cell in cells.items()}
    await faq.knowledge.commit(Change("ann", "Import faq.csv", tuple(old.values()), imported=old))
    await faq.edit("b", answer="Curated")
    plan = await faq.take("q,a\n" + "\n".join(f'{name}?,"{cell}"' for name, cell in cells.items()))
    assert not plan.conflicts
    assert await faq.readable() == {r"See \\\files\team", "Curated"}
