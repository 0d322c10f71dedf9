from dataclasses import replace

import pytest

from bot.responder.callback_data import ButtonKind
from bot.review import impact, impact_scope, settling
from bot.review.impact import AnswerChange
from bot.review.settling import Selection
from corpus.changes import history
from corpus.changes.commits import Change
from corpus.errors import ConflictError, FaqtotumError
from corpus.faq.entries import Entry, Status
from corpus.questions.records import ReviewStatus

SAUNA = "Is there a sauna?"


async def test_an_answered_group_is_answered_and_undo_brings_it_back(office):
    asked = await office.log(SAUNA)
    await office.log("do we have a sauna")
    [group] = await office.groups()
    done = await office.answer(asked)
    assert (done.questions, await office.groups()) == (2, ())
    assert (await office.ask("do we have a sauna")).entry_id == done.entry.id

    await office.knowledge.commit(await office.database.read(history.reversal, "me", done.change))
    assert await office.groups() == (group,)
    assert await impact.check_corrections(office.knowledge) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "how much is it?"},
        {"text": "and in Lisbon?", "understood": "Is there a sauna in Lisbon?"},
        {"text": "why is my token [masked] refused"},
        {"text": "a very long story " * 30},
    ],
)
async def test_a_wording_that_cannot_stand_alone_is_settled_but_no_phrasing(office, fields):
    asked = await office.log(**fields)
    with pytest.raises(FaqtotumError, match="Write the entry's question"):
        await office.answer(asked)
    done = await office.link(asked, "gym-cost")
    assert (done.added, await office.groups()) == ((), ())


async def test_unticked_and_unseen_wordings_stay_open(office):
    for text in (SAUNA, "do we have a sauna"):
        await office.log(text)
    [group] = await office.groups()
    await office.log("is there a sauna here")
    selection = Selection(group.id, [a.key for a in group.wordings if a.text == SAUNA])
    plan = await settling.plan_link(office.knowledge, selection, "gym-cost", "me")
    assert (await settling.settle(office.knowledge, office.config, plan)).added == (SAUNA,)
    await settling.dismiss(
        office.knowledge, Selection(group.id, [a.key for a in group.wordings]), "me"
    )
    assert await office.texts() == [{"is there a sauna here"}]
    assert await office.texts(ReviewStatus.DISMISSED) == [{"do we have a sauna"}]


async def test_a_conflict_changes_neither_the_faq_nor_the_queue(office):
    selection = await office.selection(await office.log(SAUNA))
    link = await settling.plan_link(office.knowledge, selection, "gym-cost", "me")
    new = await settling.plan_answer(office.knowledge, selection, Entry("s", (), "Yes."), "you")
    await office.edit("gym-cost", answer="Free.")
    with pytest.raises(ConflictError):
        await settling.settle(office.knowledge, office.config, link)
    assert await office.texts() == [{SAUNA}]

    await settling.dismiss(office.knowledge, selection, "me")
    with pytest.raises(ConflictError):
        await settling.settle(office.knowledge, office.config, new)
    assert "s" not in (await office.knowledge.catalog()).stored


async def test_a_voted_down_phrasing_moves_and_is_kept_as_a_test(office):
    asked = await office.ask("When do we get our salary?")
    await office.press(ButtonKind.DOWN, asked)
    await office.link(asked, "bands")
    assert (await office.entry("payday")).phrasings == ("When is payday?",)
    assert [trial.passed for trial in await impact.check_corrections(office.knowledge)] == [True]

    await office.edit("bands", phrasings=("What are the salary bands?",))
    await office.edit("payday", phrasings=("When is payday?", asked.text))
    [trial] = await impact.check_corrections(office.knowledge)
    assert (trial.expected, trial.got, trial.passed) == ("bands", "payday", False)


async def test_the_preview_shows_gains_and_losses_and_saves_nothing(office):
    await office.log(SAUNA)
    await office.log("Can I bring my dog to work?")
    for text in ("When is payday?", "Where can I park?", "How do I reset my password?"):
        await office.press(ButtonKind.UP, await office.ask(text))
    before = await office.knowledge.catalog()
    put = (
        Entry("sauna", (SAUNA,), "Yes."),
        replace(await office.entry("payday"), status=Status.OFF),
        replace(await office.entry("parking-cost"), answer="Free."),
    )
    found = await impact.preview(office.knowledge, Change("me", "Try", put))
    assert [(shift.text, shift.after) for shift in found.answered] == [(SAUNA, "sauna")]
    assert found.changed == (AnswerChange("When is payday?", 1, "payday", ""),)
    assert [shift.text for shift in found.reworded] == ["Where can I park?"]
    assert await office.knowledge.catalog() == before


async def test_in_a_large_log_the_preview_asks_the_nearest(office, monkeypatch):
    monkeypatch.setattr(impact, "UNAFFECTED", 1)
    monkeypatch.setattr(impact_scope, "GROUPS", 3)
    for text in (SAUNA, "Can I bring my dog?", "Who is the CEO?", "Any coffee?", "Is it raining?"):
        await office.log(text)
    found = await impact.preview(
        office.knowledge, Change("me", "Try", (Entry("s", (SAUNA,), "Y"),))
    )
    assert (found.tried, [shift.text for shift in found.answered]) == (2, [SAUNA])


async def test_an_entrys_confirmed_answers_are_all_tried_however_old(office, monkeypatch):
    monkeypatch.setattr(impact, "UNAFFECTED", 0)
    monkeypatch.setattr(impact_scope, "_READ", 1)
    for text in ("When is payday?", "How do I reset my password?"):
        await office.press(ButtonKind.UP, await office.ask(text))
    found = await impact.preview(office.knowledge, Change("me", "Try", remove=("payday",)))
    assert (found.tried, found.changed) == (1, (AnswerChange("When is payday?", 1, "payday", ""),))


async def test_a_rule_is_tried_on_questions_that_are_far_from_its_entry(office, monkeypatch):
    monkeypatch.setattr(impact, "UNAFFECTED", 1)
    for text in ("When is the party?", "Who pays for lunch?", "Does Zorblax bite?"):
        await office.log(text)
    ruled = replace(await office.entry("payday"), patterns=("* zorblax *",))
    found = await impact.preview(office.knowledge, Change("me", "Try", (ruled,)))
    assert [shift.text for shift in found.answered] == ["Does Zorblax bite?"]


@pytest.mark.parametrize("status", [Status.DRAFT, Status.LIVE])
async def test_removing_an_entry_reopens_its_questions(office, status):
    done = await office.answer(await office.log(SAUNA), status=status)
    assert await office.texts() == []
    await office.knowledge.commit(Change("me", "Remove", remove=(done.entry.id,)))
    assert await office.texts() == [{SAUNA}]


async def test_a_follow_up_becomes_neither_a_phrasing_nor_a_test(office):
    asked = await office.log("who built it?", understood="who built the payroll system?")
    await office.link(asked, "payday")
    assert await impact.check_corrections(office.knowledge) == []
