"""Every matcher on FAQs that none was tuned on: top-1, recall and precision."""

from benchmarks.common import load, parser, print_table, run
from bot.evaluation.metrics import measure
from bot.evaluation.predictions import EvalQuestion
from bot.knowledge.matchers import MATCHER_NAMES
from bot.matching.types import MatcherOptions
from corpus.faq.entries import Faq

SETS = ("office", "devtool", "covid-en", "mattress")


def figures(name: str, faq: Faq, trials: list[EvalQuestion]) -> str:
    found = measure(run(faq, trials, MatcherOptions(name)))
    shown = (found.top1, found.recall, found.precision)
    return " / ".join("–" if figure is None else f"{figure:.0f}" for figure in shown)


def main() -> None:
    data = parser(__doc__).parse_args().data
    sets = [load(data, f"{name}/faq.csv") for name in SETS]
    print_table(
        "Top-1 / recall / precision",
        ("Matcher", *SETS),
        ([f"`{name}`", *(figures(name, *each) for each in sets)] for name in MATCHER_NAMES),
    )


if __name__ == "__main__":
    main()
