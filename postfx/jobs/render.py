"""Rendering one file."""

import functools
import logging
import os
import time as clock
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import IO, Any, Literal

from ..chain.chain import Chain, Order, Precision, as_chain
from ..chain.snapshot import Snapshot
from ..errors import ParameterError, check_choice
from ..files.file_objects import Spool
from ..files.staging import Guard
from ..gl.layers import LayerFeed, Layers
from ..graph.description import describe
from ..graph.files_used import all_files
from ..graph.passes import Pass
from ..graph.profile import Profile
from ..graph.renderer import Renderer
from ..media.options import Options
from ..media.reading.given import Floats, FrameSource, given_source
from ..media.source import Fit, MediaSource, RequestedSize
from ..media.writing.formats import kind_of
from ..media.writing.outputs import claimed
from ..metadata.rules import Metadata
from .job import Job, Progress, framing_for
from .max_size import SizeLimit
from .notebook_progress import notebook_progress
from .pipeline import begun, drawn_for, write_frames
from .showing import player

Seconds = float | Fraction | str


@dataclass(frozen=True)
class Report:
    frames: int
    seconds: float
    """How long the render took."""
    notices: tuple[str, ...]
    """Whatever changed besides the picture."""
    profile: Profile | None = None
    output: str = field(default="", repr=False, compare=False)
    """The absolute path of what was written."""

    def _repr_html_(self) -> str | None:
        def copy(input: str, output: str, options: Options) -> Report:
            return render_file(Chain(), input, output, options, Guard(overwrite=False))

        return player(self.output, self.frames, self.seconds, self.notices, copy) if self.output else None


def render(
    chain: Pass,
    input: str | os.PathLike[str] | Iterable[Any] | Any,
    output: str | os.PathLike[str] | IO[bytes],
    *,
    time: Seconds | None = None,
    size: RequestedSize | str | None = None,
    fit: Fit | None = None,
    start: Seconds | None = None,
    duration: Seconds | None = None,
    fps: float | Fraction | str | None = None,
    speed: float | Fraction | str | None = None,
    interpolate: bool = False,
    codec: str | None = None,
    crf: float | None = None,
    preset: str | None = None,
    bitrate: int | str | None = None,
    max_size: int | str | None = None,
    mute: bool = False,
    precision: Precision | None = None,
    hdr: Literal["tonemap", "keep"] = "tonemap",
    strict: bool = False,
    sound: str | os.PathLike[str] | None = None,
    metadata: Metadata | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    resume: bool = False,
    profile: bool = False,
    progress: Progress | None = None,
    order: Order = "rgb",
    layers: Layers | None = None,
) -> Report:
    """Runs a chain over a video, still or numbered sequence. The options are those of `postfx render`.

    `input` may also be a file object, a picture in memory, or an iterable of frames or of `(seconds, frame)`. Their
    channels are in `order`. Each of `layers` is a file, a picture, or an iterable with a picture for each frame. A loop
    may also end what it yields with a mapping of them.

    `progress` is called with the frames done and an estimate of the total. Notices also go to the "postfx" logger.
    """
    check_choice("order", order, ("rgb", "bgr"))
    feed = LayerFeed(layers, order)
    options = Options.parse(
        time=time, size=size, start=start, duration=duration, fps=fps, codec=codec, crf=crf, preset=preset,
        precision=precision, hdr=hdr, strict=strict, fit=fit, sound=sound, metadata=metadata, speed=speed,
        interpolate=interpolate, layers=feed.steady, bitrate=bitrate, max_size=max_size, mute=mute,
    )  # fmt: skip
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise ParameterError(f"'jobs' takes a whole number from 1, not {jobs!r}.")
    split = Split(jobs, executor, resume) if (jobs or 1) > 1 or executor or resume else None

    def note_settings() -> Snapshot:
        """A loop is read ahead, and what it sets is meant for the frame that it then yields."""
        return Snapshot(chain, copies_arrays=True)

    with Spool() as spool, spool.output(output) as name, notebook_progress(progress) as told:
        input = spool.input(input)
        if isinstance(input, (str, bytes, os.PathLike)):
            source: str | MediaSource = os.fsdecode(input)
        else:
            framing, floats = framing_for(as_chain(chain), options), _floats_for(name, options)
            source = given_source(input, framing, options.fps, order, note=note_settings, floats=floats)
        if isinstance(source, FrameSource) and source.first_time and options.time is None:
            options = replace(options, start=max(options.start, source.first_time))  # as a cut: no empty time first
        timing = Profile() if profile else None
        report = render_file(as_chain(chain), source, name, options, Guard(overwrite), split, timing, told, layers=feed)
    report = replace(report, notices=tuple(map(spool.reworded, report.notices)))
    for notice in report.notices:
        logging.getLogger("postfx").warning(notice)
    return report


