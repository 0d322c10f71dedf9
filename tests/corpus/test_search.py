from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.search import SearchIndex
from corpus.text import terms

TEXTS = ["How do I reset my password?", "How do I book a room?", "Where is the café?"]


def found(index, text, **options):
    return [hit.text for hit in index.search(text, **options)]


def test_stems_case_and_accents_do_not_matter():
    index = SearchIndex(TEXTS)
    assert found(index, "PASSWORDS") == [TEXTS[0]]
    assert found(index, "cafe") == [TEXTS[2]]


def test_the_best_text_comes_first():
    hits = SearchIndex(TEXTS).search("how can I book rooms")
    assert [hit.text for hit in hits] == [TEXTS[1], TEXTS[0]]
    assert hits[0].score > hits[1].score


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("パスワードを変更するには", "変更したい"),
        ("如何重置我的密码", "密码忘了"),
        ("เปลี่ยนรหัสผ่านอย่างไร", "ลืมรหัสผ่าน"),
        ("비밀번호를 바꾸고 싶어요", "비밀번호 변경"),
        ("पासवर्ड कैसे बदलें", "मेरा पासवर्ड"),
        ("Как сменить пароль", "ПАРОЛЬ"),
    ],
)
def test_other_scripts_are_searchable(stored, asked):
    assert found(SearchIndex([*TEXTS, stored]), asked) == [stored]


@pytest.mark.parametrize(
    "text", ['"room', "room AND", "NEAR(room", "room*\0", "terms: -room\ud800"]
)
def test_query_syntax_is_only_text(text):
    assert found(SearchIndex(TEXTS), text) == [TEXTS[1]]


def test_the_filter_applies_before_the_limit():
    index = SearchIndex([f"room {n}" for n in range(50)] + ["a room with a long description"])
    assert len(found(index, "room", limit=1, admits=lambda text: "long" in text)) == 1


def test_a_budget_drops_common_words_first():
    index = SearchIndex([f"common {n}" for n in range(50)] + ["rare"])
    assert found(index, "common rare", budget=10) == ["rare"]


def test_a_known_word_is_found_among_thousands_of_unknown_ones():
    text = " ".join(f"w{n}" for n in range(5000)) + " password"
    assert found(SearchIndex(TEXTS), text) == [TEXTS[0]]


def test_threads_share_an_index_while_others_are_derived_from_it():
    index = SearchIndex(TEXTS)

    def work(n):
        return found(SearchIndex([f"w{n}"], index), f"w{n} room"), found(index, f"w{n} room")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(40))) == [([f"w{n}"], [TEXTS[1]]) for n in range(40)]


SOME_TEXTS = st.lists(st.text('abc 密码é\0"', max_size=8), max_size=6)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SOME_TEXTS, SOME_TEXTS)
def test_an_updated_index_finds_what_a_new_one_does(before, after):
    updated, new = SearchIndex(after, SearchIndex(before)), SearchIndex(after)
    assert set(updated.vocabulary) == {term for text in after for term in terms(text)}
    for text in before + after:
        assert set(found(updated, text)) == set(found(new, text))
