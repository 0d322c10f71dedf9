"""Nothing that its file may keep from some people arrives live for all."""

import pytest

from corpus.faq.entries import Status
from tests.corpus.formats.samples import entries, read, workbook, zipped

LIVE, DRAFT = Status.LIVE, Status.DRAFT


def statuses(name, content):
    return [entry.status for entry in entries(name, content)]


@pytest.mark.parametrize(
    ("column", "cell", "audiences", "status"),
    [("audience", "managers", ("managers",), LIVE), ("status", "draft", ("members",), DRAFT)],
)
def test_a_later_row_that_leaves_access_blank_joins_its_entry(column, cell, audiences, status):
    (entry,) = entries("a.csv", f"q,a,{column}\nBonus?,Ten percent,{cell}\nExtra?,Ten percent,")
    assert (entry.audiences, entry.status, len(entry.phrasings)) == (audiences, status, 2)
    rows = f"q,a,value,{column}\nPay in {{city}}?,Ten,Oslo,{cell}\nPay in {{city}}?,Nine,Rome,"
    (entry,) = entries("a.csv", rows)
    assert (entry.audiences, entry.status, len(entry.slot.values)) == (audiences, status, 2)


def test_any_other_blank_row_with_a_restricted_answer_is_a_draft():
    rows = "q,a,topic,audience\nA?,Ten percent,x,\nB?,Ten percent,y,hr\nC?,Ten percent,z,members"
    document = read("a.csv", rows)
    assert [entry.status for entry in document.faq.entries] == [DRAFT, LIVE, LIVE]
    assert "line 3 has the same answer for fewer people" in document.notes[0]
    listed = "- {question: A, answer: Ten percent, audience: hr}\n- {q: B, a: Ten percent}"
    assert statuses("a.yaml", listed) == [LIVE, DRAFT]


@pytest.mark.parametrize(
    ("header", "closed", "open_"),
    [
        *[(name, "managers", "") for name in ("Access", "Restricted to", "Audiance", "Acess")],
        *[(name, "HR", "all") for name in ("Who can see", "userRole", "Zielgruppe", "Доступ")],
        *[(name, "x", "no") for name in ("Confidential", "Confidental", "HR only", "社外秘")],
        *[(name, "", "yes") for name in ("Approved", "Published", "Öffentlich", "is_public")],
        ("Visibilité", "cadres", "tous"),
        ("Stauts", "wip", "live"),
        ("Remarks", "Managers only", "Checked in May"),
    ],
)
def test_a_column_that_may_be_about_access_makes_drafts(header, closed, open_):
    document = read("a.csv", f"q,a,{header}\nBonus?,Ten percent,{closed}\nLunch?,At noon,{open_}")
    assert [entry.status for entry in document.faq.entries] == [DRAFT, LIVE]
    assert f"its “{header}”" in document.notes[0]


def test_other_columns_make_no_drafts():
    names = "Note,Author,Tag,Start,Rules,Intent,Action,Internal notes,Published at,Approved by"
    assert statuses("a.csv", f"q,a,{names}\nWhy?,So it is{',abc' * 10}") == [LIVE]


def test_one_row_holds_back_its_whole_entry():
    assert statuses("a.csv", "q,a,Access\nA?,Ten percent,\nB?,Ten percent,hr") == [DRAFT]


