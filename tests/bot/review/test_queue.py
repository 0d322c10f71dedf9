import asyncio
import time
from dataclasses import replace

import pytest

from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.review import clustering, queue, settling
from corpus import retention
from corpus.changes.commits import Change
from corpus.db.schema.review import centres
from corpus.errors import NotFoundError
from corpus.questions import log
from corpus.questions.records import Feedback, ReviewStatus
from corpus.review import assignments, labels
from corpus.review.assignments import Placement

SAUNA = ("Is there a sauna?", "do we have a sauna", "is there a sauna in the building?")
DOG = "Can I bring my dog to work?"


async def test_paraphrases_form_a_group_that_keeps_its_id(office):
    await office.log(SAUNA[0])
    [first] = await office.groups()
    await office.log(DOG)
    for number, text in enumerate((*SAUNA[1:], "is there a SAUNA?")):
        await office.log(text, f"U{number}")
        sauna, dog = await office.groups()
    assert (sauna.id, sauna.count, sauna.people) == (first.id, 4, 3)
    assert [wording.count for wording in sauna.wordings] == [2, 1, 1]
    assert dog.title == DOG


async def test_rank_goes_by_different_people_and_recency(office):
    for _ in range(6):
        await office.log(DOG, "U1")
    for person in ("U1", "U2", "U3"):
        await office.log(SAUNA[0], person)
        await office.log("Where is the first aid kit?", person, days_ago=60)
    assert await office.texts() == [{SAUNA[0]}, {DOG}, {"Where is the first aid kit?"}]


async def test_a_group_shows_the_turn_before_and_the_nearest_entries(office):
    before = await office.log("Is there a gym?", review=ReviewStatus.NONE)
    asked = await office.log("which day is payday", previous_id=before.id)
    group = await queue.group(
        office.knowledge, (await office.selection(asked)).group_id, nearest=True
    )
    assert group.wordings[0].before == "Is there a gym?"
    assert group.nearest[0].entry.id == "payday"


async def test_a_page_samples_large_groups_and_counts_them_whole(office):
    for number in range(5):
        await office.log(DOG, f"U{number}")
    await office.log(SAUNA[0])
    page = await queue.page(office.knowledge, limit=1, sample=2)
    assert (page.total, page.groups[0].count, page.groups[0].wordings[0].count) == (2, 5, 2)


async def test_a_pick_turns_a_gap_into_a_suggestion(office):
    asked = await office.log("when does the money arrive")
    assert len(await office.groups()) == 1
    picked = replace(
        asked, feedback=Feedback.PICKED, review=ReviewStatus.SUGGESTED, entry_id="payday"
    )
    await office.database.write(log.amend, [picked])
    assert await office.groups() == ()
    assert [group.entry_id for group in await office.groups(ReviewStatus.SUGGESTED)] == ["payday"]
    assert asked.text not in (await office.entry("payday")).phrasings

    await office.knowledge.commit(Change("me", "Remove", remove=("payday",)))
    assert await office.groups(ReviewStatus.SUGGESTED) == ()


async def test_a_vote_during_grouping_is_not_overwritten(office):
    asked = await office.log(DOG)
    [seen] = await office.database.read(assignments.unfiled, 10)
    await office.database.write(log.amend, [replace(asked, review=ReviewStatus.NONE)])
    assert not await office.database.write(
        assignments.file, [Placement(seen, ReviewStatus.OPEN, None, None)]
    )
    assert await office.groups() == ()


async def test_erasure_takes_the_centre_at_once_and_the_counts_follow(office):
    await office.log(SAUNA[0], "U1")
    await office.log(SAUNA[1], "U2")
    [group] = await office.groups()
    await office.database.write(retention.erase_person, "slack", "U1")
    assert await office.database.read(lambda c: c.execute(centres.select()).all()) == []
    await office.log(SAUNA[2], "U3")
    assert [(g.id, g.count, g.people) for g in await office.groups()] == [(group.id, 2, 2)]

    await office.database.write(retention.expire, time.time() + 60)
    await office.log(DOG)
    with pytest.raises(NotFoundError):
        await queue.group(office.knowledge, group.id)


async def test_two_processes_group_each_question_once(office, monkeypatch):
    monkeypatch.setattr(clustering, "BATCH", 4)
    for number in range(18):
        await office.log((DOG, *SAUNA)[number % 4], f"U{number}")
    other = KnowledgeBase(office.database, MatcherOptions())
    await asyncio.gather(queue.update_groups(other), queue.update_groups(office.knowledge))
    assert [group.count for group in await office.groups()] == [13, 5]


async def test_grouping_needs_no_encoder_and_survives_a_change_of_matcher(office):
    await office.log(SAUNA[0])
    [group] = await office.groups()
    office.knowledge = KnowledgeBase(office.database, MatcherOptions("fts", "no/such-encoder"))
    for text in ("is there a saunna", DOG, "Где парковка?", "где парковка", "🙂", "x" * 40_000):
        await office.log(text)
    grouped = {found.id: found.count for found in await office.groups()}
    assert grouped[group.id] == 2
    assert sorted(grouped.values()) == [1, 1, 1, 2, 2]


async def test_a_dismissed_question_stays_dismissed_and_its_neighbours_do_not(office):
    for text in ("Is there a sauna on floor 2?", "Is the canteen open on Friday?"):
        await office.dismiss(await office.log(text))
    for text in ("is there a SAUNA on floor 2", "On Friday, is the canteen open?"):
        await office.log(text)
    assert await office.groups() == ()
    others = {
        "Is there a sauna on floor 3?",
        "Is there a shower on floor 2?",
        "Is the canteen open on Monday?",
        "Is the canteen not open on Friday?",
    }
    for text in others:
        await office.log(text)
    assert set().union(*await office.texts()) == others

    dismissed = (await office.groups(ReviewStatus.DISMISSED))[0]
    assert await settling.reopen(office.knowledge, dismissed.id, "me") == (4, 2)
    assert dismissed.id in [group.id for group in await office.groups()]


async def test_a_refused_suggestion_is_not_made_again_and_hides_no_gap(office):
    suggested = {"review": ReviewStatus.SUGGESTED, "entry_id": "payday"}
    await office.dismiss(await office.log(DOG, **suggested))
    await office.log(DOG, **suggested)
    await office.log(DOG)
    assert (await office.texts(ReviewStatus.SUGGESTED), await office.texts()) == ([], [{DOG}])


async def test_a_confirmed_answer_is_encoded_once_for_all_previews(office):
    await office.log(DOG, review=ReviewStatus.NONE, feedback=Feedback.HELPFUL, entry_id="payday")
    await queue.update_groups(office.knowledge)
    [example] = await office.database.read(labels.confirmed, 10)
    assert len(example.vector) == 768


async def test_a_small_offices_different_questions_stay_apart(office):
    texts = (
        *("Is there a sauna?", "Is there a gym?", "Is there a shower?", "Is there a lift?"),
        *("Where is the first aid kit?", "Where is the fire extinguisher?"),
        *("What is the dress code policy?", "What is the travel policy?"),
    )
    for text in texts:
        await office.log(text)
    assert len(await office.groups()) == len(texts)
