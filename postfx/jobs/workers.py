"""Running tasks on any `concurrent.futures.Executor`, or on processes of our own."""

import itertools
import os
import pickle
import socket
import threading
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..chain.chain import Chain, new_renderer
from ..errors import MediaError, PostFXError
from ..graph.description import describe
from ..graph.files_used import asset_files
from ..graph.renderer import Renderer
from ..version import __version__
from . import bundle
from .cluster import WorkerError, sent_once
from .processes import processes

K = TypeVar("K")

_ATTEMPTS = 3
_IN_FLIGHT = 256
_POLL = 0.25  # seconds; not every interrupt ends a wait
_thread = threading.local()


class Task(Protocol):
    @property
    def needs(self) -> tuple[Path, ...]:
        """What a worker on another machine must be able to see."""

    def __call__(self, chain: Chain, renderer: Renderer) -> Any: ...


@dataclass
class _Loaded:
    packed: bytes
    chain: Chain
    renderer: Renderer


class _Unseen(MediaError):
    """A worker does not find a path. Only the parent can tell whether it is gone, or is not shared."""


def _explained(unseen: _Unseen) -> PostFXError:
    path, host = unseen.args
    if not os.path.exists(path):
        return MediaError(f"Cannot read {path}: No such file or directory.")
    return WorkerError(
        f"The worker on {host} cannot see {path}. Every worker needs the input, the output's folder and any large "
        "asset at the same paths, on shared storage."
    )


def run_task(version: str, packed: bytes, task: bytes) -> Any:
    """What a worker runs. Its arguments are plain, so that a worker of any version gets as far as saying so."""
    if version != __version__:
        raise WorkerError(
            f"The worker on {socket.gethostname()} has postfx version {__version__}, and this machine has "
            f"{version}. Install the same on both."
        )
    loaded: _Loaded | None = getattr(_thread, "loaded", None)
    if loaded is None or loaded.packed != packed:  # so a worker compiles a chain once, however many tasks it gets
        loaded = _thread.loaded = _Loaded(packed, bundle.unpack(packed), Renderer())
    work: Task = pickle.loads(task)
    for path in (*work.needs, *asset_files(describe(loaded.chain))):
        if not path.exists():
            raise _Unseen(path, socket.gethostname())
    return work(loaded.chain, loaded.renderer)


def run_all(
    chain: Chain, tasks: Mapping[K, Task], jobs: int, executor: Executor | None
) -> Generator[tuple[K, Any], None, None]:
    """Each task's key with its result, or with the exception that it raised, as they finish."""
    if executor is None and jobs == 1:
        yield from _run_here(chain, tasks)
        return
    packed, left, failures = bundle.pack(chain, with_files=executor is not None), dict(tasks), 0
    while left:
        before = len(left)
        try:
            with nullcontext(executor) if executor else processes(min(jobs, len(left))) as pool:
                yield from _run_on(pool, sent_once(pool, packed), left, cancel=executor is not None)
        except BrokenExecutor:
            # One death breaks a whole process pool, so start another for what is left.
            failures = failures + 1 if len(left) == before else 1
            if executor or failures == _ATTEMPTS:
                raise WorkerError(
                    "Worker processes keep dying. They may be out of memory; or, in a script, the call to render() "
                    "may need to be under `if __name__ == '__main__':`."
                ) from None


def _run_here(chain: Chain, tasks: Mapping[K, Task]) -> Iterator[tuple[K, Any]]:
    renderer = new_renderer(chain)
    try:
        for key, task in tasks.items():
            try:
                result = task(chain, renderer)
            except PostFXError as error:
                result = error
            yield key, result
    finally:
        renderer.close()


def _run_on(pool: Executor, packed: Any, left: dict[K, Task], cancel: bool) -> Iterator[tuple[K, Any]]:
    waiting = iter(list(left.items()))
    running: dict[Future[Any], K] = {}
    try:
        while left:
            for key, task in itertools.islice(waiting, _IN_FLIGHT - len(running)):
                running[pool.submit(run_task, __version__, packed, pickle.dumps(task))] = key
            for future in wait(running, _POLL, FIRST_COMPLETED).done:
                error = WorkerError("The cluster dropped a task.") if future.cancelled() else future.exception()
                if isinstance(error, _Unseen):
                    error = _explained(error)
                if isinstance(error, (BrokenExecutor, WorkerError)):
                    raise error
                if error and not isinstance(error, PostFXError):
                    error = WorkerError(f"A worker failed: {type(error).__name__}: {error}")
                key = running.pop(future)
                del left[key]
                yield key, error or future.result()
    finally:
        for future in running if cancel else ():  # our own processes are ended instead
            future.cancel()
