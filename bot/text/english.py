"""English word classes, stems and keywords. A contraction arrives in two pieces: "doesn", "t"."""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from corpus.text import terms

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


QUESTION_WORDS = word_set("how what when where which who whom whose why whats")
AUXILIARIES = word_set(
    "do does did can could shall should will would may might must cannot "
    "don doesn didn couldn shouldn won wouldn dont doesnt didnt cant wont"
)
COPULAS = word_set("am is are was were be been being isn aren wasn weren isnt s m re")
ARTICLES = word_set("a an the")
_COMMON_DETERMINERS = ARTICLES | word_set("my our your some any no")
DETERMINERS = _COMMON_DETERMINERS | word_set("another each every")
_COMMON_PREPOSITIONS = word_set("in on at for to from with without of by about into as")
PREPOSITIONS = _COMMON_PREPOSITIONS | word_set(
    "during after before over under between via per until since through against besides "
    "outside inside"
)
PERSONS = word_set("i we you me us im ive")
PRONOUNS = word_set("it they them he she him")
POSSESSIVES = word_set("its their his her")
DEMONSTRATIVES = word_set("this that these those")
# Words that may stand for something named earlier.
ANAPHORS = PRONOUNS | POSSESSIVES | DEMONSTRATIVES | word_set("one ones mine")
NEGATIONS = word_set(
    "not no t never without cannot cant dont doesnt didnt wont isnt arent wasnt hasnt havent "
    "couldnt unable nothing nobody none neither nor"
)

_GRAMMAR = (
    QUESTION_WORDS
    | AUXILIARIES
    | COPULAS
    | _COMMON_DETERMINERS
    | _COMMON_PREPOSITIONS
    | PERSONS
    | PRONOUNS
    | POSSESSIVES
    | DEMONSTRATIVES
    | word_set(
        "and or but if so then than also too not t d ll ve has have had haven hasn much many "
        "very really just there here please myself"
    )
)
# What the matcher does not count as content. Its weights were trained with exactly these.
STOP_WORDS = _GRAMMAR | NEGATIONS | word_set("doing get got")
# What never says what a question is about.
FUNCTION_WORDS = (
    _GRAMMAR
    | DETERMINERS
    | PREPOSITIONS
    | ANAPHORS
    | word_set(
        "hows wheres u hadn else other more most such same all both only still even ever again "
        "anyway instead exactly actually now pls thanks ok okay hi hey hello yes up out anything "
        "something anyone someone"
    )
)
# Words that ask for help without saying with what.
PLEADING = word_set(
    "help advise advice assist explain tell know idea ideas thoughts suggestions anyone anybody "
    "someone something anything happen happened happening wrong going fix check look possible "
    "question need want let"
)

# What a question asks for, by the words that it asks with. Longer cues come first.
ASKING_FOR = {
    "amount": ("how much", "how many", "price", "cost", "limit"),
    "time": ("how long", "how often", "how soon", "what time", "what day", "when", "hours"),
    "reason": ("how come", "why"),
    "place": ("where",),
    "person": ("who",),
    "way": ("how do", "how can", "how to", "how should", "how would"),
    "thing": ("what", "whats", "which"),
}

SHORTHAND = {
    "abt": "about",
    "acct": "account",
    "addr": "address",
    "amt": "amount",
    "appt": "appointment",
    "b4": "before",
    "bday": "birthday",
    "cud": "could",
    "dept": "department",
    "hrs": "hours",
    "mgr": "manager",
    "msg": "message",
    "mtg": "meeting",
    "nxt": "next",
    "pls": "please",
    "plz": "please",
    "pmt": "payment",
    "ppl": "people",
    "pw": "password",
    "pwd": "password",
    "qty": "quantity",
    "shud": "should",
    "tmrw": "tomorrow",
    "u": "you",
    "ur": "your",
    "wat": "what",
    "wen": "when",
    "wht": "what",
    "wk": "week",
    "wut": "what",
    "yr": "year",
}

# Each pair holds the two sides of one contrast. Encoders put such words close together.
CONTRASTS = tuple(
    (word_set(one), word_set(other))
    for one, other in (
        (
            "on enable activate reactivate start begin resume allow unblock",
            "off disable deactivate stop end finish pause suspend block",
        ),
        (
            "add create join enrol enroll register subscribe book reserve order install connect "
            "link grant give submit apply renew open",
            "remove delete erase leave quit cancel withdraw unsubscribe uninstall disconnect "
            "unlink revoke terminate close drop",
        ),
        ("import upload deposit send incoming", "export download withdraw receive outgoing"),
        ("increase raise upgrade higher more up", "decrease reduce lower downgrade less down"),
        ("maximum max most latest last", "minimum min least earliest first"),
        ("approve accept pass succeed", "reject decline refuse deny fail"),
        ("lose miss", "find"),
        ("before early", "after late"),
        ("buy borrow", "sell lend return"),
        ("in login arrive arrival", "out logout depart departure"),
        ("lock freeze hide mute", "unlock unfreeze show unmute"),
    )
)
REVERSING_PREFIXES = ("un", "dis", "de", "non")

_ASKING_FOR = re.compile(
    "|".join(rf"\b(?P<{kind}>{'|'.join(cues)})\b" for kind, cues in ASKING_FOR.items())
)


def stem(word: str) -> str:
    """The Snowball stem: "printing" and "prints" give "print"."""
    with _stemming:
        return str(_stemmer.stemWord(word))


_cached_stem = lru_cache(maxsize=50_000)(stem)


def keywords(text: str) -> frozenset[str]:
    """The stems of a text's words, without those that only do grammar."""
    return frozenset(map(_cached_stem, set(terms(text)) - FUNCTION_WORDS))


PLEADING_KEYWORDS = keywords(" ".join(PLEADING))


def answer_type_cues(words: Iterable[str]) -> list[str]:
    """The keys of `ASKING_FOR` that these folded words hold cues for, in their order."""
    return [str(cue.lastgroup) for cue in _ASKING_FOR.finditer(" ".join(words))]
