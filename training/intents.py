"""The training splits of the public intent sets. No test file is read."""

import csv
from pathlib import Path

from corpus.faq.entries import Entry
from training.written import Domain

INTENT_SETS = ("banking77", "clinc150", "hwu64")


def intent_domains(data: Path) -> list[Domain]:
    domains = []
    for name in INTENT_SETS:
        phrasings: dict[str, list[str]] = {}
        for row in _rows(data / name / "faq-full.csv"):
            phrasings.setdefault(row["id"], []).append(row["question"])
        domains.append(Domain(name, tuple(Entry(k, tuple(v)) for k, v in phrasings.items())))
    return domains


def off_topic_questions(data: Path) -> list[str]:
    return [row["text"] for row in _rows(data / "clinc150" / "dev.csv") if not row["id"]]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
