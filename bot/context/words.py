"""The words of a question that say what it is about."""

from functools import lru_cache

from bot.matching import english
from corpus.search import terms


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


QUESTION_WORDS = word_set("how what when where which who whom whose why whats hows wheres")
# A contraction arrives in two pieces: "doesn", "t".
AUXILIARIES = word_set(
    "do does did can could shall should will would may might must cannot "
    "don doesn didn couldn shouldn won wouldn dont doesnt didnt cant wont"
)
COPULAS = word_set("am is are was were be been being isn aren wasn weren isnt s m re")
DETERMINERS = word_set("a an the my our your some any another each every no")
PREPOSITIONS = word_set(
    "in on at for to from with without of by about during after before into over under between "
    "via per as until since through against besides outside inside"
)
PERSONS = word_set("i we you u me us im ive")
# Words that stand for something named earlier.
PRONOUNS = word_set("it they them he she him")
POSSESSIVES = word_set("its their his her")
POINTERS = word_set("this that these those one ones mine there")
FUNCTION_WORDS = (
    QUESTION_WORDS
    | AUXILIARIES
    | COPULAS
    | DETERMINERS
    | PREPOSITIONS
    | PERSONS
    | PRONOUNS
    | POSSESSIVES
    | POINTERS
    | word_set(
        "and or but if so then than also too not t d ll ve has have had haven hasn hadn "
        "much many else other more most such same all both very really just only still even ever "
        "again anyway instead exactly actually now here please pls thanks ok okay hi hey hello "
        "yes up out anything something anyone someone myself"
    )
)

stem = lru_cache(maxsize=50_000)(english.stem)

# Keywords that say what is asked, but not about what. One word for a price does for another.
PRICES = frozenset(map(stem, ("cost", "price", "fee", "free")))
MEASURES = PRICES | {"long", "often", "soon"}


def spellings(text: str) -> dict[str, str]:
    """For showing keywords to people: the shortest word in the text for each stem."""
    return {stem(word): word for word in sorted(terms(text), key=lambda w: (-len(w), w))}


def keywords(text: str) -> frozenset[str]:
    """The stems of a text's words, without those that only do grammar."""
    return frozenset(map(stem, set(terms(text)) - FUNCTION_WORDS))
