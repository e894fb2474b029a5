import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

import postfx.passes
from postfx.gl.context import shared_context
from tests import outside

from . import (
    arrays,
    call,
    clients,
    faces,
    files,
    gpu,
    live,
    looks,
    motion,
    processor,
    recall,
    scale,
    sound,
    subtitles,
    sweep,
    tracking,
)
from .measure import Bench

GROUPS = {
    "gpu": gpu.against_a_transcode,
    "gpu-live": gpu.live_at_full_size,
    "sweep": sweep.every_way,
    "files": files.light_work,
    "film": files.film_look,
    "limit": files.film_limit,
    "placebo": files.against_libplacebo,
    "4k": files.four_k,
    "start": files.start_up,
    "arrays": arrays.ratios,
    "effects": arrays.every_effect,
    "looks": arrays.every_look,
    "release": looks.against_release,
    "processor": processor.against_release,
    "drawing-thread": processor.drawing_thread,
    "memory": processor.memory,
    "composing": arrays.composing,
    "depth": arrays.depth_effects,
    "track": tracking.against_csrt,
    "person": tracking.choosing_a_person,
    "compile": arrays.compiling,
    "faces": faces.against_deface,
    "recall": recall.against_release,
    "denoise": motion.denoising,
    "stabilize": motion.stabilizing,
    "interpolate": motion.interpolating,
    "deflicker": motion.deflickering,
    "subtitles": subtitles.cost,
    "live": live.rate_and_delay,
    "live-720p": looks.live_720p,
    "live-1080p": looks.live_1080p,
    "live-delay": looks.live_delays,
    "call": call.rate_and_delay,
    "serve": clients.serving,
    "sound": sound.signal_cost,
    "responses": live.responses,
    "length": scale.memory_against_length,
    "motion-length": scale.memory_with_motion,
    "split": scale.splitting,
    "batch": scale.batch,
    "soak": live.soak,
    "call-soak": call.soak,
    "sound-soak": sound.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Prints a Markdown table of ratios.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--footage", type=Path, help="default: cockatoo.mp4, from Debian's python3-imageio")
    parser.add_argument("--runs", type=int, default=3, help="of each command (default: 3)")
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"no such group: {', '.join(unknown)}")
    for package in (postfx, postfx.passes):  # as pip does for every peer
        compileall.compile_dir(package.__path__[0], quiet=1)
    os.environ["POSTFX_MODELS"] = str(outside.fetch())
    os.environ.setdefault("POSTFX_RUNTIME", "opencv")  # deface brings ONNX Runtime, which most users do not have
    print(f"{shared_context().capabilities.renderer}; {os.cpu_count()} cores; {platform.machine()}\n")
    print("| work | result | target | met | measured |\n| --- | --- | --- | --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.footage, options.runs)
        for name in options.groups or GROUPS:
            GROUPS[name](bench)


if __name__ == "__main__":
    main()
