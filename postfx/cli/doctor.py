"""`postfx doctor`."""

import importlib.metadata
import importlib.util
import platform
import shutil
import sys
from argparse import Namespace
from itertools import chain

from ..errors import PostFXError
from ..gl.context import shared_context
from ..gl.drivers import CHOOSING_A_GPU, has_display
from ..importers import compilers
from ..system.extras import advice
from ..version import __version__

_LIBRARIES = ("numpy", "PyOpenGL", "glfw", "av")
_EXTRAS = (
    ("panel", "slimgui", "live"),
    ("virtual camera", "pyvirtualcam", "virtualcam"),
    ("MIDI", "rtmidi", "midi"),
    ("notebook controls", "ipywidgets", "notebook"),
    ("cluster", "distributed", "cluster"),
)


def _line(subject: str, finding: object) -> None:
    print(f"{subject:<21}{finding}", flush=True)


def _opengl() -> bool:
    try:
        context = shared_context()
    except PostFXError as error:
        _line("OpenGL", error)
        return False
    found = context.capabilities
    _line("OpenGL", f"{found.version}, through {context.system}")
    _line("renderer", found.renderer)
    _line("rendering", "software: it works, and a GPU's driver would be quicker" if found.software else "hardware")
    _line("another GPU", CHOOSING_A_GPU.get(sys.platform, "POSTFX_DEVICE=N chooses one, counting from 0"))
    _line("largest frame", f"{found.max_size} pixels a side")
    return True


def _media() -> bool:
    try:
        from ..chain.names import effects
        from ..media import survey
        from ..media.capture import devices, microphones
        from ..media.writing.encoders import NVENC_DRIVER
        from ..signals.text import signals
        from ..vision import model
    except PostFXError as error:
        _line("video", error)
        return False
    _line("video", survey.ffmpeg_version())
    _line("encoders", ", ".join(survey.software_encoders()))
    _line("hardware encoders", (in_hardware := ", ".join(survey.hardware_encoders())) or "none")
    if shutil.which("nvidia-smi") and "nvenc" not in in_hardware:
        _line("", f"{NVENC_DRIVER} Some cards for computing have none.")
    if len(builds := sorted(set(importlib.metadata.packages_distributions().get("cv2", [])))) > 1:
        _line("OpenCV", f"{' and '.join(builds)} have written over each other. Uninstall them all, and install one.")
    cameras = devices.cameras()
    _line(
        "cameras",
        "try camera:0, camera:1 ..." if cameras is None else devices.listed(cameras) or "none; testcard needs none",
    )
    try:
        _line("microphones", microphones.listed(microphones.microphones()) or "none")
    except PostFXError as error:
        _line("microphones", f"no. {error}")
    signals(), effects()  # a package declares its models as it is loaded
    for number, state in enumerate(model.states()):
        _line("" if number else "models", state)
    return True


def _report(options: Namespace) -> int:
    """It names no file, camera or user, so that it can be shown to anyone."""
    from . import speed, verify

    _line("system", platform.platform())
    _line("libraries", ", ".join(f"{name} {importlib.metadata.version(name)}" for name in _LIBRARIES))
    if not _opengl():
        return 1
    has_failed = False
    for subject, finding in chain(
        verify.findings() if options.verify else (), speed.findings() if options.bench else ()
    ):
        _line(subject, finding)
        has_failed |= "FAILED" in finding
    return int(has_failed)


def run_doctor(options: Namespace) -> int:
    _line("postfx", f"{__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    if options.verify or options.bench:
        return _report(options)
    works = [_opengl(), _media()]
    _line("display", "yes" if has_display() else "none; `postfx live` needs --no-window")
    _line("Unity, OBS and slang", f"no. {compilers.INSTALL_HINT}" if compilers.missing_tools() else "yes")
    for subject, module, extra in _EXTRAS:
        _line(subject, "yes" if importlib.util.find_spec(module) else f"no. {advice(extra)}")
    return 0 if all(works) else 1
