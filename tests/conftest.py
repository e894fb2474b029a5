import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from rigs import Display
from support import CARD, TONE, ffmpeg

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# No test may open a window on the developer's own screen.
for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """50 frames of 160x90 at 25 fps with B-frames, a keyframe every 12, and AAC sound."""
    path = tmp_path_factory.mktemp("media") / "plain.mp4"
    ffmpeg(CARD, TONE, "-pix_fmt yuv420p -g 12", path)
    return path


@pytest.fixture
def display():
    with closing(Display()) as display:
        yield display
