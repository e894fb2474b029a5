"""One input on its way through a chain: all that is decided before the first frame, and the loop over frames."""

import itertools
import math
import os
import time as clock
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from ..chain.chain import Chain, new_renderer
from ..errors import MediaError, ParameterError
from ..files.staging import Guard
from ..gl.arrays import Array
from ..gl.planes import Planes
from ..graph.description import describe
from ..graph.film import Drawn, Role, Scheduler
from ..graph.profile import Profile
from ..graph.renderer import Renderer
from ..graph.settings import input_settings, keeping_light, light_notes
from ..media.convert import Converter
from ..media.options import Options
from ..media.privacy import allowed_extras
from ..media.reading import given
from ..media.reading.pictures import SequenceSource
from ..media.reading.sources import open_source
from ..media.sound.files import SoundFile
from ..media.sound.passing import overheard
from ..media.sound.song import Song
from ..media.source import BT2020, PQ, ColorTags, Framing, Item, MediaSource, Picture, VideoInfo
from ..media.threads import Consumer, Producer
from ..media.timeline import Span, at_rate, between_frames, lasting_past, stepped, trimmed, within
from ..media.writing.formats import Output, kind_of, plan_output
from ..media.writing.outputs import staged_sink
from ..media.writing.sinks import Sink
from ..metadata.photos import allowed_tags
from ..metadata.rules import Metadata, note_of
from ..signals.face_report import FaceReport
from ..sound.ring_buffer import RingBuffer
from .holes import needs_alpha

_PQ = ColorTags(BT2020, BT2020, PQ)

Progress = Callable[[int, int | None], None]
"""Called with the frames done and an estimate of the total."""


def metadata_for(chain: Chain, options: Options) -> Metadata:
    return options.metadata or describe(chain).default_metadata


