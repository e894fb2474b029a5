"""Who is let in, and how often."""

import asyncio
import hmac
import time
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from .endpoints import Endpoint, bracketed
from .protocol import MOST_CONNECTIONS, PATIENCE, REQUESTS_A_SECOND

_REFUSAL_DELAY = 0.1  # seconds
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class Throttle:
    """What comes too quickly waits its turn."""

    def __init__(self, rate: float) -> None:
        self._interval, self._next = 1 / rate, 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        turn = max(self._next, now - 0.5)  # half a second's worth may come at once
        self._next = turn + self._interval
        await asyncio.sleep(max(turn - now, 0))


class Guard:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._endpoint, self._key = endpoint, key
        self._throttle = Throttle(REQUESTS_A_SECOND)
        self._strangers: dict[Any, asyncio.TimerHandle] = {}
        """The connections that have not given the key, oldest first."""

    def admit(self, server: web.Server, transport: asyncio.BaseTransport) -> None:
        """A connection with no key is soon closed, and never keeps out one that has it."""
        if len(server.connections) >= MOST_CONNECTIONS:
            oldest = next((each for each in self._strangers if each.transport), None)
            if oldest is None:
                transport.close()
                return
            self._turn_away(oldest)
        handler = server()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        self._strangers[handler] = asyncio.get_running_loop().call_later(PATIENCE, self._turn_away, handler)
        if len(self._strangers) > MOST_CONNECTIONS:
            self._turn_away(next(iter(self._strangers)))

    def _turn_away(self, handler: Any) -> None:
        self._strangers.pop(handler).cancel()
        handler.force_close()

    def _is_ours(self, request: web.Request) -> bool:
        """A page elsewhere may point a name of its own at this machine, but cannot make a browser send ours."""
        reached = request.get_extra_info("sockname", ("",))[0]
        names = {reached, self._endpoint.from_here, *["localhost"] * (reached in ("127.0.0.1", "::1"))}
        ports = [f":{self._endpoint.port}", *[""] * (self._endpoint.port == 80)]
        host, key = request.headers.get("Host", "").lower(), request.raw_path.split("/")[1:2]
        return (
            host in {bracketed(name.lower()) + port for name in names for port in ports}
            and request.headers.get("Origin", f"http://{host}").lower() == f"http://{host}"
            and hmac.compare_digest("".join(key).encode(errors="replace"), self._key.encode())
        )

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._is_ours(request):
            await asyncio.sleep(_REFUSAL_DELAY)
            refusal = web.Response(status=403, text="Open the address that postfx printed when this run began.\n")
            refusal.force_close()
            return refusal
        if timer := self._strangers.pop(request.protocol, None):
            timer.cancel()
        await self._throttle.wait()
        return await handler(request)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        # Older Safari does not take 'self' for a WebSocket.
        own_socket = f" ws://{request.headers['Host']}" if self._is_ours(request) else ""
        response.headers.update({**_HEADERS, "Content-Security-Policy": f"{_POLICY}; connect-src 'self'{own_socket}"})


class Arrival(asyncio.Protocol):
    """Brings a connection to the guard once it is made. Before that, it could be neither counted nor closed."""

    def __init__(self, guard: Guard, server: web.Server) -> None:
        self._guard, self._server = guard, server

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._guard.admit(self._server, transport)
