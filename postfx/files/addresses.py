"""The names of things that are not files: cameras, screens and URLs."""

import os
import re

from ..errors import ParameterError

_DEVICE = re.compile(r"(camera|screen)([:+].*)?|/dev/(video|v4l/).*", re.IGNORECASE | re.DOTALL)
_IN_A_PATH = re.compile(r"(?:^|[/\\])((?:camera|screen)(?::[^/\\]*)?$|[a-z][a-z0-9+]+:[/\\].*)", re.IGNORECASE)


def is_url(name: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+]+://", name)) and not os.path.exists(name)


def is_live_address(text: str) -> bool:
    """Whether it names a camera, a screen or a URL. A file that exists is a file."""
    return is_url(text) or (bool(_DEVICE.fullmatch(text)) and not os.path.isfile(text))


def address_in(path: str) -> str | None:
    """What is left of such a name that was taken for a file's, and put after a folder."""
    if _DEVICE.fullmatch(path):
        return path
    found = _IN_A_PATH.search(path)
    return re.sub(r":[/\\]+", "://", found[1], count=1) if found else None


def screen_of(name: str) -> int | None:
    """The number of the monitor that a source's name means, if it means one."""
    if not (found := re.fullmatch(r"screen(?::(.*))?", name, re.IGNORECASE)) or os.path.isfile(name):
        return None
    if not re.fullmatch("[0-9]{1,4}", number := (found[1] or "0").strip()):
        raise ParameterError(f"A screen is written screen:0, screen:1 and so on, not '{name}'.")
    return int(number)


def without_secrets(name: str) -> str:
    """A URL as far as its host. A password may come before that, and a stream key anywhere after it."""
    if not (url := re.fullmatch(r"([A-Za-z][A-Za-z0-9+]+:/+)(?:.*@)?([^/?# ]*)(.*)", name, re.DOTALL)):
        return name
    scheme, host, rest = url.groups()
    if re.search(
        r"[/?#].*@", name[len(scheme) :]
    ):  # there is no telling whether that @ ends a password or lies in a key
        return f"{scheme}..."
    return f"{scheme}{host}{'/...' if rest.strip('/') else ''}"


def refusal(address: str) -> str:
    return (
        f"{without_secrets(address)} is a camera, screen or URL. Only your own command, program or show file can open "
        "one, as a texture in a live run."
    )
