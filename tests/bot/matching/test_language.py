import pytest

from bot.matching.language import unreadable_warning
from corpus.faq.entries import Entry, Faq
from tests.bot.matching.faqs import CLUB, answer, matcher, offered

FOREIGN = {
    "german": ("Wie setze ich mein Passwort zurück?", "Wann bekomme ich mein Gehalt?"),
    "spanish": ("¿Cómo cambio mi contraseña?", "¿Cuándo recibo mi nómina este mes?"),
    "russian": ("Как сменить мой пароль?", "Когда приходит зарплата?"),
    "chinese": ("如何重置我的密码？", "什么时候发工资？"),
}


def entries(phrasings):
    return tuple(Entry(str(number), (text,), "…") for number, text in enumerate(phrasings))


@pytest.mark.parametrize("phrasings", FOREIGN.values(), ids=FOREIGN)
def test_an_unreadable_faq_gets_a_warning_and_answers_only_word_for_word(phrasings):
    assert "ENCODER=" in unreadable_warning(Faq(entries(phrasings)))
    foreign = matcher(entries(phrasings))
    assert answer(foreign.match(phrasings[0])) == "0"
    assert "0" in offered(foreign.match(phrasings[0][2:]))


@pytest.mark.parametrize(
    "phrasings",
    [(), ("Zorbday?",), ("VPN setup", "SSO login", "kubectl access", "Jira licence"), ("404",)],
)
def test_terse_english_gets_no_warning(phrasings):
    assert unreadable_warning(Faq(entries(phrasings))) is None


def test_foreign_entries_in_an_english_faq_give_no_confident_guess():
    mixed = matcher([*CLUB, *entries(FOREIGN["russian"])])
    assert answer(mixed.match("Как сменить мой адрес?")) is None
    assert answer(mixed.match("ticket price")) == "ticket"


def test_an_edit_may_change_the_language(club):
    german = club.updated(Faq(entries(FOREIGN["german"])))
    assert "0" in offered(german.match("Passwort zurücksetzen, wie geht das?"))
    assert answer(german.updated(Faq(CLUB)).match("ticket price")) == "ticket"
