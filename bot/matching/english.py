"""The closed classes of English words that the matcher treats specially."""

import threading

import Stemmer

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A contraction arrives in two pieces, "doesn" and "t".
NEGATIONS = _words(
    "not no t never without cannot cant dont doesnt didnt wont isnt arent wasnt hasnt havent "
    "couldnt unable nothing nobody none neither nor"
)
STOP_WORDS = NEGATIONS | _words(
    "a an the this that these those some any my our your his her its their i me we us you he she "
    "him it they them myself am is are was were be been being do does did doing have has had can "
    "could shall should will would may might must don doesn didn isn aren wasn weren hasn haven "
    "couldn wouldn shouldn won s m re ve ll d im ive how what whats when where which who whom "
    "whose why and or but if so then than as of to for at by from with about into in on there here "
    "please just really very also too much many get got"
)
# Words that lean on something said before.
PRONOUNS = _words("it its they them their this that these those one he she him her")
# Words that ask for help without saying with what.
PLEADING = _words(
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
    (_words(one), _words(other))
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
