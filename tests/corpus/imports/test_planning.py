from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import FaqtotumError
from corpus.faq.entries import Entry, Faq, FollowUp, Status, Vocabulary
from corpus.formats.export import export_faq
from corpus.formats.source import FormatError
from corpus.imports.field_merge import Conflict
from corpus.imports.past import ImportHistory
from corpus.imports.planning import plan_import
from tests.corpus.formats.samples import read


class StoredFaq:
    """An FAQ and its bases, kept as the store keeps them."""

    def __init__(self):
        self.entries, self.bases, self.vocabulary = {}, {}, Vocabulary()

    @property
    def faq(self):
        return Faq(tuple(self.entries.values()), self.vocabulary)

    def take(self, *contents, name="faq.csv", **options):
        documents = [read(name, content) for content in contents]
        plan = plan_import(documents, self.faq, ImportHistory(self.bases), **options)
        self.entries |= {e.id: e for e in (*plan.added, *(u.after for u in plan.updated))}
        for entry in plan.removed:
            del self.entries[entry.id]
        self.bases = {key: base for key, base in (self.bases | plan.bases).items() if base}
        self.vocabulary = plan.vocabulary or self.vocabulary
        return plan

    def edit(self, entry_id, **changes):
        self.entries[entry_id] = replace(self.entries[entry_id], **changes)

    def answers(self):
        return {key: entry.answer for key, entry in self.entries.items()}


@pytest.fixture
def stored():
    return StoredFaq()


rows = st.tuples(
    *map(
        st.sampled_from,
        (["A?", "B?", "C?", "a?"], ["Yes.", "One thing", "Other thing"], ["", "t", "u"]),
    )
)
tables = st.lists(rows, min_size=1, max_size=5).map(
    lambda r: "\n".join(["q,a,topic", *map(",".join, r)])
)


@given(tables, tables, st.booleans())
def test_importing_twice_changes_nothing(first, second, replace_all):
    stored = StoredFaq()
    stored.take(first)
    stored.take(second, replace_all=replace_all)
    again = stored.take(second, replace_all=replace_all)
    assert not any((again.added, again.updated, again.removed, again.bases, again.conflicts))


def test_without_ids_an_entry_is_known_by_its_phrasings_and_then_by_its_answer(stored):
    stored.take("q,a\nHow do I park?,In the garage\nWhen is lunch?,At noon sharp")
    stored.take("q,a\nWhen do we eat?,At noon sharp\nhow do I park?,On the roof")
    assert stored.answers() == {"how-do-i-park": "On the roof", "when-is-lunch": "At noon sharp"}
    assert stored.entries["when-is-lunch"].phrasings == ("When do we eat?", "When is lunch?")
    assert stored.entries["how-do-i-park"].phrasings == ("how do I park?",)


def test_the_same_question_under_another_topic_is_another_entry(stored):
    stored.take("q,a,topic\nHow much?,Five euros,tea")
    stored.take("q,a,topic\nHow much?,Nine euros,cake")
    stored.take("q,a,topic\nHow much?,Ten euros,cake\nHow much?,Six euros,tea")
    assert stored.answers() == {"how-much": "Six euros", "how-much-2": "Ten euros"}


def test_another_files_numbers_overwrite_nothing(stored):
    stored.take("id,q,a\n1,Tea?,In the pot\n2,Cake?,In the tin")
    stored.take("id,q,a,follow_ups\n1,Cars?,Downstairs,2\n2,Bikes?,Outside,")
    assert stored.answers() == {
        "1": "In the pot",
        "2": "In the tin",
        "cars": "Downstairs",
        "bikes": "Outside",
    }
    assert stored.entries["cars"].follow_ups == (FollowUp("bikes"),)
    stored.take("id,q,a\n1,Tea?,In the pot\n2,Buns?,On the tray")
    assert stored.entries["2"].question == "Buns?"


def test_renumbered_rows_keep_their_entries(stored):
    stored.take("id,q,a\n1,Tea?,In the pot\n2,Cake?,In the tin")
    stored.take("id,q,a\n1,Milk?,In the jug\n2,Tea?,In the urn\n3,Cake?,In the tin")
    assert stored.answers() == {"1": "In the urn", "2": "In the tin", "milk": "In the jug"}


def test_curators_work_survives_and_a_conflict_shows_until_it_is_settled(stored):
    stored.take("id,q,a,topic\na,One?,First,x\na,Uno?,First,x")
    stored.edit("a", phrasings=("One?", "Mine?"), answer="Curated", audiences=("hr",))
    assert not stored.take("id,q,a,topic\na,One?,First,x\na,Uno?,First,x").conflicts
    edition = "id,q,a,topic\na,One?,Second,y\na,Uno?,Second,y\na,Eins?,Second,y"
    for _ in range(2):
        assert stored.take(edition).conflicts == (Conflict("a", "answer", "Curated", "Second"),)
    assert stored.entries["a"] == Entry(
        "a", ("One?", "Mine?", "Eins?"), "Curated", "y", audiences=("hr",)
    )
    stored.take(edition, overwrite=True)
    entry = stored.entries["a"]
    assert (entry.answer, entry.audiences, "Mine?" in entry.phrasings) == ("Second", ("hr",), True)


def test_a_format_that_lacks_a_field_leaves_it_alone(stored):
    full = Entry("a", ("One?",), "First", "x", Status.DRAFT, ("hr",), owner="ops", keywords=("k",))
    stored.take(export_faq(Faq((full,)), ".yaml"), name="faq.yaml")
    stored.take("question,answer\nOne?,Second", replace_all=True)
    assert stored.entries["a"] == replace(full, answer="Second")
    stored.take(
        "- {id: a, question: One?, answer: Second}".replace("One?", "'One?'"), name="faq.yaml"
    )
    assert stored.entries["a"] == Entry("a", ("One?",), "Second", status=Status.DRAFT)


