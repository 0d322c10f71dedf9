"""The platforms that the settings switch on. An SDK loads only if its token is set."""

from importlib import import_module

from adapters.platform import EventSink, Platform
from adapters.settings import Settings
from corpus.db.database import Database


def configured_platforms(
    settings: Settings, sink: EventSink, database: Database | None = None
) -> list[Platform]:
    modules = {name: import_module(f"adapters.{name}.platform") for name in settings.chats}
    return [getattr(each, name.title())(settings, sink, database) for name, each in modules.items()]
