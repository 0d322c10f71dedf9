"""Which questions were asked since a backup and would leave the queue with a restore."""

from sqlalchemy import Connection, or_, select

from corpus.db.schema.delivery import marks
from corpus.db.schema.log import questions
from corpus.db.schema.review import settlements
from corpus.delivery import queues
from corpus.questions.records import ReviewStatus

_RESTORED = "restored question "

# A restore takes back what settled a newer question, so that one is open again.
_OPEN = or_(
    questions.c.review == ReviewStatus.OPEN,
    questions.c.id.in_(select(settlements.c.question_id).filter_by(was=ReviewStatus.OPEN)),
)


def note_restored(kept: Connection, backup: Connection) -> None:
    """In the kept copy, list what only the backup has, so that going back does not carry it."""
    foreign = _ids(backup) - _ids(kept)
    queues.mark(kept, [f"{_RESTORED}{question_id}" for question_id in foreign])


def since(connection: Connection, backup: Connection) -> tuple[set[int], set[int]]:
    """The open questions that the backup lacks, and the turns whose words they may hold."""
    noted = backup.scalars(select(marks.c.key).where(marks.c.key.startswith(_RESTORED)))
    known = {int(key.removeprefix(_RESTORED)) for key in noted} | _ids(backup)
    asked = select(questions.c.id).where(_OPEN)
    # Deleting a message clears its words from later turns only if its own row is there.
    completed = select(questions.c.conversation).where(_OPEN, questions.c.understood != "")
    context = select(questions.c.id).where(questions.c.conversation.in_(completed))
    return set(connection.scalars(asked)) - known, set(connection.scalars(context)) - known


def _ids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(questions.c.id)))
