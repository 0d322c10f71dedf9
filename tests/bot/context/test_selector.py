import random

import pytest

from bot.context.features import FEATURES
from bot.context.selector import RewriteSelector
from bot.matching import weights
from corpus.errors import FaqtotumError
from tests.bot.context.dialogues import answers
from training.dialogues import dialogue_sets
from training.selector import examples, fit


def test_its_weights_name_its_features():
    assert weights.load("selector", FEATURES)
    with pytest.raises(FaqtotumError, match="other features"):
        weights.load("selector", FEATURES[::-1])


def test_every_label_names_an_entry_and_no_faq_is_in_both_parts():
    train, held_out = dialogue_sets("train"), dialogue_sets("held-out")
    assert {each.name for each in train}.isdisjoint(each.name for each in held_out)
    for each in (*train, *held_out):
        labels = {turn.expected for dialogue in each.dialogues for turn in dialogue}
        assert labels <= {"", *(entry.id for entry in each.faq.entries)}, each.name


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_what_training_fits_can_be_served(example, monkeypatch):
    chance = random.Random(0)
    data = [found for each in dialogue_sets("train")[:2] for found in examples(each, chance)]
    selector = RewriteSelector(fit(data))
    monkeypatch.setattr("bot.context.resolver.load_selector", lambda: selector)
    texts = ["When is the gym open?", "how much does it cost?", "who built it?"]
    assert answers(example.updated(example.faq), texts) == ["gym-hours", "gym-price", ""]
