"""Writes effects.md, tutorial.md and the pictures in images/. Run it with `make docs`."""

import functools
import inspect
import re
import runpy
import tempfile
import textwrap
import wave
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from postfx import Chain, Effect, Pass, load_shader, look, read_frames, render
from postfx import passes as fx
from postfx.chain.names import by_purpose, effects, look_summary, looks
from postfx.chain.registry import parse_effect
from postfx.cli.listing import shown, takes
from postfx.gl.arrays import as_bytes
from postfx.media.reading.testcard import TestCard
from postfx.parameters.declaration import COMMON
from postfx.parameters.help import own_text, signature_of
from postfx.parameters.parameter import Parameter, declared_parameters
from postfx.signals import Bands, Layer

DOCS = Path(__file__).parent
LESSONS = Path(inspect.getfile(fx.Tutorial)).with_name("lessons")
MADE = "<!-- Written by generate.py. Edit that, or the effects, and run `make docs`. -->\n"
SCRATCH = tempfile.TemporaryDirectory()
CARD, TIME = TestCard(1280, 720), 1.2

# For the effects that do nothing until they are told what to do.
EXAMPLES = {
    "color_grade": "temperature=-0.7,exposure=0.4,contrast=1.15,saturation=0.7",
    "transform": "mirror=true,rotate=8,zoom=1.25",
    "chromatic_aberration": "amount=0.02",
    "tutorial": "step=17",
    "crop": "aspect=1:1",
    "auto_exposure": "level=0.8",
    "curves": "all=0.25,0.18,0.75,0.82,blue=0,0.12,1,0.88",
    "text": "text=Friday,size=0.14",
    "smooth": "amount=1",
    "resize": "scale=0.4",
    "reframe": "aspect=9:16",
    "color_space": "source=V-Log",
    "deband": "threshold=0.06",
}
PORTRAIT = DOCS.parent / ".cache" / "outside" / "astronaut.png"
CREDIT = "The portrait is NASA's, of Eileen Collins, and is in the public domain."
ZOOMED = ("sharpen", "fxaa", "grain", "smooth")
LOOKS_TEXT = """# Looks

A look is a ready-made chain that goes wherever an effect does.

```sh
postfx compare me.jpg sheet.png                     # your own picture under every look
postfx compare film.mp4 sheet.png vhs noir bloom:radius=1 --time 0:12
postfx render film.mp4 out.mp4 -e cinematic:opacity=0.6 -e 'text:Friday'
postfx live --looks matrix,vhs,comic                # on the keys 1 to 3
```

In Python it is `postfx.look("cinematic", opacity=0.6)`, a new `Chain` whose passes you may change. `postfx list vhs`
shows what a look is made of, and where its [chain file](chain-files.md) is. Most begin with `auto_exposure`, so that a
face in a dim room still shows; that also holds back the start of a fade to black.
"""
RESIZING = ("crop", "resize", "reframe")
MOVING = {
    "denoise": "With noise added.",
    "stabilize": "With shake added.",
    "deflicker": "With flicker added.",
    **dict.fromkeys(("motion_blur", "echo", "slit_scan", "datamosh"), ""),
}


@functools.cache
def portrait() -> np.ndarray:
    return np.asarray(Image.open(PORTRAIT).resize((1280, 720), Image.Resampling.LANCZOS, (0, 0, 512, 288)))


def save(name: str, picture: np.ndarray, width: int) -> str:
    image = Image.fromarray(picture)
    size = (width, round(width * image.height / image.width))
    image.resize(size, Image.Resampling.LANCZOS).save(DOCS / "images" / f"{name}.webp", quality=84, method=6)
    return f"![{name}](images/{name}.webp)"


