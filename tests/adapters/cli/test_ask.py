import subprocess
import sys
from unittest.mock import Mock

import pytest

from adapters.server import process
from tests.fakes.process import SCRIPT


def run(*arguments, typed=b""):
    return subprocess.run([SCRIPT, *arguments], input=typed, capture_output=True, check=True)


def test_chat_reads_any_piped_bytes_to_their_end(faqtotum):
    faqtotum("entry", "add", "-q", "When is payday?", "-a", "The \x1b[2J25th.")
    output = run("chat", typed=b"\xff\0\n\nwhen is payday\r\nthanks").stdout
    assert b"The [2J25th." in output
    assert output.endswith(b"You're welcome!\n\n")


def test_commands_that_match_nothing_load_no_numpy():
    modules = ", ".join(f"adapters.cli.{name}" for name in ("admin", "channels", "entry"))
    code = f"import sys, {modules}; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_help_loads_nothing_heavy():
    code = "import sys, adapters.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = "sklearn nltk onnxruntime numpy slack_bolt telegram sqlalchemy aiohttp pydantic"
    assert loaded.isdisjoint(heavy.split())


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"PORT": "eighty"}, "PORT is not valid"),
        ({"SLACK_BOT_TOKEN": "hunter2"}, "SLACK_BOT_TOKEN is not valid"),
        ({"SLACK_BOT_TOKEN": "xoxb-hunter2"}, "SLACK_APP_TOKEN"),
        ({"TELEGRAM_BOT_TOKEN": "1:hunter2"}, "TELEGRAM_ALLOW"),
        ({"DYNO": "web.1", "DATABASE_URL": "sqlite:///faq.db"}, "Heroku wipes its disk"),
        ({"ENCODER": "./no-such-folder"}, "no-such-folder"),
    ],
)
def test_serve_stops_on_a_bad_setting_with_one_line(
    faqtotum, monkeypatch, caplog, variables, complaint
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    # These would outlast the test, in the process that runs the others.
    monkeypatch.setattr(process, "configure_logging", lambda settings: None)
    caplog.set_level("INFO")
    monkeypatch.setattr(process, "signal", Mock())
    result = faqtotum("serve")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert complaint in result.err
    assert "hunter2" not in result.err + caplog.text


def test_doctor_says_what_to_fix(faqtotum):
    empty = faqtotum("doctor")
    assert (empty.code, "faqtotum import" in empty.out) == (1, True)
    faqtotum("entry", "add", "-q", "Bands?", "-a", "A to F.", "--audience", "managers")
    assert "Nobody is in audience 'managers'" in faqtotum("doctor").out
    faqtotum("audience", "add", "managers", "slack:S1")
    assert faqtotum("doctor").code == 0
