"""Many people asking at once, and an account of what each of them got back."""

import asyncio
from collections import Counter
from itertools import count, cycle
from time import monotonic


class Crowd:
    """People take turns to mention the bot, each always in the same channel."""

    def __init__(self, fakes, questions, people=200, channels=50):
        self._fakes = fakes
        self._turns = zip(count(), cycle(fakes), cycle(questions))
        self._people, self._channels = people, channels
        self._waiting = {}  # (platform, message id) -> (person, number, when it was asked)
        self._latest = Counter()  # person -> number of their latest answered question
        self.asked = self.repeated = self.out_of_order = 0
        self.seconds = []  # from each question to its reply
        for fake in fakes:
            fake.on_sent = lambda sent, fake=fake: self._replied(fake, sent)
            if fake.name == "slack":
                fake.people.update(f"U{number + 1}" for number in range(people))

    @property
    def unanswered(self):
        return len(self._waiting)

    def ask(self):
        number, fake, text = next(self._turns)
        seat = number // len(self._fakes) % self._people
        person, chat = f"{seat + 1}", f"{seat % self._channels + 100}"
        person, chat = (f"U{person}", f"C{chat}") if fake.name == "slack" else (person, f"-{chat}")
        message = fake.say(text, person, chat, mention=True)
        self._waiting[fake.name, message] = (person, number, monotonic())
        self.asked += 1

    async def ask_steadily(self, total, per_second):
        start = monotonic()
        for number in range(total):
            await asyncio.sleep(start + number / per_second - monotonic())
            self.ask()

    async def ask_flat_out(self, total, outstanding=200):
        for _ in range(total):
            if self.unanswered >= outstanding:
                await self._fakes[0].until(lambda: self.unanswered < outstanding, 60)
            self.ask()

    async def all_answered(self, seconds=60):
        await self._fakes[0].until(lambda: not self._waiting, seconds)

    def _replied(self, fake, sent):
        message = sent.thread if fake.name == "slack" else sent.replies_to
        if (waiting := self._waiting.pop((fake.name, message), None)) is None:
            self.repeated += 1
            return
        person, number, asked_at = waiting
        self.seconds.append(monotonic() - asked_at)
        self.out_of_order += number < self._latest[person]
        self._latest[person] = number
