"""The folder in which a render in segments keeps its work, `.OUTPUT.segments`. Every later release must read it.

job.json: `version`, `fingerprint`, `cuts` as fractions of seconds, and `postfx`, the release that began it.
*.packets: a segment's packets, each after its pts, dts, duration (64 bits each), keyframe flag (8) and size (32),
    little-endian.
*-N.json: the mark that segment N is finished, with the fields of `Finished`.

Release 0.1 left out `postfx` and `faces`.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..errors import MediaError
from ..files.locks import hidden_name
from ..files.staging import cannot_write, staged
from ..version import __version__

VERSION = 1


@dataclass(frozen=True)
class Finished:
    frames: int
    size: int
    header: str
    """The encoder's parameter sets, in hexadecimal."""
    notices: list[str]
    faces: dict[str, Any] = field(default_factory=dict)
    """The fields of a `FaceReport`."""


@dataclass(frozen=True)
class Store:
    folder: Path
    fingerprint: str

    @classmethod
    def beside(cls, output: Path, fingerprint: str) -> "Store":
        return cls(hidden_name(output.absolute(), ".segments"), fingerprint)

    def stored_cuts(self) -> list[Fraction] | None:
        """Where an earlier run of this very job was split."""
        with suppress(OSError, ValueError, KeyError, TypeError, ZeroDivisionError):
            manifest = json.loads((self.folder / "job.json").read_bytes())
            if manifest["version"] > VERSION:
                raise MediaError(
                    f"{self.folder} is version {manifest['version']}, and this postfx reads up to {VERSION}. Upgrade "
                    "postfx, or leave out --resume to start again."
                )
            if manifest["fingerprint"] == self.fingerprint:
                return [Fraction(cut) for cut in manifest["cuts"]]
        return None

    def begin(self, cuts: list[Fraction]) -> None:
        self.remove()
        try:
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(self.folder, error) from None
        manifest = {"version": VERSION, "postfx": __version__, "fingerprint": self.fingerprint}
        self._write("job.json", manifest | {"cuts": list(map(str, cuts))})

    def packets(self, index: int) -> Path:
        # With the fingerprint in its name, a straggler from another job cannot be taken for one of ours.
        return self.folder / f"{self.fingerprint[:12]}-{index:05d}.packets"

    def mark_finished(self, index: int, finished: Finished) -> None:
        self._write(self.packets(index).with_suffix(".json").name, asdict(finished))

    def finished(self, index: int) -> Finished | None:
        with suppress(OSError, ValueError, TypeError):
            finished = Finished(**json.loads(self.packets(index).with_suffix(".json").read_bytes()))
            if self.packets(index).stat().st_size == finished.size:
                return finished
        return None

    def _write(self, name: str, content: object) -> None:
        with staged(self.folder / name) as part:
            part.write_text(json.dumps(content), encoding="utf-8")

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
