"""Question files in, prediction files out."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from bot.evaluation.predictions import EvalQuestion, Prediction
from corpus.faq.entries import Faq
from corpus.formats.export import delimited
from corpus.formats.source import FormatError
from corpus.formats.tabular.rows import read_table

PREDICTION_COLUMNS = ["text", "outcome", "best", "confidence", "choices", "ms"]


def read_trials(path: str | Path, faq: Faq) -> list[EvalQuestion]:
    """The rows of a `text,id` table, whose ids must be the FAQ's."""
    known = {entry.id for entry in faq.entries}
    trials = []
    for record in read_table(path, ("text", "id")):
        expected = record["id"]
        if expected and expected not in known:
            close = get_close_matches(expected[:200], known, 1)
            fix = f"Did you mean “{close[0]}”?" if close else "Correct it."
            raise FormatError(
                str(path),
                f"the FAQ has no entry with the id {expected[:80]!r}. {fix} "
                "Leave the id blank where the FAQ holds no answer.",
                record.place,
            )
        trials.append(EvalQuestion(record.cells["text"], expected, record["dialogue"]))
    if not any(trial.text.strip() for trial in trials):
        raise FormatError(str(path), "it has no questions. Add a row for each under the header.")
    return trials


def predictions_csv(predictions: Iterable[Prediction]) -> str:
    rows = [
        [p.trial.text, p.outcome, p.best, f"{p.confidence:.6f}", "|".join(p.choices), f"{p.ms:.3f}"]
        for p in predictions
    ]
    # Programs read this file, and would take a byte order mark for part of the first header.
    return delimited([PREDICTION_COLUMNS, *rows]).decode("utf-8-sig")