def _floats_for(name: str, options: Options) -> Floats:
    """A program's floats keep as much as the output can hold. The usual H.264 has 8 bits, so that it plays anywhere."""
    kind, format = kind_of(name, several_frames=True)
    if format == "EXR":
        return "light"
    return "words" if kind != "video" or options.encoder.codec or options.precision == "float" else "bytes"


@dataclass(frozen=True)
class Split:
    jobs: int | None
    executor: Executor | None
    resume: bool


def _transcode(input: str, output: str, options: Options) -> tuple[str, ...]:
    return render_file(Chain(), input, output, options, Guard(overwrite=True), one_file=True).notices


def render_file(
    chain: Chain,
    input: str | MediaSource,
    name: str,
    options: Options,
    guard: Guard,
    split: Split | None = None,
    profile: Profile | None = None,
    progress: Progress | None = None,
    renderer: Renderer | None = None,
    one_file: bool = False,
    layers: LayerFeed | None = None,
) -> Report:
    began = clock.perf_counter()
    with Job(chain, input, options, renderer, layers) as job, ExitStack() as stack:
        job.profile = profile
        output = job.plan(name, one_file)
        stack.enter_context(
            claimed(name, output.kind, guard, [*job.source_files, *job.other_files, *all_files(describe(chain))])
        )
        notices, limit = [], SizeLimit(job, output, name, _transcode) if options.max_size else None
        if split:
            from . import segments  # it brings multiprocessing, which most renders do without
            from .first_pass import OnePiece, worked_out_first

            try:
                segments.check_splittable(job, output, name)
                if profile is not None:
                    raise ParameterError("--profile times one process. Leave out --jobs, --scheduler and --resume.")
                handoff = worked_out_first(job)
            except OnePiece as obstacle:
                notices.append(f"It was rendered here, in one piece: {obstacle}.")
                split = None
        if split and job.is_size_open:
            with Job(chain, input, options) as trial, begun(trial, trial.plan(name, one_file)):
                job.settle_size((trial.info.width, trial.info.height))
            output = job.plan(name, one_file)
        if split:
            opened = functools.partial(job.staged_sink, name, output, guard, limit)
            frames, notices = segments.render_in_segments(
                job, output, name, opened, handoff, split.jobs, split.executor, split.resume, progress
            )
        else:
            tracks, drawn = output.kind == "video", None
            if job.is_size_open:
                drawn = stack.enter_context(begun(job, output, tracks))
                output = job.plan(name, one_file)
            with job.staged_sink(name, output, guard, limit) as sink:
                items = drawn or stack.enter_context(drawn_for(job, sink, job.span, tracks))
                frames = write_frames(job, sink, items, progress)
            notices += sink.notices
    said, written = (
        tuple(dict.fromkeys([*job.notices, *notices, *job.faces.notes()])),
        "" if name == "-" else os.path.abspath(name),
    )
    return Report(frames, clock.perf_counter() - began, said, profile, written)
