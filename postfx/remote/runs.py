"""How `postfx control` finds the user's runs and talks to one. Each has a file that only the user can read."""

import http.client
import json
import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from ..errors import ParameterError, PostFXError
from .endpoints import Endpoint

_TIMEOUT = 20  # seconds; a run that is compiling answers late


class Run(NamedTuple):
    process: int
    host: str
    port: int
    key: str
    source: str

    def ask(self, command: str, *arguments: Any) -> Any:
        body = json.dumps({"command": command, "arguments": arguments})
        try:
            with closing(http.client.HTTPConnection(self.host, self.port, timeout=_TIMEOUT)) as connection:
                connection.request("POST", f"/{self.key}/command", body, {"Content-Type": "application/json"})
                answer = json.load(connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException):
            raise PostFXError(f"The run on port {self.port} did not answer.") from None
        if "error" in answer:
            raise ParameterError(answer["error"])
        return answer["result"]


def _folder() -> Path:
    """Not the runtime folder, whose variable a hotkey's daemon may lack."""
    return platformdirs.user_state_path("postfx") / "runs"


@contextmanager
def registered(page: Endpoint, key: str, source: str) -> Iterator[None]:
    run, folder = Run(os.getpid(), page.from_here, page.port or 0, key, source), _folder()
    path = folder / f"{run.process}-{run.port}.json"
    with suppress(OSError):  # with no home to write in, the page still works
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        for stale in (path, *folder.glob(f"*-{run.port}.json")):
            if (other := _read(stale)) is None or other.host == run.host:
                stale.unlink(missing_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
            json.dump(run._asdict(), file)
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()


def _read(path: Path) -> Run | None:
    with suppress(OSError, ValueError, TypeError):
        return Run(**json.loads(path.read_text(encoding="utf-8")))
    return None


def running() -> list[Run]:
    """The file of a run that was killed is removed."""
    found = []
    for path in sorted(_folder().glob("*.json")):
        if run := _read(path):
            try:
                socket.create_connection((run.host, run.port), 0.2).close()
            except OSError as error:
                if isinstance(error, ConnectionRefusedError):
                    path.unlink(missing_ok=True)
            else:
                found.append(run)
    return found


def chosen(port: int | None) -> Run:
    """By its port, or its process's number."""
    every = running()
    matching = [run for run in every if port in (None, run.port, run.process)]
    if len(matching) == 1:
        return matching[0]
    if not every:
        raise PostFXError("No run of yours is serving. Start one with `postfx live --serve`.")
    choices = " or ".join(f"--run {run.port} ({run.source})" for run in every)
    raise ParameterError(
        f"{f'No run has the port {port}' if port else 'Several runs are serving'}. Choose with {choices}."
    )
