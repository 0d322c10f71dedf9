"""What `/metrics` reports."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from corpus.questions.records import Question


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._questions = Counter(
            "faqtotum_questions",
            "Questions logged",
            ["platform", "manner", "outcome"],
            registry=registry,
        )
        self._seconds = Histogram(
            "faqtotum_answer_seconds", "From inbox to outbox", ["platform"], registry=registry
        )
        self._sends = Counter(
            "faqtotum_sends", "Attempts to send", ["platform", "result"], registry=registry
        )
        self.waiting = Gauge("faqtotum_waiting", "Rows in a queue", ["queue"], registry=registry)
        self.up = Gauge("faqtotum_up", "Whether a part is healthy", ["part"], registry=registry)

    def answered(self, platform: str, questions: Iterable[Question], seconds: float) -> None:
        self._seconds.labels(platform).observe(seconds)
        for question in questions:
            self._questions.labels(platform, question.manner, question.outcome).inc()

    def sent(self, platform: str, result: str) -> None:
        self._sends.labels(platform, result).inc()
