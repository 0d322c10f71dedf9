"""Questions on both loopback platforms while `serve` is killed at random moments."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress

from benchmarks import common, serving
from corpus.faq.entries import Faq
from tests.fakes.crowd import Crowd
from tests.fakes.process import ServeProcess

RESTART_DATABASE_EVERY = 5  # kills
PER_SECOND = 300


async def survive(
    url: str,
    texts: list[str],
    total: int,
    kills: int,
    processes: int = 1,
    server: serving.Postgres | None = None,
) -> list[object]:
    """Each kill falls at a random moment of a burst that the victim is helping to answer."""
    rng = random.Random(0)
    async with AsyncExitStack() as stack:
        fakes = await stack.enter_async_context(serving.both_platforms())
        # Slack retries for five minutes, which outlasts a restart; here, within half a minute.
        fakes[0].retry_pauses = (0, 5, 25)
        crowd = Crowd(fakes, texts)
        bots = [
            await stack.enter_async_context(ServeProcess(url, *fakes)) for _ in range(processes)
        ]
        for number in range(kills):
            await asyncio.gather(*(bot.ready() for bot in bots))
            burst = asyncio.create_task(crowd.ask_steadily(total // kills, PER_SECOND))
            await asyncio.sleep(rng.uniform(0, total / kills / PER_SECOND))
            if server and number % RESTART_DATABASE_EVERY == 0:
                await asyncio.to_thread(server.control, "restart")
            victim = rng.choice(bots)
            await victim.kill()
            await victim.start()
            await burst
            with suppress(TimeoutError):  # what is never answered is counted as lost
                await crowd.all_answered()
        return [crowd.asked, kills, crowd.unanswered, crowd.repeated, crowd.repeated / kills]


async def rows(faq: Faq, texts: list[str], total: int, kills: int) -> list[list[object]]:
    async with serving.sqlite_with(faq) as url:
        alone = await survive(url, texts, total, kills)
    with serving.postgres() as server:
        await serving.install(server.url, faq)
        shared = await survive(server.url, texts, total, kills, 2, server)
    restarts = len(range(0, kills, RESTART_DATABASE_EVERY))
    return [
        ["One process, SQLite", *alone],
        [f"Two processes, PostgreSQL, itself crashed and restarted {restarts} times", *shared],
    ]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--questions", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    arguments = parser.parse_args()
    faq, texts = serving.single_questions(arguments.data)
    print(common.machine())
    common.print_table(
        "SIGKILL under load",
        ["Setup", "Questions", "Kills", "Lost", "Repeated", "Repeated per kill"],
        asyncio.run(rows(faq, texts, arguments.questions, arguments.kills)),
    )


if __name__ == "__main__":
    main()
