"""Making inputs with ffmpeg, and judging outputs with ffmpeg and ffprobe: never with postfx's own reader."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from postfx.gl.program import Program

ROOT = Path(__file__).parent.parent
POSTFX = [sys.executable, "-m", "postfx"]
CARD = "-f lavfi -i testsrc2=s=160x90:r=25:d=2"
TONE = "-f lavfi -i sine=f=440:d=2:r=48000"
ON_MESA = {"LIBGL_ALWAYS_SOFTWARE": "1", "__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json"}
"""For a process that must draw in software, though the machine may have a GPU."""
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"


def words(arguments):
    """A string is split at spaces; a Path is one word."""
    return [word for each in arguments for word in (each.split() if isinstance(each, str) else [str(each)])]


def ffmpeg(*arguments, **settings):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *words(arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **settings).stdout


def probe(path, *arguments):
    command = ["ffprobe", "-v", "error", "-of", "json", *words(arguments), f"file:{path}"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def streams(path, kind=None):
    return [s for s in probe(path, "-show_streams")["streams"] if kind in (None, s["codec_type"])]


def video(path):
    return streams(path, "video")[0]


def duration(path):
    return float(probe(path, "-show_format")["format"]["duration"])


def times(path):
    frames = probe(path, "-select_streams v:0 -show_entries frame=best_effort_timestamp_time")["frames"]
    return np.array([float(frame.get("best_effort_timestamp_time", "nan")) for frame in frames])


def pictures(path, format="rgb24", decoder=""):
    stream = video(path)
    width, height = stream["width"], stream["height"]
    exact = "-sws_flags accurate_rnd+full_chroma_int+neighbor"
    data = ffmpeg(
        decoder,
        "-i",
        Path(path).absolute(),
        "-map 0:v:0 -fps_mode passthrough",
        exact,
        f"-f rawvideo -pix_fmt {format} -",
    )
    return np.frombuffer(data, np.uint16 if "le" in format else np.uint8).reshape(
        -1, height, width, 4 if "rgba" in format else 3
    )


def checksums(path, select="v:0", copy=False):
    lines = ffmpeg(
        "-i", Path(path), f"-map 0:{select}", "-c copy" if copy else "-fps_mode passthrough", "-f framemd5 -"
    )
    return [line.split(",")[5].strip() for line in lines.decode().splitlines() if line[0] != "#"]


def sound(path):
    """Mono samples at 48 kHz, from the file's time zero."""
    return np.frombuffer(
        ffmpeg("-i", Path(path), "-map 0:a:0 -af aresample=48000:first_pts=0 -ac 1 -f f32le -"), np.float32
    )


def difference(a, b):
    return np.abs(np.asarray(a, float) - b).max()


def near(result, expected):
    return difference(result, np.clip(expected, 0, 1)) <= 1.1 / 255


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-12))


def noise(height=36, width=64, channels=3, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def flat(colour, height=36, width=64):
    return np.full((height, width, len(colour)), colour, np.uint8)


def uv(height, width):
    return np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def start(*arguments, env=None, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **settings}
    return subprocess.Popen([*POSTFX, *words(arguments)], env={**os.environ, **(env or {})}, **settings)


def finish(process, status=0, timeout=120):
    """What it printed: standard output, then standard error."""
    try:
        out, errors = process.communicate(timeout=timeout)
    finally:
        process.kill()
    assert "Traceback" not in errors, errors
    assert process.returncode == status, errors
    return out + errors


def run(*arguments, status=0, **settings):
    return finish(start(*arguments, **settings), status)


def python(code, env=None, **settings):
    result = subprocess.run(
        [sys.executable, "-c", code],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=120,
        **settings,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def wait_for(condition, seconds=30):
    """The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def programs_of(chain):
    return {
        entry.value
        for entry in chain._caller.renderer.executor.resources._entries.values()
        if isinstance(entry.value, Program)
    }


_STEPS = np.float32(2 + np.arange(96) // 24 % 2 + np.zeros((54, 1)) + np.abs(np.arange(54) - 27)[:, None] / -20)
ACTIVE = {
    **{name: {"depth": _STEPS} for name in ("fog", "outline", "ambient_occlusion")},
    "depth_of_field": {"depth": _STEPS, "focus": 1.0, "radius": 0.06},
    "cutout": {"person": "@rect:0.5,0.5,0.9,0.9"},
    "color_grade": {"exposure": 0.5, "saturation": 0.6},
    "auto_exposure": {"level": 0.9},
    "color_space": {"source": "V-Log"},
    "deband": {"threshold": 0.25},
    "match_color": {"reference": noise() // np.uint8([1, 2, 3])},
    "curves": {"all": (0.5, 0.7)},
    "text": {"text": "Hi", "size": 0.4},
    "crop": {"aspect": 1},
    "lut": {"path": ROOT / "tests/passes/negative.cube"},
    "overlay": {"image": noise(), "scale": 0.5},
    "reframe": {"aspect": 1},
    "resize": {"scale": 0.5},
    "spectrum": {"sound": np.linspace(1, 0, 512, dtype=np.float32).reshape(2, 256)},
    "sticker": {"image": noise()},
    "subtitles": {"file": ROOT / "tests/passes/hello.srt", "size": 0.2},
    "transform": {"rotate": 20},
}
"""Settings for the effects that do nothing at their defaults."""
