"""Sign-in links and sessions of the review page."""

from sqlalchemy import Column, Double, Table

from corpus.db.schema.base import metadata, text_column

passes = Table(
    "passes",
    metadata,
    text_column("digest", primary_key=True),  # of the secret, which only its holder has
    text_column("kind"),
    text_column("curator"),
    Column("expires_at", Double, nullable=False),
)
