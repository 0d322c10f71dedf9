"""Who may read a question, a history of every action, and what outlives a restore."""

from hashlib import sha256
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _mark_private_questions()
    _record_every_action()
    _forget_imported_exports()
    _record_imported_files()
    _mark_offers()
    op.add_column("handovers", sa.Column("quoted_id", sa.BigInteger()))
    op.add_column("expert_replies", _text("markdown", server_default=""))
    op.create_table(
        "revocations",
        _text("key", primary_key=True),
        sa.Column("made_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "platform_state",
        _text("platform", primary_key=True),
        _text("key", primary_key=True),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("serial", sa.BigInteger(), nullable=False, index=True),
        sa.Column("made_at", sa.Double(), nullable=False),
    )


def _mark_private_questions() -> None:
    for name in ("private", "replied_privately"):
        op.add_column(
            "questions", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    # A second answer that was picked in a direct chat was logged as direct, but under the channel.
    op.execute(
        "UPDATE questions SET venue = 'command' WHERE venue = 'direct' AND"
        " (platform = 'telegram' AND chat LIKE '-%' OR platform = 'slack' AND chat NOT LIKE 'D%')"
    )
    # Who could read a channel, and who the reply, was not recorded: both count as private.
    op.execute("UPDATE questions SET private = true WHERE platform NOT IN ('terminal', 'import')")
    op.execute(
        "UPDATE questions SET replied_privately = true WHERE venue != 'direct' AND"
        " (outcome != 'unknown' OR entry_id != '' OR feedback != '' OR previous_id IS NOT NULL)"
    )
    phrasings = op.create_table("private_phrasings", _text("digest", primary_key=True))
    settled = "SELECT text FROM questions WHERE private AND settled_id != ''"
    texts = {" ".join(text.split()) for (text,) in op.get_bind().exec_driver_sql(settled)}
    op.bulk_insert(phrasings, [{"digest": sha256(text.encode()).hexdigest()} for text in texts])
    op.create_table("seen_questions", _question_id(), _text("curator", primary_key=True))


def _mark_offers() -> None:
    column: sa.Column[bool] = sa.Column(
        "offer_only", sa.Boolean(), nullable=False, server_default=sa.false()
    )
    op.add_column("questions", column)
    # Until now this was recorded as a confidence of 0.45.
    op.execute("UPDATE questions SET offer_only = true WHERE abs(confidence - 0.45) < 0.000001")


def _record_every_action() -> None:
    op.add_column("changes", _text("irreversible", server_default=""))
    op.add_column("changes", sa.Column("settings", sa.JSON()))
    revisions = op.create_table(
        "review_revisions",
        sa.Column("change", sa.Integer(), primary_key=True, autoincrement=False),
        _question_id(),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("after", sa.JSON(), nullable=False),
    )
    op.create_index(op.f("ix_review_revisions_question_id"), "review_revisions", ["question_id"])

    # Questions used to be reopened some time after their change was undone, or their draft removed.
    undone = (
        "SELECT question_id FROM settlements JOIN questions ON id = question_id"
        " WHERE change IN (SELECT undoes FROM changes)"
        " OR (to_tell AND settled_id NOT IN (SELECT id FROM entries WHERE body IS NOT NULL))"
    )
    op.execute(
        "UPDATE questions SET settled_id = '', filed = false,"
        f" review = (SELECT was FROM settlements WHERE question_id = id) WHERE id IN ({undone})"
    )
    op.execute(
        "DELETE FROM settlements WHERE question_id IN"
        " (SELECT id FROM questions WHERE settled_id = '')"
    )
    settled = op.get_bind().exec_driver_sql(
        "SELECT change, id, group_id, settled_id, was, to_tell"
        " FROM settlements JOIN questions ON id = question_id WHERE change IS NOT NULL"
    )
    rows = [
        {"change": change, "question_id": question_id, "before": [was, group_id, "", None, None]}
        | {"after": ["settled", group_id, entry_id, was, bool(to_tell)]}
        for change, question_id, group_id, entry_id, was, to_tell in settled
    ]
    op.bulk_insert(revisions, rows)
    op.drop_index("ix_settlements_change", "settlements")
    op.drop_column("settlements", "change")


def _forget_imported_exports() -> None:
    """Importing an export made a curator's edit look like the file's, which would then undo it."""
    connection = op.get_bind()
    history = connection.exec_driver_sql(
        "SELECT entry_id, revision, body, imported, summary FROM revisions"
        " JOIN changes ON version = revision ORDER BY entry_id, revision"
    )
    mended = []
    for entry_id, rows in groupby(history.all(), lambda row: row[0]):
        last_body = last_stored = base = source = None
        for _, number, body, stored, summary in rows:
            is_copy = bool(base and body) and body == last_body == stored and summary != source
            if stored != last_stored and not is_copy:
                base, source = stored, summary
            if stored != base:
                mended.append({"id": entry_id, "number": number, "base": base})
            last_body, last_stored = body, stored
    for table, key in (("revisions", "entry_id"), ("entries", "id")) if mended else ():
        mend = f"UPDATE {table} SET imported = :base WHERE {key} = :id AND revision = :number"
        connection.execute(sa.text(mend), mended)


def _record_imported_files() -> None:
    files = op.create_table(
        "imported_files",
        _text("key", primary_key=True),
        _text("name"),
        sa.Column("held", sa.JSON(), nullable=False),
        sa.Column("dropped", sa.JSON(), nullable=False),
    )
    # An entry's file is the one that first brought it, where that import named only one.
    brought = op.get_bind().exec_driver_sql(
        "SELECT id, summary FROM entries, changes WHERE imported IS NOT NULL AND version ="
        " (SELECT min(r.revision) FROM revisions r WHERE entry_id = id AND r.imported IS NOT NULL)"
    )
    held: dict[str, list[str]] = {}
    for entry_id, summary in brought:
        if summary.startswith("Import ") and ", " not in summary:
            held.setdefault(summary.removeprefix("Import "), []).append(entry_id)
    rows = [
        {"key": str(number), "name": name, "held": ids, "dropped": []}
        for number, (name, ids) in enumerate(held.items())
    ]
    op.bulk_insert(files, rows)


def _text(
    name: str, primary_key: bool = False, server_default: str | None = None
) -> sa.Column[str]:
    return sa.Column(
        name, sa.Text(), nullable=False, primary_key=primary_key, server_default=server_default
    )


def _question_id() -> sa.Column[int]:
    question = sa.ForeignKey("questions.id", ondelete="CASCADE")
    return sa.Column("question_id", ID, question, primary_key=True)
