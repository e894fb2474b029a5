"""denoise, stabilize, deflicker and --interpolate, each beside ffmpeg's filter on real clips."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from .measure import FFMPEG, POSTFX, Bench, Command, Timing, call, compare, race, report

CLIPS = {
    "handheld": ("python3-imageio", "realshort.mp4", 0, "scale=480:360"),
    "tripod": ("opencv-doc", "vtest.avi", 3, "crop=640:360:64:100"),
    "quick motion": ("python3-imageio", "cockatoo.mp4", 1, "scale=640:360:flags=area"),
}
DENOISERS = {
    "nlmeans": [f"nlmeans={strength}" for strength in (4, 5, 6, 8)],
    "hqdn3d": [f"hqdn3d={space}:{space}:{time}:{time}" for space in (6, 12, 20, 30) for time in (8, 16, 30)],
    "atadenoise": [f"atadenoise={a}:{2 * a}:{a}:{2 * a}:{a}:{2 * a}:{n}" for a in (0.06, 0.12, 0.2) for n in (9, 15)],
}
LOSSLESS = ["-c:v", "ffv1", "-pix_fmt", "yuv420p"]
TO_RGB = ["-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]


def _frames(path: Path, graph: str = "null") -> np.ndarray:
    capture = cv2.VideoCapture(str(path))
    shape = [int(capture.get(side)) for side in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_WIDTH)]
    data = subprocess.check_output([*FFMPEG, "-i", path, "-vf", graph, "-fps_mode", "passthrough", *TO_RGB])
    return np.frombuffer(data, np.uint8).reshape(-1, *shape, 3)


def _stored(frames: np.ndarray, path: Path) -> Path:
    size, data = f"{frames.shape[2]}x{frames.shape[1]}", frames.round().clip(0, 255).astype(np.uint8).tobytes()
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", "24", "-i", "-"]
    subprocess.run([*FFMPEG, *raw, "-sws_flags", "accurate_rnd", *LOSSLESS, path], input=data, check=True)
    return path


def _clips(bench: Bench, count: int) -> Iterator[tuple[str, np.ndarray]]:
    for name, (package, file, start, graph) in CLIPS.items():
        source, path = bench.from_debian(package, file), bench.folder / "clip.mkv"
        call([*FFMPEG, "-ss", str(start), "-i", source, "-an", "-vf", graph, "-frames:v", str(count), *LOSSLESS, path])
        frames = _frames(path)
        yield name, np.pad(frames, [(0, count - len(frames))] + [(0, 0)] * 3, "reflect")  # a short one plays to and fro


def _ours(source: Path, *arguments: str) -> Command:
    return [*POSTFX, "render", source, source.with_name("ours.mkv"), *arguments, "--codec", "ffv1", "-y", "-q"]


def _theirs(source: Path, graph: str) -> Command:
    return [*FFMPEG, "-i", source, "-vf", graph, *LOSSLESS, source.with_name("theirs.mkv")]


def _raced(bench: Bench, ours: Command, theirs: Command) -> tuple[list[Timing], np.ndarray, np.ndarray]:
    timings = race(bench.runs, ours, theirs)
    return timings, _frames(bench.folder / "ours.mkv"), _frames(bench.folder / "theirs.mkv")


def _psnr(a: np.ndarray, b: np.ndarray) -> float:
    return cv2.PSNR(*(np.ascontiguousarray(each).reshape(-1, 3) for each in (a, b)))


def denoising(bench: Bench) -> None:
    gains = []
    for name, frames in _clips(bench, 72):
        clean = _stored(frames, bench.folder / "clean.mkv")
        noisy = _stored(frames + np.random.default_rng(0).normal(0, 10, frames.shape), bench.folder / "noisy.mkv")
        tuned = {
            peer: max(graphs, key=lambda graph: _psnr(_frames(noisy, f"trim=end_frame=16,{graph}"), frames[:16]))
            for peer, graphs in DENOISERS.items()
        }
        timings, ours, theirs = _raced(bench, _ours(noisy, "-e", "denoise"), _theirs(noisy, tuned.pop("nlmeans")))
        scores = {"nlmeans": _psnr(theirs, frames)} | {p: _psnr(_frames(noisy, g), frames) for p, g in tuned.items()}
        gains.append(_psnr(ours, frames) - max(scores.values()))
        detail = ", ".join(f"{peer} {score:.1f}" for peer, score in ({"ours": _psnr(ours, frames)} | scores).items())
        report(f"denoise, {name}: dB above ffmpeg's best", gains[-1], detail, at_least=0)
        compare(f"denoise, {name} / nlmeans", *timings, at_most=0.5)
        call(_ours(clean, "-e", "denoise"))
        kept = _psnr(_frames(bench.folder / "ours.mkv"), _frames(clean))
        report(f"denoise, {name}, clean: dB from its source", kept, "", at_least=42)
    report("denoise: mean dB above ffmpeg's best", float(np.mean(gains)), "", at_least=1)


def _shake(frames: np.ndarray) -> float:
    """The mean change, from frame to frame, of the picture's median flow, in pixels."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    greys = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]
    steps = [np.median(finder.calc(greys[n], greys[n + 1], None), axis=(0, 1)) for n in range(len(greys) - 1)]
    return float(np.hypot(*np.diff(steps, axis=0).T).mean())


