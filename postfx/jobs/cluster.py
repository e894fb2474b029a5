"""A Dask cluster as an executor."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from ..errors import PostFXError

_CONNECT_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise PostFXError("--scheduler needs Dask: in postfx's folder, `pip install '.[cluster]'`.") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PostFXError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        workers = sorted(client.nthreads())
        if not workers:
            logging.getLogger("postfx").warning(
                f"The scheduler has no workers yet. Start one: `dask worker {address}`."
            )
        per_host: Counter[str] = Counter()
        for worker in workers:  # number each host's workers, so that they take its GPUs in turn
            host = worker.rpartition(":")[0]
            client.run(lambda n: os.environ.setdefault("POSTFX_DEVICE", n), str(per_host[host]), workers=[worker])
            per_host[host] += 1
        yield client.get_executor(pure=False)
