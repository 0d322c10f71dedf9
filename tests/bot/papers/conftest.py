import os

import pytest

from bot.papers.wordnet import loader
from corpus.errors import FaqtotumError


@pytest.fixture
def wordnet():
    try:
        return loader.wordnet()
    except FaqtotumError as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))
