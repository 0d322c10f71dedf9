from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from corpus.faq.entries import Entry, Slot, SlotValue, Variant
from corpus.faq.three_way_merge import merge_entries

BASE = Entry("e", ("One?", "Two?"), "First.\n\nSecond.\n\nThird.")


def merged(mine, theirs, base=BASE):
    return merge_entries(base, replace(base, **mine), replace(base, **theirs))


def test_phrasings_added_and_removed_on_either_side_count():
    found = merged({"phrasings": ("One?", "Two?", "Mine?")}, {"phrasings": ("New?", "One?")})
    assert found.phrasings == ("New?", "One?", "Mine?")


def test_different_variants_and_values_are_both_kept():
    base = replace(BASE, slot=Slot("office", (SlotValue("Oslo", "A"), SlotValue("Rome", "B"))))
    mine = {"slot": Slot("office", (SlotValue("Oslo", "a"), SlotValue("Rome", "B")))}
    theirs = {"slot": Slot("office", (SlotValue("Oslo", "A"), SlotValue("Rome", "b")))}
    one, other = Variant("hr", "1"), Variant("it", "2")
    found = merged(mine | {"variants": (one,)}, theirs | {"variants": (other,)}, base)
    assert ([v.answer for v in found.slot.values], set(found.variants)) == (
        ["a", "b"],
        {one, other},
    )


def test_the_same_paragraph_is_mine_and_additions_at_one_place_are_both_kept():
    mine = {"answer": "Mine.\n\nSecond.\n\nThird.\n\nMy end."}
    theirs = {"answer": "Theirs.\n\nSecond.\n\nThird.\n\nTheir end."}
    assert merged(mine, theirs).answer == "Mine.\n\nSecond.\n\nThird.\n\nTheir end.\n\nMy end."


@given(st.lists(st.sampled_from(["mine", "theirs", "nobody"]), min_size=1, max_size=8))
def test_edits_to_different_paragraphs_are_all_kept(editors):
    def answer(*by):
        return "\n\n".join(f"{n} {who if who in by else 'old'}" for n, who in enumerate(editors))

    base = replace(BASE, answer=answer())
    found = merged({"answer": answer("mine")}, {"answer": answer("theirs")}, base)
    assert found.answer == answer("mine", "theirs")