class Job:
    def __init__(
        self, chain: Chain, input: str | MediaSource, options: Options, renderer: Renderer | None = None
    ) -> None:
        """Opens the input. `renderer` is one to share with other jobs, which spares compiling again."""
        self.chain, self.options, self.is_named = chain, options, isinstance(input, str)
        self.input = input if isinstance(input, str) else given.NAME
        self.profile: Profile | None = None
        self._renderer = renderer
        whole = describe(chain)
        self._notices = whole.unsupplied
        self._damaged_textures: dict[Path, str] = {}
        self.faces = FaceReport()
        self._reading = False
        self._metadata: Metadata = "keep"
        self._dropped: set[str] = set()
        self.span = Span(options.start, options.start + options.duration if options.duration else None)
        self.song = Song(options.sound) if options.sound else None
        length = self.span.end or (
            self.song.length * options.speed if self.song else (options.time or options.start) + 5
        )
        framing = Framing(options.size, options.fit)
        self.source = open_source(input, framing, options.fps, length) if isinstance(input, str) else input
        self._still_at: Fraction | None = None
        self._settings = replace(input_settings(self.source, options.precision), holds_alpha=True)
        is_retimed = options.speed != 1 or options.interpolate
        fps = options.fps or (self.source.info.rate if is_retimed else None)
        self._rate = fps and fps / options.speed
        """The frames for each second of the input; None if they are the input's own."""
        self._settings = replace(self._settings, rate=float(self._rate or self.source.info.rate))
        try:
            extras = replace(self.source.extras(), speed=options.speed)
            self.extras = extras.with_sound(self.song.track) if self.song else extras
            if (track := self.extras.sound) and whole.uses_audio:
                sound = SoundFile(track.file) if os.path.isfile(track.file) else RingBuffer()
                sound_speed = float(options.speed / self.extras.speed_of(track.number))
                self._settings = replace(self._settings, sound=sound, sound_speed=sound_speed)
            size = self.source.info.width, self.source.info.height
            width, height = size if whole.is_off else whole.output_size(size)
            rate = self._settings.rate
            self.preroll, self._lookahead = whole.preroll(rate), whole.lookahead(rate)
        except BaseException:
            self.source.close()
            raise

        end = self.span.end or self.source.info.duration or length
        has_alpha = self._settings.has_alpha or needs_alpha(chain, float(options.time or options.start), float(end))
        if whole.makes_alpha and not has_alpha:  # a hole that was not foreseen is black
            self._settings = replace(self._settings, holds_alpha=False)
        info = replace(self.source.info, width=width, height=height, alpha=has_alpha)
        if options.hdr == "keep" and (info.color.is_hdr or info.is_linear):
            info = info if info.color.is_hdr else replace(info, color=_PQ, bits=10)
            self._settings = keeping_light(self._settings, info.color)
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
    def _has_draws(self) -> bool:
        whole, settings = describe(self.chain), self._settings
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
        output = plan_output(kind, format, info, options.encoder, to_pipe=name == "-")
        self.source.profiles = "convert" if kind == "video" or format == "EXR" else "keep"
        self._metadata = metadata_for(self.chain, options)
        self.extras = allowed_extras(self.extras, self._metadata, self._dropped if kind == "video" else set())
        if info.alpha and not output.alpha:
            self._settings = replace(self._settings, holds_alpha=False)
            self._notices.append(f"{name} cannot hold alpha, so transparent parts are black.")
        if lost := self.source.lost_in(format, output.codec == "libx264" and not self._has_draws):
            self._notices.append(f"{name} does not have the {' or the '.join(lost)} of {self.input}.")
        if kind == "sequence" and any(track.is_sound for track in self.extras.tracks):
            self._notices.append("The sound was dropped: pictures cannot hold it.")
        return output

    def keep_linear_light(self) -> VideoInfo:
        """For an output that holds the working space as it is."""
        self._settings = keeping_light(self._settings, None)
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
    def sound_files(self) -> list[Path]:
        return [self.options.sound] if self.options.sound else []

    @property
    def notices(self) -> list[str]:
        notices = [*light_notes(self._settings, self.input), *self.source.notices, *self._notices]
        notices += describe(self.chain).idle_settings(self._end)
        if self._dropped:
            notices.append(note_of(self._dropped, self.options.metadata, "--metadata keep copies everything."))
        return notices

    @property
    def face_notes(self) -> list[str]:
        """For the whole render, and so not among a segment's notices."""
        return self.faces.notes() if describe(self.chain).hides_faces else []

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

    def _items(self, span: Span, tracks: bool, wanted: Callable[[Planes], bool] | None) -> Iterator[Item]:
        """With `wanted`, which says whether to leave planes as they are, each picture is made drawable."""
        whole, is_one_still = describe(self.chain), self.info.still and self._still_at is not None
        preroll, lookahead = (0, 0) if is_one_still else (self.preroll, self._lookahead)
        # The frame before those is not drawn, but the first that is drawn learns its step from it.
        earlier = (preroll or 0) + bool(span.start and not is_one_still and whole.reads_step)
        if preroll is None:
            start = Fraction(0)
        elif self._rate:
            start = max(span.start - earlier / self._rate, Fraction(0))
        else:
            start = self.source.before(span.start, earlier)
        ring_buffer = self._settings.sound if isinstance(self._settings.sound, RingBuffer) else None
        items = self._to_the_end(self.source.read(start, tracks=tracks or bool(ring_buffer)))
        if ring_buffer and self.extras.sound:
            items = overheard(items, self.extras.sound, ring_buffer)
        items = lasting_past(items, self.span.start, self.source.end)
        if self._still_at is not None:
            items = self._up_to_still(items, self._still_at, lookahead)
        elif self._rate and self.options.interpolate and not self.info.still:
            items = between_frames(items, self._rate, self.source.info.rate)
        elif self._rate:
            items = at_rate(items, self._rate)
        elif not self.info.still:
            items = trimmed(items, self.span, self.info.rate)
        converter = Converter()
        for item in within(stepped(items), span, preroll, lookahead, self.source.sound_read):
            if tracks and self.song and isinstance(item, Picture) and not span.is_over(item.time):
                yield self.song.until((item.time + item.duration) / self.options.speed)
            if isinstance(item, Picture) and item.tags:
                item = replace(item, tags=allowed_tags(item.tags, self._metadata, self._dropped))
            if wanted and isinstance(item, Picture) and not item.between:
                item = replace(item, drawable=converter.drawable(item.frame, wanted))
            yield item

    def _to_the_end(self, items: Iterator[Item]) -> Iterator[Item]:
        yield from items
        length = self.source.end()
        if not self.span.end and self._still_at is None:
            self._compare_with_song(length)
        if self.span.end and self.span.start < length < self.span.end - 1 / self.info.rate:
            self._notices.append(
                f"--duration reaches past the end of {self.input}, at {float(length):.2f} s. The output stops there."
            )

    @staticmethod
    def _up_to_still(items: Iterator[Item], time: Fraction, lookahead: int) -> Iterator[Item]:
        """Ends `lookahead` frames after the one that shows at `time`, which is drawn at exactly that time."""
        for item in items:
            if isinstance(item, Picture) and Span(end=time).is_over(item.time + item.duration - Fraction(1, 800)):
                yield replace(item, time=time)
                yield from itertools.islice((later for later in items if isinstance(later, Picture)), lookahead)
                return
            yield item

    def _timed(self, items: Iterator[Item]) -> Iterator[Item]:
        spent = 0.0
        while True:
            start = clock.perf_counter()
            item = next(items, None)
            spent += clock.perf_counter() - start
            if item is None:
                return
            if self.profile is not None and isinstance(item, Picture):
                self.profile.add("decode", spent)
                spent = 0.0
            yield item

    def frames(
        self, blank: Callable[[], Planes | Array], span: Span, *, tracks: bool = False, overlaps: bool = False
    ) -> Generator[Item, None, None]:
        """Finished frames, each in a fresh `blank()` unless no pass touches it, while decoding runs ahead.

        The span is in the input's time, and the frames are in the output's. If it `overlaps`, the driver draws each
        while later ones are recorded, so a caller's change to the chain would not show in the very next.
        """
        speed = self.options.speed
        with closing(self._drawn(blank, span, tracks, overlaps)) as items:
            for item in items:
                if speed != 1 and isinstance(item, Picture):
                    item = replace(item, time=item.time / speed, duration=item.duration / speed)
                yield item

    def _drawn(
        self, blank: Callable[[], Planes | Array], span: Span, tracks: bool, overlaps: bool
    ) -> Generator[Item, None, None]:
        with ExitStack() as stack:
            has_draws = self._has_draws
            renderer = self._renderer or stack.enter_context(closing(new_renderer(self.chain)))
            hardware = has_draws and renderer.context.capabilities.hardware_path
            # A software driver reads planes quickly only when one draw takes them all the way to planes.
            one_draw = isinstance(blank(), Planes) and describe(self.chain).is_pointwise

            def wanted(planes: Planes) -> bool:
                return hardware or bool(self._settings.hdr_in) or (one_draw and planes.in_blocks)

            decoded: Iterable[Item] = self._timed(self._items(span, tracks, wanted if has_draws else None))
            if not self.source.is_users_code:
                self._reading, decoded = True, stack.enter_context(Producer(decoded, self.source.close))
            if self.options.interpolate:
                from .interpolation import interpolated  # it loads OpenCV

                decoded = stack.enter_context(closing(interpolated(decoded, renderer.context)))
            if not has_draws:
                yield from decoded
                return
            renderer.profile, renderer.assets.report = self.profile, self._note_texture
            scheduler = Scheduler[Picture](renderer, self.chain, self._settings, blank, overlaps)
            stack.callback(renderer.forget)
            drawn: deque[tuple[Picture, Drawn]] = deque()
            in_flight = (2 if hardware else 1) if overlaps else 0

            def finished(leaving: int) -> Iterator[Picture]:
                for each in scheduler.finished():
                    drawn.append(each)
                    yield from read_back(leaving)
                yield from read_back(leaving)

            def read_back(leaving: int) -> Iterator[Picture]:
                while len(drawn) > leaving:
                    picture, (pixels, finish, findings) = drawn.popleft()
                    finish()
                    if "faces" in findings:
                        self.faces.add(findings["faces"], float((picture.time - self.span.start) / self.options.speed))
                    yield picture if pixels is None else replace(picture, frame=pixels)

            for item in decoded:
                if isinstance(item, Picture):
                    time, step = float(item.effect_time), float(item.step)
                    scheduler.add(item.drawable, time, step, replace(item, drawable=None), self._role(item, span))
                    yield from finished(in_flight)
                else:
                    yield item
            scheduler.end()
            yield from finished(0)

    def _role(self, picture: Picture, span: Span) -> Role:
        if span.is_ahead(picture.time):
            return "preroll"
        is_past_still = self._still_at is not None and picture.time > self._still_at
        return "lookahead" if span.is_over(picture.time) or is_past_still else "shown"

    def _note_texture(self, path: Path, note: str, is_damage: bool) -> None:
        if is_damage:
            self._damaged_textures[path] = note
        elif note not in self._notices:
            self._notices.append(note)

    def staged_sink(self, name: str, output: Output, guard: Guard) -> AbstractContextManager[Sink]:
        speed, duration = self.options.speed, self.options.duration
        return staged_sink(name, output, guard, self.extras, self.span.start / speed, duration and duration / speed)

    def run(self, sink: Sink, span: Span, progress: Progress | None = None, *, tracks: bool = False) -> int:
        """Fills, finishes and closes the sink. Returns the number of frames."""

        def write(item: Item) -> None:
            if not isinstance(item, Picture):
                sink.carry(item)
                return
            start = clock.perf_counter()
            sink.write(item)
            if self.profile is not None:
                self.profile.add("encode", clock.perf_counter() - start)

        count, total = 0, self.expected_frames
        with (
            Consumer(write, sink.finish, sink.close) as encoder,
            closing(self.frames(sink.blank, span, tracks=tracks, overlaps=True)) as items,
        ):
            for item in items:
                encoder.put(item)
                count += isinstance(item, Picture)
                if progress:
                    progress(count, total)
            self.check_damage()
            if span is self.span:
                self.check_frames(count)
            encoder.finish()
        return count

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
        if not self._reading:  # else the decoding thread does it
            self.source.close()
