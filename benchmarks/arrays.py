"""Array to array, on a 1080p RGB frame."""

import functools
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import cv2
import moderngl
import numpy as np

from postfx import ArrayPass, Chain, Pass, ShaderPass, look, read_frames
from postfx import passes as fx
from postfx.chain.names import effects, looks
from postfx.chain.registry import parse_effect
from postfx.gl.context import shared_context
from postfx.passes import AmbientOcclusion, Bloom, DepthOfField, Fog, Invert, Outline
from postfx.signals import Bands, Layer

from .files import FILM_LOOK
from .measure import Bench, compare, race, report

_ROUNDS = 15


def _frame(bench: Bench, height: int = 1080) -> np.ndarray:
    return next(read_frames(bench.clip(height, 2), start=1))[1]


def _warm(frame: np.ndarray, *passes: Pass, **settings: bool) -> Callable[[], object]:
    run = functools.partial(Chain(*passes, **settings), frame, 1.0)
    run()
    return run


def _numpy_plasma(height: int, width: int) -> Callable[[], object]:
    x = np.linspace(-8 * width / height, 8 * width / height, width, dtype=np.float32)
    y = np.linspace(8, -8, height, dtype=np.float32)[:, None]
    diagonal, distance = x + y, np.hypot(x, y)

    def draw(t: float = 1.0) -> np.ndarray:
        w = np.sin(x + t) + np.sin(y + t) + np.sin(diagonal + t) + np.sin(distance + 1.7 * t)
        return np.uint8(127.5 + 127.5 * np.sin(w[..., None] + np.float32([0, np.pi / 2, np.pi])))

    return draw


def _fusion(frame: np.ndarray) -> None:
    five = (fx.Invert(), fx.Posterize(levels=64, keep_hue=False), fx.Vignette(), fx.Grayscale(opacity=0.5), fx.Invert())
    profiles = [[Chain(*five, fuse=fuse).profile(frame, frames=3) for fuse in (False, True)] for _ in range(5)]
    apart, fused = np.median(
        [[sum(ms for step, ms in p.items() if "draw" in step) for p in pair] for pair in profiles], axis=0
    )
    report(
        "five colour passes, drawing: unfused / fused",
        apart / fused,
        f"{apart:.3g} ms against {fused:.3g} ms",
        at_least=2.5,
    )


def _python_cost() -> None:
    from OpenGL import GL

    tiny, count = np.zeros((16, 16, 4), np.uint8), 100
    gain = "uniform float k = 1.0; vec4 effect(vec4 c, vec2 uv) { return c * k; }"
    many, one = (_warm(tiny, *(ShaderPass(gain) for _ in range(n)), fuse=False) for n in (count + 1, 1))
    with shared_context().active():
        targets = [(GL.glGenTextures(1), GL.glGenFramebuffers(1)) for _ in range(2)]
        for texture, framebuffer in targets:
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 16, 16, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, texture, 0)
        vertex_array = GL.glGenVertexArrays(1)

    def bare() -> None:
        """The same draws by hand, with the program that the chain has just left in use."""
        with shared_context().active():
            program = GL.glGetIntegerv(GL.GL_CURRENT_PROGRAM)
            GL.glBindVertexArray(vertex_array)
            for n in range(count):
                GL.glUseProgram(program)
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, targets[n % 2][1])
                GL.glViewport(0, 0, 16, 16)
                GL.glBindTexture(GL.GL_TEXTURE_2D, targets[1 - n % 2][0])
                GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
            GL.glFinish()

    longer, shorter, by_hand = race(4 * _ROUNDS, many, one, bare)
    ours, theirs = (longer.wall - shorter.wall) * 1000 / count, by_hand.wall * 1000 / count
    report(
        "Python's ms for an unfused 16x16 pass",
        ours - theirs,
        f"{ours:.3f} ms in all; a bare PyOpenGL draw, {theirs:.3f} ms",
        at_most=0.05,
    )


