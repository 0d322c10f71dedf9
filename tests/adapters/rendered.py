"""A reply as each stand-in platform parses and shows it."""

import json

import pytest

from adapters.slack import outgoing as slack
from adapters.telegram import outgoing as telegram
from bot.messages import OutgoingMessage
from tests.fakes import slack_blocks, telegram_html
from tests.fakes.server import Sent


def on_slack(reply):
    for part in slack.render(OutgoingMessage("slack", "D1", "U1", reply)):
        slack_blocks.read_message(part["message"], sent := Sent("D1"))
        yield sent


def on_telegram(reply):
    for part in telegram.render(OutgoingMessage("telegram", "1", "1", reply)):
        options = {name: json.dumps(value) for name, value in part["options"].items()}
        body = {"text": part["html"], "parse_mode": "HTML", **options}
        telegram_html.read_message(body, sent := Sent("1"))
        yield sent


both = pytest.mark.parametrize("show", [on_slack, on_telegram])
