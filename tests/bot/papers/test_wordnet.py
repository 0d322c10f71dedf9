import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.knowledge.matchers import build_matcher
from bot.matching.types import MatcherOptions
from bot.papers import pos
from bot.papers.wordnet import loader
from bot.papers.wordnet.sentences import Sentences
from bot.papers.wordnet.words import WordSimilarity
from corpus.errors import FaqtotumError
from corpus.faq.entries import Faq

needs_wordnet = pytest.mark.usefixtures("wordnet")


def likeness(one, other, extended=False):
    return 1.0 if one == other else WordSimilarity([other], extended=extended).similarities(one)[0]


def test_word_similarity_follows_the_formula(wordnet):
    violin, cello = wordnet.synset("violin.n.01"), wordnet.synset("cello.n.01")
    [subsumer] = violin.lowest_common_hypernyms(cello)
    assert violin.shortest_path_distance(cello) == 2
    expected = math.exp(-0.2 * 2) * math.tanh(0.45 * subsumer.min_depth())
    assert likeness("violin", "cellos") == pytest.approx(expected)
    assert likeness("violin", "qwzx") == 0


@needs_wordnet
@pytest.mark.parametrize("pair", [("repay", "refund"), ("quickly", "rapidly"), ("pay", "payment")])
def test_the_extension_goes_past_nouns(pair):
    assert likeness(*pair, extended=True) > max(0.75, likeness(*pair))


def test_common_words_carry_less_information():
    assert pos.information("the") < pos.information("house") < 1
    assert pos.information("qwzx") == 1


def by_the_book(one, other):
    joint = list(dict.fromkeys(one + other))

    def vectors(sentence):
        semantic, order = [], []
        for word in joint:
            closest = max(sentence, key=lambda each: likeness(word, each))
            alike = likeness(word, closest)
            weight = pos.information(word) * pos.information(closest)
            semantic.append(alike * weight if alike > 0.2 else 0)
            order.append(sentence.index(closest) + 1 if alike > 0.4 else 0)
        return np.array(semantic), np.array(order)

    (s1, r1), (s2, r2), norm = vectors(one), vectors(other), np.linalg.norm
    return 0.85 * s1 @ s2 / norm(s1) / norm(s2) + 0.15 * (1 - norm(r1 - r2) / norm(r1 + r2))


WORDS = ["the", "cat", "dog", "mouse", "violin", "cello", "loan", "debt", "qwzx"]
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5, unique=True)


@needs_wordnet
@given(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3))
def test_the_arrays_give_what_the_formulas_give_pair_by_pair(asked, stored):
    found = Sentences([" ".join(each) for each in stored], extended=False).compare(" ".join(asked))
    assert found.total == pytest.approx([by_the_book(asked, each) for each in stored], abs=1e-4)


@needs_wordnet
def test_word_order_on_a_worked_example():
    found = Sentences(["mouse chases cat"]).compare("cat chases mouse")
    assert found.semantic[0] == pytest.approx(1)
    assert found.order[0] == pytest.approx(1 - math.sqrt(8) / math.sqrt(48))


@needs_wordnet
@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("The door is locked", [0, 1]),
        ("The door isn't locked", [1, 0]),
        ("The door is unlocked", [1, 0]),
        ("The door is not unlocked", [0, 1]),
    ],
)
def test_negations_and_antonyms_contradict(asked, expected):
    found = Sentences(["My door is locked", "My door is never locked"]).compare(asked)
    assert list(found.contradicts) == expected
    assert found.total.argmax() == expected.index(0)


@pytest.mark.parametrize("name", ["wordnet", "nlu-features"])
def test_missing_data_says_how_to_get_it(name, monkeypatch, tmp_path):
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr(loader, "DEBIAN_FOLDER", tmp_path)
    for user in ("bot.papers.wordnet.matcher", "bot.papers.nlu.paraphraser"):
        monkeypatch.setattr(f"{user}.wordnet", loader.wordnet.__wrapped__)
    with pytest.raises(FaqtotumError, match="apt install wordnet-base"):
        build_matcher(Faq(), MatcherOptions(name))
