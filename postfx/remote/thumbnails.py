"""Drawing the gallery's pictures, in the listening process."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..chain.catalog import LOOKS, Entry, catalog, search
from ..chain.chain import Chain
from ..chain.files import chain_from_text
from ..chain.registry import parse_effect
from ..errors import PostFXError
from ..gl.arrays import Array
from ..graph.description import describe
from ..media.jpeg import jpeg

_BLANK = np.full((9, 16, 3), (22, 24, 30), np.uint8)
_FOR_SO_SMALL = {
    "blur": "sigma=3",
    "pixelate": "rows=22",
    "ascii": "rows=18",
    "matrix_rain": "rows=16",
    "halftone": "rows=40",
}


def entries() -> list[dict[str, Any]]:
    return [entry._asdict() | {"settings": entry.settings, "needed_file": entry.needed_file} for entry in catalog()]


def names_for(query: str, own_looks: list[str]) -> list[str]:
    found = search([*(Entry(name, LOOKS, "") for name in own_looks), *catalog()], query)
    return list(dict.fromkeys(entry.name for entry in found))


def thumbnail(name: str, picture: Array | None) -> bytes:
    settings = ",".join(f"{key}={text}" for key, text in Entry(name, "", "").settings.items())
    spec = f"{name}:{_FOR_SO_SMALL.get(name, settings)}"
    return _drawn(Chain if name == "none" else lambda: Chain(parse_effect(spec)), picture)


def thumbnail_of_file(look: tuple[str, Path] | None, picture: Array | None) -> bytes:
    return _drawn(lambda: chain_from_text(*look, Chain) if look else Chain(), picture)


def _drawn(make: Callable[[], Chain], picture: Array | None) -> bytes:
    """An effect that needs a file, a sound or a model that is not here leaves the picture as it is."""
    if picture is None:
        return jpeg(_BLANK)
    with suppress(PostFXError), make() as chain:
        models = {model for signal in describe(chain).all_signals for model in signal.models}
        if all(model.find() for model in models):  # browsing downloads nothing
            return jpeg(chain(picture, 1.0))
    return jpeg(picture)
