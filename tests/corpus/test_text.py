import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.context.slots import crf
from corpus.text import fold, normalized


@given(st.text(max_size=29))
def test_ordinary_text_is_normalized_as_unicode_says(text):
    assert normalized("NFKC", text) == unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73", "\uff9e\u0301"])
@pytest.mark.parametrize("function", [fold, crf._plain])
def test_no_long_run_of_marks_is_sorted_at_once(monkeypatch, marks, function):
    lengths, normalize = [], unicodedata.normalize

    def watched(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    with monkeypatch.context() as patch:
        patch.setattr(unicodedata, "normalize", watched)
        assert function(f"X{marks * 2000}Y").endswith("y")
    assert max(lengths) <= 31
