"""The share of wrong answers that the curator accepts, and the thresholds that follow from it."""

import asyncio
import time
from dataclasses import asdict, dataclass, replace

from bot.knowledge.knowledge_base import KnowledgeBase, thresholds_option
from bot.review import risk_control
from bot.review.risk_control import CONFIDENCE, ThresholdChoice
from corpus import configuration
from corpus.changes.commits import Change
from corpus.changes.setting_changes import BUDGET_OPTION, Setting, SettingKind
from corpus.errors import FaqtotumError
from corpus.review import labels

RENEW_SECONDS = 3600
_EVIDENCE = 200_000  # the latest questions

_RESULT = "error budget result"
_EPOCH = "matcher in use"


@dataclass(frozen=True, slots=True)
class Budget:
    share: float | None = None  # None: no budget is set
    calibration: ThresholdChoice = ThresholdChoice(0)  # noqa: RUF009

    @property
    def summary(self) -> str:
        """The state of the budget, in words for the curator."""
        if self.share is None:
            return "No error budget is set, so the matcher's own thresholds apply."
        found = self.calibration
        opening = f"You accept {self.share * 100:.3g}% wrong answers."
        threshold = f"answers from a confidence of {found.threshold}"
        if found.promised:
            return (
                f"{opening} The bot {threshold}. Going by {found.confirmed:,} confirmed outcomes, "
                f"about {found.error:.1%} of its answers are wrong, and at most {found.bound:.1%} "
                f"with {CONFIDENCE:.0%} confidence."
            )
        if found.threshold is not None:
            return (
                f"{opening} Votes show more than that at the usual threshold, so the bot only "
                f"{threshold}. It cannot promise that this is enough."
            )
        return (
            f"{opening} With {found.confirmed:,} confirmed outcomes there are too few to promise "
            f"anything: that takes at least {risk_control.needed(self.share):,} answers voted "
            "helpful, and more for each wrong one. The matcher's own thresholds apply."
        )


async def current(knowledge: KnowledgeBase) -> Budget:
    """The budget as last worked out. Loads no model."""
    await knowledge.refresh_configuration()
    options = knowledge.configuration.options
    result = options.get(_RESULT)
    if not result or result["for"] != thresholds_option(knowledge.options):
        return Budget(options.get(BUDGET_OPTION))
    return Budget(options.get(BUDGET_OPTION), ThresholdChoice(**result["calibration"]))


async def set_budget(knowledge: KnowledgeBase, share: float | None, author: str) -> Budget:
    """Set the share, such as 0.05, or with None go back to the matcher's own thresholds."""
    if share is not None and not 0.001 <= share <= 0.5:
        raise FaqtotumError("An error budget is a share of wrong answers from 0.1% to 50%.")
    await knowledge.commit(Change.of_setting(author, Setting(SettingKind.BUDGET, (), share)))
    return await recalibrate(knowledge)


async def recalibrate(knowledge: KnowledgeBase) -> Budget:
    name, since = thresholds_option(knowledge.options), await _matcher_since(knowledge)
    share = knowledge.configuration.options.get(BUDGET_OPTION)
    found, thresholds = ThresholdChoice(0), None
    if share is not None:
        own = (await knowledge.snapshot()).matcher.thresholds
        cells = await knowledge.database.read(labels.cells, since, _EVIDENCE)
        lowest = min(own.choices, own.answer)
        found = await asyncio.to_thread(risk_control.calibrate, cells, share, own.answer, lowest)
        answer = found.threshold
        if answer is not None:
            thresholds = asdict(replace(own, answer=answer, overheard=max(answer, own.overheard)))
    # Thresholds that were set for another matcher must not wake up when it returns.
    kind = name.split()[0]
    options = dict.fromkeys(n for n in knowledge.configuration.options if n.startswith(kind))
    result = {"for": name, "at": time.time(), "calibration": asdict(found)}
    for option, value in (options | {name: thresholds, _RESULT: result}).items():
        await knowledge.database.write(configuration.set_option, option, value)
    return await current(knowledge)


async def renew(knowledge: KnowledgeBase) -> None:
    """Work the thresholds out again when they are old, or were set for another matcher."""
    await _matcher_since(knowledge)
    options = knowledge.configuration.options
    if options.get(BUDGET_OPTION) is not None:
        result = options.get(_RESULT) or {"for": "", "at": 0}
        foreign = result["for"] != thresholds_option(knowledge.options)
        if foreign or result["at"] < time.time() - RENEW_SECONDS:
            await recalibrate(knowledge)


async def _matcher_since(knowledge: KnowledgeBase) -> float:
    """Since when the logged confidences are this matcher's."""
    await knowledge.refresh_configuration()
    name, epoch = thresholds_option(knowledge.options), knowledge.configuration.options.get(_EPOCH)
    if not epoch or epoch["name"] != name:
        epoch = {"name": name, "since": time.time() if epoch else 0}
        await knowledge.database.write(configuration.set_option, _EPOCH, epoch)
    return float(epoch["since"])
