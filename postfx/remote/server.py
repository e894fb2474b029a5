"""The page, the stream and the commands, over HTTP."""

import asyncio
import functools
import json
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from ..errors import PostFXError, suggestion
from .endpoints import Endpoint
from .gallery import Gallery
from .guard import Arrival, Guard, Throttle
from .protocol import (
    COMMANDS,
    HEAVY_COMMANDS_A_SECOND,
    LIGHT_COMMANDS,
    MOST_BYTES,
    MOST_VIEWERS,
    PATIENCE,
    REQUESTS_A_SECOND,
)
from .run_end import RunEnd
from .transfers import Transfers

_PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SEND_BUFFER = 128 << 10  # bytes; a slow viewer gets fewer frames, and not older ones
_FRAMES_AHEAD = 2  # of those that the page has shown, so that the network's delay costs no frames
_PART = b"--frame\r\nContent-Type: image/jpeg\r\n"


class _Routes:
    def __init__(self, run: RunEnd) -> None:
        self._run, self._gallery, self._viewers = run, Gallery(run), 0
        self._files = {path.name: path.read_bytes() for path in _PAGE.iterdir() if path.suffix in _TYPES}
        self._light, self._heavy = Throttle(REQUESTS_A_SECOND), Throttle(HEAVY_COMMANDS_A_SECOND)

    @contextmanager
    def _viewing(self) -> Iterator[None]:
        if self._viewers >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"The limit is {MOST_VIEWERS} streams and pages at once.\n")
        self._viewers += 1
        try:
            yield
        finally:
            self._viewers -= 1

    async def file(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"] or "index.html") not in self._files:
            raise web.HTTPNotFound
        return web.Response(body=self._files[name], content_type=_TYPES[Path(name).suffix], charset="utf-8")

    async def frame(self, request: web.Request) -> web.Response:
        return web.Response(body=await self._run.next_frame(), content_type="image/jpeg")

    async def stream(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
        response.force_close()
        with self._viewing(), suppress(ConnectionError, TimeoutError):
            request.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
            await response.prepare(request)
            await response.write(_PART)
            while True:
                data = await self._run.next_frame()
                # A browser shows a frame only when the next part begins.
                part = b"Content-Length: %d\r\n\r\n%b\r\n%b" % (len(data), data, _PART)
                await asyncio.wait_for(response.write(part), PATIENCE)
        if request.transport:
            request.transport.abort()
        return response

    async def frames(self, request: web.Request) -> web.WebSocketResponse:
        """The same for the page. Safari never lets go of a stream's connection, and has only six."""
        response = web.WebSocketResponse(max_msg_size=64, compress=False)
        with self._viewing(), suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            for _ in range(_FRAMES_AHEAD):
                await response.send_bytes(await self._run.next_frame())
            async for _ in response:  # the page says when it has shown one
                await response.send_bytes(await self._run.next_frame())
        return response

    def answered(self, work: Callable[[web.Request], Awaitable[Any]]) -> Handler:
        """A route that gives a result or an error, as a command does; or else a file."""

        async def route(request: web.Request) -> web.StreamResponse:
            await self._heavy.wait()
            try:
                result = await work(request)
            except (PostFXError, OSError) as error:
                said = getattr(error, "strerror", None) or str(error) or "The file stopped coming."
                refusal = web.json_response({"error": said}, status=400)
                refusal.force_close()
                return refusal
            return result if isinstance(result, web.StreamResponse) else web.json_response({"result": result})

        return route

    async def search(self, request: web.Request) -> web.Response:
        return web.json_response(await self._gallery.search(request.query.get("for", "")[:100]))

    async def refresh(self, request: web.Request) -> None:
        self._gallery.forget_picture()

    async def catalog(self, request: web.Request) -> web.Response:
        return web.json_response(await self._gallery.entries())

    async def thumbnail(self, request: web.Request) -> web.Response:
        return web.Response(body=await self._gallery.thumbnail(request.match_info["name"]), content_type="image/jpeg")

    async def _answer(self, text: str | bytes) -> dict[str, Any]:
        """To `{"command": NAME, "arguments": [...]}`. Any `id` comes back with it."""
        try:
            asked = json.loads(text)
            name, arguments, answer = asked["command"], list(asked.get("arguments", ())), {"id": asked.get("id")}
            is_known = name in COMMANDS
        except (ValueError, TypeError, KeyError, RecursionError):
            await self._light.wait()
            return {"error": 'A command is JSON, as in {"command": "look", "arguments": ["vhs"]}.'}
        if name not in ("hide", "quit") or arguments not in ([], [True]):
            await (self._heavy if is_known and name not in LIGHT_COMMANDS else self._light).wait()
        if name == "status":
            return answer | {"result": _status(await self._run.current())}
        if not is_known:
            return answer | {"error": f"There is no such command. {suggestion(str(name)[:40], sorted(COMMANDS))}"}
        try:
            return answer | {"result": await self._run.ask("command", name, arguments)}
        except (PostFXError, RecursionError) as error:
            return answer | {"error": str(error)}

    async def command(self, request: web.Request) -> web.Response:
        answer = await self._answer(await asyncio.wait_for(request.read(), PATIENCE))
        return web.json_response(answer, status=400 if "error" in answer else 200)

    async def conversation(self, request: web.Request) -> web.WebSocketResponse:
        """Commands come in, and their answers and the run's state go out."""
        response = web.WebSocketResponse(heartbeat=2 * PATIENCE, max_msg_size=MOST_BYTES, compress=False)
        with self._viewing():
            await response.prepare(request)
            telling = asyncio.create_task(self._tell(response))
            try:
                with suppress(ConnectionError):
                    async for message in response:
                        if message.type == WSMsgType.TEXT:
                            answer = await self._answer(message.data)
                            await response.send_json(answer | {"state": self._run.state})
            finally:
                telling.cancel()
        return response

    async def _tell(self, response: web.WebSocketResponse) -> None:
        passes = None
        with suppress(ConnectionError):
            while state := await self._run.current():
                is_same, passes = state["passes"] == passes, state["passes"]
                await response.send_json({"state": state | {"passes": None} if is_same else state})
                if state is self._run.state:
                    await self._until_changed(response)

    async def _until_changed(self, response: web.WebSocketResponse) -> None:
        """A run that is compiling a look says nothing for seconds, and has not gone."""
        changed = asyncio.ensure_future(self._run.changed())
        try:
            while not (await asyncio.wait([changed], timeout=1))[0]:
                if self._run.is_preparing:
                    await response.send_json({"is_preparing": True})
        finally:
            changed.cancel()


def _status(state: dict[str, Any]) -> dict[str, Any]:
    """Without what only the page needs."""
    passes = [{key: each[key] for key in each if key not in ("controls", "siblings")} for each in state["passes"]]
    return {key: value for key, value in state.items() if key != "page"} | {"passes": passes}


async def serve(run: RunEnd, listening: socket.socket, endpoint: Endpoint, key: str) -> asyncio.Server:
    guard, routes, transfers = Guard(endpoint, key), _Routes(run), Transfers(run)
    app = web.Application(middlewares=[guard.check], client_max_size=MOST_BYTES)
    app.on_response_prepare.append(guard.add_headers)

    async def with_slash(request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{key}/")

    app.add_routes(
        [
            web.get(f"/{key}", with_slash),
            web.get(f"/{key}/frame.jpg", routes.frame),
            web.get(f"/{key}/stream.mjpg", routes.stream, allow_head=False),
            web.get(f"/{key}/frames", routes.frames),
            web.post(f"/{key}/uploads", routes.answered(transfers.upload)),
            web.post(f"/{key}/chain", routes.answered(transfers.upload_chain)),
            web.get(f"/{key}/chain", routes.answered(transfers.download_chain)),
            web.get(f"/{key}/saved/{{number:[0-9]{{1,6}}}}", transfers.saved),
            web.get(f"/{key}/search.json", routes.search),
            web.post(f"/{key}/thumbnails", routes.answered(routes.refresh)),
            web.get(f"/{key}/catalog.json", routes.catalog),
            web.get(f"/{key}/thumbnails/{{name}}.jpg", routes.thumbnail),
            web.get(f"/{key}/socket", routes.conversation),
            web.post(f"/{key}/command", routes.command),
            web.get(f"/{key}/{{name:[^/]*}}", routes.file),
        ]
    )
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, keepalive_timeout=PATIENCE)
    await runner.setup()
    assert runner.server
    arrival = functools.partial(Arrival, guard, runner.server)
    return await asyncio.get_running_loop().create_server(arrival, sock=listening)
