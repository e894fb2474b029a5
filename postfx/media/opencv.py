"""OpenCV, for the modules that a render of a file loads. It is imported only when it is used."""

import os
import sys
from typing import Any

from ..errors import DriverError

IS_UNWELCOME = sys.platform == "darwin"
"""There its wheel and PyAV's each bring libavdevice, and a process that loads both gets a page of warnings."""
_WRITTEN_OVER = ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")  # by its import, on Linux


def opencv() -> Any:
    hosts_own = {name: os.environ[name] for name in _WRITTEN_OVER if name in os.environ}
    try:
        import cv2
    except ImportError as error:
        remedy = "On Debian or Ubuntu run `sudo apt install libgl1 libegl1 libglib2.0-0`."
        raise DriverError(f"OpenCV did not load ({error}). {remedy * (sys.platform == 'linux')}".strip()) from error
    os.environ.update(hosts_own)
    return cv2
