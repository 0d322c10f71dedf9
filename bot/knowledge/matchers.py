"""Chooses a matcher by name. Each is imported only when chosen, since some are heavy."""

from pkgutil import resolve_name

from bot.matching.types import Matcher, MatcherOptions
from corpus.errors import FaqtotumError
from corpus.faq.entries import Faq

# Each is a function of the FAQ and the options.
_BUILDERS = {
    "default": "bot.matching.patterns.overlay:build_default",
    "fts": "bot.papers.fts:METHOD.build",
    "caesar": "bot.papers.caesar.matcher:GENESIS.build",
    "caesar-faq": "bot.papers.caesar.matcher:SelfTrainedCaesar",
    "wordnet": "bot.papers.wordnet.matcher:EXTENDED.build",
    "wordnet-nouns": "bot.papers.wordnet.matcher:NOUNS_ONLY.build",
    "patterns": "bot.papers.patterns:build",
    "nlu": "bot.papers.nlu.matcher:PLAIN.build",
    "nlu-records": "bot.papers.nlu.matcher:WITH_RECORDS.build",
    "nlu-features": "bot.papers.nlu.matcher:WITH_FEATURES.build",
}
MATCHER_NAMES = tuple(_BUILDERS)


def build_matcher(faq: Faq, options: MatcherOptions) -> Matcher:
    if options.name not in _BUILDERS:
        raise FaqtotumError(
            f"There is no matcher named {options.name!r}. "
            f"Set MATCHER or --matcher to one of: {', '.join(MATCHER_NAMES)}."
        )
    matcher: Matcher = resolve_name(_BUILDERS[options.name])(faq, options)
    return matcher
