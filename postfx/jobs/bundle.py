"""A chain as bytes for another process, with the models and the small files that it uses."""

import io
import pickle
import weakref
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle

from ..chain.chain import Chain
from ..errors import ParameterError
from ..graph.description import describe
from ..graph.files_used import asset_files
from ..vision.model import Model, receive, shipped

SMALL_BYTES = 16 << 20


def pack(chain: Chain, with_files: bool) -> bytes:
    assets = asset_files(describe(chain)) if with_files else ()
    files = {path for path in assets if path.is_file() and path.stat().st_size <= SMALL_BYTES}
    contents = {path: (path.name, path.read_bytes()) for path in files}
    models = {model for signal in describe(chain).all_signals for model in signal.models}

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: Any) -> Any:
            if isinstance(value, Model):
                models.add(value)
            return contents.get(value) if isinstance(value, Path) else None

    data = io.BytesIO()
    try:
        Packer(data).dump(chain)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise ParameterError(f"the chain cannot be sent to other processes ({error}).") from None
    pickle.dump(shipped(model for model in models if with_files or model.is_published), data)
    return data.getvalue()


def unpack(data: bytes) -> Chain:
    """The chain's files are written to temporary folders, which last as long as it does."""
    written: dict[tuple[str, bytes], Path] = {}
    folders: list[TemporaryDirectory[str]] = []

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, file: tuple[str, bytes]) -> Path:
            if file not in written:
                folders.append(TemporaryDirectory(prefix="postfx-"))
                written[file] = Path(folders[-1].name, file[0])
                written[file].write_bytes(file[1])
            return written[file]

    stream = io.BytesIO(data)
    chain: Chain = Unpacker(stream).load()
    receive(pickle.load(stream))
    for folder in folders:
        weakref.finalize(chain, folder.cleanup)
    return chain
