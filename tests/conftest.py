import os
import signal
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

import outside
from postfx.gl.context import shared_context
from rigs import Display
from support import CARD, ROOT, TONE, ffmpeg

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# A shell ignores SIGINT for a job in the background, and nohup ignores SIGHUP. The programs that we start would too.
signal.signal(signal.SIGINT, signal.default_int_handler)
for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT):
    signal.signal(number, signal.SIG_DFL)

# ONNX Runtime and LiteRT are installed for the tests, but most users do not have them.
os.environ.setdefault("POSTFX_RUNTIME", "opencv")

# No test may open a window on the developer's own screen.
for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["MESA_SHADER_CACHE_DIR"] = str(ROOT / ".cache")  # shared, so that a shader compiles once


@pytest.fixture(scope="session", autouse=True)
def models():
    os.environ["POSTFX_MODELS"] = str(outside.fetch())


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
def few_fonts(tmp_path):
    """The environment of a process that sees only the fonts that the tests install, whatever else the machine has."""
    folders = "".join(f"<dir>/usr/share/fonts/truetype/{name}</dir>" for name in ("dejavu", "wqy"))
    (tmp_path / "fonts.conf").write_text(f"<fontconfig>{folders}<cachedir>{tmp_path}</cachedir></fontconfig>")
    return {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}


@pytest.fixture
def display():
    with closing(Display()) as display:
        yield display


def take_path(path, monkeypatch):
    """As `POSTFX_PATH` chooses it, for this process, whose context is already made, and for those that it starts."""
    context = shared_context()
    monkeypatch.setattr(context, "capabilities", replace(context.capabilities, hardware_path=path == "hardware"))
    monkeypatch.setenv("POSTFX_PATH", path)


@pytest.fixture
def choose_path(monkeypatch):
    return lambda path: take_path(path, monkeypatch)


@pytest.fixture(params=["software", "hardware"])
def either_path(request, monkeypatch):
    take_path(request.param, monkeypatch)


@pytest.fixture
def hardware_path(monkeypatch):
    """It uses no tables, and no blocks but for YUV."""
    take_path("hardware", monkeypatch)


@pytest.fixture
def software_path(monkeypatch):
    take_path("software", monkeypatch)