def example(name: str) -> tuple[Pass, np.ndarray, str]:
    """The pass, its input, and a caption."""
    frame, time = CARD(TIME), TIME
    if name == "lut":
        blue, green, red = np.mgrid[:16, :16, :16].reshape(3, 64, 64) / 15
        level = (0.2126 * red + 0.7152 * green + 0.0722 * blue)[..., None]
        table = 0.4 * np.dstack([red, green, blue]) + 0.6 * level ** (1.2, 0.8, 0.8) + (0.5, 0, -0.3) * level**2
        Image.fromarray(np.uint8(255 * table.clip(0, 1))).save(hald := Path(SCRATCH.name, "hald.png"))
        return fx.Lut(hald), frame, "With a teal and orange table."
    if name == "spectrum":
        now, notes = np.arange(88_200) / 44_100, 55 * 2 ** (np.array([0, 12, 19, 27, 31, 36, 43, 51, 60, 67, 75]) / 12)
        chord = sum(np.sin(6.283 * k * note * now) / (k * note**0.6) for note in notes for k in (1, 2, 3))
        with wave.open(path := str(Path(SCRATCH.name, "chord.wav")), "wb") as file:
            file.setparams((1, 2, 44_100, 0, "NONE", ""))
            file.writeframes(np.int16(32767 * chord + np.random.default_rng(0).normal(0, 900, len(now))).tobytes())
        return fx.Spectrum(sound=Bands(path)), frame, "With a chord. It needs a [sound](sound.md)."
    if name == "sticker":
        glasses = Image.new("RGBA", (400, 130))
        ImageDraw.Draw(glasses).rectangle((170, 40, 230, 55), "gold")
        for left in (20, 220):
            ImageDraw.Draw(glasses).rounded_rectangle((left, 10, left + 160, 120), 40, (10, 10, 30, 225), "gold", 10)
        return fx.Sticker(np.asarray(glasses)), frame, "With a picture of glasses."
    if name == "subtitles":
        cue = "00:00:00,000 --> 00:00:04,000\nEach word lights up <i>as it is spoken</i>,\nin any language."
        (script := Path(SCRATCH.name, "talk.srt")).write_text(cue, encoding="utf-8")
        return fx.Subtitles(script, highlight="#ffd400"), frame, "With `highlight=#ffd400`."
    if name == "match_color":
        return fx.MatchColor(look("golden_hour")(CARD(TIME) // 2)), frame, "With a dim, warm picture."
    if effects()[name].purpose == "Depth":
        return effects()[name](), frame, "See [Depth](depth.md)."
    if name == "grab":
        inset = fx.Overlay(Layer("grab"), position=(0.8, 0.22), scale=0.33)
        return Chain(fx.Grab(), fx.Blur(sigma=14), inset), frame, "Before `blur`, and then shown by `overlay`."
    if name in MOVING:
        return effects()[name](), frame, MOVING[name]
    poster = Chain(fx.Poster())(frame, time + 8)
    if name == "overlay":
        return (
            fx.Overlay(poster, position=(0.76, 0.32), scale=0.36, rotate=6),
            frame,
            "With a picture, placed and turned.",
        )
    if name == "chroma_key":
        poster[(poster == poster[0, 0]).all(axis=2)] = (20, 190, 60)
        return fx.ChromaKey(background=frame), poster, "With a picture as `background`."
    if name == "fxaa":
        frame = np.asarray(Image.fromarray(Chain(fx.Poster())(TestCard(3840, 2160)(0), 9)).resize((1280, 720), 0))
    if name in EXAMPLES:
        return parse_effect(f"{name}:{EXAMPLES[name]}"), frame, f"With `{EXAMPLES[name]}`."
    return effects()[name](), frame, "Enlarged." * (name in ZOOMED)


def table(parameters: list[Parameter]) -> str:
    rows = [
        f"| `{p.name}`{' (main)' if p.is_main else ''} | {shown(p.default)} | {takes(p)} | {p.help} |"
        for p in parameters
    ]
    return "\n".join(["| parameter | default | takes | meaning |", "| --- | --- | --- | --- |", *rows]) if rows else ""


@functools.cache
def scene() -> tuple[np.ndarray, np.ndarray]:
    """The picture of samples/scene.py, and its depth."""
    import moderngl

    sample, size = runpy.run_path(str(DOCS.parent / "samples/scene.py")), (1280, 720)
    with moderngl.create_standalone_context(backend="egl") as context:
        drawn = sample["Scene"](context, size)
        drawn.draw(0.4)
        picture = np.frombuffer(drawn.color.read(), np.float16).reshape(720, 1280, 4)[::-1, :, :3]
        stored = np.frombuffer(drawn.depth.read(), np.float32).reshape(720, 1280)[::-1]
    near, far = sample["NEAR"], sample["FAR"]
    return np.float32(picture), np.where(stored < 1, 1 / (1 / near + (1 / far - 1 / near) * stored), np.inf)


def lit_scene() -> None:
    picture, depth = scene()
    passes = runpy.run_path(str(DOCS.parent / "samples/scene.py"))["effects"]()
    save(
        "scene",
        as_bytes(np.hstack([picture, Chain(*passes, precision="float")(picture, layers={"depth": depth})])),
        1500,
    )


def before_and_after(name: str) -> np.ndarray:
    """The portrait and the test card, as they are over what the effect makes of them."""
    each, card, _ = example(name)
    if each.purpose == "Depth":
        picture, depth = scene()
        return np.hstack([as_bytes(picture), as_bytes(each(picture.clip(0, 1), layers={"depth": depth}))])
    columns = []
    for before, part in ((portrait(), np.s_[200:470, 330:810]), (card, np.s_[290:425, 330:570])):
        if name in ("chroma_key", "fxaa") and before is not card:
            continue  # they need an input of their own
        if name in ("hide_faces", "reframe", "sticker") and before is card:
            continue
        if name == "color_space":
            before = Chain(fx.ColorSpace("sRGB Encoded Rec.709 (sRGB)", "V-Log"))(before)
        if name == "deband":
            before = before // 12 * 12
        chain = Chain(each)
        for step in range(30 * (name == "trails"), 0, -1):
            chain(CARD(TIME - step / 30) if before is card else np.roll(before, 12 * step, 1), TIME - step / 30)
        pair = [
            Image.fromarray(p[part] if name in ZOOMED else p)
            for p in (before, chain(before, 9 if name == "poster" else TIME))
        ]
        framed = [
            p.crop(((p.width - 1280) // 2, (p.height - 720) // 2, (p.width + 1280) // 2, (p.height + 720) // 2))
            if name in RESIZING
            else p
            for p in pair
        ]
        columns.append(np.vstack([p.resize((640, 360), Image.Resampling.LANCZOS) for p in framed]))
    return np.hstack(columns if len(columns) > 1 else np.split(columns[0], 2))


def footage(name: str, count: int) -> list[np.ndarray]:
    """A round cut-out of the portrait swings across the portrait, with the fault that the effect mends."""
    random, photo, frames = np.random.default_rng(0), Image.fromarray(portrait()).resize((480, 270)), []
    head, disc = photo.crop((130, 20, 290, 180)).resize((100, 100)), Image.new("L", (400, 400))
    ImageDraw.Draw(disc).ellipse((0, 0, 399, 399), 255)
    for n in range(count):
        frame, angle = photo.copy(), 2 * np.pi * n / 16
        if not MOVING[name]:
            frame.paste(head, (round(310 + 30 * np.cos(angle)), round(85 + 55 * np.sin(angle))), disc.resize(head.size))
        if name == "stabilize":
            frame = frame.rotate(
                random.normal(0, 0.7), Image.Resampling.BICUBIC, translate=tuple(random.normal(0, 3, 2))
            )
        pixels = np.asarray(frame)[22:247, 40:440] * (random.uniform(0.7, 1.05) if name == "deflicker" else 1.0)
        frames.append(np.uint8((pixels + random.normal(0, 14 * (name == "denoise"), pixels.shape)).clip(0, 255)))
    return frames


def save_moving(name: str) -> None:
    """Before and after, side by side."""
    frames, shown = footage(name, 60), slice(24, 28 if name == "denoise" else 40)
    render(Chain(), frames, clip := Path(SCRATCH.name, f"{name}%02d.png"))
    drawn = [frame for _, frame in read_frames(clip, effects()[name]())]
    first, *rest = (Image.fromarray(np.hstack(pair)) for pair in list(zip(frames, drawn, strict=True))[shown])
    first.save(DOCS / "images" / f"{name}.webp", save_all=True, append_images=rest, duration=80, quality=45)


def effects_page(pictures: bool = True) -> str:
    parts = [
        f"{MADE}# Effects",
        f"Each picture shows a portrait and the test card, before and after, at the defaults unless its caption "
        f"says otherwise. {CREDIT}",
        "In Python the names are classes of `postfx.passes`, such as `MatrixRain`. Sizes follow the frame's height "
        "unless they say pixels, and positions are uv: (0, 0) at the bottom left and (1, 1) at the top right.",
        "\n".join(
            f"- **{purpose}:** {', '.join(f'[{n}](#{n})' for n in names)}" for purpose, names in by_purpose().items()
        ),
        "## Every pass takes",
        table(list(COMMON.values())),
    ]
    for name, effect in effects().items():
        if pictures and name in MOVING:
            save_moving(name)
        elif pictures:
            save(name, before_and_after(name), 880)
        own = [p for p in declared_parameters(effect).values() if p.name not in COMMON]
        parts += [f"## {name}", own_text(effect), f"![{name}](images/{name}.webp)", example(name)[2], table(own)]
    return "\n\n".join(filter(None, parts)) + "\n"


def looks_page(pictures: bool = True) -> str:
    for name in looks() if pictures else ():
        save(f"look-{name}", np.hstack([look(name)(frame, TIME) for frame in (portrait(), CARD(TIME))]), 880)
    rows = [f"| `{name}`<br>{look_summary(name)} | ![{name}](images/look-{name}.webp) |" for name in looks()]
    return f"{MADE}{LOOKS_TEXT}\n{CREDIT}\n\n| look | |\n| --- | --- |\n" + "\n".join(rows) + "\n"


def opening() -> None:
    """The README's moving picture: one whole turn of the rain."""
    chain, count = look("matrix"), 50
    frames = [
        Image.fromarray(chain(portrait(), n / count / 0.3)).resize((480, 270), Image.Resampling.LANCZOS)
        for n in range(count)
    ]
    frames[0].save(DOCS / "images/opening.webp", save_all=True, append_images=frames[1:], duration=67, quality=50)


def upright_clip() -> None:
    """For the README: a dim, noisy frame, and the clip that is made from it."""
    noisy = np.uint8((0.7 * portrait() + np.random.default_rng(0).normal(0, 16, portrait().shape)).clip(0, 255))
    cue = "00:00:00,000 --> 00:00:04,000\nReady in one command"
    (script := Path(SCRATCH.name, "short.srt")).write_text(cue, encoding="utf-8")
    chain = Chain(fx.Denoise(), fx.Reframe(aspect="9:16"), look("cinematic"), fx.Subtitles(script))
    save("short", np.hstack([noisy, np.full((720, 16, 3), 255, np.uint8), chain(noisy, TIME)]), 880)


def foreign_shaders() -> None:
    """For the README: the sample shaders for RetroArch, OBS and Unity."""
    folder = DOCS.parent / "samples" / "shaders"
    chains = [
        Chain(fx.Resize(height=72), load_shader(folder / "Scanlines.slang", height=720)),
        *(Chain(load_shader(folder / name)) for name in ("Ripple.shader", "OldFilm.shader")),
    ]
    save("shaders", np.hstack([chain(portrait(), TIME) for chain in chains]), 1320)


def tutorial_page(pictures: bool = True) -> str:
    parts = [
        f"{MADE}# Fragment shaders in 21 steps",
        "A fragment shader is a small program that runs once for each pixel and returns its colour. It cannot see what "
        "other pixels decided, so every picture is the answer to one question: given where I am, what colour am I?",
        "See a step with `postfx live testcard -e tutorial:step=7`. To experiment, copy "
        "[passes/lessons](../passes/lessons) and run `postfx live testcard -e lessons/07_a_grid.frag`: the window "
        "redraws each time you save. In a copy of step 20 or 21, work out its uniforms from `time`.",
        "Some steps include [common.glsl](../passes/lessons/common.glsl), for colours and centred coordinates, or "
        "[shapes.glsl](../passes/lessons/shapes.glsl), for soft disks, rectangles and a grid.",
    ]
    for step, path in enumerate(sorted(LESSONS.glob("*.frag")), 1):
        note, code = re.fullmatch(r"((?://.*\n)+)\s*((?s:.*))", path.read_text(encoding="utf-8")).groups()
        if pictures:
            save(f"step-{step}", Chain(fx.Tutorial(step=step))(CARD(0), TIME), 480)
        title = f"## {step}. {path.stem[3:].replace('_', ' ').capitalize().replace('Uv', 'uv')}"
        parts += [
            title,
            note.replace("// ", "").strip(),
            f"![step {step}](images/step-{step}.webp)",
            f"```glsl\n{code}```",
        ]
    return "\n\n".join(parts) + "\n"


def stub() -> str:
    """An editor does not run the code, so it finds each parameter's help here."""
    lines = [
        '"""The built-in effects, for editors. `make docs` writes this file."""',
        "\n# ruff: noqa: E501\n# fmt: off",
        "from dataclasses import dataclass\nfrom typing import Literal\n",
        "from postfx import Color, Effect, File, Font, Number, Pass, Place, Ratio, Texture, Vector, Words\n",
        "from .curves import Points\n",
    ]
    for name in fx.__all__:
        kind = getattr(fx, name)
        base = "Effect" if issubclass(kind, Effect) else "Pass"
        lines += ["@dataclass", f"class {name}({base}):", textwrap.indent(f'"""{kind.__doc__}\n"""', "    ")]
        for p in signature_of(kind).parameters.values():
            if p.name not in COMMON:
                default = repr(p.default) if isinstance(p.default, (int, float, str, tuple, type(None))) else "..."
                written = inspect.formatannotation(p.annotation)
                written += " | None" if written in ("Number", "Vector", "Color") and p.default is None else ""
                lines.append(f'    {p.name}: {written} = {default}\n    """{declared_parameters(kind)[p.name].help}"""')
        lines.append("")
    return "\n".join([*lines, f"__all__ = {fx.__all__}\n"])


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    (DOCS / "effects.md").write_text(effects_page(), encoding="utf-8")
    (DOCS / "tutorial.md").write_text(tutorial_page(), encoding="utf-8")
    (DOCS / "looks.md").write_text(looks_page(), encoding="utf-8")
    (DOCS.parent / "passes/__init__.pyi").write_text(stub(), encoding="utf-8")
    opening()
    lit_scene()
    upright_clip()
    foreign_shaders()
    shown_first = [look(name)(portrait(), TIME) for name in ("cinematic", "vhs", "comic", "noir", "dream", "terminal")]
    save("looks", np.vstack([np.hstack(shown_first[:3]), np.hstack(shown_first[3:])]), 1500)