def test_only_replace_removes_and_never_a_curators_phrasing(stored):
    stored.take("id,q,a\na,One?,First\na,Uno?,First\nb,Two?,Second")
    stored.edit("a", phrasings=("One?", "Uno?", "Mine?"))
    assert not stored.take("id,q,a\na,One?,First").updated
    stored.take("id,q,a\na,One?,First", replace_all=True)
    assert stored.faq.entries == (Entry("a", ("One?", "Mine?"), "First"),)
    assert stored.take("id,q,a\nb,Two?,Second").added


def test_a_phrasing_moves_with_its_row(stored):
    stored.take("q,a\nOne?,First thing\nUno?,First thing\nTwo?,First thing")
    stored.take("q,a\nOne?,First thing\nUno?,First thing\nTwo?,Second thing")
    assert [entry.phrasings for entry in stored.faq.entries] == [("One?", "Uno?"), ("Two?",)]


def test_what_a_curator_removed_stays_removed(stored):
    stored.take("q,a\nOne?,First")
    del stored.entries["one"]
    plan = stored.take("q,a\nOne?,First")
    assert (plan.added, "--overwrite" in plan.notes[0]) == ((), True)
    assert stored.take("q,a\nOne?,First", overwrite=True).added


def test_new_template_code_never_reaches_a_live_entry(stored):
    def export(answer):
        return {"qna": [{"qid": "a", "q": ["Me?"], "a": answer, "clientFilterValues": "hr"}]}

    stored.take(export("You"), name="a.json")
    stored.edit("a", status=Status.LIVE, audiences=("hr",))
    assert not stored.take(export("You"), name="a.json").updated
    stored.take(export("{{name}}"), name="a.json")
    assert stored.entries["a"].status is Status.DRAFT


def test_an_export_restores_the_faq_exactly(stored):
    stored.take("id,q,a\na,One?,First\na,Uno?,First")
    backup = stored.faq
    stored.edit("a", phrasings=("Uno?", "Mine?"), answer="Oops", owner="x")
    stored.take("id,q,a\nb,Two?,Second")
    stored.take(export_faq(backup, ".yaml"), name="a.yaml", replace_all=True, overwrite=True)
    assert stored.faq == backup


def test_several_files(stored):
    stored.take("q,a\nWhy?,For tea", "q,a\nWhy?,For cake", "id,q,a\nwhy,How?,Thus")
    assert sorted(stored.answers().values()) == ["For cake", "For tea", "Thus"]
    assert stored.entries["why"].answer == "Thus"
    assert stored.take("q,a\nWhy?,For tea", "q,a\nWhy?,For cake").unchanged == 2
    with pytest.raises(FormatError, match="another entry with the id a"):
        stored.take("id,q,a\na,One?,First", "id,q,a\na,Two?,Second")


@pytest.mark.parametrize("text", ["q,a\nPark?,In the garage", "id,q,a\n1,Park?,In the garage"])
def test_a_file_named_twice_counts_once(stored, text):
    assert len(stored.take(text, text).added) == 1
    assert stored.take(text, text).unchanged == len(stored.entries) == 1


def test_entries_that_come_to_share_an_answer_both_get_it(stored):
    stored.take("q,a\nPark?,In the garage\nLunch?,At noon")
    for _ in range(2):
        stored.take("q,a\nPark?,Ask the desk\nLunch?,Ask the desk")
        assert stored.answers() == {"park": "Ask the desk", "lunch": "Ask the desk"}
        assert [entry.phrasings for entry in stored.entries.values()] == [("Park?",), ("Lunch?",)]


def test_a_reused_number_does_not_give_the_old_question_the_new_answer(stored):
    stored.take("id,q,a\n1,Park?,In the garage\n2,Wifi?,Use Guest")
    stored.edit("2", phrasings=("Wifi?", "Internet?"))
    plan = stored.take("id,q,a\n1,Park?,In the garage\n2,Dogs?,On Fridays")
    assert [entry.phrasings for entry in plan.added] == [("Dogs?",)]
    assert stored.answers()["2"] == "Use Guest"


def test_older_phrasings_of_a_rewritten_entry_are_pointed_out(stored):
    stored.take("id,q,a\na,Wifi?,Use Guest")
    assert stored.take("id,q,a\na,Dogs?,On Fridays").notes[0].endswith("still fit: a")


def test_twins_and_restricted_entries_are_pointed_out(stored):
    twins, restricted = stored.take(
        "q,a,audience\nWhy?,For tea,\nWhy?,For cake,\nPay?,Soon,HR"
    ).notes
    assert twins.endswith(": why, why-2")
    assert restricted.endswith(": pay")
    assert stored.entries["pay"].audiences == ("hr",)


def test_vocabulary_is_added_to(stored):
    stored.vocabulary = Vocabulary((("pc", "computer"),), ("lol",))
    stored.take("synonyms:\n- Computer, PC\n- [tea, chai]", name="a.yaml")
    assert stored.vocabulary == Vocabulary((("pc", "computer"), ("tea", "chai")), ("lol",))
    with pytest.raises(FaqtotumError, match="no entries"):
        stored.take("synonyms: [[a, b]]", name="a.yaml", replace_all=True)


def test_a_twin_under_a_new_id_is_pointed_out(stored):
    stored.take("q,a\nWhy?,For tea")
    assert stored.take("id,q,a\nreason,Why?,For tea").notes[0].endswith(": reason")
