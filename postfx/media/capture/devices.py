"""Which cameras there are, and why one will not open. Only Linux says either."""

import errno
import json
import os
import re
import stat
import struct
import subprocess
import sys
from pathlib import Path

from ...errors import ParameterError

_QUERY_CAPABILITIES = 0x80685600  # VIDIOC_QUERYCAP, which only a video device answers
_CAPTURES = 0x1 | 0x1000  # V4L2_CAP_VIDEO_CAPTURE, in one plane or several


def cameras() -> dict[int, str] | None:
    """Names by number; None where they cannot be listed without switching them on."""
    if sys.platform != "linux":
        return None
    files = Path("/sys/class/video4linux").glob("video*/name")
    names = {int(file.parent.name.removeprefix("video")): file.read_text(errors="replace").strip() for file in files}
    return {number: name for number, name in sorted(names.items()) if fault_of(number) != errno.ENOTTY}


def identities() -> dict[int, str]:
    """What tells each camera from the others, by its number now. Windows does not say."""
    if sys.platform != "darwin":
        return cameras() or {}
    report = subprocess.run(["/usr/sbin/system_profiler", "SPCameraDataType", "-json"], capture_output=True).stdout
    return identities_in(report)


def identities_in(report: bytes) -> dict[int, str]:
    """From macOS's system report. OpenCV numbers the cameras in the order of their IDs."""
    entries = json.loads(report or b"{}").get("SPCameraDataType", [])
    return dict(enumerate(sorted(entry.get("spcamera_unique-id", "") for entry in entries)))


def same_camera(number: int, before: dict[int, str], now: dict[int, str]) -> int | None:
    """The number now of the camera that had that one; None while it is away. Its old number may be another's."""
    if number not in before:
        return number if now == before else None
    alike = [each for each, identity in now.items() if identity == before[number]]
    if len(alike) < list(before.values()).count(before[number]):  # a twin must not stand in for it
        return None
    return number if number in alike else min(alike)


def listed(found: dict[int, str]) -> str:
    return ", ".join(f"camera:{number} ({name})" for number, name in found.items())


def camera_of(name: str) -> int | str | None:
    """The number or device path that a source's name means now, if it means a camera."""
    if name.lower().startswith("camera:") or (name.lower() == "camera" and not os.path.exists(name)):
        part = name[len("camera:") :].strip() or "0"
        return int(part) if re.fullmatch("[0-9]{1,4}", part) else _named(part)
    is_device = os.path.exists(name) and stat.S_ISCHR(os.stat(name).st_mode)
    return name if is_device or name.startswith(("/dev/video", "/dev/v4l/")) else None


def _named(part: str) -> int:
    if (found := cameras()) is None:
        raise ParameterError(f"Here a camera is written camera:0, camera:1 and so on, not 'camera:{part}'.")
    matching = {number: name for number, name in found.items() if part.casefold() in name.casefold()}
    if not matching:
        known = f"There is {listed(found)}" if found else "None is connected; camera:0 would be the first"
        raise ParameterError(f"No camera has '{part}' in its name. {known}.")
    # One camera may have several nodes of one name, and the first is its colour picture.
    exact = [number for number, name in matching.items() if name.casefold() == part.casefold()]
    if len(set(matching.values())) > 1 and not exact:
        raise ParameterError(f"Several cameras have '{part}' in their names: {listed(matching)}.")
    return min(exact or matching)


def fault_of(device: int | str) -> int | None:
    """An errno. A USB camera has a second node for its metadata, which is no camera."""
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        with open(f"/dev/video{device}" if isinstance(device, int) else device, "r+b", buffering=0) as file:
            (abilities,) = struct.unpack_from("=I", fcntl.ioctl(file, _QUERY_CAPABILITIES, bytes(104)), 88)
    except OSError as error:
        return error.errno
    return None if abilities & _CAPTURES else errno.ENOTTY


def explain_refusal(name: str, code: int | None) -> str:
    """`code` is the errno from opening the device, or None if that worked or cannot be tried."""
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"Using {name} is not permitted. Join the 'video' group: `sudo usermod -aG video $USER`, then log in again."
        )
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO):
        return (
            f"{name} was not found: no such camera is connected. `postfx doctor` lists cameras; `testcard` needs none."
        )
    if code == errno.ENOTTY:
        return f"{name} is not a camera. `postfx doctor` lists those that are."
    if sys.platform == "linux":
        return f"{name} is busy: it exists but gives no frames. Close the program that is using it."
    return f"{name} is missing, busy or not permitted. Allow this terminal to use the camera in the privacy settings."
