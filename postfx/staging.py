"""Writing beside a target and renaming when complete, so that nothing incomplete ever has the target's name."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import MediaError


def cannot_write(target: object, error: OSError) -> MediaError:
    return MediaError(f"Cannot write {target}: {error.strerror or error}.")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty hidden file that takes the target's place if the block ends without an error."""
    real = target.resolve()  # a link keeps pointing at the result
    part = real.with_name(f".{real.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        part.touch(exist_ok=False)
        yield part
        if real.exists():
            shutil.copymode(real, part)
        os.replace(part, real)
    except OSError as error:
        if error.filename and part.name not in str(error.filename):
            raise
        raise cannot_write(target, error) from None
    finally:
        with suppress(OSError):
            part.unlink()
