"""`postfx render`, `demo` and `batch`."""

import sys
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from ..chain.chain import Chain
from ..jobs.render import render
from ..media.options import Options
from ..media.survey import encoder_advice, hardware_encoders
from ..media.writing.formats import kind_of
from . import threads
from .chains import chain_of
from .progress import progress_bar

_RENDERING = (
    "time",
    "size",
    "fit",
    "start",
    "duration",
    "fps",
    "speed",
    "interpolate",
    "codec",
    "crf",
    "preset",
    "bitrate",
    "max_size",
    "mute",
    "precision",
    "hdr",
    "strict",
    "sound",
    "metadata",
    "layers",
)


def _settings(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _RENDERING}


def _executor(options: Namespace) -> AbstractContextManager[Any]:
    if not options.scheduler:
        return nullcontext()
    from ..jobs.cluster import connect

    return connect(options.scheduler)


def _render(chain: Chain, input: str, options: Namespace, **settings: Any) -> int:
    with progress_bar("frames", options.quiet) as progress:
        report = render(chain, input, options.output, overwrite=options.overwrite, progress=progress, **settings)
    if report.profile is not None:
        print(report.profile, file=sys.stderr)
        if report.profile.is_held_by_encoder:
            print(encoder_advice(options.output, settings.get("codec"), hardware_encoders()), file=sys.stderr)
    if not options.quiet and sys.stderr.isatty():
        frames = f"{report.frames} frame{'s' * (report.frames != 1)}"
        print(f"{options.output}: {frames} in {report.seconds:.1f} s", file=sys.stderr)
    return 0


def run_render(options: Namespace) -> int:
    chain = chain_of(options)
    is_one_picture = kind_of(options.output, several_frames=True)[0] == "still"
    if (options.interpolate or is_one_picture) and not options.jobs:
        threads.free_opencv()
    with _executor(options) as executor:
        extra = {"jobs": options.jobs, "executor": executor, "resume": options.resume, "profile": options.profile}
        return _render(chain, options.input, options, **_settings(options), **extra)


def run_demo(options: Namespace) -> int:
    from ..jobs import demo

    is_still = kind_of(options.output, several_frames=True)[0] == "still"
    length: dict[str, Any] = {"time": 1.0} if is_still else {"duration": demo.SECONDS}
    return _render(
        Chain(demo.Demo()),
        "testcard",
        options,
        size=options.size or "960x540",
        fit=options.fit,
        fps=options.fps,
        **length,
    )


def run_batch(options: Namespace) -> int:
    from ..jobs.batch import render_batch

    chain, settings = chain_of(options), Options.parse(**_settings(options))
    with _executor(options) as executor, progress_bar("files", options.quiet) as progress:
        tally = render_batch(
            chain,
            options.inputs,
            Path(options.out_dir),
            settings,
            extension=options.ext,
            overwrite=options.overwrite,
            jobs=options.jobs,
            executor=executor,
            progress=progress,
            on_failure=lambda message: print(f"error: {message}", file=sys.stderr),
        )
    if not options.quiet or tally.failed:
        print(
            f"{tally.rendered} rendered, {tally.skipped} skipped as up to date, {tally.failed} failed", file=sys.stderr
        )
    return 1 if tally.failed else 0


def run_compare(options: Namespace) -> int:
    from ..jobs.sheet import write_sheet

    names = [*options.names, *options.effects]
    with progress_bar("pictures", options.quiet) as progress:
        write_sheet(options.input, options.output, names, options.time, options.overwrite, progress, options.steps)
    return 0
