"""A module for each part of the review page. Each lists its handlers in `routes`."""

from adapters.web.pages import (
    assets,
    budget,
    channels,
    editor,
    entries,
    history,
    import_export,
    playground,
    queue,
    report,
    session,
    vocabulary,
)

_MODULES = (
    assets,
    budget,
    channels,
    editor,
    entries,
    import_export,
    history,
    queue,
    report,
    session,
    playground,
    vocabulary,
)
ROUTES = [route for module in _MODULES for route in module.routes]
