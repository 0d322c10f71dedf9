"""The platforms that the settings switch on. An SDK loads only if its token is set."""

from adapters.platform import EventSink, Platform
from adapters.settings import Settings
from corpus.db.database import Database


def configured_platforms(
    settings: Settings, sink: EventSink, database: Database | None = None
) -> list[Platform]:
    platforms: list[Platform] = []
    if settings.slack_bot_token:
        from adapters.slack.platform import Slack

        platforms.append(Slack(settings, sink, database))
    if settings.telegram_bot_token:
        from adapters.telegram.platform import Telegram

        platforms.append(Telegram(settings, sink))
    return platforms
