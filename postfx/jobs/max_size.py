"""`--max-size`. The effects are drawn once, at the usual quality, and a file that is too large is encoded again."""

import math
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..errors import MediaError, ParameterError
from ..files.staging import scratch_folder
from ..media.options import Options
from ..media.reading.containers import open_container
from ..media.reading.demux import demux
from ..media.writing.encoders import crf_scale
from ..media.writing.formats import Output
from .job import Job

Transcode = Callable[[str, str, Options], tuple[str, ...]]
"""From one file to another, with no effect. It gives its notices."""

_AIM, _ENOUGH = 0.95, 0.86  # of the limit
_SOUND_SHARE = 0.25  # of the limit, beyond which the sound is encoded again
_LEAST_SOUND, _MOST_SOUND, _LEAST_PICTURE = 24_000, 256_000, 12_000  # bits a second
_FRAME_BYTES, _HEADER_BYTES = 30, 2000
_STEPS_TO_HALVE = 6  # of crf, about
_BLOCKY = 0.8  # of the highest crf; from there on, a smaller frame looks better
_LEAST_SIDE = 32
_MOST_TRIES = 12


class _Try(NamedTuple):
    steps: float
    """How far the quality is lowered: first in steps of crf, and then in steps that are worth as much."""
    size: int


def _amount(size: float) -> str:
    return f"{size / 1e6:.3g}M" if size >= 999_500 else f"{math.ceil(size / 1000)}k"


