import pytest

from bot.matching.char_ngrams import FEATURES, CharNgramTfidf
from bot.matching.encoder import load_encoder
from bot.matching.features import PLAIN_FEATURES, extract_features
from bot.matching.question_matcher import QuestionMatcher
from bot.matching.types import EVERYTHING, MatcherOptions, Scope
from corpus.faq.entries import Entry, Faq
from tests.bot.matching.faqs import answer, matcher, offered

GERMAN = (
    Entry("leave", ("Wie stelle ich einen Urlaubsantrag?",), "Im Personalportal unter Freizeit."),
    Entry("pay", ("Wann bekomme ich mein Gehalt?",), "Die Überweisung erfolgt am Monatsende."),
    Entry("password", ("Wie setze ich mein Passwort zurück?",), "Über den Link beim Anmelden."),
)
TWIN = Entry("twin", ("Wann bekomme ich denn mein Gehalt?",), "Immer am ersten Werktag.")


@pytest.fixture
def readable(monkeypatch):
    """The English encoder, declared multilingual.

    So these tests cover the rules and the classifier for other languages, but not how well a real
    multilingual encoder matches: `python -m benchmarks.quality DATA --multilingual` measures that.
    """
    monkeypatch.setattr(load_encoder(), "english_only", False)


@pytest.mark.parametrize(
    ("text", "feature", "expected"),
    [
        ("Urlaub beantragen", "letters of phrasing", "leave"),
        ("Passwörter zurücksetzen", "letters of phrasing", "password"),
        ("überweisen", "letters of answer", "pay"),
    ],
)
def test_ngrams_see_through_compounds_and_inflection(text, feature, expected):
    rows = CharNgramTfidf(GERMAN).compare(text, [(entry.question, entry) for entry in GERMAN])
    scores = [row[FEATURES.index(feature)] for row in rows]
    assert GERMAN[scores.index(max(scores))].id == expected


def test_a_question_without_letters_matches_nothing():
    bare = Entry("bare", ("?",), "")
    assert CharNgramTfidf([bare]).compare("!", [("?", bare)]) == [[0.0] * len(FEATURES)]


def test_every_feature_outside_english_has_a_name():
    question_matcher = QuestionMatcher(Faq(GERMAN), MatcherOptions())
    found = extract_features(
        question_matcher.index,
        question_matcher.embedder.query("Gehalt"),
        question_matcher.index.view(EVERYTHING),
    )
    assert found.features.shape == (len(GERMAN), len(PLAIN_FEATURES))


def test_a_close_call_outside_english_is_only_offered(readable):
    text = "Wann bekomme ich endlich mein Gehalt?"
    assert answer(matcher(GERMAN).match(text)) == "pay"
    doubled = matcher([*GERMAN, TWIN]).match(text)
    assert answer(doubled) is None
    assert {"pay", "twin"} <= set(offered(doubled))


def test_a_hidden_entry_does_not_weigh_the_ngrams(readable):
    text = "Wann kommt mein Gehalt?"
    hidden = matcher([*GERMAN, TWIN]).match(text, Scope(frozenset({"twin"})))
    assert hidden.candidates == matcher(GERMAN).match(text).candidates
