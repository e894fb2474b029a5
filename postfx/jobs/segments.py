"""Rendering one film as segments, in several processes, and joining them without encoding again."""

import bisect
import logging
import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from ..chain.chain import Chain
from ..errors import MediaError
from ..files.staging import staged
from ..files.stamps import Stamp, stamp
from ..graph import timing
from ..graph.description import describe
from ..graph.files_used import asset_files
from ..graph.renderer import Renderer
from ..media.options import Options
from ..media.reading.video import VideoSource
from ..media.timeline import Span
from ..media.writing.formats import Output
from ..media.writing.segment_file import SegmentSink, read_segment
from ..media.writing.sinks import Sink
from ..media.writing.video_sink import VideoSink
from ..signals.face_report import FaceReport
from ..store.handoff import Handoff, Recorded
from . import fingerprint
from .cluster import WorkerError
from .first_pass import OnePiece, handed_nodes
from .job import Job, Progress
from .pipeline import drawn_for, write_frames
from .store import Finished, Store
from .workers import run_all

_SEGMENTS_PER_JOB = 4  # so that the workers finish close together
_SHORTEST, _LONGEST = Fraction(1), Fraction(30)  # seconds
_TO_FIND_A_RATE = Fraction(8)  # seconds; in fewer, an encoder misses a bit rate by far
_log = logging.getLogger("postfx")


def check_splittable(job: Job, output: Output, name: str) -> None:
    if job.layers.has_series or not job.is_named:
        raise OnePiece("frames that a program gives cannot be split")
    if name == "-" or (isinstance(job.source, VideoSource) and not os.path.isfile(job.input)):
        raise OnePiece("a pipe or stream cannot be split")
    if output.kind != "video" or output.format in ("gif", "webp"):
        raise OnePiece("only video outputs are split")
    if output.alpha and output.codec.startswith("libvpx"):
        raise OnePiece("VP9 with alpha cannot be joined")


def choose_cuts(keyframes: Sequence[Fraction], start: Fraction, end: Fraction, length: Fraction) -> list[Fraction]:
    """Keyframes that divide start..end into parts of at least about `length`."""
    cuts = [start]
    while (index := bisect.bisect_left(keyframes, cuts[-1] + length)) < len(keyframes) and keyframes[
        index
    ] < end - length / 4:
        cuts.append(keyframes[index])
    return cuts[1:]


def _cuts(job: Job, jobs: int, preroll: int) -> list[Fraction]:
    keyframes, info, start = job.source.keyframes(), job.info, job.span.start
    end = job.span.end or info.duration or (max(keyframes) + _SHORTEST if keyframes else start)
    length = min(max((end - start) / (jobs * _SEGMENTS_PER_JOB), _SHORTEST), _LONGEST)
    if job.options.encoder.bitrate:
        length = max(length, _TO_FIND_A_RATE)
    length = max(length, min(2 * preroll / info.rate, (end - start) / jobs))  # each draws its run-up again
    if isinstance(job.source, VideoSource) and not job.source.seekable:  # each segment decodes from the beginning
        length = max((end - start) / max(jobs, _SEGMENTS_PER_JOB), _SHORTEST)
    if keyframes is None:
        keyframes = [Fraction(second) for second in range(math.ceil(end))]
    return choose_cuts(keyframes, start, end, length)


@dataclass(frozen=True)
class _Segment:
    needs: tuple[Path, ...]
    input: str
    name: str
    options: Options
    span: Span
    store: Store
    index: int
    recorded: Recorded
    size: tuple[int, int]

    def __call__(self, chain: Chain, renderer: Renderer) -> Finished:
        path = self.store.packets(self.index)
        with Job(chain, self.input, self.options, renderer) as job, staged(path) as part:
            job.settle_size(self.size)
            sink = SegmentSink(self.name, job.plan(self.name), part)
            header = sink.header.hex()
            job.handoff = Handoff(handed_nodes(chain, job.info.alpha), self.recorded)
            with drawn_for(job, sink, self.span) as items:
                frames = write_frames(job, sink, items, is_whole=False)
        finished = Finished(frames, path.stat().st_size, header, [*job.notices, *sink.notices], asdict(job.faces))
        self.store.mark_finished(self.index, finished)
        return finished


class _InputChanged(MediaError):
    pass


