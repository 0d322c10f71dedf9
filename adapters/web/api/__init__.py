"""The JSON API. Each module lists its views in `routes`, with paths below /api."""

from adapters.web.api import ask, entries, groups

ROUTES = [*ask.routes, *entries.routes, *groups.routes]
