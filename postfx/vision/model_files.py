"""Finding a published model's file on this machine, or else downloading it."""

import hashlib
import logging
import os
from pathlib import Path
from typing import NamedTuple

from ..errors import MediaError, cannot_read

_TIMEOUT = 15  # seconds


class Published(NamedTuple):
    file: str
    sha256: str
    urls: tuple[str, ...]
    """Its makers' addresses, in the order in which they are tried."""


def _cache() -> Path:
    import platformdirs  # only here, since arrays need none of this

    return platformdirs.user_cache_path("postfx") / "models"


def _is_whole(model: Published, path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == model.sha256
    except OSError as error:
        raise cannot_read(path, error) from None


def find(model: Published) -> Path | None:
    """The file, if this machine has it."""
    folder = os.environ.get("POSTFX_MODELS")
    if folder and (path := Path(os.path.expanduser(folder), model.file)).exists():
        if not _is_whole(model, path):
            raise MediaError(f"{path}, in POSTFX_MODELS, is damaged or another version. It is at {model.urls[0]}")
        return path
    path = _cache() / model.file
    return path if path.exists() and _is_whole(model, path) else None


def download(model: Published) -> Path:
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
