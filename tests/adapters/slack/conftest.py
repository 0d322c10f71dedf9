import pytest

from adapters.slack.platform import Slack
from tests.adapters.wired import wired
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def wire(request):
    async with wired(Slack, FakeSlack(http=getattr(request, "param", "") == "http")) as wire:
        yield wire


@pytest.fixture
def slack(wire):
    return wire.fake
