"""Chooses a matcher by name. Each is imported only when chosen, since some are heavy."""

from importlib import import_module

from bot.matching.patterns.overlay import PatternOverlay
from bot.matching.types import Matcher, MatcherOptions
from corpus.errors import FaqtotumError
from corpus.faq.entries import Faq

# Each is a function of the FAQ and the options.
_BUILDERS = {
    "default": "bot.matching.multi_question:build",
    "fts": "bot.papers.fts:build",
    "caesar": "bot.papers.caesar.matcher:build",
    "caesar-faq": "bot.papers.caesar.matcher:build_trained_on_faq",
    "wordnet": "bot.papers.wordnet.matcher:build",
    "wordnet-nouns": "bot.papers.wordnet.matcher:build_nouns_only",
    "patterns": "bot.papers.patterns:build",
    "nlu": "bot.papers.nlu.matcher:build",
    "nlu-records": "bot.papers.nlu.matcher:build_with_records",
    "nlu-features": "bot.papers.nlu.matcher:build_with_features",
}
MATCHER_NAMES = tuple(_BUILDERS)


def build_matcher(faq: Faq, options: MatcherOptions) -> Matcher:
    if options.name not in _BUILDERS:
        raise FaqtotumError(
            f"There is no matcher named {options.name!r}. "
            f"Set MATCHER or --matcher to one of: {', '.join(MATCHER_NAMES)}."
        )
    module, _, function = _BUILDERS[options.name].partition(":")
    matcher: Matcher = getattr(import_module(module), function)(faq, options)
    return PatternOverlay(matcher, faq) if options.name == "default" else matcher
