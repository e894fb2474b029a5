"""File to file, against ffmpeg, MoviePy and an OpenCV loop."""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from tests.hosts.hosts import libplacebo_command

from . import peers
from .measure import FFMPEG, POSTFX, X264, Bench, Command, call, compare, effect_flags, race

FILM_LOOK = (
    f"color_grade:contrast={peers.CONTRAST},saturation={peers.SATURATION}",
    f"chromatic_aberration:amount={peers.ABERRATION}",
    "bloom",
    "vignette",
    f"grain:amount={peers.GRAIN},size=1,film=false",
)
# It stays in YUV throughout, which is what makes it quick. The colour shift is uniform, not radial.
FFMPEG_FILM_LOOK = (
    f"eq=contrast={peers.CONTRAST}:saturation={peers.CONTRAST * peers.SATURATION},chromashift=cbh=1:crh=-1,split[a][b];"
    "[b]scale=iw/8:ih/8:flags=area,lutyuv=y='max(val-140,0)*0.7',gblur=sigma=5:planes=1,"
    "scale=1920:1080:flags=fast_bilinear[g];[a][g]blend=c0_mode=addition,vignette=0.62:dither=0,noise=c0s=7:c0f=t"
)
THREE_COLOURS = ("color_grade:contrast=1.1,saturation=1.15", "invert", "posterize:levels=32,keep_hue=false")
# Posterizing YUV would be another picture, so that step is in RGB.
FFMPEG_THREE_COLOURS = (
    "eq=contrast=1.1:saturation=1.265,lutrgb=" + ":".join(f"{c}='round(negval*31/255)*255/31'" for c in "rgb")
) + ",scale=out_color_matrix=bt709"
SHARPENERS = {
    "effect.frag": "vec4 near(ivec2 by, vec2 uv) { return source_pixel(ivec2(uv * resolution) + by); }\n"
    "vec4 effect(vec4 color, vec2 uv) {\n"
    "return 2.0 * color - 0.25 * (near(ivec2(1, 0), uv) + near(ivec2(-1, 0), uv) + near(ivec2(0, 1), uv)"
    " + near(ivec2(0, -1), uv)); }",
    "hook.glsl": "//!HOOK MAIN\n//!BIND HOOKED\nvec4 near(int x, int y) { return HOOKED_texOff(vec2(x, y)); }\n"
    "vec4 hook() { return 2.0 * near(0, 0) - 0.25 * (near(1, 0) + near(-1, 0) + near(0, 1) + near(0, -1)); }",
}


def _ffmpeg(bench: Bench, source: Path, name: str, graph: str = "null") -> Command:
    return [*FFMPEG, "-i", source, "-filter_complex", graph, *X264, "-c:a", "copy", bench.folder / name]


def _peer(bench: Bench, source: Path, name: str) -> Command:
    return [sys.executable, peers.__file__, name, source, bench.folder / f"{name}.mp4"]


def _likeness(ours: Path, theirs: Path) -> str:
    """PSNR at a size where grain has averaged out, and the ratio of file sizes, which follows the grain's strength."""

    def small(path: Path) -> np.ndarray:
        command = [*FFMPEG, "-i", path, "-vf", "scale=240:135:flags=area", "-frames:v", "60", "-f", "rawvideo"]
        return np.frombuffer(subprocess.check_output([*command, "-pix_fmt", "yuv444p", "-"]), np.uint8)

    size = ours.stat().st_size / theirs.stat().st_size
    return f"pictures {cv2.PSNR(small(ours), small(theirs)):.0f} dB alike, ours {size:.2f} of the size"


def light_work(bench: Bench) -> None:
    source, out = bench.clip(1080, 14), bench.folder
    floor, empty, invert, ours, theirs = race(
        bench.runs,
        _ffmpeg(bench, source, "floor.mp4"),
        bench.render(source, "empty.mp4"),
        bench.render(source, "invert.mp4", "invert"),
        bench.render(source, "ours.mp4", *THREE_COLOURS),
        _ffmpeg(bench, source, "ffmpeg.mp4", FFMPEG_THREE_COLOURS),
    )
    compare("empty chain / plain transcode", empty, floor, at_most=1.1)
    compare("`invert` / plain transcode", invert, floor, at_most=1.25)
    compare("three colour effects / ffmpeg", ours, theirs, _likeness(out / "ours.mp4", out / "ffmpeg.mp4"), at_most=0.9)


