"""A neural network that any thread may call, and that can be sent to another process."""

import math
import os
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..errors import MediaError, ParameterError, cannot_read
from ..files.paths import existing
from ..gl.arrays import Array
from . import model_files
from .model_files import Published
from .signatures import Shape, Signature, signature_of

if TYPE_CHECKING:
    from .runtimes import Runtime

Shipment = dict["Model", bytes | str]
"""For a worker: each model's file, or why the parent does not have it."""

_published: dict[str, "Model"] = {}
_received: Shipment = {}


class Model:
    """An ONNX or TFLite model, from a file. With `url` and `sha256` it is a file's name, and is fetched at first use.

    Call it with its inputs, in its own order and layout. It gives a list of arrays.
    """

    _takes_any_size = False
    """Whether it does though its file names one."""

    def __init__(
        self, path: str | os.PathLike[str], /, *, url: str | Sequence[str] | None = None, sha256: str | None = None
    ) -> None:
        self.name = os.fspath(path)
        self._source: Path | Published
        if url is None and sha256 is None:
            self._source = existing(path)
        elif not (url and sha256) or Path(path).name != self.name:
            raise ParameterError("A model to be fetched takes a file's name with no folder, its url and its sha256.")
        else:
            self._source = Published(self.name, sha256.lower(), (url,) if isinstance(url, str) else tuple(url))
            _published[self.name] = self
        self._begin()

    def _begin(self) -> None:
        self._loading = threading.Lock()
        self._loaded: tuple[bytes, Signature] | None = None
        self._runtime: Runtime | None = None

    @property
    def is_published(self) -> bool:
        return isinstance(self._source, Published)

    def find(self) -> Path | None:
        """Its file, if this machine has it."""
        return model_files.find(self._source) if isinstance(self._source, Published) else self._source

    def contents(self) -> bytes:
        """It is downloaded if need be."""
        return self._load()[0]

    @property
    def input_shapes(self) -> list[Shape]:
        """A side that is left open is 0."""
        return list(self._load()[1].inputs.values())

    def _load(self) -> tuple[bytes, Signature]:
        with self._loading:
            if self._loaded is None:
                if (signature := signature_of(data := self._read())) is None:
                    raise MediaError(f"{self.name} is not an ONNX or TFLite model, or is damaged.")
                self._loaded = data, signature
            return self._loaded

    def _read(self) -> bytes:
        if isinstance(received := _received.get(self), bytes):
            return received
        if (path := self.find()) is None:
            if received:
                raise MediaError(received)
            assert isinstance(self._source, Published)
            path = model_files.download(self._source)
        try:
            if path.stat().st_size > limits.MODEL_BYTES:
                raise MediaError(f"{path} is larger than the limit for a model, {limits.MODEL_BYTES >> 20} MiB.")
            return path.read_bytes()
        except OSError as error:
            raise cannot_read(path, error) from None

    def __call__(self, *inputs: Any) -> list[Array]:
        from .runtimes import runtime_for  # it loads OpenCV

        data, signature = self._load()
        arrays = [np.asarray(each) for each in inputs]
        if not self._takes_any_size and not _fit(arrays, list(signature.inputs.values())):
            given = [each.shape for each in arrays]
            raise ParameterError(f"{self.name} takes inputs of the shapes {self.input_shapes}, not {given}.")
        with self._loading:
            self._runtime = self._runtime or runtime_for(
                self.name, *self._as_run(data, signature), self._takes_any_size
            )
        outputs = self._runtime([each.astype(np.float32) if each.dtype == np.float64 else each for each in arrays])
        if any(each.size and math.isnan(each.max()) for each in outputs):
            raise MediaError(f"The model {self.name} gave values that are not numbers.")
        return outputs

    def _as_run(self, data: bytes, signature: Signature) -> tuple[bytes, Signature]:
        return data, signature

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "_source": self._source}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._begin()


def _fit(arrays: list[Array], shapes: list[Shape]) -> bool:
    def fits(array: Array, shape: Shape) -> bool:
        return array.ndim == len(shape) and all(side in (0, own) for side, own in zip(shape, array.shape, strict=True))

    return len(arrays) == len(shapes) and all(
        not shape or fits(a, shape) for a, shape in zip(arrays, shapes, strict=True)
    )


def shipped(models: Iterable[Model]) -> Shipment:
    """A worker may need only some of them, so one that cannot be had is no error yet."""
    shipment: Shipment = {}
    for model in models:
        try:
            shipment[model] = model.contents()
        except MediaError as error:
            shipment[model] = str(error)
    return shipment


def receive(shipment: Shipment) -> None:
    _received.update(shipment)


def states() -> list[str]:
    """A line for each published model that has been declared."""
    lines = []
    for model in _published.values():
        try:
            lines.append(str(model.find() or f"{model.name}: not yet here; its first use downloads it"))
        except MediaError as error:
            lines.append(str(error))
    return lines
