"""A job's frames on their way: decoded on a thread, retimed, drawn, and encoded on another."""

import functools
import itertools
import time as clock
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..chain.chain import Chain, new_renderer
from ..gl.planes import Pixels, size_of
from ..graph import timing
from ..graph.description import describe
from ..graph.film import Moment, Role
from ..graph.hiding import faces_hidden_by
from ..graph.renderer import Renderer
from ..graph.settings import InputSettings
from ..media.convert import Converter
from ..media.reading.given import FrameSource
from ..media.sound.passing import overheard
from ..media.source import Item, Picture
from ..media.threads import Consumer, Producer
from ..media.timeline import Span, lasting_past, within
from ..media.writing.formats import Output
from ..media.writing.sinks import Sink, blank_array
from ..signals.face_report import FaceCount
from ..sound.ring_buffer import RingBuffer
from .job import Job, Progress
from .section import Section


def finished_frames(
    job: Job, blank: Callable[[], Pixels], span: Span, *, tracks: bool = False, overlaps: bool = False
) -> Generator[Item, None, None]:
    """Each in a fresh `blank()` unless no pass touches it, while decoding runs ahead.

    The span is in the input's time, and the frames are in the output's. If it `overlaps`, the driver draws each while
    later ones are recorded, so a caller's change to the chain would not show in the very next.
    """
    speed = job.options.speed
    with ExitStack() as stack:
        for item in _Pipeline(job, span, tracks, stack).drawn(blank, overlaps):
            if speed != 1 and isinstance(item, Picture):
                item = replace(item, time=item.time / speed, duration=item.duration / speed)
            yield item


def analyse(job: Job, span: Span) -> None:
    """Takes every frame through the chain for the sake of the job's handoff, and reads none back."""
    with ExitStack() as stack:
        blank = functools.partial(np.empty, (job.info.height, job.info.width, 4), np.uint8)
        for _ in _Pipeline(job, span, False, stack, shows=False).drawn(blank, overlaps=False):
            pass


@contextmanager
def begun(job: Job, output: Output, tracks: bool = False) -> Iterator[Iterator[Item]]:
    """The job's frames, drawn as far as the first, which settles their size."""
    blank = functools.partial(blank_array, output)
    with closing(finished_frames(job, blank, job.span, tracks=tracks, overlaps=True)) as items:
        first: list[Item] = []
        for item in items:
            first.append(item)
            if isinstance(item, Picture):
                job.settle_size(size_of(item.frame))
                break
        yield itertools.chain(first, items)


def drawn_for(job: Job, sink: Sink, span: Span, tracks: bool = False) -> AbstractContextManager[Iterator[Item]]:
    """The frames of that span, in the form that the sink writes most cheaply."""
    return closing(finished_frames(job, sink.blank, span, tracks=tracks, overlaps=True))


def write_frames(
    job: Job, sink: Sink, items: Iterator[Item], progress: Progress | None = None, is_whole: bool = True
) -> int:
    """Fills, finishes and closes the sink. Returns the number of frames, of which only a segment may have none."""

    def write(item: Item) -> None:
        if not isinstance(item, Picture):
            sink.carry(item)
            return
        start = clock.perf_counter()
        sink.write(item)
        if job.profile is not None:
            job.profile.add("encode", clock.perf_counter() - start)

    count, total = 0, job.expected_frames
    with Consumer(write, sink.finish, sink.close) as encoder:
        for item in items:
            encoder.put(item)
            count += isinstance(item, Picture)
            if progress:
                progress(count, total)
        job.check_damage()
        if is_whole:
            job.check_frames(count)
        encoder.finish()
    return count


def _drawable(items: Iterable[Item]) -> Iterator[Item]:
    converter = Converter()
    for item in items:
        if isinstance(item, Picture) and not item.between:
            yield replace(item, drawable=converter.drawable(item.frame))
        else:
            yield item


