"""What the editor's box shows of an answer, and what is stored after an edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.markup.spans import from_markdown, plain
from adapters.web.answer_text import editable, edited
from corpus.markdown.plain_text import from_plain
from tests.adapters.web.site import IMPORTED
from tests.plain_texts import AWKWARD, PIECES, plain_texts


@given(plain_texts() | st.sampled_from(AWKWARD))
def test_the_box_shows_what_was_typed(text):
    assert editable(edited("", text)) == text


@given(st.lists(st.sampled_from([*PIECES, "\r\n", " *a* ", "\n# ", "```"])).map("".join))
def test_an_answer_that_is_left_alone_stays_byte_for_byte(markdown):
    assert edited(markdown, editable(markdown).replace("\n", "\r\n")) == markdown


def test_an_imported_answer_is_shown_without_its_escapes():
    shown = editable(IMPORTED)
    assert r"in \\files01\_team," in shown
    assert "> Mind the *.tmp files & `a\\_b`." in shown


@pytest.mark.parametrize("word", ["Shares", "Open", "your", "team", "it", "Mind", "use", "one"])
def test_changing_one_word_changes_nothing_else(word):
    assert edited(IMPORTED, editable(IMPORTED).replace(word, "new")) == IMPORTED.replace(
        word, "new"
    )


@pytest.mark.parametrize("word", ["folder", "use", "Mind"])
@pytest.mark.parametrize("typed", [r"\\files01\team", "__init__.py", "a*b*c"])
def test_what_is_typed_into_an_imported_answer_is_plain_text(word, typed):
    saved = edited(IMPORTED, editable(IMPORTED).replace(word, typed))
    assert plain(from_markdown(saved)) == plain(from_markdown(IMPORTED)).replace(word, typed)


def test_bold_links_and_lists_can_be_added():
    more = "\n\n- **Call** us\n- See [the wiki](wiki.example.com)"
    assert edited(IMPORTED, editable(IMPORTED) + more) == IMPORTED + more
    assert edited(from_plain("a*b*c"), "a*b*c" + more) == r"a\*b\*c" + more
