"""A module for each part of the review page. Each lists its views in `routes`."""

from importlib import import_module
from pkgutil import iter_modules

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
ROUTES = [route for module in _MODULES for route in module.routes]