def _shaken(frames: np.ndarray) -> np.ndarray:
    moves = cv2.GaussianBlur(np.random.default_rng(0).normal(0, (8, 8, 1), (len(frames), 3)), (1, 5), 1)
    height, width = frames.shape[1:3]
    turns = [cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1.15) for _, _, degrees in moves]
    places = [np.add(turn, [[0, 0, x], [0, 0, y]]) for turn, (x, y, _) in zip(turns, moves, strict=True)]
    return np.array(
        [cv2.warpAffine(frame, place, (width, height)) for frame, place in zip(frames, places, strict=True)]
    )


def _against_vidstab(bench: Bench, source: Path) -> list[Timing]:
    def vidstab() -> None:
        found = bench.folder / "shake.trf"
        call([*FFMPEG, "-i", source, "-vf", f"vidstabdetect=result={found}", "-f", "null", "-"])
        call(_theirs(source, f"vidstabtransform=input={found}"))

    return race(bench.runs, _ours(source, "-e", "stabilize"), vidstab)


def stabilizing(bench: Bench) -> None:
    for name, frames in _clips(bench, 200):
        if name == "tripod":
            call(_ours(source := _stored(frames, bench.folder / "in.mkv"), "-e", "stabilize"))
            kept = _psnr(_frames(bench.folder / "ours.mkv"), _frames(source))
            report("stabilize, tripod: dB from its source", kept, "", at_least=45)
            name, frames = "tripod with shake added", _shaken(frames)
        timings = _against_vidstab(bench, _stored(frames, bench.folder / "in.mkv"))
        ours, theirs = (_shake(_frames(bench.folder / file)) for file in ("ours.mkv", "theirs.mkv"))
        detail = f"{ours:.2f} against {theirs:.2f} pixels, from {_shake(frames):.2f}"
        report(f"stabilize, {name}: shake / vidstab's", ours / theirs, detail, at_most=1)
        compare(f"stabilize, {name} / vidstab", *timings, at_most=1)
    compare("stabilize, 1080p / vidstab", *_against_vidstab(bench, bench.clip(1080, 3)), at_most=1)


def interpolating(bench: Bench) -> None:
    for name, frames in _clips(bench, 192):
        whole, half = _stored(frames, bench.folder / "whole.mkv"), bench.folder / "half.mkv"
        call([*FFMPEG, "-i", whole, "-vf", "select='not(mod(n,2))',setpts=N/12/TB", "-r", "12", *LOSSLESS, half])
        commands = _ours(half, "--fps", "24", "--interpolate"), _theirs(half, "minterpolate=24")
        timings, *results = _raced(bench, *commands)
        dropped = slice(1, len(frames) - 6, 2)
        ours, theirs = (_psnr(each[dropped], _frames(whole)[dropped]) for each in results)
        detail = f"{ours:.1f} against {theirs:.1f}"
        report(f"--interpolate, {name}: dB above minterpolate", ours - theirs, detail, at_least=0)
        compare(f"--interpolate, {name} / minterpolate", *timings, at_most=1)


def _flicker(frames: np.ndarray) -> float:
    """The mean second difference of the frames' mean level."""
    return float(np.abs(np.diff(frames.mean(axis=(1, 2, 3)), 2)).mean())


def deflickering(bench: Bench) -> None:
    for name, frames in _clips(bench, 96):
        gains = np.random.default_rng(0).uniform(0.75, 1.05, (len(frames), 1, 1, 1)).astype(np.float32)
        source = _stored(frames * gains, bench.folder / "in.mkv")
        timings, *results = _raced(bench, _ours(source, "-e", "deflicker"), _theirs(source, "deflicker"))
        ours, theirs = map(_flicker, results)
        detail = f"{ours:.2f} against {theirs:.2f} levels, from {_flicker(_frames(source)):.1f}"
        report(f"deflicker, {name}: flicker / ffmpeg's", ours / theirs, detail, at_most=1)
        compare(f"deflicker, {name} / ffmpeg", *timings)
