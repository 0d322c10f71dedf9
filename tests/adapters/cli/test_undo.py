import json

import pytest


@pytest.fixture
def imported(faqtotum, tmp_path):
    rows = "id,question,answer\npay,When is payday?,The 25th.\ngym,Is there a gym?,Yes.\n"
    (tmp_path / "faq.csv").write_text(rows)
    assert faqtotum("import", "faq.csv").code == 0
    return lambda: {
        each["id"]: each for each in json.loads(faqtotum("entry", "list", "--json").out)
    }


def test_a_bare_undo_takes_back_a_dismissal_and_not_the_import(faqtotum, imported):
    faqtotum("ask", "Who won the cup in 1974?")
    faqtotum("review", "dismiss", 1)
    assert "Undo change 2: Dismiss 1 question" in faqtotum("undo").out
    assert "cup" in faqtotum("review", "list").out

    refused = faqtotum("undo")
    assert ("Entries removed: 2" in refused.out, "undo 1" in refused.err) == (True, True)
    assert list(imported()) == ["pay", "gym"]


def test_a_person_is_asked_before_much_is_removed(faqtotum, imported, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    for reply, left in ((False, 2), (True, 0)):
        monkeypatch.setattr("typer.confirm", lambda _, reply=reply: reply)
        assert "Import faq.csv" in faqtotum("undo").out
        assert len(imported()) == left


def test_a_bare_undo_after_a_redo_takes_back_what_was_redone(faqtotum, imported):
    faqtotum("entry", "add", "--id", "dog", "-q", "Dogs?", "-a", "Yes.")
    faqtotum("undo")
    assert "Redo change 2: Add dog" in faqtotum("undo", 3).out
    faqtotum("undo")
    assert list(imported()) == ["pay", "gym"]
    faqtotum("redo")
    assert list(imported()) == ["pay", "gym", "dog"]


def test_a_restriction_is_lifted_only_by_its_number(faqtotum, imported):
    faqtotum("entry", "edit", "pay", "--audience", "managers")
    faqtotum("audience", "add", "managers", "slack:S0123")
    assert "Take slack:S0123 out of the audience managers" in faqtotum("undo").out
    assert faqtotum("undo").code == 1
    assert imported()["pay"]["audience"] == ["managers"]
    assert "was only for managers, and opens to all members" in faqtotum("undo", 2).out


def test_settings_are_undone_and_redone(faqtotum):
    faqtotum("channel", "set", "slack:C0123", "off")
    faqtotum("budget", "5%")
    faqtotum("undo")
    assert "No error budget" in faqtotum("budget").out
    faqtotum("undo")
    assert "Every channel" in faqtotum("channel", "list").out
    faqtotum("redo")
    faqtotum("redo")
    assert "off" in faqtotum("channel", "list").out
    assert "5% wrong" in faqtotum("budget").out
