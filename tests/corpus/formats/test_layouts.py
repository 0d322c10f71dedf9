"""One small FAQ, in the less usual shapes that real files have."""

import json

import pytest

from corpus.faq.entries import FollowUp, Status
from tests.corpus.formats.samples import entries, zipped

FAQ = [("Why is it?", "So it is."), ("How is it?", "Thus it is.")]


def each(template):
    return "".join(template.format(q=q, a=a, n=n) for n, (q, a) in enumerate(FAQ, 1))


def objects(question, answer):
    return [{question: q, answer: a} for q, a in FAQ]


CONTENTS = f"<dl>{each('<dt>{n}. <a href=#q{n}>{q}</a></dt>')}</dl>"
DOCBOOK = "<tr class=question><td><b>{n}.</b><td><p>{q}<tr class=answer><td><td><p>{a}"
SHAPES = {
    "headed labels.md": each("### Q: {q}\n### A: {a}\n"),
    "answer headings.md": each("## {q}\n### Answer\n{a}\n"),
    "numbered labels.md": each("## Question {n}\n{q}\n## Answer\n{a}\n"),
    "licence.md": each("**Q: {q}**\n**A:** {a}\n\n") + "## Licence\n\nMIT",
    "contents.txt": each("Q{n}. {q}\n") + each("Q{n}. {q}\nA{n}. {a}\n\n"),
    "one line.txt": each("Q: {q} A: {a}\n"),
    "cells.html": "<table>" + each("<tr><td>Q:<td>{q}<tr><td>A:<td>{a}"),
    "terms.html": "<dl>" + each("<dt>Q<dd>{q}<dt>A<dd>{a}"),
    "docbook.html": f"{CONTENTS}<table>{each(DOCBOOK)}",
    "contents.html": f"{CONTENTS}<dl>{each('<dt>{q}<dd>{a}')}",
    "bootstrap.html": each("<div><a href=#q{n} data-bs-toggle=collapse>{q}</a></div><p>{a}</p>"),
    "triggers.html": "<ul>" + each("<li><a href=#0>{q}</a><div>{a}</div>"),
    "icons.html": each("<h2>{q}<i aria-hidden=true>add</i></h2><p>{a}</p><button>Copy</button>"),
    "signs.html": each("<div class=faq-question><h3>{q}</h3><span>+</span></div><div>{a}</div>"),
    "arrows.html": each("<div class=faq-question>{q}<span>⌄</span></div><div>{a}</div>"),
    "selling.html": each("<h2>{q}</h2>{a}") + "<h2>Ready to get started?</h2>Sign up",
    "lines.json": each('{{"qid": "{n}", "q": ["{q}"], "a": "{a}"}}\n'),
    "by topic.json": {q[:3]: [{"question": q, "answer": a}] for q, a in FAQ},
    "nested.json": {"groups": [{"name": "x", "faqs": [item]} for item in objects("q", "a")]},
    "update.json": {"add": {"qnaList": [{"questions": [q], "answer": a} for q, a in FAQ]}},
    "botpress.json": [{"questions": [q], "answers": [a, "Or"], "action": "text"} for q, a in FAQ],
    "rasa responses.zip": zipped(
        {
            "nlu.md": each("## intent:faq/n{n}\n- {q}\n"),
            "responses.md": each("## n{n}\n* faq/n{n}\n  - {a}\n"),
        }
    ),
    "rasa stories.zip": zipped(
        {
            "nlu.md": each("## intent:ask_{n}\n- {q}\n"),
            "stories.md": "## one\n* ask_1\n  - utter_1",
            "domain.yml": "intents:\n- ask_2: {triggers: utter_2}\ntemplates:\n"
            + each("  utter_{n}:\n  - text: {a}\n  utter_ask_{n}:\n  - text: Your {n}?\n"),
        }
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gives_the_same_faq(name):
    found = [(*entry.phrasings, entry.answer) for entry in entries(name, SHAPES[name])]
    assert found == FAQ


def test_a_lettered_list_and_a_hash_stay_as_they_are():
    first, _ = entries("faq.txt", "Q: Which?\na) this\nb) that\n\nQ: Why?\nA: So")
    assert first.answer == "a) this\nb) that"
    assert entries("faq.html", "<h2>Why?</h2><p># of days")[0].answer == "\\# of days"


def test_azure_pairs_in_a_bare_list_and_inside_prompts():
    inner = {"id": 0, "questions": ["More?"], "answer": "B", "dialog": {"isContextOnly": True}}
    prompt = {"displayText": "Go on", "qnaId": 0, "qna": inner}
    first, second = entries(
        "faq.json",
        [{"id": 1, "questions": ["Why?"], "answer": "A", "dialog": {"prompts": [prompt]}}],
    )
    assert first.follow_ups == (FollowUp(second.id, "Go on"),)
    assert second.follow_up_only


@pytest.mark.parametrize(
    "answer", [json.dumps({"title": "Card"}), "intent=DeferToRecognizer_LUIS_main", "${Greet()}"]
)
def test_an_answer_meant_for_a_program_is_a_draft(answer):
    assert entries("a.qna", f"# ? Why\n```\n{answer}\n```")[0].status is Status.DRAFT


def test_a_qna_answer_may_hold_code_and_its_id_may_be_zero():
    answer = "Run:\n```sh\nls\n```\nDone"
    pair = '<a id = "0"></a>\n# ? {}\n```markdown\n{}\n```\n'
    text = pair.format("Why", answer) + "**Prompts:**\n- [On](#?How)\n" + pair.format("How", "So")
    first, _ = entries("a.qna", text)
    assert (first.answer, first.follow_ups) == (answer, (FollowUp("how", "On"),))


def test_an_azure_answer_does_not_repeat_its_question_as_a_heading():
    (entry,) = entries("a.tsv", "Question\tAnswer\tQnaId\nPower\t**Power **\\n\\nPlug it in.\t7.0")
    assert (entry.id, entry.answer) == ("7", "Plug it in.")


def test_letters_and_signs_inside_an_answer_are_neither_labels_nor_icons():
    page = "<h2>Why?</h2><table><tr><td>A<td>top</table><ul><li>Ctrl <span>+</span> C"
    answer = entries("faq.html", page)[0].answer
    assert "| A | top |" in answer
    assert "Ctrl + C" in answer
