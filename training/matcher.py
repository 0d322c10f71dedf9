"""Rebuilds the default matcher's weights: `python -m training.matcher DATA`.

It needs the `encoders` extra, and WordNet.
"""

import argparse
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from bot.matching import weights
from bot.matching.embedder import Embedder
from bot.matching.encoder import Encoder, Floats, TorchEncoder, default_model_file, load_encoder
from bot.matching.features import FEATURES, PLAIN_FEATURES
from bot.matching.language import MULTILINGUAL_ENCODER
from bot.matching.lexicon import english_lexicon
from bot.matching.projection import Projection, ResidualProjection
from training.episodes import Episode, intent_episodes, written_episodes
from training.fitting import examples, fit_classifier
from training.intents import intent_domains, off_topic_questions
from training.plain import train_plain_classifier
from training.statement_detector import fit_remarks, labelled_texts
from training.written import Domain, written_domains

PARTS = ("lexicon", "remarks", "adapter", "verdict", "plain")
_MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_WRITTEN_ROUNDS = 6
_INTENT_ROUNDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    intents, written = intent_domains(given.data), written_domains()
    encoder = _cached(load_encoder())

    if "lexicon" in given.only:
        weights.save("lexicon", _lexicon(intents, written))
    if "remarks" in given.only:
        labelled = labelled_texts(written, intents, random.Random(given.seed))
        weights.save("remarks", fit_remarks(labelled))
    if "adapter" in given.only:
        from training.projection import train_projection

        weights.save("adapter", train_projection(intents, written, encoder, given.seed))
    if "verdict" in given.only:
        folds = held_out_folds(given.data, encoder, given.seed)
        lexicon = english_lexicon()
        data = [
            e
            for projection, some in folds
            for e in examples(some, Embedder(encoder, projection, lexicon))
        ]
        weights.save("verdict-english", fit_classifier(data, given.seed), FEATURES)
    if "plain" in given.only:
        off_topic = off_topic_questions(given.data)
        multilingual = _cached(TorchEncoder(MULTILINGUAL_ENCODER, _MULTILINGUAL_REVISION))
        plain = train_plain_classifier(intents, written, off_topic, multilingual, given.seed)
        weights.save("verdict-plain", plain, PLAIN_FEATURES)
    print(f"Wrote {', '.join(given.only)} to {weights.FOLDER}")


def held_out_folds(
    data: Path, encoder: Encoder, seed: int
) -> list[tuple[Projection, list[Episode]]]:
    """Episodes, each with an adapter that never saw their domains, as it never saw a user's FAQ."""
    from training.projection import train_projection

    intents, written = intent_domains(data), written_domains()
    off_topic = off_topic_questions(data)
    chance = random.Random(seed)
    folds: list[tuple[Projection, list[Episode]]] = []
    for number, held in enumerate(intents):
        unseen = written[number :: len(intents)]
        seen = [d for d in intents if d is not held], [d for d in written if d not in unseen]
        episodes = [
            *written_episodes(unseen, off_topic, _WRITTEN_ROUNDS, chance),
            *intent_episodes(held, off_topic, _INTENT_ROUNDS, chance),
        ]
        folds.append((ResidualProjection(train_projection(*seen, encoder, seed)), episodes))
    return folds


def _lexicon(intents: Sequence[Domain], written: Sequence[Domain]) -> dict[str, object]:
    import torch
    from sentence_transformers import SentenceTransformer

    from bot.papers.wordnet.loader import wordnet
    from training.lexicon import TEACHER, TEACHER_REVISION, build_lexicon

    def teach(words: list[str]) -> Floats:
        teacher = SentenceTransformer(TEACHER, device="cpu", revision=TEACHER_REVISION)
        vectors = teacher.to(torch.bfloat16).encode(words, batch_size=256, convert_to_tensor=True)
        return np.asarray(vectors.float().numpy())

    pieces = default_model_file("vocab.txt").read_text("utf-8").split()
    by_frequency = [piece for piece in pieces if piece.isascii() and piece.isalpha()]
    return build_lexicon(intents, written, by_frequency, teach, wordnet())


def _cached(encoder: Encoder) -> Encoder:
    encoder.encode = cache(encoder.encode)  # episodes draw the same texts again and again
    return encoder


if __name__ == "__main__":
    main()