class _Pipeline:
    def __init__(self, job: Job, span: Span, tracks: bool, stack: ExitStack, shows: bool = True) -> None:
        self._job, self._span, self._tracks, self._stack, self._shows = job, span, tracks, stack, shows
        self._selection = job.selection
        self._renderer = job.renderer or stack.enter_context(closing(new_renderer(job.chain)))

    def drawn(self, blank: Callable[[], Pixels], overlaps: bool) -> Iterator[Item]:
        job, span, renderer = self._job, self._span, self._renderer
        first_part, rest = job.sections
        settings = replace(job.settings, is_size_open=job.is_size_open)
        if first_part is not None:
            rolls_off = settings.rolls_off and not describe(first_part).maps_to_display
            settings = replace(settings, section="after retiming", has_alpha=job.info.alpha, rolls_off=rolls_off)
        last = self._section(rest, settings, self._role_of)
        preroll, lookahead = (
            (0, 0) if self._selection.is_one_still else (last.preroll() if span.start else 0, last.lookahead)
        )
        # The frame before those is not drawn, but the first that is drawn learns its step from it.
        learns_step = bool(span.start and not self._selection.is_one_still and timing.reads_step(describe(rest)))
        start = self._selection.start_of(span, None if preroll is None else preroll + learns_step)

        items: Iterable[Item]
        if first_part is None:
            items = self._selected(self._read(start), preroll, lookahead, job.source.sound_read)
            items = self._decoded_ahead(_drawable(items) if job.has_draws else items)
        else:
            # The decoder is far ahead by then, so how far it has read the sound says nothing.
            real = self._drawn_before_retiming(first_part, self._selection.real_span(start, span, lookahead))
            items = _drawable(self._selected(real, preroll, lookahead, lambda: Fraction(0)))
        if job.options.interpolate:
            from .interpolation import interpolated  # it loads OpenCV

            items = self._stack.enter_context(closing(interpolated(items, renderer.context)))
        if not job.has_draws:
            return iter(items)
        renderer.profile, renderer.assets.report = job.profile, job.note_texture
        in_flight = (2 if renderer.context.capabilities.hardware_path else 1) if overlaps else 0
        return self._stack.enter_context(closing(last.drawn(items, renderer, blank, in_flight)))

    def _section(self, chain: Chain, settings: InputSettings, role_of: Callable[[Picture], Role]) -> Section:
        job, counts_faces = self._job, any(map(faces_hidden_by, describe(chain).parts()))
        settings = replace(settings, is_cut=self._span.start > 0, counts_faces=counts_faces and self._shows)
        return Section(chain, settings, role_of, self._note_faces, self._moment_of, job.handoff)

    def _drawn_before_retiming(self, chain: Chain, span: Span) -> Iterator[Item]:
        job, info = self._job, self._job.source.info
        settings = replace(
            job.settings,
            is_size_open=True,
            section="before retiming",
            rate=float(info.rate),
            holds_alpha=True,
            dithers=False,
        )
        section = self._section(chain, settings, self._selection.real_roles(span))
        width, height = chain.output_size(info.width, info.height)
        is_float = job.settings.is_extended or (job.settings.precision or chain.precision) == "float"
        dtype = np.float32 if is_float else np.uint16 if info.bits > 8 else np.uint8
        blank = functools.partial(np.empty, (height, width, 3 + job.info.alpha), dtype)
        preroll = section.preroll() if span.start else 0
        start = Fraction(0) if preroll is None else job.source.before(span.start, preroll + 1)
        items = self._selection.real_frames(self._read(start), span, preroll, section.lookahead)
        renderer = self._stack.enter_context(closing(Renderer(self._renderer.context)))
        renderer.assets.report = job.note_texture
        decoded = self._decoded_ahead(_drawable(items))
        return self._stack.enter_context(closing(section.drawn(decoded, renderer, blank, in_flight=0)))

    def _read(self, start: Fraction) -> Iterator[Item]:
        job = self._job
        ring_buffer = job.settings.sound if isinstance(job.settings.sound, RingBuffer) else None

        def to_the_end() -> Iterator[Item]:
            first = Fraction(0) if job.layers.has_series else start
            if job.has_draws:  # a frame that goes to the encoder as it is takes its side data along
                job.source.prepare_to_read(job.expected_frames)
            for item in job.source.read(first, tracks=self._tracks or bool(ring_buffer)):
                layers = job.layers.following() if isinstance(item, Picture) else None
                yield replace(item, layers={**item.layers, **layers}) if layers and isinstance(item, Picture) else item
            job.note_end()

        items = to_the_end()
        if ring_buffer and job.extras.sound:
            items = overheard(items, job.extras.sound, ring_buffer)
        return lasting_past(items, job.span.start, job.source.end)

    def _selected(
        self, items: Iterator[Item], preroll: int | None, lookahead: int, sound_read: Callable[[], Fraction | None]
    ) -> Iterator[Item]:
        """At the output's times, with the song and with the tags that may go along."""
        job, span = self._job, self._span
        for item in within(self._selection.retimed(items, lookahead), span, preroll, lookahead, sound_read):
            if self._tracks and job.song and isinstance(item, Picture) and not span.is_over(item.time):
                yield job.song.until((item.time + item.duration) / job.options.speed)
            yield replace(item, tags=job.allowed(item.tags)) if isinstance(item, Picture) and item.tags else item

    def _decoded_ahead(self, items: Iterator[Item]) -> Iterable[Item]:
        job, timed = self._job, self._timed(items)
        if job.source.is_users_code or job.layers.has_series:
            return timed
        return self._stack.enter_context(Producer(timed, job.share_source()))

    def _timed(self, items: Iterator[Item]) -> Iterator[Item]:
        profile, spent = self._job.profile, 0.0
        while True:
            start = clock.perf_counter()
            item = next(items, None)
            spent += clock.perf_counter() - start
            if item is None:
                return
            if profile is not None and isinstance(item, Picture):
                profile.add("decode", spent)
                spent = 0.0
            yield item

    def _role_of(self, picture: Picture) -> Role:
        role = self._selection.role_of(picture, self._span)
        return role if self._shows or role == "lookahead" else "analysed"

    def _moment_of(self, picture: Picture) -> Moment:
        source = self._job.source
        snapshot = source.noted_at(picture.time) if isinstance(source, FrameSource) else None
        return snapshot.applied if snapshot else nullcontext

    def _note_faces(self, picture: Picture, count: FaceCount | None) -> None:
        job = self._job
        if not (self._span.is_ahead(picture.time) or self._span.is_over(picture.time)):
            job.faces.add(count, float((picture.time - job.span.start) / job.options.speed))