class SizeLimit:
    def __init__(self, job: Job, output: Output, name: str, transcode: Transcode) -> None:
        """Refuses a limit that is known to be too small."""
        assert job.options.max_size
        if name == "-" or output.kind == "sequence":
            raise ParameterError(
                f"--max-size is for one file, and {name} is a {'pipe' if name == '-' else 'sequence'}."
            )
        self._job, self._output, self._name, self._transcode = job, output, name, transcode
        self._limit = job.options.max_size
        scale, asked = crf_scale(output.codec), job.options.encoder.crf
        self._crf = 0 if scale is None else scale.usual if asked is None else asked
        is_size_fixed = job.options.size is not None
        self._crf_steps = max(scale.highest * (1 if is_size_fixed else _BLOCKY) - self._crf, 0) if scale else 0
        shrinking = 0 if is_size_fixed else math.log2(max(min(output.width, output.height) / _LEAST_SIDE, 1))
        self._most_steps = self._crf_steps + 2 * _STEPS_TO_HALVE * shrinking
        if output.kind == "video" and (frames := job.expected_frames):
            self._check_room(frames, float(frames / output.info.rate))

    def _check_room(self, frames: int, seconds: float) -> None:
        has_sound = not self._job.options.mute and self._output.format not in ("gif", "webp")
        tracks = sum(track.is_sound for track in self._job.extras.tracks) if has_sound else 0
        least = _HEADER_BYTES + _FRAME_BYTES * frames + seconds * (_LEAST_PICTURE + _LEAST_SOUND * tracks) / 8
        if least > self._limit:
            remedy = "--duration or --mute" if tracks else "--duration"
            raise ParameterError(
                f"--max-size {_amount(self._limit)} cannot hold {seconds:.0f} s of {self._job.input}, which take "
                f"at least {_amount(least)}. Raise it, or use {remedy}."
            )

    def __call__(self, file: Path) -> list[str]:
        """Makes the file fit."""
        if (size := file.stat().st_size) <= self._limit:
            return []
        sound_bitrate, sound_bytes, sound_saved = self._sound_in(file)
        tries, best = [_Try(0, size - sound_saved)], None
        with scratch_folder(file) as folder:
            candidate, fitting = (folder / f"{stem}{Path(self._name).suffix}" for stem in ("try", "fits"))
            while len(tries) <= _MOST_TRIES and (steps := self._next_steps(tries, sound_bytes)) is not None:
                options = replace(self._options(steps), sound_bitrate=sound_bitrate)
                notices = self._transcode(str(file), str(candidate), options)
                tries.append(_Try(steps, size := candidate.stat().st_size))
                if size <= self._limit and (best is None or size > fitting.stat().st_size):
                    best = [self._notice(options), *(each for each in notices if "--max-size" in each)]
                    candidate.replace(fitting)
                if _ENOUGH * self._limit <= size <= self._limit:
                    break
            if best is None:
                remedy = "a smaller --size" if self._job.options.size else "a larger limit"
                least = _amount(min(each.size for each in tries))
                raise MediaError(f"{self._name} takes at least {least}, which is over --max-size. Give {remedy}.")
            shutil.copyfile(fitting, file)
        return best

    def _sound_in(self, file: Path) -> tuple[int | None, int, int]:
        """The bit rate for each track, if it is too large to copy; the bytes that it will take; and those saved."""
        if self._output.kind != "video" or self._output.format in ("gif", "webp"):
            return None, 0, 0
        with open_container(str(file)) as container:
            seconds, sizes = (container.duration or 0) / 1e6, Counter[int]()
            for packet in demux(container, list(container.streams.audio)) if container.streams.audio else ():
                sizes[packet.stream_index] += packet.size
        if sizes.total() <= _SOUND_SHARE * self._limit or not seconds:
            return None, sizes.total(), 0
        left_by_picture = _AIM * self._limit - (file.stat().st_size - sizes.total())
        share = 8 * max(_SOUND_SHARE * self._limit, left_by_picture) / seconds / len(sizes)
        bitrate = min(max(int(share) // 4000 * 4000, _LEAST_SOUND), _MOST_SOUND)
        if (size := round(bitrate * seconds * len(sizes) / 8)) >= sizes.total():
            return None, sizes.total(), 0
        return bitrate, size, sizes.total() - size

    def _next_steps(self, tries: list[_Try], sound_bytes: int) -> float | None:
        """The logarithm of the picture's size falls nearly in a line. None if there is nothing new to try."""

        def excess(each: _Try) -> float:
            return math.log2(max(each.size - sound_bytes, 1) / max(_AIM * self._limit - sound_bytes, 1))

        over = max((each for each in tries if each.size > self._limit), default=None)
        under = min((each for each in tries[1:] if each.size <= self._limit), default=None)
        if over and under:
            steps = over.steps + (under.steps - over.steps) * excess(over) / (excess(over) - excess(under))
        else:
            steps = tries[-1].steps + _STEPS_TO_HALVE * excess(tries[-1])
        steps = min(max(steps, 0), self._most_steps)
        tried = [self._options(each.steps) for each in tries[1:]]
        for nearby in (steps, min(steps + 1, self._most_steps), max(steps - 1, 0)):  # some encoders count whole steps
            if self._options(nearby) not in tried:
                return nearby
        return None

    def _options(self, steps: float) -> Options:
        job, asked = self._job, self._job.options
        encoder, size = asked.encoder, None
        if self._output.kind == "video" and self._output.format not in ("gif", "webp"):
            encoder = replace(encoder, codec=self._output.codec)
        if crf_scale(self._output.codec):
            crf = self._crf + min(steps, self._crf_steps)
            encoder = replace(encoder, crf=max(round(crf, 1 if self._output.codec.startswith("libx26") else 0), 1))
        if steps > self._crf_steps:
            scale = 0.5 ** ((steps - self._crf_steps) / (2 * _STEPS_TO_HALVE))
            size = 2 * max(round(scale * job.info.width / 2), 1), 2 * max(round(scale * job.info.height / 2), 1)
        precision = "float" if self._output.deep else None
        return Options(size=size, fit="stretch", encoder=encoder, precision=precision, hdr=asked.hdr, metadata="keep")

    def _notice(self, options: Options) -> str:
        changes = [f"at crf {options.encoder.crf:g}"] if options.encoder.crf else []
        if options.size:
            changes.append(f"at {options.size[0]}x{options.size[1]}")
        return f"To fit --max-size, {self._name} was encoded again {' and '.join(changes)}."
