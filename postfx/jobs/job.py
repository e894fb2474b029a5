"""One input on its way through a chain: all that is decided before the first frame, and what is said after the last."""

import functools
import math
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..chain.chain import Chain
from ..chain.sizing import sized
from ..errors import MediaError, ParameterError
from ..files.addresses import is_url
from ..files.pattern import files_named
from ..files.staging import Guard
from ..gl.layers import LayerFeed
from ..graph import timing
from ..graph.changes import Changes
from ..graph.description import describe
from ..graph.hiding import default_metadata, hides
from ..graph.notes import idle_settings, reaching_back, unsupplied
from ..graph.profile import Profile
from ..graph.renderer import Renderer
from ..graph.settings import input_settings, keeping_light, light_notes
from ..media.options import Options
from ..media.privacy import allowed_extras
from ..media.reading import given
from ..media.reading.pictures import SequenceSource
from ..media.reading.sources import open_source
from ..media.sound.files import SoundFile
from ..media.sound.song import Song
from ..media.source import BT2020, PQ, ColorTags, Framing, MediaSource, VideoInfo
from ..media.stills.exr import CHANNELS, PRIMARIES
from ..media.timeline import Span
from ..media.writing.formats import Output, kind_of, plan_output
from ..media.writing.outputs import Rework, staged_sink
from ..media.writing.sinks import Sink
from ..metadata.photos import allowed_tags
from ..metadata.rules import Metadata, note_of
from ..signals.face_report import FaceReport
from ..sound.ring_buffer import RingBuffer
from ..store.handoff import Handoff
from .holes import needs_alpha
from .rereading import frames_between
from .retiming import split_for_retiming
from .selection import Selection

_PQ = ColorTags(BT2020, BT2020, PQ)

Progress = Callable[[int, int | None], None]
"""Called with the frames done and an estimate of the total."""


def metadata_for(chain: Chain, options: Options) -> Metadata:
    return options.metadata or default_metadata(describe(chain))


def framing_for(chain: Chain, options: Options) -> Framing:
    return Framing(options.size, options.fit, result_size=chain.output_size)


