"""The 18 utterances of O'Shea, Bandar and Crockett, on a script rebuilt from their table.

The table is read from the paper's text, by default papers/sentence-similarity.txt beside DATA.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import parser, print_table, run
from bot.evaluation.predictions import EvalQuestion, Prediction
from bot.knowledge.matchers import MATCHER_NAMES
from bot.matching.types import MatcherOptions
from corpus.faq.entries import Entry, Faq

UTTERANCES = 18
# Where the paper's measure misfired, the table shows no right sentence. These targets are
# model-labelled: each utterance's number, and the number of the row whose sentence answers it.
LABELLED = {3: 9, 6: 18, 9: 17, 11: 8, 17: 5}


def read_table(paper: Path) -> dict[int, list[str]]:
    """By row number: the utterance, the pattern that fired and the sentence that fired."""
    rows: dict[int, list[str]] = {}
    for line in paper.read_text(encoding="utf-8").splitlines():
        cells = line.split("\t")
        if len(cells) != 3:
            continue
        if numbered := re.fullmatch(r"(\d+)\. (.+)", cells[0]):
            rows[int(numbered[1])] = [numbered[2], *cells[1:]]
        elif rows and not cells[1]:  # a row that runs over a page break
            rows[max(rows)] = [f"{a} {b}" for a, b in zip(rows[max(rows)], cells, strict=True)]
    return rows


def summary(predictions: dict[int, Prediction]) -> Iterator[object]:
    for labelled in (False, True):
        group = {n: p for n, p in predictions.items() if (n in LABELLED) == labelled}
        missed = [str(n) for n, p in group.items() if not p.ranked_right]
        yield f"{len(group) - len(missed)}" + (f" (not {', '.join(missed)})" if missed else "")
    answered = [p.ranked_right for p in predictions.values() if p.answered]
    yield from (sum(answered), len(answered) - sum(answered))


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("--paper", type=Path)
    arguments = command_line.parse_args()
    paper = arguments.paper or arguments.data / ".." / "papers" / "sentence-similarity.txt"
    rows = read_table(paper) if paper.is_file() else {}
    if len(rows) != UTTERANCES:
        command_line.error(f"{paper} does not hold the paper's table: name its text with --paper")
    script = Faq(tuple(Entry(str(n), (row[2],), f"Response {n}.") for n, row in rows.items()))
    trials = [EvalQuestion(row[0], str(LABELLED.get(n, n))) for n, row in rows.items()]
    results = (
        (name, dict(zip(rows, run(script, trials, MatcherOptions(name)), strict=True)))
        for name in MATCHER_NAMES
    )
    print_table(
        "The 18 utterances",
        ("Matcher", "First, of the 13", "First, of the other 5", "Right answers", "Wrong answers"),
        ([f"`{name}`", *summary(predictions)] for name, predictions in results),
    )


if __name__ == "__main__":
    main()
