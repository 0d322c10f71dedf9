"""Tables for experts and curators in a chat."""

from sqlalchemy import BigInteger, Column, Double, Integer, Table

from corpus.db.schema.base import metadata, text_column
from corpus.db.schema.log import question_column

# Questions that have been posted to the experts.
handovers = Table(
    "handovers",
    metadata,
    question_column(primary_key=True),
    Column("quoted_id", BigInteger),  # the turn before, if the post quotes that too
)

expert_replies = Table(
    "expert_replies",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    question_column(nullable=False, index=True),
    text_column("text"),
    text_column("markdown", server_default=""),  # `text` with the expert's formatting, if any
)

# Edits that a curator has typed and been shown, waiting for their button.
proposals = Table(
    "proposals",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("made_at", Double, nullable=False),
    text_column("body"),  # the entry as it would be, in JSON
    Column("revision", Integer, nullable=False),  # that the curator saw; 0 for a new entry
)
