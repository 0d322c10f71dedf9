"""Rebuilds the default matcher's weights. It needs the `encoders` extra, and WordNet."""

import argparse
import csv
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from bot.matching import weights
from bot.matching.embedder import Embedder
from bot.matching.encoder import Encoder, Floats, load_encoder
from bot.matching.features import FEATURES, PLAIN_FEATURES
from bot.matching.language import MULTILINGUAL_ENCODER
from bot.matching.lexicon import english_lexicon
from bot.matching.projection import Projection, ResidualProjection
from bot.matching.types import DEFAULT_ENCODER
from corpus.faq.entries import Entry
from training.episodes import Episode, intent_episodes, written_episodes
from training.fitting import examples, fit_verdict
from training.plain import train_plain_verdict
from training.statement_detector import fit_remarks, labelled_texts
from training.written import Domain, written_domains

INTENT_SETS = ("banking77", "clinc150", "hwu64")
PARTS = ("lexicon", "remarks", "adapter", "verdict", "plain")
_WRITTEN_ROUNDS = 6
_INTENT_ROUNDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    intents, written = intent_domains(given.data), written_domains()
    encoder = _remembering(DEFAULT_ENCODER)

    if "lexicon" in given.only:
        weights.save("lexicon", _lexicon(intents, written))
    if "remarks" in given.only:
        labelled = labelled_texts(written, intents, random.Random(given.seed))
        weights.save("remarks", fit_remarks(labelled))
    if "adapter" in given.only:
        from training.projection import train_adapter

        weights.save("adapter", train_adapter(intents, written, encoder, given.seed))
    if "verdict" in given.only:
        folds = held_out_folds(given.data, encoder, given.seed)
        lexicon = english_lexicon()
        data = [
            e
            for projection, some in folds
            for e in examples(some, Embedder(encoder, projection, lexicon))
        ]
        weights.save("verdict-english", fit_verdict(data, given.seed), FEATURES)
    if "plain" in given.only:
        off_topic, multilingual = _off_topic(given.data), _remembering(MULTILINGUAL_ENCODER)
        plain = train_plain_verdict(intents, written, off_topic, multilingual, given.seed)
        weights.save("verdict-plain", plain, PLAIN_FEATURES)
    print(f"Wrote {', '.join(given.only)} to {weights.FOLDER}")


def intent_domains(data: Path) -> list[Domain]:
    domains = []
    for name in INTENT_SETS:
        phrasings: dict[str, list[str]] = {}
        for row in _rows(data / name / "faq-full.csv"):
            phrasings.setdefault(row["id"], []).append(row["question"])
        domains.append(Domain(name, tuple(Entry(k, tuple(v)) for k, v in phrasings.items())))
    return domains


def held_out_folds(
    data: Path, encoder: Encoder, seed: int
) -> list[tuple[Projection, list[Episode]]]:
    """Episodes, each with an adapter that never saw their domains, as it never saw a user's FAQ."""
    from training.projection import train_adapter

    intents, written = intent_domains(data), written_domains()
    off_topic = _off_topic(data)
    chance = random.Random(seed)
    folds: list[tuple[Projection, list[Episode]]] = []
    for number, held in enumerate(intents):
        unseen = written[number :: len(intents)]
        seen = [d for d in intents if d is not held], [d for d in written if d not in unseen]
        episodes = [
            *written_episodes(unseen, off_topic, _WRITTEN_ROUNDS, chance),
            *intent_episodes(held, off_topic, _INTENT_ROUNDS, chance),
        ]
        folds.append((ResidualProjection(train_adapter(*seen, encoder, seed)), episodes))
    return folds


def _lexicon(intents: Sequence[Domain], written: Sequence[Domain]) -> dict[str, object]:
    import torch
    from huggingface_hub import hf_hub_download
    from sentence_transformers import SentenceTransformer

    from bot.papers.wordnet.loader import wordnet
    from training.lexicon import TEACHER, build_lexicon

    def teach(words: list[str]) -> Floats:
        teacher = SentenceTransformer(TEACHER, device="cpu").to(torch.bfloat16)
        vectors = teacher.encode(words, batch_size=256, convert_to_tensor=True)
        return np.asarray(vectors.float().numpy())

    pieces = Path(hf_hub_download(DEFAULT_ENCODER, "vocab.txt")).read_text("utf-8").split()
    by_frequency = [piece for piece in pieces if piece.isascii() and piece.isalpha()]
    return build_lexicon(intents, written, by_frequency, teach, wordnet())


def _remembering(name: str) -> Encoder:
    encoder = load_encoder(name)
    encoder.encode = cache(encoder.encode)  # episodes draw the same texts again and again
    return encoder


def _off_topic(data: Path) -> list[str]:
    return [row["text"] for row in _rows(data / "clinc150" / "dev.csv") if not row["id"]]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    main()
