"""For a machine with a GPU: whole commands beside a plain transcode, and live runs at full size."""

from postfx import read_frames
from postfx.gl.context import shared_context
from tests.rigs import jpeg

from .files import FFMPEG_FILM_LOOK, FILM_LOOK
from .looks import recorded
from .measure import FFMPEG, X264, Bench, compare, race, report
from .processor import with_a_face

_SECONDS, _FRAMES = 30, 600
_TARGETS = {"invert": 1.15, "matrix": 1.4, "stabilize": 2, "reframe": 2, "background": 3, "denoise": 4, "hide_faces": 4}


def _has_gpu() -> bool:
    is_software = shared_context().capabilities.software
    if is_software:
        print("| this group needs a GPU | | | | |")
    return not is_software


def against_a_transcode(bench: Bench) -> None:
    if not _has_gpu():
        return
    source, out = with_a_face(bench, 1080, _SECONDS), bench.folder / "ffmpeg.mp4"
    plain, in_parts, *ours = race(
        bench.runs,
        [*FFMPEG, "-i", source, *X264, out],
        [*bench.render(source, "ours.mp4", "hide_faces"), "--jobs", "4"],
        *(bench.render(source, "ours.mp4", name) for name in _TARGETS),
    )
    for (name, target), timing in zip(_TARGETS.items(), ours, strict=True):
        rate = f"{_FRAMES / timing.wall:.0f} frames a second"
        compare(f"`{name}` / a plain transcode", timing, plain, rate, at_most=target)
    compare("`hide_faces --jobs 4` / without", in_parts, ours[-1], at_most=1)
    film, theirs = race(
        bench.runs,
        [*bench.render(source, "ours.mp4", *FILM_LOOK), "--preset", "ultrafast"],
        [*FFMPEG, "-i", source, "-filter_complex", FFMPEG_FILM_LOOK, *X264, "-preset", "ultrafast", out],
    )
    rate = f"{_FRAMES / film.wall:.0f} frames a second"
    compare("the film look / ffmpeg's filters, with `ultrafast`", film, theirs, rate, at_most=0.45)


def live_at_full_size(bench: Bench) -> None:
    if not _has_gpu():
        return
    frames = [jpeg(frame) for _, frame in read_frames(with_a_face(bench, 1080, _SECONDS), duration=5)]
    for name in ("hide_faces", "denoise", "background"):
        rate, _ = recorded(bench, frames, "-e", name, "--quality", "full")
        report(f"`{name}`, live at 1080p: frames a second", rate, "of 30 sent", at_least=29.5)
