"""What a file does not declare to be Markdown is shown as it is written."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from corpus.formats.export import delimited
from corpus.formats.source import FormatError
from tests.corpus.formats.samples import entries, read, workbook

WRITTEN = (
    r"Open \\files01\team\_templates or C:\Users\you\.ssh for *.docx and build/*.xlsx, "
    "__init__.py, a*b*c, <your name> if a<b c=d"
)


def shown(markdown):
    page = MarkdownIt("commonmark", {"html": False}).render(markdown)
    return html.unescape(re.sub("<[^>]*>", "", page)).strip()


def table(*rows):
    return delimited([list(row) for row in rows])


FILES = {
    "bare.csv": table(["Why?", WRITTEN]),
    "sheet.xlsx": workbook({"A": [["Q", "A"], ["Why?", WRITTEN]]}),
    "objects.json": [{"question": "Why?", "answer": WRITTEN}],
    "labels.txt": f"Q: Why?\nA: {WRITTEN}",
    "lines.txt": f"Why is it so?\n\n{WRITTEN}",
    "rule.txt": f"<Rule_1>\ns: Why?\nr: {WRITTEN}",
    "script.xml": f"<SCRIPT><KEYWORD>why</KEYWORD><ANSWER>{WRITTEN}</ANSWER></SCRIPT>",
    "chatterbot.json": {"conversations": [["Why?", WRITTEN]]},
    "qnabot.json": {"qna": [{"qid": "a", "q": ["Why?"], "a": WRITTEN}]},
    "rasa.yml": f"nlu: [{{intent: a, examples: [Why]}}]\nresponses:\n utter_a: ['{WRITTEN}']",
    "dialogflow.json": {
        "userSays": [{"data": [{"text": "Why?"}]}],
        "responses": [{"messages": [{"type": "0", "speech": WRITTEN}]}],
    },
    "schema.json": {
        "@context": "https://schema.org",
        "@type": "Question",
        "name": "Why?",
        "acceptedAnswer": {"text": WRITTEN},
    },
}


@pytest.mark.parametrize("name", FILES)
def test_an_answer_arrives_character_for_character(name):
    (entry,) = entries(name, FILES[name])
    assert shown(entry.answer) == WRITTEN


@pytest.mark.parametrize(
    "text", [WRITTEN, "# of desks: 4", "Type <br> for a break", "R&amp;D", "Is <b> or <code> ok"]
)
def test_so_do_phrasings_variants_and_slot_values(text):
    header = ["ID", "q", "a", "variant_for", "slot", "value"]
    rows = [["x", text, text], ["x", "", text, "hr"], ["x", "", text, "", "city", "Oslo"]]
    (entry,) = entries("faq.csv", table(header, *rows))
    answers = (entry.answer, entry.variants[0].answer, entry.slot.values[0].answer)
    assert [entry.question, *map(shown, answers)] == [text] * 4


def test_text_between_tags_is_plain_too():
    (entry,) = entries("faq.csv", table(["Why?", f"<b>Note</b> {WRITTEN} <code>a*b*c</code>"]))
    assert entry.answer.startswith("**Note** ")
    assert shown(entry.answer) == f"Note {WRITTEN} a*b*c"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.csv", "id,question,answer,topic\na,Why?,_So_ it is,"),
        ("declared.csv", "Question,Answer (Markdown)\nWhy?,_So_ it is"),
        ("own.yaml", "- {question: Why, answer: _So_ it is}"),
    ],
)
def test_declared_markdown_stays_as_it_is(name, content):
    assert entries(name, content)[0].answer == "_So_ it is"


@pytest.mark.parametrize(
    ("name", "content"), [("a.yaml", "- a\n" * 30), ("a.json", f"[{'[],' * 30}[]]")]
)
def test_data_of_too_many_values_is_refused_before_it_is_built(name, content, monkeypatch):
    for module in ("yaml_values", "json_yaml"):
        monkeypatch.setattr(f"corpus.formats.parsers.{module}.MAX_VALUES", 20)
    with pytest.raises(FormatError, match="more than 20 values"):
        read(name, content)
    assert entries("a.json", [{"q": "Why?", "a": "So, " * 30}])


def test_a_wide_header_over_short_rows_is_refused():
    with pytest.raises(FormatError, match="1,001 rows of 12,002 columns"):
        read("a.csv", "q,a" + ",x" * 12_000 + "\nWhy?,So" * 1_000)


def test_yaml_anchors_merge_and_null():
    text = "- &a {question: A, answer: 'null', topic: ~, audience: hr}\n- {<<: *a, question: B}"
    found = [(e.question, e.answer, e.topic, e.audiences) for e in entries("a.yaml", text)]
    assert found == [("A", "null", "", ("hr",)), ("B", "null", "", ("hr",))]
