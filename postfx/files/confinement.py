"""Holding what a client of a live run names to the user's own files. Whatever opens a given name asks here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from ..errors import ParameterError
from .addresses import refusal


class Allowed(NamedTuple):
    """Links are resolved in all of them."""

    folders: tuple[Path, ...]
    files: frozenset[Path]


_allowed: ContextVar[Allowed | None] = ContextVar("allowed", default=None)


@contextmanager
def confined(allowed: Allowed | None) -> Iterator[None]:
    token = _allowed.set(allowed)
    try:
        yield
    finally:
        _allowed.reset(token)


def check_file(path: Path) -> None:
    """It says the same whether or not there is such a file."""
    if (allowed := _allowed.get()) is None:
        return
    is_share = os.fspath(path).replace("\\", "/").startswith("//")  # on Windows, even a look at one goes on the network
    real = Path(os.path.abspath(path) if is_share else os.path.realpath(path))
    if real not in allowed.files and not any(real.is_relative_to(folder) for folder in allowed.folders):
        raise ParameterError(
            f"{path.name} is not in a folder of this run's chain files or looks, and a client can name no other file."
        )


def check_address(address: str) -> None:
    if _allowed.get() is not None:
        raise ParameterError(refusal(address))
