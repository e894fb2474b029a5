"""What the listening process asks of a run for its own routes. No client can name one of these."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...chain.chain import Chain
from ...chain.files import chain_text
from ...errors import ParameterError
from ...gl.arrays import Array
from ...remote.protocol import THUMBNAIL_SIDE
from .commands import Commands


def _gallery_picture(commands: Commands) -> Array | None:
    return commands.session.small_picture(THUMBNAIL_SIDE, commands.session.looks.may_hide)


def _own_look(commands: Commands, name: str) -> tuple[str, Path] | None:
    """As a chain file's text and place. None if it is already in the gallery's picture."""
    looks, path = commands.session.looks, Path("look.toml").absolute()
    key = looks.key_of(name)
    return None if key == looks.key else (chain_text(Chain(looks.all.passes[key]), path, Chain), path)


def _saved_file(commands: Commands, number: int) -> Path:
    if not 0 <= number < len(commands.session.saved):
        raise ParameterError("This run has saved no such file.")
    return commands.session.saved[number]


def _chain_with_uploads(commands: Commands) -> tuple[str, list[Path]]:
    session = commands.session
    return commands.download(), commands.own_files.uploads.used_by(session.looks.with_current(session.chain))


REQUESTS: dict[str, Callable[..., Any]] = {
    "gallery_picture": _gallery_picture,
    "own_look": _own_look,
    "saved_file": _saved_file,
    "chain_with_uploads": _chain_with_uploads,
    "reserve_upload": lambda commands, name, size: commands.own_files.uploads.reserve(name, size),
    "accept_upload": lambda commands, path: commands.own_files.uploads.accept(path),
    "discard_upload": lambda commands, path: commands.own_files.uploads.discard(path),
}
