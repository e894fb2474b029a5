"""Files that come from a client, and files that go to one."""

import asyncio
import json
import shutil
import tempfile
import zipfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from aiohttp import web

from .. import limits
from ..errors import ParameterError, PostFXError
from .protocol import MOST_UPLOADS, UPLOAD_BYTES
from .run_end import RunEnd

_CHAIN_FILE = "look.toml"
_STALL = 30  # seconds without a byte
_CHUNK = 1 << 20


def _as_download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"}


def _name_and_size(request: web.Request) -> tuple[str, int]:
    if request.content_length is None or "Content-Encoding" in request.headers:
        raise ParameterError("An upload says its length, and is not compressed.")
    return request.query.get("name", "That"), request.content_length


async def _receive(request: web.Request, file: IO[bytes]) -> None:
    while chunk := await asyncio.wait_for(request.content.read(_CHUNK), _STALL):
        file.write(chunk)


class Transfers:
    def __init__(self, run: RunEnd) -> None:
        self._run = run

    @asynccontextmanager
    async def _new_upload(self, name: str, size: int) -> AsyncIterator[Path]:
        path: Path = await self._run.ask("command", "reserve_upload", [name, size])
        try:
            yield path
        except BaseException:
            await asyncio.shield(self._run.ask("command", "discard_upload", [path]))
            raise
        await self._run.ask("command", "accept_upload", [path])

    async def upload(self, request: web.Request) -> str:
        """Gives the name by which a parameter takes it."""
        async with self._new_upload(*_name_and_size(request)) as path:
            with path.open("xb") as file:
                await _receive(request, file)
        return path.name

    async def upload_chain(self, request: web.Request) -> None:
        """A chain file, or an archive as `download_chain` gives one."""
        name, size = _name_and_size(request)
        if size > UPLOAD_BYTES:
            raise ParameterError(f"{name[:80]} is not a chain file.")
        with tempfile.TemporaryFile() as file:
            await _receive(request, file)
            try:
                text = await self._unpacked(file) if zipfile.is_zipfile(file) else _text_of(file)
            except (KeyError, UnicodeError, zipfile.BadZipFile, NotImplementedError, RuntimeError, EOFError):
                raise ParameterError(f"{name[:80]} is not a chain file.") from None
        await self._run.ask("command", "upload", [text, name])

    async def _unpacked(self, file: IO[bytes]) -> str:
        with zipfile.ZipFile(file) as archive:
            with archive.open(_CHAIN_FILE) as chain_file:
                text = _text_of(chain_file)
            named = [each for each in archive.infolist()[:MOST_UPLOADS] if json.dumps(each.filename) in text]
            for member in named:
                async with self._new_upload(member.filename, member.file_size) as path:
                    with archive.open(member) as packed, path.open("xb") as unpacked:
                        await asyncio.to_thread(shutil.copyfileobj, packed, unpacked)
                text = text.replace(json.dumps(member.filename), json.dumps(path.as_posix(), ensure_ascii=False))
        return text

    async def download_chain(self, request: web.Request) -> web.StreamResponse:
        """With uploads, it is an archive that has them too."""
        text, files = await self._run.ask("command", "chain_with_uploads", [])
        if not files:
            return web.Response(text=text, content_type="application/toml", headers=_as_download(_CHAIN_FILE))
        packed = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        await asyncio.to_thread(_pack, packed, text, files)
        return web.Response(body=packed, content_type="application/zip", headers=_as_download("look.zip"))

    async def saved(self, request: web.Request) -> web.StreamResponse:
        try:
            path: Path = await self._run.ask("command", "saved_file", [int(request.match_info["number"])])
        except PostFXError:
            raise web.HTTPNotFound from None
        return web.FileResponse(path, headers=_as_download(path.name))


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(limits.CHAIN_FILE_BYTES + 4).decode("utf-8-sig")


def _pack(packed: IO[bytes], text: str, files: list[Path]) -> None:
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(_CHAIN_FILE, text)
        for file in files:
            archive.write(file, file.name)
    packed.seek(0)
