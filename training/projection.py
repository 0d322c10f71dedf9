"""Trains the adapter that sits on the default encoder."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from bot.matching.encoder import Encoder, Floats, encode_packed, unpack
from bot.matching.projection import PROBES, ResidualProjection, unrelated
from training.written import Domain

HIDDEN = 384
_STEPS = 3200
_SHARPNESS = 20  # scales cosines into logits, and unit vectors into inputs of ordinary size
_STAY = 2.0  # the cost of moving a vector, which keeps what the encoder knows of other subjects
_DROPOUT = 0.2
_NOISE = 0.01
_ENTRIES = 64  # of an intent set in a batch
_DOMAINS = 3  # written FAQs in a batch


def encode_all(encoder: Encoder, texts: Sequence[str]) -> Floats:
    return unpack(encode_packed(encoder, texts))


def train_projection(
    intents: Sequence[Domain], written: Sequence[Domain], encoder: Encoder, seed: int
) -> dict[str, Any]:
    """Each phrasing has to find another of its entry, among other entries and near misses."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    chance = random.Random(seed)
    domains = [*intents, *written]
    entries = {d.name: [encode_all(encoder, e.phrasings) for e in d.entries] for d in domains}
    misses = {d.name: encode_all(encoder, d.unanswerable) for d in domains}

    inward = torch.nn.Linear(encoder.dimensions, HIDDEN)
    outward = torch.nn.Linear(HIDDEN, encoder.dimensions, bias=False)
    torch.nn.init.zeros_(outward.weight)
    network = torch.nn.Sequential(inward, torch.nn.ReLU(), torch.nn.Dropout(_DROPOUT), outward)
    optimiser = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, _STEPS)
    for _ in range(_STEPS):
        if chance.random() < 0.3:
            batch = chance.sample(written, _DOMAINS)
            chosen = [entry for domain in batch for entry in entries[domain.name]]
        else:
            batch = [chance.choice(intents)]
            chosen = chance.sample(entries[batch[0].name], _ENTRIES)
        pairs = np.array([entry[chance.sample(range(len(entry)), 2)] for entry in chosen])
        rows = [pairs[:, 0], pairs[:, 1], *(misses[domain.name] for domain in batch)]
        given = torch.tensor(np.concatenate(rows))
        given = functional.normalize(given + _NOISE * torch.randn_like(given))
        moved = functional.normalize(given + network(given * _SHARPNESS) / _SHARPNESS)
        logits = moved[: len(chosen)] @ moved[len(chosen) :].T * _SHARPNESS
        loss = functional.cross_entropy(logits, torch.arange(len(chosen)))
        loss += _STAY * ((moved - given) ** 2).sum(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    arrays = {
        "inward": (inward.weight.T * _SHARPNESS).detach().numpy().astype(np.float16),
        "bias": inward.bias.detach().numpy().astype(np.float16),
        "outward": (outward.weight.T / _SHARPNESS).detach().numpy().astype(np.float16),
    }
    probes = encode_all(encoder, PROBES)
    usual = unrelated(ResidualProjection(arrays).apply(probes))
    return arrays | {"first_probe": probes[0], "unrelated": np.float32(usual)}
