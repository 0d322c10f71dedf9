"""Every table. A change here needs a new migration in `corpus/migrations/versions`."""

from corpus.schema import catalog, curation, delivery, log, review, web
from corpus.schema.base import metadata

__all__ = ["catalog", "curation", "delivery", "log", "metadata", "review", "web"]
