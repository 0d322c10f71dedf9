"""The channels in which the bot has lately been asked."""

from collections import Counter

from sqlalchemy import Connection, select

from corpus.configuration import Place
from corpus.records import Venue
from corpus.schema.log import questions

_SAMPLE = 5_000  # the latest questions, so that the cost does not grow with the log


def busiest(connection: Connection, limit: int) -> list[Place]:
    latest = select(*questions.c["platform", "chat", "venue"]).order_by(questions.c.id.desc())
    rows = connection.execute(latest.limit(_SAMPLE))
    asked = Counter((platform, chat) for platform, chat, venue in rows if venue == Venue.CHANNEL)
    return [place for place, _ in asked.most_common(limit)]
