"""The classifier for FAQs that are not English, trained through the encoder that they use."""

import random
from collections.abc import Sequence
from dataclasses import replace

from bot.matching.embedder import Embedder
from bot.matching.encoder import Encoder, Floats
from bot.matching.lexicon import plain_lexicon
from bot.matching.projection import projection_for
from training.episodes import intent_episodes, written_episodes
from training.fitting import examples, fit_classifier
from training.written import Domain

_WRITTEN_ROUNDS = 6
_INTENT_ROUNDS = 30
_PHRASINGS = 14  # of an intent; this encoder is slow


def train_plain_classifier(
    intents: Sequence[Domain],
    written: Sequence[Domain],
    off_topic: Sequence[str],
    encoder: Encoder,
    seed: int,
) -> dict[str, Floats]:
    chance = random.Random(seed)
    episodes = list(written_episodes(written, off_topic, _WRITTEN_ROUNDS, chance))
    for domain in intents:
        entries = tuple(
            replace(entry, phrasings=tuple(chance.sample(entry.phrasings, _PHRASINGS)))
            for entry in domain.entries
        )
        fewer = replace(domain, entries=entries)
        episodes += intent_episodes(fewer, off_topic, _INTENT_ROUNDS, chance)
    embedder = Embedder(encoder, projection_for(encoder), plain_lexicon())
    return fit_classifier(examples(episodes, embedder), seed)
