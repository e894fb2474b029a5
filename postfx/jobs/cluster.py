"""A Dask cluster as an executor."""

import asyncio
import logging
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from ..errors import PostFXError
from ..system.extras import advice

T = TypeVar("T")

_CONNECT_SECONDS = 10


class WorkerError(PostFXError):
    """Something is wrong with a worker, not with the task that it was given."""


class _Cluster(Executor):
    """Not `Client.get_executor()`: that logs a traceback when a result arrives for a cancelled future, and never
    completes a future whose result cannot be fetched."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self._address = client, address

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        async def outcome() -> Any:
            task = None
            try:
                task = self.client.submit(fn, *args, pure=False, **kwargs)
                return await task
            except Exception:
                if task is not None and task.status == "error":  # the task's own
                    raise
                raise WorkerError(
                    f"The Dask scheduler at {self._address} went away or dropped the work. Check that it is running."
                ) from None

        return asyncio.run_coroutine_threadsafe(outcome(), self.client.loop.asyncio_loop)


def sent_once(executor: Executor, data: bytes) -> Any:
    """What stands for the data among a task's arguments. Dask's scheduler would keep a copy for each task.

    A task's result, unlike scattered data, needs no worker to be up yet, and is made again if one is lost.
    """
    is_dasks = type(executor).__module__.startswith("distributed.")
    client = (
        executor.client if isinstance(executor, _Cluster) else getattr(executor, "_client", None) if is_dasks else None
    )
    if client is None:
        return data
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(bytes, data, pure=False)


def _spread_over_gpus(client: Any, workers: list[str]) -> None:
    """Numbers each host's workers, so that they take its GPUs in turn."""
    per_host: Counter[str] = Counter()
    for worker in workers:
        host = worker.rpartition(":")[0]
        client.run(
            lambda n: os.environ.setdefault("POSTFX_DEVICE", n),
            str(per_host[host]),
            workers=[worker],
            on_error="ignore",  # one that has just died gets no work either
        )
        per_host[host] += 1


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise PostFXError(f"--scheduler uses Dask. {advice('cluster')}") from None
    dask: Any = distributed
    # These log a traceback for each request that a lost connection cuts short; the loss reaches us as an error.
    for name in ("asyncio", "distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        try:
            client = stack.enter_context(dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
            workers = sorted(client.nthreads())
            _spread_over_gpus(client, workers)
        except (OSError, ValueError) as error:
            raise PostFXError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        if not workers:
            logging.getLogger("postfx").warning(
                f"The scheduler has no workers yet. Start one: `dask worker {address}`."
            )
        yield _Cluster(client, address)
