from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.replies import escape_markdown


@given(st.text("ab1 -+.)*_`[]<>&#~|\\!=", min_size=1).filter(str.strip))
def test_an_escaped_title_stays_the_same_text_in_a_list(text):
    tokens = MarkdownIt().enable("strikethrough").parse(f"1. {escape_markdown(text)}")
    assert len(tokens) == 7  # a list, its item and a paragraph around the text
    assert [(part.type, part.content) for part in tokens[3].children] == [
        ("text", " ".join(text.split()))
    ]


def test_ordinary_punctuation_is_left_readable():
    assert escape_markdown("two-factor in 3.11") == "two-factor in 3.11"