def _check_unchanged(stamps: dict[Path, Stamp]) -> None:
    """Each segment opens the files afresh."""
    for path, before in stamps.items():
        if stamp(path) != before:
            raise _InputChanged(f"{path} changed during the render, so its segments may not match. Render it again.")


def render_in_segments(
    job: Job,
    output: Output,
    name: str,
    staged_sink: Callable[[], AbstractContextManager[Sink]],
    handoff: Handoff,
    jobs: int | None,
    executor: Executor | None,
    resume: bool,
    progress: Progress | None,
) -> tuple[int, list[str]]:
    """The number of frames, and notices."""
    with closing(VideoSink(name, output, None)) as trial:  # a wrong codec is found before any work
        header = trial.header.hex()
    files = [path.absolute() for path in job.source_files if path.exists()]
    stamps = {path: stamp(path) for path in (*files, *job.other_files, *asset_files(describe(job.chain)))}

    settings = fingerprint.of_settings(job.chain, job.options, job.source.info)
    store = Store.beside(Path(name), fingerprint.of_job(settings, files))
    whole, rate = describe(job.chain), job.settings.rate
    preroll = timing.preroll(whole, rate, handed_nodes(job.chain, job.info.alpha)) or 0
    margin = preroll + timing.lookahead(whole, rate) + 2
    cuts = store.stored_cuts() if resume else None
    if cuts is None:
        if resume and store.folder.exists():
            _log.warning(
                "The input, chain or options have changed since the interrupted render, or this postfx draws them "
                "differently, so it starts again."
            )
        store.begin(cuts := _cuts(job, jobs or (16 if executor else 1), preroll))
    spans = [Span(start, end) for start, end in pairwise([job.span.start, *cuts, job.span.end]) if start is not None]
    done = {n: found for n in range(len(spans)) if (found := store.finished(n)) and found.header == header}
    if done:
        _log.warning(f"Resuming: {len(done)} of {len(spans)} segments are already finished.")

    input = os.path.abspath(job.input) if files else job.input
    tasks = {
        n: _Segment(
            (*files[:1], *job.other_files, store.folder / "job.json"),
            input,
            name,
            job.options,
            span,
            store,
            n,
            handoff.around(float(span.start), float(span.end or math.inf), margin),
            (job.info.width, job.info.height),
        )
        for n, span in enumerate(spans)
        if n not in done
    }
    try:
        with closing(run_all(job.chain, tasks, jobs or 1, executor)) as results:
            for index, result in results:
                _check_unchanged(stamps)
                if isinstance(result, Exception):
                    raise result
                if result.header != header:
                    raise WorkerError(
                        f"A worker's {output.codec} writes another header than ours. Install the same PyAV on both."
                    )
                done[index] = result
                if progress:
                    progress(sum(finished.frames for finished in done.values()), job.expected_frames)
        frames = sum(finished.frames for finished in done.values())
        job.check_frames(frames)
        with staged_sink() as sink, closing(sink):
            assert isinstance(sink, VideoSink)
            _join(job, sink, [store.packets(index) for index in range(len(spans))])
            _check_unchanged(stamps)
    except BaseException as error:
        kept = filter(None, map(store.finished, range(len(spans))))
        if not isinstance(error, _InputChanged) and any(finished.frames for finished in kept):
            _log.warning(f"Finished segments are kept in {store.folder}. Add --resume to continue from them.")
        else:
            store.remove()
        raise
    store.remove()
    for index in sorted(done):
        job.faces.extend(FaceReport(**done[index].faces))
    return frames, [
        *(n.replace(input, job.input) for index in sorted(done) for n in done[index].notices),
        *sink.notices,
    ]


def _join(job: Job, sink: VideoSink, segments: list[Path]) -> None:
    track_packets, tick = job.source.track_packets(job.span.end), sink.output.time_base
    waiting = next(track_packets, None)
    for path in segments:
        for packet in read_segment(path):
            while waiting and (waiting.time or 0) <= (packet.dts or 0) * tick * job.options.speed:
                sink.carry([waiting])
                waiting = next(track_packets, None)
            if job.song:
                sink.carry(job.song.until(((packet.pts or 0) + (packet.duration or 0)) * tick))
            sink.mux([packet])
    while waiting:
        sink.carry([waiting])
        waiting = next(track_packets, None)
    sink.finish(drain=False)
