"""Runs every shader in a folder, and compares each picture with that of the shader's own host."""

import argparse
import functools
import logging
import re
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.append(str(Path(__file__).parent.parent))

import hosts
import outside
from postfx import Chain, PostFXError, load_shader
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from postfx.importers.obs.filter import SIGN
from rigs import Display
from support import psnr

ALIKE = {"mpv hook": 40, "RetroArch": 35, "RetroArch slang": 35, "GL Transition": 35}  # dB
ISF_LEVELS = 3  # of 255, on average
MOMENTS = [0.27, 0.52, 0.79]
SCREEN = (768, 672)
# A large multiple of a sine keeps only its last bits, and those differ from one driver to the next.
RANDOM = re.compile(r"(?:fract|mod)\s*\(\s*(?:sin|cos)\s*\(\s*dot|fract\s*\(\s*(?:sin|cos)\s*\(")
KINDS = {".glslp": "RetroArch", ".slangp": "RetroArch slang", ".shader": "Unity", ".effect": "OBS", ".fs": "ISF"}


def picture(name, size):
    return np.asarray(Image.open(outside.fetch() / name).convert("RGB").resize(size, Image.Resampling.LANCZOS))


def kind_of(path):
    suffix = path.suffix.lower()
    text = path.read_text(errors="replace") if suffix in (".glsl", ".hook", ".shader") else ""
    if "//!HOOK" in text:
        return "mpv hook"
    if re.search(r"vec4\s+transition\s*\(", text):
        return "GL Transition"
    if re.search(r"void\s+mainImage\s*\(", text) and suffix == ".glsl":
        return "Shadertoy"
    return "OBS" if SIGN.search(text) else KINDS.get(suffix)


def is_flat(picture):
    """One colour, or bars: nothing changes along its rows, or along its columns."""
    return min(np.ptp(picture, axis=n).max() for n in (0, 1)) < 8


def is_upside_down(picture, frame):
    def likeness(other):
        small = np.asarray(Image.fromarray(picture).resize(frame.shape[1::-1]), float).sum(axis=2)
        return np.corrcoef(small.ravel(), other.sum(axis=2).ravel())[0, 1]

    return likeness(frame[::-1]) > max(0.6, likeness(frame) + 0.2)


