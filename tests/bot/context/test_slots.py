import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.slots import f1
from bot.context.slots.crf import Gazetteer, SlotSpan, TaggedSentence, spans, train
from bot.context.slots.filling import value_for
from corpus.faq.entries import Entry, Slot, SlotValue


def entry(name, phrasings, *values):
    values = tuple(SlotValue(value, "A", tuple(aliases)) for value, *aliases in values)
    return Entry("e", phrasings, slot=Slot(name, values))


ADDRESS = entry(
    "office",
    ("What is the address of the {office} office?", "Where is the office in {office}?"),
    ["Berlin", "HQ"],
    ["New York", "NYC"],
    ["São Paulo"],
    ["東京"],
)
PRICE = entry("model", ("How much is the {model}?",), ["Pixel 9"], ["C"], ["C++"], ["3.1"])
PET = entry("pet", ("When do I vaccinate my {pet}?",), ["dog", "puppy"], ["ferrets"])
PHONE = entry("phone", ("How much is the {phone}?",), ["iPhone X"], ["Edge"], ["Edges"])
HEAD = entry("team", ("Who leads {team}?",), ["IT"], ["Sales"])


@pytest.mark.parametrize(
    ("asked", "text", "value"),
    [
        (ADDRESS, "where is the berlin office", "Berlin"),
        (ADDRESS, "address of HQ?", "Berlin"),
        (ADDRESS, "where is the main New York office", "New York"),
        (ADDRESS, "the address in nyc today", "New York"),
        (ADDRESS, "address of the sao paulo office", "São Paulo"),
        (ADDRESS, "Berlin's address", "Berlin"),
        (ADDRESS, "東京", "東京"),
        (PRICE, "how much is the C++", "C++"),
        (HEAD, "who leads IT?", "IT"),
        (PET, "when do I vaccinate my dogs", "dog"),
        (PET, "when do puppies get vaccinated", "dog"),
        (PET, "when do I vaccinate my ferret", "ferrets"),
        (PHONE, "how much is the Edges", "Edges"),
    ],
)
def test_a_value_or_alias_is_found(asked, text, value):
    assert value_for(asked, text) == (value, "")


@pytest.mark.parametrize(
    ("asked", "text", "unknown"),
    [
        (ADDRESS, "what is the address of the Tokyo office?", "Tokyo"),
        (ADDRESS, "where's our oslo office", "oslo"),
        (ADDRESS, "where is the office in San Francisco", "San Francisco"),
        (ADDRESS, "what is the address of the York office", "York"),
        (ADDRESS, "what is the address of the East Berlin office", "East Berlin"),
        (PRICE, "how much is the Pixel 9 Pro?", "Pixel 9 Pro"),
        (PRICE, "how much is the Pixel 8?", "Pixel 8"),
        (PRICE, "how much is the 3.11", "3.11"),
        (PHONE, "how much is the iPhone Xs", "iPhone Xs"),
    ],
)
def test_a_value_never_seen_is_found_and_taken_for_no_other(asked, text, unknown):
    assert value_for(asked, text) == ("", unknown)


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        (ADDRESS, "what is the address of the office?"),
        (ADDRESS, "where is the office located"),
        (ADDRESS, "the address of the Berlin and NYC offices"),
        (ADDRESS, "what is the address of the office that is not in Berlin"),
        (PRICE, "how much is the pixel 9 pro"),
        (HEAD, "who leads it?"),
        (Entry("plain", ("Why {braces}?",), "A"), "Why Berlin?"),
    ],
)
def test_no_value_is_assumed(asked, text):
    assert value_for(asked, text) == ("", "")


@given(st.text(max_size=40))
def test_any_text_gives_a_value_of_the_slot_or_a_piece_of_itself(text):
    value, unknown = value_for(ADDRESS, f"the office in {text}")
    assert value in ("", *(each.value for each in ADDRESS.slot.values))
    assert unknown in f"the office in {text}"


def test_spans_and_f1():
    assert spans(["I-a", "I-a", "O", "B-a", "B-a", "I-b"]) == [
        SlotSpan("a", 0, 2),
        SlotSpan("a", 3, 4),
        SlotSpan("a", 4, 5),
        SlotSpan("b", 5, 6),
    ]
    assert f1([["B-a", "I-a", "B-b"]], [["B-a", "O", "B-b"]]) == 0.5


def test_the_dictionary_prefers_the_longest_value():
    cities = Gazetteer([("city", ["New", "York"]), ("city", ["York"])])
    assert list(cities.find(["new", "york", "or", "YORK"])) == [
        SlotSpan("city", 0, 2),
        SlotSpan("city", 3, 4),
    ]


def test_extra_features_can_decide_a_tag():
    examples = [
        TaggedSentence(["x"], [tag], [[hint]]) for tag, hint in [("B-a", "yes"), ("O", "no")] * 5
    ]
    tagger = train(examples, Gazetteer())
    assert (tagger.tag(["x"], [["yes"]]), tagger.tag(["x"], [["no"]])) == (["B-a"], ["O"])
