"""What subtitles cost."""

from pathlib import Path

from .measure import Bench, compare, race, report


def _written(path: Path, count: int) -> str:
    """A cue of two lines every two seconds, with no gaps."""

    def stamp(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    text = "This is cue {}, which is <i>about as long</i>\nas one in a talk would be."
    cues = (f"{n + 1}\n{stamp(2 * n)} --> {stamp(2 * n + 2)}\n{text.format(n)}\n" for n in range(count))
    path.write_text("\n".join(cues), encoding="utf-8")
    return f"subtitles:file={path}"


def cost(bench: Bench) -> None:
    source, few, many = bench.clip(1080, 10), *(_written(bench.folder / f"{n}.srt", n) for n in (3, 3000))
    timings = race(bench.runs, *(bench.render(source, "out.mp4", effect) for effect in (many, "invert")))
    compare("1080p `subtitles` / `invert`", *timings, at_most=1)
    long, short = race(bench.runs, *([*bench.render(source, "a.mp4", e), "--duration", "0.05"] for e in (many, few)))
    report("seconds that 3,000 cues add to the start", long.wall - short.wall, f"{long} against {short}", at_most=1)
