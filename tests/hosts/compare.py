"""Runs every shader in a folder, and compares each picture with that of the shader's own host."""

import argparse
import logging
import re
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.append(str(Path(__file__).parent.parent))

import hosts
import outside
from postfx import Chain, PostFXError, load_shader
from postfx.graph.description import describe
from rigs import Display
from support import psnr

ALIKE = {"mpv hook": 40, "RetroArch": 35, "GL Transition": 35}  # dB
MOMENTS = [0.27, 0.52, 0.79]
SCREEN = (768, 672)
# A large multiple of a sine keeps only its last bits, and those differ from one driver to the next.
RANDOM = re.compile(r"fract\s*\(\s*(?:sin|cos)\s*\(")


def picture(name, size):
    return np.asarray(Image.open(outside.fetch() / name).convert("RGB").resize(size, Image.Resampling.LANCZOS))


def kind_of(path):
    suffix = path.suffix.lower()
    text = path.read_text(errors="replace") if suffix in (".glsl", ".hook") else ""
    if "//!HOOK" in text:
        return "mpv hook"
    if re.search(r"vec4\s+transition\s*\(", text):
        return "GL Transition"
    return {".glslp": "RetroArch", ".shader": "Unity", ".fs": "ISF"}.get(suffix)


def ours(path, kind, frame, to, extra):
    shader = load_shader(path)
    with Chain(shader) as chain:
        if kind == "GL Transition":
            for name in describe(shader).declared.needs:
                setattr(shader, name, to if name == "to" else extra)
            return [chain(frame, moment) for moment in MOMENTS]
        if kind == "RetroArch":
            scale = "output_scale" if hasattr(shader, "output_scale") else "scale"
            setattr(shader, scale, SCREEN[0] / frame.shape[1])
        count = hosts.RETROARCH_FRAMES if describe(shader).preroll() != 0 else 1
        return [chain(frame, n / 60) for n in range(count)][-1:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="", help="only paths that match this regular expression")
    parser.add_argument("--no-host", action="store_true", help="only run them")
    parser.add_argument("--pictures", type=Path, help="a folder for ours beside theirs")
    options = parser.parse_args()
    logging.getLogger("postfx").setLevel(logging.ERROR)
    found = {
        p: kind
        for p in sorted(options.folder.rglob("*"))
        if p.is_file() and re.search(options.match, p.as_posix()) and (kind := kind_of(p))
    }
    frame, to, extra = (picture(name, (256, 224)) for name in ("astronaut.png", "rocket.jpg", "brick.png"))
    transitions = [path for path, kind in found.items() if kind == "GL Transition" and not options.no_host]
    by_webgl = dict(
        zip(transitions, hosts.webgl(transitions, frame, to, extra, MOMENTS) if transitions else (), strict=True)
    )
    tallies = defaultdict(Counter)

    def theirs(path, kind, size, display):
        if kind == "mpv hook":
            # libplacebo 4 drops what a hook saves as MAIN, mpv 0.35 has no PARAM, and a PNG gives it no planes.
            by_mpv = not re.search(r"//!(PARAM|HOOK (LUMA|CHROMA))", path.read_text(errors="replace"))
            return [
                hosts.mpv(path, frame, size, display.env["DISPLAY"]) if by_mpv else hosts.libplacebo(path, frame, size)
            ]
        if kind == "RetroArch":
            return [hosts.retroarch(path, frame, size, display.env["DISPLAY"])]
        if isinstance(by_webgl[path], Exception):
            raise by_webgl[path]
        return by_webgl[path]

    def judged(path, kind, display):
        try:
            drawn = ours(path, kind, frame, to, extra)
        except PostFXError as error:
            needs_scene = "which a video does not have" in str(error) or "surface shader" in str(error)
            return "need a scene" if needs_scene else "do not run", " ".join(
                str(error).replace(str(options.folder), "").split()
            )[:260]
        try:
            expected = (
                None if options.no_host or kind not in ALIKE else theirs(path, kind, drawn[0].shape[1::-1], display)
            )
        except hosts.HostError as error:
            return "run here but not in their host", str(error)
        if options.pictures:
            options.pictures.mkdir(exist_ok=True)
            name = "-".join(path.relative_to(options.folder).parts)
            Image.fromarray(np.hstack([np.vstack(each) for each in (drawn, expected) if each])).save(
                options.pictures / f"{name}.png", compress_level=1
            )
        if expected is None:
            return "run", "one flat colour" * (not np.ptp(drawn[-1], axis=(0, 1)).any())
        worst = min(map(psnr, drawn, expected))
        if worst >= ALIKE[kind]:
            return f"are within {ALIKE[kind]} dB", f"{worst:.0f} dB"
        is_random = kind == "GL Transition" and RANDOM.search(path.read_text())
        return "differ by their own randomness" if is_random else "differ", f"{worst:.1f} dB"

    with closing(Display(1280, 1024)) as display:
        for path, kind in found.items():
            verdict, detail = judged(path, kind, display)
            tallies[kind][verdict] += 1
            print(f"{path.relative_to(options.folder)}\t{verdict}\t{detail}", flush=True)
    for kind, tally in tallies.items():
        print(
            f"{kind}: of {tally.total()}, {', '.join(f'{count} {verdict}' for verdict, count in tally.most_common())}"
        )


if __name__ == "__main__":
    main()
