from dataclasses import replace

import pytest

from corpus.changes import commits, history
from corpus.changes.commits import Change
from corpus.errors import ConflictError, FaqtotumError, NotFoundError
from corpus.faq import catalog
from corpus.faq.entries import Entry, Faq, Status, Vocabulary
from tests.conversations.faq import one_database
from tests.faqs import FAQ

PAYDAY = FAQ.entries[0]
WORDS = Vocabulary((("PTO", "leave"),), ("lunch?",))


async def commit(database, *put, **change):
    return await database.write(commits.commit, Change("me", "a change", put, **change))


async def stored(database):
    return (await database.read(catalog.load)).faq


async def undo(database, number=None):
    number = number or (await database.read(history.last_standing)).number
    change = await database.read(history.reversal, "me", number)
    return await database.write(commits.commit, change)


async def test_every_field_comes_back_in_order(database):
    await commit(database, *FAQ.entries, vocabulary=WORDS)
    assert await stored(database) == Faq(FAQ.entries, WORDS)


@one_database
async def test_storing_the_same_again_is_no_change(database):
    assert await commit(database, *FAQ.entries, vocabulary=WORDS) == 1
    assert await commit(database, *FAQ.entries, vocabulary=WORDS) is None
    assert len(await database.read(history.recent)) == 1


async def test_loading_only_the_difference_gives_the_same_catalog(database):
    await commit(database, *FAQ.entries)
    known = await database.read(catalog.load)
    await commit(database, replace(PAYDAY, answer="Never."), Entry("new", ("New?",), "Yes."))
    await commit(database, remove=("wifi",), vocabulary=WORDS)
    assert await database.read(catalog.load, known) == await database.read(catalog.load)


async def test_one_bad_entry_fails_the_whole_change(database):
    for fault, complaint in [
        ({"answer": " "}, "blank answer"),
        ({"phrasings": ()}, "blank question"),
        ({"id": "a|b"}, "needs an id"),
        ({"answer": "a\0b"}, "NUL"),
        ({"answer": "x" * 50_001}, "50,000"),
        ({"audiences": ()}, "no audience"),
    ]:
        with pytest.raises(FaqtotumError, match=complaint):
            await commit(database, FAQ.entries[1], replace(PAYDAY, **fault))
        assert await stored(database) == Faq()


@one_database
async def test_a_draft_may_lack_its_answer(database):
    assert await commit(database, replace(PAYDAY, answer="", status=Status.DRAFT)) == 1


async def test_the_second_of_two_curators_gets_a_conflict(database):
    seen = {"payday": await commit(database, PAYDAY)}
    await commit(database, replace(PAYDAY, answer="First."), expected=seen)
    with pytest.raises(ConflictError, match="Someone else"):
        await commit(database, replace(PAYDAY, answer="Second."), expected=seen)
    with pytest.raises(ConflictError, match="already"):
        await commit(database, PAYDAY, expected={"payday": 0})
    assert (await database.read(catalog.get, "payday")).entry.answer == "First."


async def test_undo_walks_back_through_whole_changes(database):
    await commit(database, *FAQ.entries, imported={"payday": PAYDAY})
    edited = replace(PAYDAY, answer="Never.")
    await commit(database, edited, remove=("wifi",), vocabulary=WORDS, imported={"payday": edited})

    await undo(database)
    assert await stored(database) == FAQ
    assert await database.read(catalog.last_imported) == {"payday": PAYDAY}
    await undo(database)
    assert await stored(database) == Faq()
    with pytest.raises(NotFoundError):
        await undo(database)
    past = await database.read(history.recent, "wifi")
    assert [(change.number, bool(change.undone_by)) for change in past] == [
        (4, False),
        (3, False),
        (2, True),
        (1, True),
    ]


async def test_undo_never_overwrites_a_later_edit(database):
    await commit(database, PAYDAY)
    await commit(database, replace(PAYDAY, answer="Later."))
    with pytest.raises(ConflictError, match="later change"):
        await undo(database, 1)


async def test_finding_entries_by_their_words(database):
    await commit(database, *FAQ.entries)
    for words, ids in [("SALARY when", ["payday"]), ("rua", ["address"]), ("%", []), ("'", [])]:
        found, total = await database.read(catalog.find, words)
        assert ([each.entry.id for each in found], total) == (ids, len(ids)), words
