"""A module for each part of the review page. Each lists its handlers in `routes`."""

from adapters.web.pages import (
    assets,
    budget,
    channels,
    editor,
    entries,
    files,
    history,
    queue,
    report,
    session,
    trial,
    words,
)

_MODULES = (
    assets,
    budget,
    channels,
    editor,
    entries,
    files,
    history,
    queue,
    report,
    session,
    trial,
    words,
)
ROUTES = [route for module in _MODULES for route in module.routes]
