"""An import shows nothing to more people, unless its file asks for exactly that."""

import pytest

from corpus.faq.entries import OUTSIDERS, Entry, Status, Variant
from corpus.imports import summary

SHEET = "q,a\nLunch?,At noon\nBonus?,Ten percent\nExtra pay?,Ten percent"
RESTRICTIONS = [{"audiences": ("hr",)}, {"status": Status.DRAFT}, {"status": Status.OFF}]


def report(plan):
    return "\n".join(summary.warnings(plan))


@pytest.mark.parametrize("number", ["1", "Q1"])
async def test_a_reused_id_does_not_inherit_a_wider_audience(faq, number):
    await faq.take(f"id,q,a\n{number},Hours?,Nine to five\n2,Lunch?,At noon")
    await faq.edit(number, audiences=("public",))
    await faq.take(f"id,q,a\n{number},Door code?,It is 4711\n2,Lunch?,At noon")
    assert "It is 4711" in [entry.answer for entry in (await faq.entries()).values()]
    assert "It is 4711" not in await faq.readable(OUTSIDERS)


@pytest.mark.parametrize("restriction", RESTRICTIONS[:2])
@pytest.mark.parametrize(
    ("edition", "options"),
    [
        ("q,a\nLunch?,At noon\nHow big is it?,A tenth", {"replace_all": True}),
        ("q,a\nHow big is it?,A tenth", {"replace_all": True, "name": "new.csv"}),
        ("q,a,audience\nLunch?,At noon,\nHow big is it?,A tenth,members", {}),
        ("q,a\nLunch?,At noon\nBonus?,Ten percent\nExtra pay?,A tenth", {}),
        ("q,a\nLunch?,Noon; a tenth\nBonus?,Noon; a tenth\nExtra pay?,Noon; a tenth", {}),
        ("q,a,topic\nHow big is it?,Ten percent,pay", {"name": "other.csv"}),
        ("id,q,a\nrenamed,Bonus?,A tenth", {}),
    ],
    ids=["reworded", "all reworded", "kept", "split", "joined", "copied", "renamed"],
)
async def test_a_curators_restriction_follows_the_content(faq, restriction, edition, options):
    await faq.take(SHEET)
    await faq.edit("bonus", **restriction)
    plan = await faq.take(edition, **options)
    assert "“Bonus?”, which was" in report(plan)
    await faq.take(edition, **options)
    assert await faq.readable() <= {"At noon"}


async def test_new_rows_are_live_where_nothing_restricted_has_gone(faq):
    await faq.take(SHEET)
    await faq.edit("bonus", audiences=("hr",))
    await faq.take("q,a,audience\nRaises?,In spring,hr", "other.csv")
    await faq.take(f"{SHEET}\nDogs?,On Fridays", replace_all=True)
    assert await faq.readable() == {"At noon", "On Fridays"}


@pytest.mark.parametrize("restriction", RESTRICTIONS)
@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,q,a\nbonus,Bonus?,Ten percent"),
        ("a.csv", "id,q,a,audience,status\nbonus,Bonus?,Ten percent,members,live"),
        ("a.yaml", "- {id: bonus, question: Bonus, answer: Ten percent}"),
    ],
)
async def test_an_unchanged_file_lifts_no_restriction(faq, name, content, overwrite, restriction):
    await faq.take(content, name)
    await faq.edit("bonus", **restriction)
    for _ in range(2):
        await faq.take(content, name, overwrite=overwrite)
        assert not await faq.readable()


@pytest.mark.parametrize("replaced", [False, True])
async def test_what_was_restricted_and_then_removed_comes_back_as_a_draft(faq, replaced):
    await faq.take(SHEET)
    await faq.edit("bonus", audiences=("hr",))
    await (faq.take("q,a\nLunch?,At noon", replace_all=True) if replaced else faq.remove("bonus"))
    assert "brings back “Bonus?”" in report(await faq.take(SHEET, overwrite=True))
    assert (await faq.entries())["bonus"].status is Status.DRAFT


@pytest.mark.parametrize(("column", "cell"), [("audience", "hr"), ("status", "draft")])
async def test_a_deleted_cell_asks_for_nothing(faq, column, cell):
    await faq.take(f"q,a,{column}\nBonus?,Ten percent,{cell}")
    plan = await faq.take(f"q,a,{column}\nBonus?,Ten percent,")
    assert "does not ask to open it to all members" in report(plan)
    await faq.take(f"q,a,{column}\nBonus?,Ten percent,")
    assert (faq.change, await faq.readable()) == (None, set())
    await faq.take("q,a,audience,status\nBonus?,Ten percent,members,live")
    assert bool(await faq.readable()) is (column == "status")


async def test_a_requested_widening_is_made_and_spelled_out(faq):
    await faq.take("q,a,audience,status\nBonus?,Ten percent,hr,\nDogs?,On Fridays,,draft")
    plan = await faq.take("q,a,audience,status\nBonus?,Ten percent,public,\nDogs?,On Fridays,,live")
    assert report(plan).splitlines() == [
        "Entry 'bonus' was only for hr, and opens to anyone, guests included.",
        "Entry 'dogs' was a draft, and opens to all members.",
    ]
    assert await faq.readable() == {"Ten percent", "On Fridays"}


async def test_asking_for_one_widening_brings_no_other(faq):
    await faq.take("q,a,audience,status\nBonus?,Ten percent,members,draft")
    await faq.edit("bonus", audiences=("hr",))
    await faq.take("q,a,audience,status\nBonus?,Ten percent,members,live", overwrite=True)
    assert not await faq.readable()


async def test_a_variants_text_does_not_become_the_main_answer(faq):
    await faq.put(Entry("bonus", ("Bonus?",), variants=(Variant("hr", "Ten percent"),)))
    await faq.take("q,a\nBonus?,Ten percent")
    assert not await faq.readable()


async def test_a_file_that_differs_from_a_page_made_draft_stays_in_conflict(faq):
    await faq.put(Entry("dogs", ("Dogs?",), "On Fridays", status=Status.DRAFT))
    for _ in range(2):
        plan = await faq.take("q,a,status\nDogs?,On Fridays,live")
        assert [conflict.field for conflict in plan.conflicts] == ["status"]
