import re
import shlex

import pytest

from tests.adapters.databases import both_databases


@pytest.mark.parametrize(
    "command", [("backup", "monday.db"), ("forget", "slack:U1"), ("login", "--revoke")]
)
def test_a_mistyped_database_is_refused_and_not_created(faqtotum, tmp_path, command):
    for _ in range(2):
        result = faqtotum(*command)
        assert result.code == 1
        assert "There is no faqtotum database" in result.err
    assert list(tmp_path.iterdir()) == []


@both_databases
def test_a_backup_of_nothing_fails(faqtotum, tmp_path):
    faqtotum("entry", "list")
    assert "nothing to back up" in faqtotum("backup", "monday.db").err
    assert not (tmp_path / "monday.db").exists()


@both_databases
def test_a_restore_says_how_to_publish_and_how_to_go_back(faqtotum):
    faqtotum("entry", "add", "--id", "pay bands", "-q", "What are the pay bands?", "-a", "A to F.")
    faqtotum("backup", "monday.db")
    faqtotum("entry", "edit", "pay bands", "--audience", "managers")
    restricted = faqtotum("entry", "show", "pay bands").out

    said = faqtotum("restore", "monday.db", "--replace").out
    assert "Entry 'pay bands' was for managers, and is now a draft." in said
    assert faqtotum(*shlex.split(re.search(r"  faqtotum (.+)", said)[1])).code == 0
    assert "live" in faqtotum("entry", "list").out

    faqtotum("restore", re.search(r"kept in (.+\.db)", said)[1], "--replace")
    assert faqtotum("entry", "show", "pay bands").out == restricted


@pytest.mark.parametrize("url", ["notaurl", "sqlite:///other.db"])
def test_move_names_a_wrong_argument(faqtotum, url):
    faqtotum("entry", "add", "-q", "When is payday?", "-a", "The 25th.")
    assert "is no PostgreSQL address" in faqtotum("move", url).err
