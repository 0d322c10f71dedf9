"""Sheets as people and their spreadsheet programs leave them."""

from datetime import date

import pytest

from corpus.faq.entries import Status
from corpus.formats.source import FormatError
from tests.corpus.formats.samples import read


@pytest.mark.parametrize("cell", ["1/31/2030", "31/01/2030", "31.1.2030", "31-01-2030"])
def test_a_date_that_can_mean_only_one_day_is_read(cell):
    (entry,) = read("a.csv", f"question,answer,review_by\nWhy?,So,{cell}").faq.entries
    assert entry.review_by == date(2030, 1, 31)


@pytest.mark.parametrize("cell", ["2024-01-03", "1/3/2024", "2024-01-03 09:30:00"])
def test_a_date_under_published_is_a_yes_and_a_blank_is_a_no(cell):
    document = read("a.csv", f"Question,Answer,Published\nWhy?,Because,{cell}\nHow?,Thus,")
    assert [entry.status for entry in document.faq.entries] == [Status.LIVE, Status.DRAFT]


def test_an_answer_with_more_tags_than_any_could_need_is_refused_unparsed():
    with pytest.raises(FormatError, match="over 10,000 HTML tags"):
        read("a.csv", "question,answer\nWhy?," + "<p>" * 10_001)