def film_look(bench: Bench) -> None:
    source, out = bench.clip(1080, 5), bench.folder
    ours, at_defaults, *others = race(
        bench.runs,
        bench.render(source, "ours.mp4", *FILM_LOOK),
        bench.render(source, "defaults.mp4", FILM_LOOK[0], *(effect.partition(":")[0] for effect in FILM_LOOK[1:])),
        _ffmpeg(bench, source, "ffmpeg.mp4", FFMPEG_FILM_LOOK),
        *(_peer(bench, source, name) for name in ("moviepy", "opencv")),
    )
    for name, theirs, target in zip(("ffmpeg", "MoviePy", "OpenCV"), others, (1.25, 1, 1.15), strict=True):
        compare(
            f"film look / {name}",
            ours,
            theirs,
            _likeness(out / "ours.mp4", out / f"{name.lower()}.mp4"),
            at_most=target,
        )
    compare("film look at its effects' defaults / the tuned one", at_defaults, ours, at_most=1.15)


def film_limit(bench: Bench) -> None:
    source = bench.clip(1080, 5)
    effects = effect_flags(FILM_LOOK)
    unencoded, finished = [*POSTFX, "render", source, "-", *effects, "--codec", "rawvideo"], bench.folder / "finished"
    with finished.open("wb") as file:
        subprocess.run([*unencoded, "-q"], stdout=file, check=True)
    drawing, ffmpeg, encoding, opencv = race(
        bench.runs,
        unencoded,
        _ffmpeg(bench, source, "ffmpeg.mp4", FFMPEG_FILM_LOOK),
        _ffmpeg(bench, finished, "encoded.mp4"),
        _peer(bench, source, "opencv"),
    )
    compare("film look with no encoder at all / ffmpeg with one", drawing, ffmpeg)
    compare("x264 alone, on our finished frames / the whole OpenCV loop", encoding, opencv)


def against_libplacebo(bench: Bench) -> None:
    source, out = bench.clip(1080, 2), bench.folder
    for name, text in SHARPENERS.items():
        (out / name).write_text(text)
    placebo = libplacebo_command(source, out / "hook.glsl", (1920, 1080))
    placebo[-1] = placebo[-1].replace("format=rgba", "format=yuv420p")  # its quickest way: no conversion by swscale
    effect, hook, theirs = race(
        bench.runs,
        *(bench.render(source, f"{name}.mp4", str(out / name)) for name in SHARPENERS),
        [*placebo, "-v", "error", *X264, "-c:a", "copy", out / "placebo.mp4"],
    )
    likeness = _likeness(out / "effect.frag.mp4", out / "placebo.mp4")
    compare("a shader that reads neighbours / ffmpeg with libplacebo", effect, theirs, likeness, at_most=0.35)
    compare("the same as an mpv hook / ffmpeg with libplacebo", hook, theirs, at_most=0.7)


def four_k(bench: Bench) -> None:
    timings = race(
        bench.runs, *(bench.render(bench.clip(height, 2), "ours.mp4", *FILM_LOOK) for height in (2160, 1080))
    )
    compare("film look, 4K / 1080p", *timings, at_most=4.4)


def start_up(bench: Bench) -> None:
    first_frame = [*bench.render(bench.clip(1080, 2), "first.mp4", "invert"), "--duration", "0.01"]
    call(first_frame)  # fills the driver's shader cache
    numpy, usage, frame = race(3 * bench.runs, [sys.executable, "-c", "import numpy"], [*POSTFX, "--help"], first_frame)
    compare("`--help` / importing NumPy", usage, numpy, at_most=2)
    compare("one 1080p frame, start to exit / importing NumPy", frame, numpy, at_most=6)