PAIR = {"question": "Why?", "answer": "So it is"}
AZURE = {"id": 1, "questions": ["Why?"], "answer": "So it is"}
INTENT = {"name": "why", "userSays": [{"data": [{"text": "Why?"}]}]}
INTENT["responses"] = [{"messages": [{"type": "0", "speech": "So it is"}]}]
RASA = "nlu:\n- {intent: a, examples: [Why], %s}\nresponses:\n  utter_a: [{text: So, %s}]"
QUESTION = {"@type": "Question", "name": "Why?", "acceptedAnswer": {"text": "So it is"}}
FILES = {
    "key.json": [PAIR | {"internal": True}],
    "nested.json": [PAIR | {"meta": {"permissions": [{"group": "hr"}]}}],
    "parent.json": [{"category": "Pay", "visibility": "hr", "faqs": [PAIR]}],
    "sheet.xlsx": workbook({"Confidential": [["Q", "A"], ["Why?", "So it is"]]}),
    "azure.tsv": "Question\tAnswer\tQnaId\tAccess\nWhy?\tSo it is\t1\thr",
    "azure.json": {"qnaList": [AZURE | {"metadata": [{"name": "zugriff", "value": "hr"}]}]},
    "filter.qna": "# ? Why?\n**Filters:**\n- audiance = hr\n```\nSo it is\n```",
    "qnabot.json": {"qna": [{"qid": "a", "q": ["Why?"], "a": "So", "tags": ["internal"]}]},
    "qnabot.csv": "qid,question1,answer,Restricted\na,Why?,So it is,yes",
    "botpress.json": [{"data": {"questions": ["Why?"], "answers": ["So"], "roles": ["hr"]}}],
    "dialogflow.json": INTENT | {"private": True},
    "intent.yml": RASA % ("metadata: {audience: hr}", ""),
    "response.yml": RASA % ("", "metadata: {audience: hr}"),
    "chatterbot.yml": "access: hr\nconversations:\n- [Why, So it is]",
    "schema.json": {"@context": "x", "audience": {"name": "hr"}, "mainEntity": [QUESTION]},
    "front.md": "---\ndraft: true\n---\n## Why is it?\n\nSo it is",
    "labels.md": "---\npublished: false\n---\nQ: Why?\nA: So it is",
    "table.html": "<table><tr><td>Q<td>A<td>Access<tr><td>Why?<td>So it is<td>hr</table>",
    "script.xml": "<SCRIPT><KEYWORD>why</KEYWORD><ANSWER>So</ANSWER><ROLE>hr</ROLE></SCRIPT>",
    "rule.txt": "<Rule_1>\ns: Why?\naudience: hr\nr: So it is",
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_heeds_what_may_be_about_access(name):
    assert statuses(name, FILES[name]) == [DRAFT]


def test_one_page_of_a_folder_holds_back_no_other():
    pages = {"a.md": FILES["front.md"], "b.csv": "q,a\nHow?,Like this"}
    assert statuses("faq.zip", zipped(pages)) == [DRAFT, LIVE]


@pytest.mark.parametrize(
    ("body", "published", "withheld"),
    [
        ("body", {"draft": False, "permission_group_id": 4}, {"draft": True}),
        ("body", {"user_segment_id": None}, {"user_segment_id": 12}),
        ("body", {"user_segment_ids": []}, {"user_segment_ids": [12]}),
        ("body", {"state": "published", "description": "In short"}, {"state": "draft"}),
        ("description", {"status": 2, "folder_id": 1}, {"status": 1, "folder_id": 1}),
    ],
)
def test_help_desks_drafts_and_segments_stay_back(body, published, withheld):
    first = {"id": 1, "title": "Lunch?", body: "<p>At noon</p>"} | published
    second = {"id": 2, "title": "Bonus?", body: "<p>Ten percent</p>"} | withheld
    found = entries("a.json", {"articles": [first, second], "count": 2})
    assert [(e.answer, e.status) for e in found] == [("At noon", LIVE), ("Ten percent", DRAFT)]


@pytest.mark.parametrize(
    ("header", "retired", "in_use"),
    [
        *[(name, "yes", "no") for name in ("Obsolete", "Retired?", "isExpired", "Deprecated")],
        *[(name, "x", "") for name in ("Do not use", "Out of date", "Veraltet", "Depricated")],
        *[(name, "2020-01-31", "") for name in ("Retired on", "deleted_at", "Date archived")],
        *[(name, "no", "yes") for name in ("Current", "Still valid?", "In use", "Up to date")],
        *[(name, "2020-01-31", "2999-01-31") for name in ("Expires", "Expiry date", "Valid until")],
        *[("Remarks", words, "Ask Ann") for words in ("OBSOLETE", "Don't use!", "no longer valid")],
        ("Expiration", "last spring", "never"),
        ("Deprecated for", "all", ""),
        ("Superseded by", "12", "n/a"),
    ],
)
def test_a_row_that_is_marked_as_retired_is_a_draft(header, retired, in_use):
    document = read("a.csv", f"q,a,{header}\nFax?,Room 4,{retired}\nLunch?,At noon,{in_use}")
    assert [entry.status for entry in document.faq.entries] == [DRAFT, LIVE]
    assert f"its “{header}”" in document.notes[0]
    assert "out of use" in document.notes[0]


@pytest.mark.parametrize(
    ("header", "harmless", "closed"),
    [
        ("Public holiday", "Easter", "HR only"),
        ("Public holidays", "no", "confidential"),
        ("Access link", "https://example.com/door", "managers"),
        ("Current owner", "Ann", "draft"),
        ("Retirement plan", "Gold", "obsolete"),
        ("outdated_locales", "de", "internal"),
    ],
)
def test_under_a_harmless_header_only_the_cell_makes_a_draft(header, harmless, closed):
    rows = f"q,a,{header}\nA?,First thing,{harmless}\nB?,Second thing,\nC?,Third thing,{closed}"
    assert statuses("a.csv", rows) == [LIVE, LIVE, DRAFT]
