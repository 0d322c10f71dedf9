"""Machines and files that are not as a developer's are."""

import errno
import getpass
import os
from pathlib import Path

from adapters import settings


def test_a_user_without_a_name_can_work(faqtotum, monkeypatch):
    def nameless():
        raise KeyError("getpwuid(): uid not found")

    monkeypatch.setattr(getpass, "getuser", nameless)
    faqtotum("entry", "add", "-q", "When is payday?", "-a", "The 25th.")
    assert "The 25th." in faqtotum("ask", "When is payday?").out
    assert f"terminal:{os.getuid()}" in faqtotum("history").out


def test_the_first_line_of_a_file_with_a_byte_order_mark_counts(faqtotum):
    Path(".env").write_text("PORT=eighty\n", encoding="utf-8-sig")
    assert "PORT is not valid" in faqtotum("history").err


def test_an_endless_time_is_refused(faqtotum, monkeypatch):
    monkeypatch.setenv("RETENTION_DAYS", "inf")
    assert "RETENTION_DAYS is not valid" in faqtotum("history").err


def test_a_file_that_cannot_be_used_is_named_in_one_line(faqtotum, monkeypatch):
    def unreadable():  # the tests may run as root, who can read any file
        raise PermissionError(errno.EACCES, "Permission denied", ".env")

    monkeypatch.setattr(settings, "Settings", unreadable)
    result = faqtotum("history")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert ".env: Permission denied" in result.err
