import csv
import json
from pathlib import Path

import numpy as np
import pytest

from adapters.cli.explanation import show_explanation
from bot.context.types import Resolution
from bot.evaluation.explanation import explanation_json
from bot.matching.types import Candidate, Match
from corpus.faq.entries import Entry
from corpus.formats.tabular.rows import read_table

FAQ = """id,question,answer
payday,When is payday?,The 25th.
payday,Which day is payday?,The 25th.
gym,What are the fees?,Ten a month.
parking,What are the fees?,Five a day.
"""
QUESTIONS = """text,id
when is payday?,payday
What are the fees?,gym
How tall is a giraffe?,
"""


@pytest.fixture
def database_url(sqlite_url):
    """Nothing here depends on the kind of database."""
    return sqlite_url


@pytest.fixture(autouse=True)
def _files(_isolated):
    Path("faq.csv").write_text(FAQ)
    Path("questions.csv").write_text(QUESTIONS)


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_eval_writes_a_row_for_each_question_and_opens_no_database(faqtotum, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///untouched.db")
    result = faqtotum("eval", "faq.csv", "questions.csv", "--predictions", "out.csv")
    assert result.code == 0
    assert "3 questions, 1 of them unanswerable" in result.out
    rows = rows_of("out.csv")
    assert list(rows[0]) == ["text", "outcome", "best", "confidence", "choices", "ms"]
    assert [row["outcome"] for row in rows] == ["answer", "choices", "unknown"]
    assert sorted(rows[1]["choices"].split("|")) == ["gym", "parking"]
    assert all(row["best"] and float(row["ms"]) > 0 for row in rows)
    assert not Path("untouched.db").exists()


def test_json_and_the_plot_are_given_even_when_a_bar_is_missed(faqtotum):
    bars = ["--fail-under", "precision=100", "--fail-under", "recall=60", "--max-false-answers", 0]
    result = faqtotum("eval", "faq.csv", "questions.csv", "--json", "--plot", "pr.svg", *bars)
    assert result.code == 1
    assert result.err.endswith("faqtotum: recall is 50.00, under 60.\n")
    found = json.loads(result.out)
    assert (found["precision"], found["recall"], found["reach"]) == (100, 50, 100)
    assert "precision 100.0%, recall 50.0%" in Path("pr.svg").read_text()
    assert faqtotum("eval", "faq.csv", "questions.csv", *bars[:2]).code == 0


def test_every_id_may_be_blank(faqtotum):
    Path("talk.csv").write_text("text,id\nWhen is payday?,\nWhat are the fees?,\n")
    result = faqtotum("eval", "faq.csv", "talk.csv", "--overheard")
    assert result.code == 0
    assert "false answers  50.0%" in result.out


def test_formulas_stay_text_and_come_back_as_they_were(faqtotum):
    texts = ["=1+1", "@ann when?", "-2", "'=quoted", 'two\nlines, "quoted"', "\x1b[2J\0über"]
    with Path("odd.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "id"), *((text, "payday") for text in texts)])
    result = faqtotum("eval", "faq.csv", "odd.csv", "--predictions", "out.csv")
    assert "\x1b" not in result.out
    assert not any(row["text"].startswith(tuple("=+-@")) for row in rows_of("out.csv"))
    assert [record["text"] for record in read_table("out.csv", ["text"])][:3] == texts[:3]
    assert [row["text"] for row in rows_of("out.csv")][4:] == texts[4:]


def test_without_questions_the_faq_is_cross_validated(faqtotum):
    result = faqtotum("eval", "faq.csv")
    assert "2 of 3 entries have one phrasing" in result.out
    assert "5 questions, 3 of them unanswerable" in result.out


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,id\nWhen?,paydy\n", [], "line 2: the FAQ has no entry with the id 'paydy'. Did you"),
        ("text,label\nWhen?,payday\n", [], "names the columns text, id"),
        ("text,id\n", [], "no questions"),
        ("text,id\n,payday\n", [], "no questions"),
        (QUESTIONS, ["--predictions", "./faq.csv"], "already uses that file"),
        (QUESTIONS, ["--predictions", "nowhere/out.csv"], "a folder that exists"),
        (QUESTIONS, ["--plot", "pr.png"], ".svg"),
        (QUESTIONS, ["--matcher", "psychic"], "no matcher named 'psychic'"),
    ],
)
def test_bad_input_gets_one_line(faqtotum, content, options, message):
    Path("questions.csv").write_text(content)
    result = faqtotum("eval", "faq.csv", "questions.csv", *options)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert Path("faq.csv").read_text() == FAQ


def test_check_advises_and_fails_only_when_strict(faqtotum):
    result = faqtotum("check", "faq.csv")
    assert result.code == 0
    assert "“What are the fees?” is in gym, parking" in result.out
    assert faqtotum("check", "faq.csv", "--strict").code == 1


def test_check_reads_the_stored_faq(faqtotum):
    assert "no findings" in faqtotum("check", "--strict").out
    faqtotum("import", "faq.csv")
    found = json.loads(faqtotum("check", "--json").out)
    assert found["duplicates"] == [
        {"phrasing": "What are the fees?", "entries": ["gym", "parking"]}
    ]


def test_check_fails_when_an_edit_breaks_a_saved_correction(faqtotum):
    question = "How tall is a giraffe?"
    faqtotum("import", "faq.csv")
    faqtotum("ask", question)
    (group,) = json.loads(faqtotum("review", "list", "--json").out)
    assert faqtotum("review", "link", group["id"], "payday").code == 0
    passing = faqtotum("check")
    assert (passing.code, "1 of 1 pass" in passing.out) == (0, True)

    assert faqtotum("entry", "edit", "payday", "--remove-question", question).code == 0
    failing = faqtotum("check")
    assert failing.code == 1
    assert f"“{question}” should get payday, and gets none" in failing.out


def test_explain_shows_the_real_candidates(faqtotum):
    faqtotum("import", "faq.csv")
    assert "payday: “When is payday?”" in faqtotum("ask", "When is payday", "--explain").out


def test_an_explanation_holds_every_part_of_the_reading(capsys):
    entry = Entry("pay", ("When is payday?",), "The 25th.")
    candidate = Candidate(entry, entry.question, np.float32(0.5), {"cosine": np.float32(0.75)})
    match = Match("and mine", (candidate,), counted=("payday",), unexplained=("mine",))
    reading = Resolution(match, "when is my payday", topics={"it": 0.25, "pay": 0.75})
    assert json.loads(json.dumps(explanation_json(reading)))["candidates"][0]["confidence"] == 0.5
    show_explanation(reading)
    assert " ".join(capsys.readouterr().out.split()) == (
        "Candidates, by confidence 0.50 pay: “When is payday?” cosine=0.75 Matched: and mine "
        "Understood as: when is my payday Words that counted: payday Left unexplained: mine "
        "Topics: pay 0.75, it 0.25"
    )
