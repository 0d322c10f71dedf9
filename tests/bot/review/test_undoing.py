import pytest

from bot.review import notices, settling
from corpus.changes import history
from corpus.changes.commits import Change
from corpus.errors import ConflictError, FaqtotumError
from corpus.faq.entries import Status
from corpus.questions.records import ReviewStatus
from corpus.review.sent_notices import awaited_entries

SAUNA = "Is there a sauna?"


async def test_a_dismissal_is_undone_with_its_repeats_and_redone(office):
    done = await office.dismiss(await office.log(SAUNA))
    await office.log("is there a SAUNA")
    assert await office.texts() == []
    await office.undo()
    assert await office.texts() == [{SAUNA, "is there a SAUNA"}]
    assert "payday" in (await office.knowledge.catalog()).stored
    await office.undo(done.change, redo=True)
    assert (await office.texts(), len(await office.texts(ReviewStatus.DISMISSED))) == ([], 1)


async def test_redoing_an_answer_settles_its_questions_again(office):
    done = await office.answer(await office.log(SAUNA))
    undone = await office.undo()
    assert await office.texts() == [{SAUNA}]
    await office.undo(undone)
    assert (await office.texts(), await office.entry(done.entry.id)) == ([], done.entry)
    past = await office.database.read(history.recent)
    assert [change.undone_by for change in past] == [None, 4, None, None]
    with pytest.raises(ConflictError, match="taken back by change 4"):
        await office.undo(undone)


async def test_an_attachment_that_adds_no_phrasing_can_be_undone(office):
    await office.link(await office.log("how much is it?"), "gym-cost")
    await office.undo()
    assert await office.texts() == [{"how much is it?"}]


async def test_a_removed_draft_comes_back_with_those_who_wait_for_it(office):
    done = await office.answer(await office.log(SAUNA), status=Status.DRAFT)
    await office.knowledge.commit(Change("me", "Remove", remove=(done.entry.id,)))
    assert await office.texts() == [{SAUNA}]
    await office.undo()
    assert await office.texts() == []
    assert await office.database.read(awaited_entries) == [done.entry.id]


async def test_undo_never_overrules_a_later_decision(office):
    asked = await office.log(SAUNA)
    dismissed = await office.dismiss(asked)
    await settling.reopen(office.knowledge, dismissed.group_id, "me")
    await office.link(asked, "gym-cost")
    with pytest.raises(ConflictError, match="later change"):
        await office.undo(dismissed.change)


async def test_a_sent_correction_is_in_the_history_and_stops_a_bare_undo(office):
    await office.ask("When is payday?")
    edit = await office.edit("payday", answer="On the 1st.")
    assert await notices.send_correction(office.knowledge, office.config, "payday", "me") == 1
    with pytest.raises(FaqtotumError, match=r"Send the correction of payday.*stay sent"):
        await office.undo()
    assert await office.undo(edit)
