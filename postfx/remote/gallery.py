"""Each look and effect on a small copy of the run's picture, as far as the run lets that be seen."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from aiohttp import web

from ..errors import PostFXError
from .run_end import RunEnd

_LIFE, _REST = 10.0, 1.0  # seconds that a picture serves, and the least between two


def _thumbnails() -> Any:
    from . import thumbnails  # it loads OpenGL and every effect, which takes a second

    return thumbnails


class Gallery:
    def __init__(self, run: RunEnd) -> None:
        self._run, self._thread, self._turn = run, ThreadPoolExecutor(1), asyncio.Lock()
        self._entries: list[dict[str, Any]] = []
        self._picture: Any = None
        self._version, self._taken_at = None, 0.0
        self._drawn: dict[str, bytes] = {}

    async def _work(self, function: str, *arguments: Any) -> Any:
        return await asyncio.wrap_future(self._thread.submit(lambda: getattr(_thumbnails(), function)(*arguments)))

    async def entries(self) -> list[dict[str, Any]]:
        self._entries = self._entries or await self._work("entries")
        return self._entries

    async def search(self, query: str) -> list[str]:
        """The names that match, the best first."""
        names: list[str] = await self._work("names_for", query, (await self._run.current())["looks"])
        return names

    def forget_picture(self) -> None:
        self._version = None

    async def thumbnail(self, name: str) -> bytes:
        is_own = name in (await self._run.current())["looks"]
        if not is_own and name not in ("none", *(entry["name"] for entry in await self.entries())):
            raise web.HTTPNotFound
        async with self._turn:
            await self._renew_picture()
            if name not in self._drawn:
                self._drawn[name] = await (
                    self._of_own_look(name) if is_own else self._work("thumbnail", name, self._picture)
                )
            drawn = self._drawn[name]
        blank: bytes = await self._work("thumbnail", name, None) if self._run.state["hidden"] else b""
        return blank or drawn

    async def _of_own_look(self, name: str) -> Any:
        look = None
        with suppress(PostFXError):  # no file can hold a program's own pass
            look = await self._run.ask("command", "own_look", [name])
        return await self._work("thumbnail_of_file", look, self._picture)

    async def _renew_picture(self) -> None:
        """One from before a change may show what that has hidden."""
        version, age = (await self._run.current())["page"]["picture_version"], time.monotonic() - self._taken_at
        if version == self._version and age < (_REST if self._picture is None else _LIFE):
            return
        await asyncio.sleep(max(_REST - age, 0))
        self._picture, self._drawn, self._version = None, {}, None
        version, self._taken_at = self._run.state["page"]["picture_version"], time.monotonic()
        with suppress(PostFXError):
            self._picture = await self._run.ask("command", "gallery_picture", [])
        self._version = version
