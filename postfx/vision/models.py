"""Where the model files come from. They are Google's MediaPipe models (Apache-2.0), and YuNet (MIT)."""

import hashlib
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ..errors import MediaError, cannot_read

_MEDIAPIPE = "https://storage.googleapis.com/mediapipe-assets"
_ZOO = "https://github.com/opencv/opencv_zoo/raw/main/models"
_YUNET = "face_detection_yunet_2023mar_int8bq.onnx"
_TIMEOUT = 15  # seconds


class Model(NamedTuple):
    file: str
    sha256: str
    urls: tuple[str, ...]
    """Its makers' addresses, in the order in which they are tried."""
    shape: tuple[int, ...] = ()
    """Of its input, if that is fixed."""


def _of_mediapipe(file: str, generation: int, sha256: str, shape: tuple[int, ...]) -> Model:
    urls = f"{_MEDIAPIPE}/{file}?generation={generation}", f"{_MEDIAPIPE}/tasks/testdata/vision/{file}"
    return Model(file, sha256, urls, shape)


WIDE = _of_mediapipe(
    "selfie_segmentation_landscape.tflite",
    1683332561312022,
    "a77d03f4659b9f6b6c1f5106947bf40e99d7655094b6527f214ea7d451106edd",
    (1, 144, 256, 3),
)
SQUARE = _of_mediapipe(
    "selfie_segmentation.tflite",
    1683332563830600,
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    (1, 256, 256, 3),
)
TURNED_FACES = _of_mediapipe(
    "face_detection_short_range.tflite",
    1677044301978921,
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    (1, 128, 128, 3),
)
FACES = Model(
    _YUNET,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
    (
        f"https://huggingface.co/opencv/face_detection_yunet/resolve/main/{_YUNET}",
        f"{_ZOO}/face_detection_yunet/{_YUNET}",
    ),
)
USED_BY = {"person": (WIDE, SQUARE), "faces": (FACES, TURNED_FACES)}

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
            raise MediaError(f"{path}, in POSTFX_MODELS, is damaged or another version. It is at {model.urls[0]}")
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
    downloader, failures = pooch.HTTPDownloader(timeout=_TIMEOUT), []
    for url in model.urls:
        try:
            path = pooch.retrieve(url, f"sha256:{model.sha256}", model.file, _cache(), downloader=downloader)
        except (OSError, ValueError) as error:
            failures.append(f"{url} ({_cause(error)})")
            continue
        logging.getLogger("postfx").warning(f"Downloaded the model {model.file} to {_cache()}, and checked its hash.")
        return Path(path)
    raise MediaError(
        f"Cannot download the model {model.file} from {', or from '.join(failures)}. "
        "Fetch it another way, and set POSTFX_MODELS to the folder that holds it."
    )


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
