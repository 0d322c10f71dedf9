"""The process's own log: never a token, and never what people wrote."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from urllib.parse import quote

from adapters.settings import Settings

_OWN = ("adapters", "bot", "corpus")


class SafeFormatter(logging.Formatter):
    def __init__(self, secrets: list[str], *, as_json: bool) -> None:
        super().__init__()
        spellings = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
        self._secrets = re.compile("|".join(map(re.escape, sorted(spellings, reverse=True))))
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._secrets.sub("[secret]", _message(record)),
        }
        if record.exc_info and record.exc_info[0]:
            kind, _, trace = record.exc_info  # not the exception's text: it may quote a message
            fields["traceback"] = "".join(traceback.format_tb(trace)) + kind.__qualname__
        if self._as_json:
            return json.dumps(fields)
        line = "{time} {level:7} {message}".format_map(fields)
        return f"{line}\n{fields['traceback']}" if "traceback" in fields else line


def _message(record: logging.LogRecord) -> str:
    if record.name.split(".")[0] in _OWN:
        return record.getMessage()
    # Libraries put whole payloads in their messages, so theirs are given by place alone.
    return f"{record.name} reported a problem in {record.funcName}(), line {record.lineno}."


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(SafeFormatter(settings.secrets, as_json=settings.log_format == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OWN:
        logging.getLogger(name).setLevel(settings.log_level.upper())
