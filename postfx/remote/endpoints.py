"""`[HOST:]PORT`, and telling the user where a run listens."""

import ipaddress
import re
import socket
import sys
from contextlib import suppress
from typing import NamedTuple

from ..errors import ParameterError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8473


class Endpoint(NamedTuple):
    host: str | None
    """None if the user gave none."""
    port: int | None
    """None for the usual one, or any if that is taken."""

    def __str__(self) -> str:
        return f"{bracketed(self.host or LOOPBACK)}:{USUAL_PORT if self.port is None else self.port}"

    @property
    def is_everywhere(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host or LOOPBACK).is_unspecified
        return False

    @property
    def from_here(self) -> str:
        """The host by which this machine reaches it."""
        if self.is_everywhere:
            return "::1" if ":" in (self.host or "") else LOOPBACK
        return self.host or LOOPBACK

    def url(self, key: str) -> str:
        """For another device, if one can reach it."""
        host = (self.is_everywhere and ":" not in self.from_here and _network_address()) or self.from_here
        return f"http://{bracketed(host)}:{self.port}/{key}/"


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_address() -> str | None:
    import psutil  # `postfx control` does without it

    states, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        own = [ipaddress.ip_address(each.address) for each in addresses if each.family == socket.AF_INET]
        found += [
            each
            for each in own
            if not (each.is_loopback or each.is_link_local) and name in states and states[name].isup
        ]
    # A home network is the likeliest; 172.x is often a container's.
    return min(
        map(str, found), key=lambda each: (not each.startswith("192.168."), each.startswith("172.")), default=None
    )


def parse_endpoint(flag: str, value: object) -> Endpoint | None:
    if value is None or value is False:
        return None
    if value is True and flag == "serve":
        return Endpoint(None, None)
    found = re.fullmatch(r"(?:(?:\[([0-9A-Fa-f:.]+)\]|([A-Za-z0-9.-]*)):)?([0-9]{1,5})", str(value).strip())
    if not found or int(found[3]) > 65535:
        raise ParameterError(f"--{flag} takes PORT or HOST:PORT, as in 8000 or 0.0.0.0:8000, not {value!r}.")
    return Endpoint(found[1] or found[2] or None, int(found[3]))


def announce(page: Endpoint | None, osc: Endpoint | None, key: str) -> None:
    """Not through `logging`, whose records a program may keep."""
    if osc:
        warning = ". It has no key, so whoever can reach it can set parameters and looks" * bool(osc.host)
        print(f"Listening for OSC on {osc}{warning}", file=sys.stderr)
    if page:
        print(page.url(key), file=sys.stderr)
    if page and page.host:
        import segno

        segno.make(page.url(key), micro=False).terminal(sys.stderr, compact=True, border=2)
        print("It is not encrypted: others on the network may see the picture and the key.", file=sys.stderr)
    sys.stderr.flush()