def ratios(bench: Bench) -> None:
    frame = _frame(bench)
    _fusion(frame)
    compare("plasma: NumPy / postfx", *race(_ROUNDS, _numpy_plasma(1080, 1920), _warm(frame, fx.Plasma())), at_least=4)
    floats, sigma = np.float32(frame / 255), 0.04 * 1080  # the standard deviation of the default glow
    film, invert, bloom, rain, gaussian = race(
        _ROUNDS,
        _warm(frame, *map(parse_effect, FILM_LOOK)),
        *(_warm(frame, each) for each in (fx.Invert(), fx.Bloom(), fx.MatrixRain())),
        lambda: cv2.GaussianBlur(floats, (0, 0), sigma),
    )
    compare("film look, drawing alone / `invert`", film, invert, at_most=3)
    compare("`bloom` / `invert`", bloom, invert, at_most=2)
    compare("`bloom` / OpenCV's float Gaussian as wide", bloom, gaussian, at_most=0.125)
    compare("`matrix_rain` / `invert`", rain, invert, at_most=2)
    sigmas = (1, 2, 3, 8, 20, 50)
    blurs = [timing.wall * 1000 for timing in race(5, *(_warm(frame, fx.Blur(sigma=sigma)) for sigma in sigmas))]
    report(
        "`blur`, slowest / quickest sigma",
        max(blurs) / min(blurs),
        ", ".join(f"{s}: {ms:.0f} ms" for s, ms in zip(sigmas, blurs, strict=True)),
    )
    _python_cost()
    if not shared_context().capabilities.software:
        (film,) = race(60, _warm(_frame(bench, 2160), *map(parse_effect, FILM_LOOK)))
        report("film look at 4K, frames a second", 1 / film.wall, str(film), at_least=120)


def _slowest(work: str, frame: np.ndarray, passes: dict[str, Pass]) -> None:
    invert, costs = _warm(frame, fx.Invert()), {}
    for name, each in passes.items():
        ours, base = race(5, _warm(frame, each), invert)
        costs[name] = ours.wall / base.wall
    slowest = sorted(costs, key=costs.get, reverse=True)[:5]
    report(work, costs[slowest[0]], ", ".join(f"`{name}` {costs[name]:.1f}" for name in slowest), at_most=6)


def every_effect(bench: Bench) -> None:
    settings = {fx.Spectrum: {"sound": Bands(bench.clip(1080, 2))}}
    timed = {name: effect for name, effect in effects().items() if effect.purpose != "Depth"}  # those have their rows
    passes = {name: effect(**settings.get(effect, {})) for name, effect in timed.items()}
    _slowest("slowest built-in / `invert`", _frame(bench), passes)


def every_look(bench: Bench) -> None:
    _slowest("slowest look / `invert`", _frame(bench), {name: look(name) for name in looks()})


def compiling(bench: Bench) -> None:
    """A first frame, in a process of its own with the driver's cache off."""
    code = """import sys, time, numpy, postfx
from postfx.passes import ColorGrade, Invert
frame = numpy.zeros((16, 16, 3), "uint8")
postfx.Chain(Invert())(frame)
chain, began = postfx.Chain(*(ColorGrade(hue=n) for n in range(int(sys.argv[1])))), time.perf_counter()
chain(frame)
print(time.perf_counter() - began)"""
    env = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}
    many, few = (float(subprocess.check_output([sys.executable, "-c", code, n], env=env)) for n in ("256", "64"))
    report("compiling 256 `color_grade` passes / 64", many / few, f"{many:.3g} s against {few:.3g} s", at_most=5)


def composing(bench: Bench) -> None:
    """Each beside `invert` on an array of the same size."""
    for width, height in (640, 360), (3840, 2160):
        frame = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
        layers, plain = {"matte": frame[..., 0].copy()}, Invert()
        in_python, masked = Chain(ArrayPass(lambda picture, _: picture), Invert()), Invert(mask=Layer("matte"))
        with moderngl.create_standalone_context(backend="egl") as context, Chain(Invert(), context="current") as hosted:
            texture, target = context.texture((width, height), 3, frame), context.simple_framebuffer((width, height))
            work = {
                "`invert`": partial(plain, frame),
                "`draw`": lambda texture=texture, target=target: (hosted.draw(texture, target), context.finish()),
                "an `ArrayPass` that does nothing": partial(in_python, frame),
                "a layer as the mask": partial(masked, frame, layers=layers),
            }
            race(1, *work.values())
            floor, *timings = race(5 * bench.runs, *work.values())
        for name, timing in zip(list(work)[1:], timings, strict=True):
            compare(f"{height}p, {name} / `invert` on an array", timing, floor)


def depth_effects(bench: Bench) -> None:
    frame = next(read_frames(bench.clip(1080, 1)))[1]
    depth = np.float32(2 + 10 * np.square(np.linspace(1, 0, 1080))[:, None] + np.arange(1920) // 240 % 2)
    passes = [Fog(), Outline(), AmbientOcclusion(), DepthOfField(focus=(0.5, 0.5))]
    work = [partial(Bloom(), frame), *(partial(each, frame, layers={"depth": depth}) for each in passes)]
    race(1, *work)
    bloom, *timings = race(3 * bench.runs, *work)
    for each, timing in zip(passes, timings, strict=True):
        compare(f"`{type(each).__name__}` / `bloom`", timing, bloom, at_most=3)
