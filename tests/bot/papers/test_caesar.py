import csv
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from bot.knowledge.matchers import build_matcher
from bot.matching.types import MatcherOptions
from bot.papers.caesar.classifier import GAMMA, shipped, train
from bot.papers.caesar.features import CaesarSentence, compare
from bot.papers.caesar.matcher import train_on_faq
from corpus.faq.entries import Entry, Faq
from training import caesar

NOUNS = ["apple", "bridge", "camel", "desert", "engine", "forest", "garden", "harbor", "island"]


def features(one, other):
    return compare(CaesarSentence.of(one), CaesarSentence.of(other))


@pytest.mark.parametrize(
    ("feature", "one", "other", "expected"),
    [
        # {dog, dog, cat} and {dog, bird}: repeats count.
        ("jaccard", "the dog, the dog and the cat", "a dog and a bird", 1 / 4),
        ("common_nouns", "The doctor gave the patient a pill", "The doctors ate pills", 2 / 3),
        ("proper_nouns", "We flew from Paris to London", "We live in London", 1 / 2),
        ("verbs", "We ate, sang and slept", "They sang and slept", 2 / 3),
        ("subjects", "The dog and the cat ate the fish", "The dog ate the cat", 1 / 2),
        ("objects", "The dog ate the fish and the bread", "The fish ate the bread", 1 / 2),
        ("longest_run", "dog cat bird fish", "dog cat horse bird fish", 2 / 5),
        ("longest_subsequence", "dog cat bird fish", "dog cat horse bird fish", 4 / 5),
        # Words 4 of 5, pairs 2 of 4, no triple and no quadruple.
        ("ngrams", "dog cat bird fish", "dog cat horse bird fish", (4 / 5 + 2 / 4) / 4),
        # 6 and 9 pairs at most two words apart; only dog-fish is not shared.
        ("skipgrams", "dog cat bird fish", "dog cat horse bird fish", 5 / 10),
    ],
)
def test_each_feature_on_a_worked_example(feature, one, other, expected):
    assert getattr(features(one, other), feature) == pytest.approx(expected)


def test_swapping_subject_and_object_keeps_the_words_but_not_the_roles():
    found = features("The dog ate the fish", "The fish ate the dog")
    assert (found.jaccard, found.subjects, found.objects) == (1, 0, 0)


SENTENCES = st.lists(st.sampled_from([*NOUNS[:3], "the", "ate", "Paris", "?"])).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_features_are_symmetric_shares(one, other):
    assert features(one, other) == features(other, one)
    assert all(0 <= value <= 1 for value in features(one, other))


def test_the_arrays_decide_as_scikit_learn_does():
    chance = np.random.default_rng(0)
    alike, unlike = chance.uniform(0.2, 1, (60, 10)), chance.uniform(0, 0.8, (40, 10))
    machine = SVC(gamma=GAMMA).fit([*alike, *unlike], [1] * 60 + [0] * 40)
    pairs = list(chance.random((20, 10)))
    odds = train(list(alike), list(unlike)).log_odds(pairs)
    assert np.corrcoef(odds, machine.decision_function(pairs))[0, 1] == pytest.approx(1, abs=1e-4)


def test_the_shipped_weights_know_a_paraphrase():
    question = "Where can I park my bicycle at the office?"
    alike, unlike = shipped().log_odds(
        [features(question, text) for text in ("Bicycle parking at the office", "When is lunch?")]
    )
    assert alike > 0 > unlike


def test_the_rebuild_command_is_seeded(tmp_path, monkeypatch):
    chance = random.Random(0)
    (tmp_path / "genesis").mkdir()
    with (tmp_path / "genesis" / "genesis.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["chapter", "verse", "version", "text"])
        for verse in range(30):
            words = chance.sample(NOUNS, 4)
            rows.writerows([1, verse, v, " ".join([*words, chance.choice(NOUNS)])] for v in "abc")
    monkeypatch.setattr("bot.matching.weights.FOLDER", tmp_path)

    def rebuilt():
        caesar.main(tmp_path)
        return shipped.__wrapped__()

    one, two = rebuilt(), rebuilt()
    pairs = [features("apple camel forest", text) for text in ("apple camel forest", "engine")]
    assert one.log_odds(pairs) == two.log_odds(pairs)
    assert one.log_odds(pairs)[0] > one.log_odds(pairs)[1]


def test_an_faq_trains_its_own_classifier_once_it_has_enough_pairs():
    forms = ("Where is the {} key?", "Who has the {} key?", "I lost the {} key", "{} key missing")
    faq = Faq(tuple(Entry(noun, tuple(form.format(noun) for form in forms), "A") for noun in NOUNS))
    small = Faq(faq.entries[:1])
    assert train_on_faq(small) is None

    def best(matcher):
        return matcher.match("I need the apple key", explain=True).candidates[0]

    own, general = (build_matcher(small, MatcherOptions(name)) for name in ("caesar-faq", "caesar"))
    assert best(own) == best(general)
    assert best(own.updated(faq)).entry.id == "apple"
    assert best(own.updated(faq)).scores["score"] != best(general.updated(faq)).scores["score"]
