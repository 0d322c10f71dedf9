"""Taking a change back, or doing it again."""

from dataclasses import dataclass

from bot.knowledge.knowledge_base import KnowledgeBase
from corpus.changes import consequences, history
from corpus.changes.commits import Change
from corpus.changes.consequences import Consequences
from corpus.changes.history import PastChange
from corpus.changes.setting_changes import SettingKind
from corpus.faq import catalog


@dataclass(frozen=True, slots=True)
class UndoPlan:
    past: PastChange  # what is taken back
    change: Change
    consequences: Consequences
    weighty: bool  # it removes several entries, or shows something to more people
    just_done: bool  # it is the author's own, and nothing has happened since


async def plan(
    knowledge: KnowledgeBase, author: str, number: int | None = None, *, redo: bool = False
) -> UndoPlan:
    """Without a number, for the last thing done or, with `redo`, the last thing undone."""
    database = knowledge.database
    if number is None:
        past = await database.read(history.last_standing, undo=redo)
    else:
        past = await database.read(history.get, number)
        if redo and not past.is_undo:
            past = await database.read(history.undo_of, number)
    change = await database.read(history.reversal, author, past.number)
    found = await database.read(consequences.of, change)
    return UndoPlan(
        past=past,
        change=change,
        consequences=found,
        weighty=found.removed > 1 or bool(found.widenings),
        just_done=past.author == author and past.number == await database.read(catalog.version),
    )


async def carry_out(knowledge: KnowledgeBase, undo: UndoPlan) -> int | None:
    number = await knowledge.commit(undo.change)
    if any(setting.kind is SettingKind.BUDGET for setting in undo.change.settings):
        from bot.review import budget  # deferred: it loads NumPy

        await budget.recalibrate(knowledge)
    return number
