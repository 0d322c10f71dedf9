"""A simulated curator grows a one-phrasing FAQ from the review queue.

Each action links the top group, with nothing unticked, to the entry that most of it asks for.
Precision and recall are at the matcher's own threshold. "Recall at 93" is at the threshold that
gives 93% precision on the scored questions.
The matcher's shipped weights were trained on faq-full.csv, from which the log is drawn, so expect
less on another FAQ. They never saw the test questions.
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from tempfile import TemporaryDirectory

from benchmarks.common import against, load, machine, parser, print_table
from bot.chat.service import ChatService
from bot.config import BotConfig
from bot.evaluation.metrics import curve, measure
from bot.evaluation.predictions import EvalQuestion, predict
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.messages import Message
from bot.responder.callback_data import ButtonKind, CallbackData, fingerprint
from bot.responder.request import Request
from bot.responder.responder import Responder
from bot.review import queue, settling
from corpus.changes.commits import Change
from corpus.db.database import open_database
from corpus.faq.entries import Faq
from corpus.formats import read_faq
from corpus.questions import log
from corpus.questions.records import Outcome, Question, ReviewStatus

LOGGED = 3_000
ACTIONS = 100

Labels = dict[int, str]  # the right entry, by question id
Work = tuple[int, int]  # questions settled, and those that got their own label
Curator = Callable[[KnowledgeBase, Labels], Awaitable[Work]]


@asynccontextmanager
async def scratch_library(faq: Faq) -> AsyncIterator[KnowledgeBase]:
    with TemporaryDirectory() as folder:
        async with open_database(f"sqlite:///{folder}/faqtotum.db") as database:
            knowledge = KnowledgeBase(database, MatcherOptions())
            await knowledge.commit(Change("benchmark", "Import", faq.entries))
            yield knowledge


def ask(
    responder: Responder, trial: EvalQuestion, person: str, presses: bool
) -> Iterator[Question]:
    """The log rows of one person's question, after their honest vote or pick."""
    message = Message("benchmark", person, person, "1", trial.text, sent_at=time.time())
    for question in responder.respond(Request(message)).logged:
        if not presses or question.outcome is Outcome.UNKNOWN:
            yield question
            continue
        if question.outcome is Outcome.ANSWER:
            verb = ButtonKind.UP if question.entry_id == trial.expected else ButtonKind.DOWN
        else:
            verb = ButtonKind.PICK if trial.expected in question.choices else ButtonKind.NONE
        action = str(CallbackData(verb, question.id, fingerprint(trial.expected)))
        pressed = responder.respond(Request(replace(message, action=action), about=question))
        yield next(iter(pressed.amended), question)


async def by_groups(knowledge: KnowledgeBase, labels: Labels) -> Work:
    settled, right = 0, 0
    for _ in range(ACTIONS):
        kinds = (ReviewStatus.OPEN, ReviewStatus.SUGGESTED)
        tops = [await queue.page(knowledge, kind, limit=1, sample=None) for kind in kinds]
        group = max((g for page in tops for g in page.groups), key=lambda g: g.people)
        votes = Counter(labels[n] for wording in group.wordings for n in wording.question_ids)
        [(label, count)] = votes.most_common(1)
        plan = await settling.plan_link(knowledge, settling.Selection(group.id), label, "benchmark")
        settled += (await settling.settle(knowledge, BotConfig(), plan)).questions
        right += count
    return settled, right


async def one_by_one(knowledge: KnowledgeBase, labels: Labels) -> Work:
    """The oldest wordings of the queue, each with its own label."""
    groups = (await queue.page(knowledge, limit=None, sample=None)).groups
    waiting = sorted((a.question_ids[-1], g.id, a.key) for g in groups for a in g.wordings)[
        :ACTIONS
    ]
    for question_id, group_id, key in waiting:
        selection = settling.Selection(group_id, [key])
        plan = await settling.plan_link(knowledge, selection, labels[question_id], "benchmark")
        await settling.settle(knowledge, BotConfig(), plan)
    return len(waiting), len(waiting)


async def curate(
    faq: Faq,
    asked: list[EvalQuestion],
    tests: list[EvalQuestion],
    pressing: float,
    curator: Curator,
) -> tuple[object, ...]:
    async with scratch_library(faq) as knowledge:
        responder, chance = await ChatService(knowledge, BotConfig()).responder(), random.Random(0)
        labels, logged = {}, []
        for number, trial in enumerate(asked):
            for question in ask(responder, trial, str(number), chance.random() < pressing):
                labels[question.id] = trial.expected
                logged.append(question)
        await knowledge.database.write(log.add, logged)
        # A library of its own, which builds no matcher after each action.
        settled, right = await curator(KnowledgeBase(knowledge.database, MatcherOptions()), labels)
        predictions = predict(Responder(await knowledge.refresh()), tests)
    found = measure(predictions)
    at_93 = max((point.recall for point in curve(predictions) if point.precision >= 93), default=0)
    judged = curator is by_groups
    return (
        settled,
        against(100 * right / settled, 85 if judged else None) if settled else None,
        found.top1,
        against(found.precision, 93 if judged else None),
        against(found.recall, 72 if judged else None),
        against(float(at_93), 72 if judged else None),
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seed", type=int, default=0, help="draws the logged questions")
    arguments.add_argument("--questions", default="banking77/test.csv", help="scored at the end")
    given = arguments.parse_args()
    faq, tests = load(given.data, "banking77/faq-1.csv", given.questions)
    taken = {entry.question for entry in faq.entries} | {trial.text for trial in tests}
    full = read_faq(given.data / "banking77/faq-full.csv").faq
    pool = [
        EvalQuestion(text, e.id) for e in full.entries for text in e.phrasings if text not in taken
    ]
    asked = random.Random(given.seed).sample(pool, LOGGED)
    runs = {
        "Before any action": ([], 0.0, one_by_one),
        "One question an action": (asked, 0.0, one_by_one),
        "One group an action": (asked, 0.0, by_groups),
        "One group an action; every asker votes or picks": (asked, 1.0, by_groups),
    }
    print(machine())
    print_table(
        f"{ACTIONS} curator actions on banking77, from one phrasing an entry",
        ("Curator", "Settled", "With the label", "Top-1", "Precision", "Recall", "Recall at 93"),
        (
            (name, *asyncio.run(curate(faq, trials, tests, pressing, curator)))
            for name, (trials, pressing, curator) in runs.items()
        ),
    )


if __name__ == "__main__":
    main()
