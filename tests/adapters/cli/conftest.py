import sys
from dataclasses import dataclass

import pytest

from adapters.cli.main import main
from tests.adapters import databases

database_url = databases.database_url


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def faqtotum(monkeypatch, capsys, database_url):
    """Runs the command as its script does, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["faqtotum", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Result(exit.value.code or 0, *capsys.readouterr())

    return run
