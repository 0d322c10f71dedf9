from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.changes import commits, consequences, edits
from corpus.changes.commits import Change
from corpus.errors import AccessError
from corpus.faq.access import held_back, widening
from corpus.faq.entries import INSIDERS, OUTSIDERS, Entry, Status, Variant

NAMES = ("public", "members", "managers", "hr")
PEOPLE = (OUTSIDERS, INSIDERS, INSIDERS | {"managers"}, INSIDERS | {"hr"})
BANDS = Entry("bands", ("What are the bands?",), "A to F.", audiences=("managers",))
WIFI = Entry(
    "wifi",
    ("Which wifi?",),
    "Staff.",
    audiences=("public",),
    variants=(Variant("public", "Guest."),),
)

texts = st.sampled_from("abcd")
entries = st.builds(
    Entry,
    id=st.just("e"),
    phrasings=st.just(("Q?",)),
    answer=texts | st.just(""),
    status=st.sampled_from(Status),
    audiences=st.sets(st.sampled_from(NAMES), min_size=1).map(tuple),
    variants=st.lists(st.builds(Variant, st.sampled_from(NAMES), texts), max_size=2).map(tuple),
)


def gets(entry, person):
    return entry.status is Status.LIVE and entry.is_for(person)


@given(entries, entries)
def test_whoever_comes_to_get_an_answer_makes_a_widening_and_holding_back_ends_it(before, after):
    if any(gets(after, person) and not gets(before, person) for person in PEOPLE):
        assert widening(before, after)
    assert widening(before, before) is None
    assert widening(before, held_back(before, after)) is None


def test_a_text_that_moves_to_more_readers_widens_and_a_rewrite_does_not():
    bonus = Entry("bonus", ("Bonus?",), "Ask.", variants=(Variant("managers", "20%."),))
    assert widening(bonus, replace(bonus, answer="20%.", variants=())).audiences == ("members",)
    assert widening(bonus, replace(bonus, variants=(Variant("hr", "20%."),))).audiences == ("hr",)
    assert widening(bonus, replace(bonus, answer="Ask HR.", variants=())) is None
    assert widening(WIFI, replace(WIFI, variants=())).audiences == ("public",)


def test_an_answer_for_the_public_leaves_members_the_main_one():
    assert (WIFI.variant_for(OUTSIDERS).answer, WIFI.variant_for(INSIDERS)) == ("Guest.", None)
    assert not WIFI.may_read(OUTSIDERS, None)
    assert replace(WIFI, answer="").variant_for(INSIDERS).answer == "Guest."


async def test_the_store_refuses_a_widening_that_nobody_asked_for(database):
    await database.write(commits.commit, Change("me", "Add", (BANDS,)))
    opened = Change("me", "Open", (replace(BANDS, audiences=("members",)),))
    with pytest.raises(AccessError, match="was only for managers, and opens to all members"):
        await database.write(commits.commit, opened)
    assert await database.write(commits.commit, replace(opened, widens={"bands"})) == 2


async def test_asking_to_publish_is_not_asking_for_another_audience(database):
    await database.write(
        commits.commit, Change("me", "Add", (replace(BANDS, status=Status.DRAFT),))
    )
    for status in ("live", "draft"):
        opened = replace(BANDS, audiences=("members",), status=Status(status))
        with pytest.raises(AccessError, match="all members"):
            await database.read(edits.edit, "me", opened, 1, asked=["status"])
    change = await database.read(edits.edit, "me", BANDS, 1, asked=["status"])
    found = await database.read(consequences.of, change)
    assert found.lines == ["Entry 'bands' was a draft, and opens to managers."]


async def test_an_answer_that_nobody_would_get_is_pointed_out(database):
    change = await database.read(edits.add, "me", replace(WIFI, audiences=("members",)))
    [line] = (await database.read(consequences.of, change)).lines
    assert "nobody gets its answer for public" in line
