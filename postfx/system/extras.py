"""What to tell someone who lacks an optional part."""

import platform
import sys

_WITHOUT_PANEL = {("darwin", "x86_64"): "Intel Macs", ("win32", "ARM64"): "Windows on Arm"}


def advice(extra: str) -> str:
    if extra == "live" and (system := _WITHOUT_PANEL.get((sys.platform, platform.machine()))):
        return f"Its library, slimgui, has no build for {system}. The window, its keys and hot reload work without it."
    return (
        f'It needs the "{extra}" extra. In postfx\'s folder: pip install ".[{extra}]"'  # cmd.exe has no single quotes
    )
