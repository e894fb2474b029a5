"""The files that passes read while a chain runs. Each is read again when it changes."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import PostFXError, cannot_read
from ..files.stamps import stamp
from ..gl.arrays import Array
from .knobs import Knobs

if TYPE_CHECKING:
    from ..media.reading.textures import Player
    from .frame import Frame

T = TypeVar("T")

_IDLE = 8  # how many are kept that the last frame did not use


@dataclass(slots=True)
class _Held:
    version: Hashable
    value: Any
    is_stale: bool = False


class Assets:
    def __init__(self, complain: Callable[[str], None] | None = None) -> None:
        """With `complain`, a file that can no longer be read is named once, and its last good version is used."""
        self._complain = complain
        self._held: dict[Hashable, _Held] = {}
        self._used: set[Hashable] = set()
        self._said: set[str] = set()
        self.knobs = Knobs()
        self.read_live: Callable[[Any], Array] | None = None
        """Gives a `LiveSource`'s picture, in a live run."""
        self.report: Callable[[Path, str, bool], None] | None = None
        """Takes a video, a note about it, and whether it tells of damage. With none, notes are logged once."""

    def next_frame(self) -> None:
        for key in [key for key in self._held if key not in self._used][:-_IDLE]:
            del self._held[key]
        self._used.clear()

    def read(self, path: Path, key: Hashable, make: Callable[[], T], time: float | None = None) -> T:
        """What `make` gets from a file, for as long as the file and `time` stay the same."""
        key, version = (path, key), (stamp(path), time)
        held = self._held.get(key)
        if held is None or held.version != version:
            try:
                held = _Held(version, make())
            except (PostFXError, OSError) as error:
                fault = cannot_read(path, error) if isinstance(error, OSError) else error
                if held is None or self._complain is None:
                    raise fault from None
                if not held.is_stale:
                    self._complain(f"{fault} Its last good version is used.")
                held = _Held(version, held.value, is_stale=True)
        self._held[key] = held
        self._used.add(key)
        value: T = held.value
        return value

    def player(self, path: Path, frame: "Frame", srgb: bool) -> "Player":
        from ..media.reading.textures import Player  # it loads PyAV

        return self.read(path, ("player", srgb), lambda: Player(path, srgb, frame.source_rate))

    def picture(self, path: Path, frame: "Frame", start: float, srgb: bool) -> Array:
        """Of a picture, video or numbered sequence."""
        player, at = self.player(path, frame, srgb), frame.time - start
        picture = self.read(path, ("picture", bool(start), srgb), lambda: player(at, frame.tone_map), at)
        if player.damage:
            self.note(path, player.damage, is_damage=True)
        return picture

    def note(self, path: Path, note: str, is_damage: bool = False) -> None:
        if self.report:
            self.report(path, note, is_damage)
        elif note not in self._said:
            self._said.add(note)
            logging.getLogger("postfx").warning(note)
