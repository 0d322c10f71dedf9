"""Plain text as Markdown: what is stored, and what readers get."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.markup.spans import from_markdown, plain
from corpus.markdown.plain_text import escape, from_plain
from tests.plain_texts import AWKWARD, PIECES, plain_texts


def shown(markdown):
    return plain(from_markdown(markdown))


@pytest.mark.parametrize("text", AWKWARD)
def test_what_only_looks_like_markup_is_shown_as_written(text):
    assert shown(from_plain(text)) == text


@settings(max_examples=500)
@given(plain_texts())
def test_any_plain_text_is_shown_as_written(text):
    assert shown(from_plain(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "Call **before 9**, ~~not after~~, or run `a_*b*_\\` and see [the wiki](wiki.example.com).",
        "Steps:\n1. Open it\n   - left\n   - right\n2. Close it\n\n* one\n* two",
        "Run:\n```sh\n  rm *.tmp __x__\n\n\n# done\n```\nThen wait.",
        "Ask <@U0LEGAL001> in <#C4ABCDEFG> or see <https://example.org/a_b_|Pay *now*>.",
        "![The map](https://example.org/map_(new).png) or <https://example.org>",
        # Nothing here would be read as markup.
        "Two-factor in 3.11 (R&D) costs 2 * 3 = 6, *.docx, snake_case_name, #help, a < b > c.",
        "C:\\Users\\you, [optional], <your name>, ~5 min | 50% https://example.org/__a__/*b*/c.",
    ],
)
def test_unmistakable_markup_and_harmless_punctuation_are_stored_as_written(text):
    assert from_plain(text) == text


def test_what_cannot_be_seen_is_dropped():
    assert from_plain(" one  \r\ntwo\x0bthree\x00\n\n\n\nfour\n") == "one\ntwo\nthree\n\nfour"


def test_text_inside_markup_is_still_literal():
    assert shown(from_plain("**__init__.py** [a*b*c](https://example.org)")) == "__init__.py a*b*c"


@given(st.lists(st.sampled_from([*PIECES, "**a**", " `b` ", "[c](d.org)", "<@U0AB>"])).map("".join))
def test_escaped_text_stays_the_same_wherever_it_is_put(text):
    line, escaped = " ".join(text.split()), escape(text)
    assert shown(escaped) == line
    assert shown(f"1. **a {escaped} b** {escaped} c") == f"1. a {line} b {line} c"


def test_escaping_leaves_ordinary_punctuation_readable():
    assert escape("two-factor in 3.11, R&D") == "two-factor in 3.11, R&D"