class Job:
    def __init__(
        self,
        chain: Chain,
        input: str | MediaSource,
        options: Options,
        renderer: Renderer | None = None,
        layers: LayerFeed | None = None,
    ) -> None:
        """Opens the input. `renderer` is one to share with other jobs, which spares compiling again."""
        self.chain, self.options, self.is_named = chain, options, isinstance(input, str)
        self.input = input if isinstance(input, str) else given.NAME
        self.profile: Profile | None = None
        self.renderer = renderer
        whole = describe(chain)
        self._notices = [*unsupplied(whole), *reaching_back(whole)]
        self._damaged_textures: dict[Path, str] = {}
        self.faces = FaceReport()
        self.handoff: Handoff | None = None
        self.layers = layers or LayerFeed(options.layers)
        self.is_size_open = any(part.class_setting("sizes_late") for part in whole.parts())
        """Whether a pass may yet give another size, so that only the first frame tells."""
        self._source_users, self._closing = 1, threading.Lock()
        self._metadata: Metadata = "keep"
        self._dropped: set[str] = set()
        self.span = Span(options.start, options.start + options.duration if options.duration else None)
        self.song = Song(options.sound) if options.sound else None
        length = self.span.end or (
            self.song.length * options.speed if self.song else (options.time or options.start) + 5
        )
        framing = replace(framing_for(chain, options), rate=options.fps, speed=options.speed)
        self.source = open_source(input, framing, options.fps, length) if isinstance(input, str) else input
        self._still_at: Fraction | None = None
        self.settings = replace(input_settings(self.source, options.precision), holds_alpha=True)
        if self.is_named and input != "-" and not is_url(self.input):
            read_again = functools.partial(frames_between, self.input, framing, options.fps, length)
            self.settings = replace(self.settings, read_again=read_again)
        is_retimed = options.speed != 1 or options.interpolate
        fps = options.fps or (self.source.info.rate if is_retimed else None)
        self._rate = fps and fps / options.speed
        """The frames for each second of the input; None if they are the input's own."""
        self.settings = replace(self.settings, rate=float(self._rate or self.source.info.rate))
        try:
            extras = replace(self.source.extras(), speed=options.speed, sound_bitrate=options.sound_bitrate)
            self.extras = extras.with_sound(self.song.track) if self.song else extras
            if (track := self.extras.sound) and whole.uses_audio:
                sound = SoundFile(track.file) if os.path.isfile(track.file) else RingBuffer()
                sound_speed = float(options.speed / self.extras.speed_of(track.number))
                self.settings = replace(self.settings, sound=sound, sound_speed=sound_speed)
            size = self.source.info.width, self.source.info.height
            whole = describe(chain := sized(chain, size, framing))
            self.chain = chain
            width, height = size if whole.is_off else whole.output_size(size)
            timing.lookahead(whole, self.settings.rate)  # which refuses a window that is too long
        except BaseException:
            self.source.close()
            raise

        end = self.span.end or self.source.info.duration or length
        has_alpha = self.settings.has_alpha or needs_alpha(chain, float(options.time or options.start), float(end))
        if whole.makes_alpha and not has_alpha:  # a hole that was not foreseen is black
            self.settings = replace(self.settings, holds_alpha=False)
        info = replace(self.source.info, width=width, height=height, alpha=has_alpha)
        if options.hdr == "keep" and (info.color.is_hdr or info.is_linear):
            info = info if info.color.is_hdr else replace(info, color=_PQ, bits=10)
            self.settings = keeping_light(self.settings, info.color)
        elif info.color.is_hdr:
            info = replace(info, color=ColorTags(), bits=8)
        elif whole.maps_to_display and info.color.is_wide:  # a camera's log, whose tags are no longer true
            info = replace(info, color=ColorTags())
        if whole.is_group and whole.members() and info.mastering.light_levels:
            info = replace(info, mastering=replace(info.mastering, light_levels=()))
            self._notices += ["MaxCLL and MaxFALL were dropped, since the effects change them."] * info.color.is_hdr
        if options.precision == "8bit":
            info = replace(info, bits=8)
        if fps:
            info = replace(info, rate=fps, time_base=1 / fps)
        self.info = info
        """The frames as they come out of the chain."""

    @property
    def selection(self) -> Selection:
        return Selection(self.source, self.span, self._rate, self.options.interpolate, self._still_at)

    @property
    def sections(self) -> tuple[Chain | None, Chain]:
        """The passes before the retiming, if any, and those after it."""
        return (
            split_for_retiming(self.chain, self.options.interpolate)
            if self.selection.adds_frames
            else (None, self.chain)
        )

    @property
    def has_draws(self) -> bool:
        whole, settings = describe(self.chain), self.settings
        has_passes = not whole.is_off and (not whole.is_plain or bool(whole.members()))
        return has_passes or settings.converts or (self.info.alpha and not settings.holds_alpha)

    def plan(self, name: str, one_file: bool = False) -> Output:
        """Decides what to write, and fits the job to it. With `one_file`, a % in the name is never a number."""
        options, info = self.options, self.info
        lasts = options.duration is not None or bool(self.song and options.time is None)
        several = lasts if info.still else options.time is None
        kind, format = kind_of(name.replace("%", "_") if one_file else name, several)
        if kind == "still" or (info.still and not several):
            if options.duration:
                raise ParameterError(f"{name} holds one picture. With --duration, write a video or 'frame%04d.png'.")
            if kind == "video" and format != "gif":
                raise ParameterError(
                    f"{self.input} is a still. Give --duration SECONDS or --sound FILE to make a video of it."
                )
            self.take_one_frame()
            if several and not info.still:
                self._notices.append(f"{name} holds one frame of the input. --time chooses which.")
        elif options.time is not None:
            if not info.still:
                raise ParameterError("--time picks the moment of a still. For part of a video, use --start.")
            self.span = Span(options.time, options.time + (options.duration or 0))
        if self._still_at is None:
            self.fit_to_song()
        if format == "EXR":
            info = self.keep_linear_light()
        elif info.is_linear and kind == "video" and not info.color.is_hdr:  # whose depth few players could show
            info = replace(info, bits=10 if options.encoder.codec else 8)
        if info.color.is_hdr and (kind != "video" or format in ("gif", "webp")):
            raise ParameterError(
                f"{format.upper()} cannot be tagged as HDR. Leave out --hdr keep, or write a video or an EXR."
            )
        if format == "avi" and not self._rate:
            info = replace(info, steady=self.source.is_steady())
        is_float = (options.precision or self.chain.precision) == "float"
        output = plan_output(kind, format, info, options.encoder, to_pipe=name == "-", is_float=is_float)
        if kind == "video":
            self._drop_burnt_subtitles()
        self.source.profiles = "convert" if kind == "video" or format == "EXR" else "keep"
        self._metadata = metadata_for(self.chain, options)
        self.extras = allowed_extras(self.extras, self._metadata, self._dropped if kind == "video" else set())
        if info.alpha and not output.alpha:
            self.settings = replace(self.settings, holds_alpha=False)
            self._notices.append(f"{name} cannot hold alpha, so transparent parts are black.")
        if lost := self.source.lost_in(format, output.codec == "libx264" and not self.has_draws):
            self._notices.append(f"{name} does not have the {' or the '.join(lost)} of {self.input}.")
        if kind == "sequence" and not options.mute and any(track.is_sound for track in self.extras.tracks):
            self._notices.append("The sound was dropped: pictures cannot hold it.")
        return output

    def _drop_burnt_subtitles(self) -> None:
        if not os.path.isfile(self.input):
            return
        tracks = filter(None, (type(part.each).burnt_track(part.each) for part in describe(self.chain).parts()))
        burnt = {number for file, number in tracks if os.path.samefile(file, self.input)}
        self.extras = self.extras.without(lambda track: track.number in burnt)
        self._notices += [
            f"Subtitle track {n} was burnt in, and left out so that it does not show twice." for n in burnt
        ]

    def settle_size(self, size: tuple[int, int]) -> None:
        self.info, self.is_size_open = replace(self.info, width=size[0], height=size[1]), False

    def keep_linear_light(self) -> VideoInfo:
        """For an output that holds the working space as it is."""
        self.settings = keeping_light(self.settings, None)
        self.info = replace(self.info, color=ColorTags(), bits=self.source.info.bits)
        return self.info

    def fit_to_song(self) -> None:
        """A still lasts as long as the song. A video keeps its own length."""
        if not self.song:
            return
        name, length, start = self.song.name, self.song.length * self.options.speed, self.span.start
        if start >= length:
            raise ParameterError(f"There is no sound at {float(start):g} s: {name} lasts {float(length):g} s.")
        if self.span.end:
            self._compare_with_song(self.span.end)
        elif self.info.still:
            self.span = Span(start, length)

    def _compare_with_song(self, end: Fraction) -> None:
        if self.song:
            self._notices += self.song.misfit(end / self.options.speed, is_asked=end == self.span.end)

    def take_one_frame(self) -> None:
        self._still_at = self.options.start if self.options.time is None else self.options.time
        self.span = Span(self._still_at)

    @property
    def source_files(self) -> list[Path]:
        return self.source.files if isinstance(self.source, SequenceSource) else [Path(self.input)] * self.is_named

    @property
    def other_files(self) -> list[Path]:
        """The sound and the layers."""
        layers = (file for path in self.layers.files for file in files_named(path) or [path])
        return [*filter(None, [self.options.sound]), *layers]

    @property
    def notices(self) -> list[str]:
        notices = [*light_notes(self.settings, self.input), *self.source.notices, *self._notices]
        notices += idle_settings(describe(self.chain), self._end)
        if self._dropped:
            notices.append(note_of(self._dropped, self.options.metadata, "--metadata keep copies everything."))
        return notices

    @property
    def _end(self) -> float | None:
        """The time at which the output ends, if that is known. One frame of a video may be a preview of any part."""
        if self._still_at is not None:
            return float(self._still_at) + 0.001 if self.info.still else None
        ends = [end for end in (self.span.end, None if self.info.still else self.info.duration) if end]
        return round(float(min(ends)), 3) if ends else None

    @property
    def expected_frames(self) -> int | None:
        info = self.info
        if self._still_at is not None:
            return 1
        if self.span == Span() and not self._rate:
            return info.frames
        ends = [end for end in (self.span.end, info.duration) if end]
        return max(math.ceil((min(ends) - self.span.start) * (self._rate or info.rate)), 1) if ends else None

    def note_end(self) -> None:
        """Once the input has been read to its end."""
        length = self.source.end()
        if not self.span.end and self._still_at is None:
            self._compare_with_song(length)
        if self.span.end and self.span.start < length < self.span.end - 1 / self.info.rate:
            self._notices.append(
                f"--duration reaches past the end of {self.input}, at {float(length):.2f} s. The output stops there."
            )

    def allowed(self, tags: dict[str, Any]) -> dict[str, Any]:
        """Those of a picture's tags that may go along."""
        whole, tags = describe(self.chain), dict(tags)
        if any(part.class_setting("changes_primaries") for part in whole.parts()):
            tags.pop(PRIMARIES, None)
        if others := tags.get(CHANNELS):
            fits = all(each.shape == (self.info.height, self.info.width) for each in others.values())
            reasons = {
                "": not self.settings.linear_out,
                ", since they could show what is hidden": hides(whole),
                ", since they would no longer line up": not fits or Changes().after(whole).has_moved,
            }
            if (reason := next(filter(reasons.get, reasons), None)) is not None:
                names = ", ".join(list(tags.pop(CHANNELS))[:8])
                self.source.note(f"{self.input} has further channels, which were left out{reason}: {names}.")
        return allowed_tags(tags, self._metadata, self._dropped)

    def note_texture(self, path: Path, note: str, is_damage: bool) -> None:
        if is_damage:
            self._damaged_textures[path] = note
        elif note not in self._notices:
            self._notices.append(note)

    def staged_sink(
        self, name: str, output: Output, guard: Guard, rework: Rework | None = None
    ) -> AbstractContextManager[Sink]:
        speed, duration = self.options.speed, self.options.duration
        extras = self.extras.without(lambda track: track.is_sound and self.options.mute)
        return staged_sink(name, output, guard, extras, self.span.start / speed, duration and duration / speed, rework)

    def check_damage(self) -> None:
        for damage in filter(None, [self.source.damage(), *self._damaged_textures.values()]):
            if self.options.strict:
                raise MediaError(f"{damage} Leave out --strict to render the rest.")
            self._notices.append(damage)

    def check_frames(self, frames: int) -> None:
        if not frames:
            length = f", which lasts {float(self.info.duration):g} s" if self.info.duration else ""
            raise MediaError(f"There is no frame at {float(self.span.start):g} s in {self.input}{length}.")

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._release_source()

    def share_source(self) -> Callable[[], None]:
        """For a thread that reads it, which calls the result when it is done. The last to finish closes the source."""
        with self._closing:
            self._source_users += 1
        return self._release_source

    def _release_source(self) -> None:
        with self._closing:
            self._source_users -= 1
            if not self._source_users:
                self.source.close()