class Judge:
    def __init__(self, options, transitions, stack):
        self.options, self.stack = options, stack
        names = ("astronaut.png", "rocket.jpg", "brick.png")
        self.frame, self.to, self.extra = (picture(name, (256, 224)) for name in names)
        drawn = hosts.webgl(transitions, self.frame, self.to, self.extra, MOMENTS) if transitions else ()
        self.by_webgl = dict(zip(transitions, drawn, strict=True))

    @functools.cached_property
    def display(self):
        return self.stack.enter_context(closing(Display(1280, 1024))).env["DISPLAY"]

    @functools.cached_property
    def isf(self):
        return self.stack.enter_context(hosts.isf(self.frame, self.extra, self.options.mend_isf))

    def ours(self, path, kind):
        shader, frame = load_shader(path), self.frame
        with Chain(shader) as chain:
            for name in describe(shader).declared.needs if kind in ("GL Transition", "ISF", "OBS") else ():
                setattr(shader, name, self.to if name == "to" else self.extra)
            if kind in ("GL Transition", "ISF", "OBS"):
                return [chain(frame, moment) for moment in MOMENTS][0 if kind == "GL Transition" else -1 :]
            if kind.startswith("RetroArch"):
                setattr(
                    shader, "output_scale" if hasattr(shader, "output_scale") else "scale", SCREEN[0] / frame.shape[1]
                )
            count = hosts.RETROARCH_FRAMES if preroll(describe(shader)) != 0 else 1
            return [chain(frame, n / 60) for n in range(count)][-1:]

    def theirs(self, path, kind, size):
        """None where there is no host here."""
        text = path.read_text(errors="replace")
        if kind == "mpv hook":
            # libplacebo 4 drops what a hook saves as MAIN, mpv 0.35 has no PARAM, and a PNG gives it no planes.
            if re.search(r"//!(PARAM|STORAGE|HOOK (LUMA|CHROMA))", text):
                return [hosts.libplacebo(path, self.frame, size)]
            return [hosts.mpv(path, self.frame, size, self.display)]
        if kind.startswith("RetroArch"):
            return [hosts.retroarch(path, self.frame, size, self.display)]
        if kind == "ISF":
            return [self.isf(path, MOMENTS)] if '"inputImage"' in text else None
        if isinstance(self.by_webgl.get(path), Exception):
            raise self.by_webgl[path]
        return self.by_webgl.get(path)

    def verdict(self, path, kind):
        """With a detail. A flat picture counts only if the host's is flat too, so the host is always asked then."""
        try:
            drawn = self.ours(path, kind)
        except PostFXError as error:
            needs_scene = "which a video does not have" in str(error) or "surface shader" in str(error)
            detail = " ".join(str(error).replace(str(self.options.folder), "").split())[:260]
            return "need a scene" if needs_scene else "do not run", detail
        flat, expected, detail = is_flat(drawn[-1]), None, ""
        try:
            if flat or not self.options.no_host:
                expected = self.theirs(path, kind, drawn[0].shape[1::-1])
        except hosts.HostError as error:
            detail = str(error)
        self.keep(path, drawn, expected)
        if flat and not (expected and is_flat(expected[-1])):
            return "are flat", detail
        if expected is None:
            if not flat and is_upside_down(drawn[-1], self.frame):
                return "are upside down", detail
            return "run here but not in their host" if detail else "run", detail
        if kind == "ISF":
            error = np.abs(drawn[0] - expected[0].astype(int)).mean()
            is_alike, alike, detail = error <= ISF_LEVELS, f"are within {ISF_LEVELS} levels", f"{error:.1f} levels"
        else:
            worst = min(map(psnr, drawn, expected))
            is_alike, alike, detail = worst >= ALIKE[kind], f"are within {ALIKE[kind]} dB", f"{worst:.1f} dB"
        is_random = kind in ("GL Transition", "ISF") and RANDOM.search(path.read_text(errors="replace"))
        return alike if is_alike else "differ by their own randomness" if is_random else "differ", detail

    def keep(self, path, *pictures):
        if folder := self.options.pictures:
            folder.mkdir(exist_ok=True)
            name = "-".join(path.relative_to(self.options.folder).parts)
            sheet = np.hstack([np.vstack(each) for each in pictures if each])
            Image.fromarray(sheet).save(folder / f"{name}.png", compress_level=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="", help="only paths that match this regular expression")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth of those")
    parser.add_argument("--no-host", action="store_true", help="ask a host only about a flat picture")
    parser.add_argument("--pictures", type=Path, help="a folder for ours beside theirs")
    parser.add_argument("--mend-isf", action="store_true", help="mend the faults of the ISF host that isf.js lists")
    options = parser.parse_args()
    logging.getLogger("postfx").setLevel(logging.ERROR)
    paths = (path for path in sorted(options.folder.rglob("*")) if re.search(options.match, path.as_posix()))
    found = [(path, kind) for path in paths if path.is_file() and (kind := kind_of(path))][:: options.every]
    transitions = [path for path, kind in found if kind == "GL Transition" and not options.no_host]
    tallies = defaultdict(Counter)
    with ExitStack() as stack:
        judge = Judge(options, transitions, stack)
        for path, kind in found:
            verdict, detail = judge.verdict(path, kind)
            tallies[kind][verdict] += 1
            print(f"{path.relative_to(options.folder)}\t{verdict}\t{detail}", flush=True)
    for kind, tally in tallies.items():
        counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
        print(f"{kind}: of {tally.total()}, {counts}")


if __name__ == "__main__":
    main()
