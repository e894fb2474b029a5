"""What to tell someone who lacks an optional part."""

import platform
import sys

_WITHOUT_PANEL = {("darwin", "x86_64"): "Intel Macs", ("win32", "ARM64"): "Windows on Arm"}
_NO_BUILD_FOR_3_15 = ("virtualcam", "color")


def advice(extra: str) -> str:
    if extra == "live" and (system := _WITHOUT_PANEL.get((sys.platform, platform.machine()))):
        return f"Its library, slimgui, has no build for {system}. The window, its keys and hot reload work without it."
    if extra in _NO_BUILD_FOR_3_15 and sys.version_info >= (3, 15):
        return f'It needs the "{extra}" extra, which has no build for Python 3.15. Install postfx in Python 3.14.'
    return (
        f'It needs the "{extra}" extra. In postfx\'s folder: pip install ".[{extra}]"'  # cmd.exe has no single quotes
    )
