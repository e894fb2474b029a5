"""Finding a microphone, and listening to it."""

import ctypes
import logging
import queue
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import av

from ...errors import MediaError, ParameterError
from ...sound.audio_source import RATE
from ...sound.ring_buffer import RingBuffer
from ..reading.timestamps import Arrivals
from ..sound.samples import Resampler

_BLOCK = 512  # samples
_FIRST_SOUND, _GONE = 5, 1.5  # seconds without a sample
_SETTLING = 0.25  # seconds at the start, whose blocks may be old or late
_LATE = 0.4  # seconds, after which outputs go on with silence
_REFUSED = (1, 2)  # AVAuthorizationStatusRestricted and Denied


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise MediaError("A microphone needs PortAudio: `sudo apt install libportaudio2`.") from None
    except Exception as error:  # PortAudioError, whose class is lost with the import
        raise MediaError(f"The sound system did not start: {error}.") from None
    return sounddevice


def microphones() -> dict[int, str]:
    """Names by number. Windows offers each through several interfaces, so only the usual one's are listed."""
    sounddevice = _portaudio()
    found = [each for each in sounddevice.query_devices() if each["max_input_channels"]]
    usual = [each for each in found if sys.platform != "win32" or each["hostapi"] == sounddevice.default.hostapi]
    return {each["index"]: each["name"] for each in usual}


def listed(found: dict[int, str]) -> str:
    return ", ".join(f"{number} ({name})" for number, name in found.items())


def _chosen(name: str) -> int:
    found, default = microphones(), _portaudio().default.device[0]
    if not found:  # ALSA does not list a device that another program holds
        raise MediaError("There is no microphone: none is connected, or another program has it to itself.")
    if not name:
        return default if default in found else min(found)
    if name.isdecimal() and int(name) in found:
        return int(name)
    matching = {number: each for number, each in found.items() if name.casefold() in each.casefold()}
    exact = [number for number, each in matching.items() if each.casefold() == name.casefold()]
    if not matching:
        hint = " A source goes before --mic." * ("." in name or ":" in name or name == "testcard")
        raise ParameterError(f"No free microphone has '{name}' in its name. There is {listed(found)}.{hint}")
    if len(matching) > 1 and not exact:
        raise ParameterError(f"Several microphones have '{name}' in their names: {listed(matching)}.")
    return min(exact or matching)


def _is_refused() -> bool:
    """macOS opens a microphone that is not permitted, and gives silence."""
    if sys.platform != "darwin":
        return False
    kit = ctypes.CDLL("/System/Library/Frameworks/AVFoundation.framework/AVFoundation")
    objc, pointer = ctypes.CDLL("/usr/lib/libobjc.A.dylib"), ctypes.c_void_p
    objc.objc_getClass.restype = objc.sel_registerName.restype = pointer
    send = ctypes.CFUNCTYPE(ctypes.c_long, pointer, pointer, pointer)(("objc_msgSend", objc))
    question = objc.objc_getClass(b"AVCaptureDevice"), objc.sel_registerName(b"authorizationStatusForMediaType:")
    return send(*question, pointer.in_dll(kit, "AVMediaTypeAudio")) in _REFUSED


class Microphone:
    """Fills `ring_buffer`, whose clock is `time.perf_counter`."""

    def __init__(self, name: str) -> None:
        """`name` is part of a name, a number, or empty for the system's choice."""
        if _is_refused():
            raise MediaError("This program may not use the microphone. Allow it in Settings, under Privacy & Security.")
        sounddevice, number = _portaudio(), _chosen(name.strip())
        device = sounddevice.query_devices(number)
        self.name, self.ring_buffer = device["name"], RingBuffer()
        self._rate, self._channels = round(device["default_samplerate"]), min(device["max_input_channels"], 2)
        self._blocks: queue.Queue[tuple[bytes, float]] = queue.Queue()
        self._heard, self._stop = threading.Event(), threading.Event()
        try:
            self._stream = sounddevice.RawInputStream(
                self._rate, _BLOCK, number, self._channels, "float32", "high", callback=self._take
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise self._unusable(error.args[0]) from None
        self._thread = threading.Thread(target=self._run, name="postfx-microphone", daemon=True)
        self._thread.start()
        if not self._heard.wait(_FIRST_SOUND):
            self.close()
            raise self._unusable("it gives no sound")

    def _unusable(self, cause: str) -> MediaError:
        return MediaError(
            f"The microphone '{self.name}' did not start: {cause}. Another program may have it, or the system's "
            "privacy settings may not permit it."
        )

    def _take(self, data: Any, count: int, times: Any, status: Any) -> None:
        # The driver's own times are 0 on some systems, and through PulseAudio may be a second out.
        self._blocks.put((bytes(data), time.perf_counter() - count / self._rate))

    def _run(self) -> None:
        resampler, arrivals = Resampler(self.ring_buffer.write, drifts=True), Arrivals()
        own_time, last, is_gone = 0.0, time.perf_counter(), False
        while not self._stop.is_set():
            try:
                data, began = self._blocks.get(timeout=0.05)
            except queue.Empty:
                self.ring_buffer.fall_silent(round((time.perf_counter() - _LATE) * RATE))
                if self._heard.is_set() and not is_gone and time.perf_counter() > last + _GONE:
                    logging.getLogger("postfx").warning(f"The microphone '{self.name}' has gone; silence follows.")
                    is_gone = True
                continue
            frame = av.AudioFrame("flt", ("mono", "stereo")[self._channels - 1], len(data) // (4 * self._channels))
            frame.planes[0].update(data)
            frame.sample_rate = self._rate
            arrivals.note(own_time, began)
            if own_time > _SETTLING:
                resampler.push(frame, own_time + (arrivals.lag or 0))
                self._heard.set()
            own_time, last, is_gone = own_time + frame.samples / self._rate, time.perf_counter(), False
        with suppress(_portaudio().PortAudioError):
            self._stream.close()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(1)
