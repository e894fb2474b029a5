"""Where the model files come from. They are Google's MediaPipe models, under Apache-2.0."""

import hashlib
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ..errors import MediaError, cannot_read

STORE = "https://storage.googleapis.com/mediapipe-assets"
_TIMEOUT = 15  # seconds


class Model(NamedTuple):
    file: str
    sha256: str
    generation: int
    shape: tuple[int, ...]
    """Of its input."""

    @property
    def url(self) -> str:
        return f"{STORE}/{self.file}?generation={self.generation}"


WIDE = Model(
    "selfie_segmentation_landscape.tflite",
    "a77d03f4659b9f6b6c1f5106947bf40e99d7655094b6527f214ea7d451106edd",
    1683332561312022,
    (1, 144, 256, 3),
)
SQUARE = Model(
    "selfie_segmentation.tflite",
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    1683332563830600,
    (1, 256, 256, 3),
)
FACES = Model(
    "face_detection_short_range.tflite",
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    1677044301978921,
    (1, 128, 128, 3),
)
USED_BY = {"person": (WIDE, SQUARE), "faces": (FACES,)}

ModelFiles = dict[Model, bytes | str]
"""For a worker: each model, or why the parent does not have it."""
_received: ModelFiles = {}


def _cache() -> Path:
    return platformdirs.user_cache_path("postfx") / "models"


def _is_whole(model: Model, path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == model.sha256
    except OSError as error:
        raise cannot_read(path, error) from None


def find(model: Model) -> Path | None:
    """The file, if this machine has it."""
    folder = os.environ.get("POSTFX_MODELS")
    if folder and (path := Path(os.path.expanduser(folder), model.file)).exists():
        if not _is_whole(model, path):
            raise MediaError(f"{path}, in POSTFX_MODELS, is damaged or another version. Replace it with {model.url}")
        return path
    path = _cache() / model.file
    return path if path.exists() and _is_whole(model, path) else None


def contents(model: Model) -> bytes:
    """It is downloaded if need be."""
    if isinstance(received := _received.get(model), bytes):
        return received
    if found := find(model):
        return found.read_bytes()
    if received:
        raise MediaError(received)
    return _download(model).read_bytes()


def _download(model: Model) -> Path:
    import pooch  # it takes a tenth of a second

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        path = pooch.retrieve(
            model.url, f"sha256:{model.sha256}", model.file, _cache(), downloader=pooch.HTTPDownloader(timeout=_TIMEOUT)
        )
    except (OSError, ValueError) as error:
        raise MediaError(
            f"Cannot download the model {model.file} from {model.url} ({_cause(error)}). "
            "Fetch it another way, and set POSTFX_MODELS to the folder that holds it."
        ) from None
    logging.getLogger("postfx").warning(f"Downloaded Google's model {model.file} to {_cache()}, and checked its hash.")
    return Path(path)


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "what came has the wrong hash"
    if any(kind.__name__ == "SSLError" for kind in type(error).__mro__):
        return "its certificate is not trusted; behind a proxy, set REQUESTS_CA_BUNDLE to the proxy's"
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    return "there is no connection" if hasattr(error, "request") else f"it cannot be saved in {_cache()}"


def for_workers(uses: Iterable[str]) -> ModelFiles:
    """A worker may need only some of them, so one that cannot be had is no error yet."""
    packed: ModelFiles = {}
    for model in {model for use in uses for model in USED_BY[use]}:
        try:
            packed[model] = contents(model)
        except MediaError as error:
            packed[model] = str(error)
    return packed


def receive(packed: ModelFiles) -> None:
    _received.update(packed)


def states() -> list[str]:
    """A line for each model."""
    lines = []
    for model in (model for used in USED_BY.values() for model in used):
        try:
            lines.append(str(find(model) or f"{model.file}: not yet here; its first use downloads it"))
        except MediaError as error:
            lines.append(str(error))
    return lines
