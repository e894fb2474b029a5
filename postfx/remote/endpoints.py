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
_ANY_OUTSIDE = "192.0.2.1"  # from the range that is kept for examples
_VIRTUAL = re.compile(r"^(u?tun|tap|wg|zt|ppp|br-|veth|virbr|vboxnet|vmnet|docker)|tailscale|vpn|virtualbox|vmware")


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

    def urls(self, key: str) -> list[str]:
        """For another device, if one can reach it: the likeliest first."""
        hosts = _network_addresses() if self.is_everywhere and ":" not in self.from_here else []
        return [f"http://{bracketed(host)}:{self.port}/{key}/" for host in hosts or [self.from_here]]

    def url(self, key: str) -> str:
        return self.urls(key)[0]


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _routed_address() -> str | None:
    """That of the default route. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((_ANY_OUTSIDE, 9))
        return str(probe.getsockname()[0])
    return None


def likeliest_first(adapters: dict[str, str], routed: str | None) -> list[str]:
    """Addresses, each given with its adapter's name, in the order in which a phone may be able to reach them."""

    def unlikeliness(address: str) -> tuple[bool, ...]:
        is_virtual = bool(_VIRTUAL.search(adapters[address].lower()))
        return is_virtual, address != routed, not address.startswith("192.168."), address.startswith("172.")

    return sorted(adapters, key=unlikeliness)


def _network_addresses() -> list[str]:
    import psutil  # `postfx control` does without it

    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    adapters = {
        each.address: name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in is_up and not each.address.startswith(("127.", "169.254."))
    }
    return likeliest_first(adapters, _routed_address())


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
        for other in page.urls(key)[1:]:
            print(f"If that cannot be reached, try {other}", file=sys.stderr)
        print("It is not encrypted: others on the network may see the picture and the key.", file=sys.stderr)
    sys.stderr.flush()
