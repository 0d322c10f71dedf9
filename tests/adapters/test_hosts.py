"""What hosting services ask of the project."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from aiohttp import web

from adapters import settings
from adapters.delivery.metrics import Metrics
from adapters.server.health import health_routes
from adapters.settings import Settings
from corpus.errors import FaqtotumError

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


@pytest.mark.parametrize("variable", ["dyno", "railway_service_id", "k_service"])
def test_sqlite_is_served_only_from_a_disk_that_lasts(variable, monkeypatch, tmp_path):
    host = {variable: "web.1"}
    Settings(**host, database_url="postgres://host/faq").check_can_serve()
    monkeypatch.setattr(settings, "_WIPED_FOLDERS", (tmp_path,))
    with pytest.raises(FaqtotumError, match="wipes its disk"):
        Settings(**host).check_can_serve()

    monkeypatch.setattr(settings, "_WIPED_FOLDERS", (Path("/dev"),))  # another file system
    on_volume = Settings(**host, database_url=f"sqlite:///{tmp_path}/not yet/faq.db")
    if variable == "k_service":
        with pytest.raises(FaqtotumError, match="Cloud Run"):
            on_volume.check_can_serve()
    else:
        on_volume.check_can_serve()


async def test_health_has_an_address_that_cloud_run_passes_on(aiohttp_client):
    app = web.Application()
    app.add_routes(health_routes(lambda: {"matcher": ""}, Metrics(), None))
    client = await aiohttp_client(app)
    for path in ("/health", "/healthz"):
        assert await (await client.get(path)).json() == {"ok": True, "matcher": "ok"}


def test_railway_and_heroku_can_build_it():
    assert not re.search(r"^VOLUME", DOCKERFILE, re.M)
    assert f"FROM python:{(ROOT / '.python-version').read_text().strip()}-" in DOCKERFILE


def test_the_image_takes_a_command_with_or_without_the_programs_name(tmp_path):
    (tmp_path / "faqtotum").write_text('#!/bin/sh\nprintf "%s|" "$@"')
    (tmp_path / "faqtotum").chmod(0o700)
    entrypoint = json.loads(re.search(r"^ENTRYPOINT (.+)", DOCKERFILE, re.M)[1])
    for name in ([], ["faqtotum"]):
        command = [*entrypoint, *name, "ask", "a b"]
        assert subprocess.check_output(command, env={"PATH": f"{tmp_path}:/bin"}) == b"ask|a b|"
