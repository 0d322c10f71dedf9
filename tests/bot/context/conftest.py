from importlib.resources import files

import pytest

from bot.knowledge.snapshot import Snapshot
from bot.matching.types import MatcherOptions
from corpus.formats import read_faq


@pytest.fixture(scope="session")
def example_faq():
    return read_faq(str(files("corpus") / "example.yaml")).faq


@pytest.fixture(scope="session")
def example(example_faq):
    return Snapshot.build(example_faq, MatcherOptions())
