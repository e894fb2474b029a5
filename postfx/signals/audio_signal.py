"""What the signals that follow a sound have in common."""

import logging
from pathlib import Path

from ..errors import ParameterError
from ..files.paths import existing
from ..sound.audio_source import AudioSource, Silence
from ..store.frame import Frame
from ..store.signal import Signal
from .text import spelling

_REMEDY = (
    "Add --sound FILE to a render or --mic to a live run; or name a file, as in @bass:0,1,song.mp3 and "
    "Sound('bass', path='song.mp3')."
)
SILENCE = Silence()


class AudioSignal(Signal):
    """A subclass with a `path` field follows that file in place of the input's sound."""

    uses_audio = True

    def __post_init__(self) -> None:
        if (path := vars(self).get("path")) is not None:
            vars(self).update(path=existing(path))

    def heard(self, frame: Frame) -> tuple[AudioSource, float]:
        """The sound, and the frame's time in it."""
        if isinstance(path := vars(self).get("path"), Path):
            return frame.assets.read(path, "sound", lambda: _opened(path)), frame.time
        if frame.sound is None:
            raise ParameterError(f"{spelling(self) or self} follows a sound, and the input has none. {_REMEDY}")
        return frame.sound


def _opened(path: Path) -> AudioSource:
    from ..media.sound.files import SoundFile  # it loads PyAV

    return SoundFile(path)


def heard_by_shader(frame: Frame, name: str) -> tuple[AudioSource, float]:
    """A shader's own sound input is only one of its inputs, and it runs without."""
    if frame.sound is None and not frame.index:
        frame.once(("deaf", name), lambda: _say_deaf(name))
    return frame.sound or (SILENCE, 0.0)


def _say_deaf(name: str) -> None:
    logging.getLogger("postfx").warning(
        f"{name} follows a sound, and the input has none, so it gets silence. Add --sound FILE to a render, or --mic."
    )
