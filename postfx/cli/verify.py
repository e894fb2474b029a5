"""`postfx doctor --verify`: this machine's driver against NumPy."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..chain.chain import Chain
from ..chain.registry import parse_effect
from ..chain.shader_pass import ShaderPass
from ..gl.arrays import Array
from ..gl.context import shared_context
from ..gl.planes import Encoding, Planes
from ..graph.draw import RenderTexture
from ..graph.graph import temporary
from ..graph.material import Material, blit
from ..graph.passes import Pass
from ..graph.renderer import Renderer
from ..graph.settings import InputSettings

Check = Callable[[], tuple[Array, Array]]
"""Gives what was drawn and what should have been, with white at 255."""

_WIDTH, _HEIGHT = 101, 57  # odd, so that no row is aligned
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_SAME = "vec4 effect(vec4 c, vec2 uv) { return c; }"
_FILM = "color_grade:contrast=1.1 chromatic_aberration:amount=0.003 bloom vignette grain"


def _noise(channels: int = 3) -> Array:
    return np.random.default_rng(0).integers(0, 256, (_HEIGHT, _WIDTH, channels), np.uint8)


def _drawn(frame: Array, *passes: Pass | str, **settings: Any) -> Array:
    with Chain(*(parse_effect(each) if isinstance(each, str) else each for each in passes), **settings) as chain:
        result: Array = chain(frame, 1.0)
        return result


def _transfer(dtype: Any, channels: int, order: Any) -> tuple[Array, Array]:
    scale, levels = {np.uint8: 1, np.uint16: 257, np.float32: 1 / 255}[dtype], _noise(channels).astype(float)
    with Chain(ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(0.0, c.gba); }")) as chain:
        result = chain((levels * scale).astype(dtype), order=order)
    levels[..., order.index("r")] = 0
    return result / scale, levels


class _Through(Pass):
    def __init__(self, format: str, gain: float) -> None:
        super().__init__()
        self._format, self._gain = format, gain

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        times = Material("uniform float gain; vec4 effect(vec4 c, vec2 uv) { return gain * c; }")
        blit(src, stored := temporary(*src.size, self._format), times, gain=self._gain)
        blit(stored, dst, times, gain=1 / self._gain)


def _format(format: str, gain: float) -> tuple[Array, Array]:
    return _drawn(_noise(4), _Through(format, gain)), _noise(4)


def _yuv(reads: bool) -> tuple[Array, Array]:
    """4:2:0 in BT.709, with the same chroma all over a square so that none is lost."""
    rgb = (_noise()[:28, :48] // 2 + 64).repeat(2, axis=0).repeat(2, axis=1)
    luma = rgb @ _LUMA
    blue, red = ((rgb[..., n] - luma)[::2, ::2] / (2 - 2 * _LUMA[n]) * 224 / 255 + 128 for n in (2, 0))
    planes = tuple(np.round(plane).astype(np.uint8) for plane in (luma * 219 / 255 + 16, blue, red))
    given, out = (
        Planes(96, 56, each, Encoding(0.2126, 0.0722)) for each in (planes, tuple(map(np.zeros_like, planes)))
    )
    result = np.zeros_like(rgb)
    with closing(Renderer()) as renderer:
        graph = renderer.prepare(Chain(ShaderPass(_SAME)), InputSettings(), given if reads else rgb, 0)
        renderer.submit(graph, result if reads else out)
    if reads:
        return result, rgb
    return np.concatenate(out.planes, axis=None), np.concatenate(planes, axis=None)


def _filtering() -> tuple[Array, Array]:
    between = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return source(uv + vec2(0.5, 0.0) / resolution); }")
    return _drawn(frame := _noise(), between)[:, :-1], (frame[:, :-1] / 2 + frame[:, 1:] / 2)


def _integers() -> tuple[Array, Array]:
    code = """vec4 effect(vec4 c, vec2 uv) {
        uint x = uint(uv.x * resolution.x) * 0x9e3779b1u;
        return vec4(float(((x ^ (x >> 15)) * 0x85ebca6bu) >> 24) / 255.0); }"""
    x = np.arange(_WIDTH, dtype=np.uint32) * np.uint32(0x9E3779B1)
    return _drawn(_noise(), ShaderPass(code))[0, :, 0], (x ^ (x >> 15)) * np.uint32(0x85EBCA6B) >> 24


def _history() -> tuple[Array, Array]:
    frame, code = _noise(), "vec4 effect(vec4 c, vec2 uv) { return 0.5 * (c + previous(uv)); }"
    with Chain(ShaderPass(code)) as chain:
        return chain(np.stack([frame] * 3), [0, 1, 2])[-1], frame * 0.875


def _colours() -> tuple[Array, Array]:
    frame, mask = _noise(), np.tile(np.array([0, 255], np.uint8), (_HEIGHT, _WIDTH))[:, :_WIDTH]
    grey = parse_effect("grayscale")
    grey.mask = mask
    return _drawn(frame, "invert", grey), np.where(mask[..., None], ((255 - frame) @ _LUMA)[..., None], 255 - frame)


def _exposure() -> tuple[Array, Array]:
    level = _noise() / 255
    light = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92) / 2
    expected = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, light * 12.92)
    return _drawn(_noise(), "color_grade:exposure=-1"), 255 * expected


def _blur() -> tuple[Array, Array]:
    frame = _noise()[:8, :13].repeat(8, axis=0).repeat(8, axis=1)
    kernel, expected = np.exp(-0.5 * (np.arange(-12, 13) / 4) ** 2), frame.astype(float)
    for axis in (0, 1):
        expected = np.apply_along_axis(np.convolve, axis, expected, kernel / kernel.sum(), "valid")
    return _drawn(frame, "blur:sigma=4")[12:-12, 12:-12], expected


def _merged() -> tuple[Array, Array]:
    down, across = np.mgrid[:180, :320]
    frame = (127 + 120 * np.sin(np.dstack([across / 23, down / 17, (across + down) / 31]))).astype(np.uint8)
    return _drawn(frame, *_FILM.split()), _drawn(frame, *_FILM.split(), fuse=False)


_CHECKS: list[tuple[str, Check, float]] = [
    ("RGB bytes", partial(_transfer, np.uint8, 3, "rgb"), 0),
    ("BGRA bytes", partial(_transfer, np.uint8, 4, "bgr"), 0),
    ("16-bit frames", partial(_transfer, np.uint16, 3, "rgb"), 0.01),
    ("float frames", partial(_transfer, np.float32, 4, "rgb"), 0.01),
    ("YUV in", partial(_yuv, True), 2),
    ("YUV out", partial(_yuv, False), 1),
    ("rgba16 target", partial(_format, "rgba16", 1 / 32), 0),
    ("rgba16f target", partial(_format, "rgba16f", 8), 0),
    ("rgba32f target", partial(_format, "rgba32f", 1e6), 0),
    ("filtering", _filtering, 2),
    ("integers", _integers, 0),
    ("history", _history, 1),
    ("invert and a mask", _colours, 1),
    ("color_grade", _exposure, 1),
    ("blur", _blur, 6),
    ("fused and unfused", _merged, 5),
]


def _outcome(check: Check, allowed: float) -> str:
    try:
        drawn, expected = check()
        error = float(np.abs(drawn.astype(float) - expected).max())
    except Exception as fault:  # whatever a driver does to us belongs in the report
        return f"FAILED: {type(fault).__name__}: {' '.join(str(fault).split())[:300]}"
    return "ok" if error <= allowed else f"FAILED: off by {error:.3g} of 255, and {allowed:g} is allowed"


def findings() -> Iterator[tuple[str, str]]:
    """Each check as it is made, so that a driver that crashes leaves a trace; and then the verdict."""
    context, began, failures = shared_context(), time.perf_counter(), 0
    own = context.capabilities
    try:
        for path in ("software", "hardware"):
            context.capabilities = replace(own, hardware_path=path == "hardware")
            yield f"{path} path", "in use" if context.capabilities == own else "not in use"
            for name, check, allowed in _CHECKS:
                yield f"  {name}", (outcome := _outcome(check, allowed))
                failures += outcome != "ok"
    finally:
        context.capabilities = own
    verdict = f"{failures} of {2 * len(_CHECKS)} checks FAILED" if failures else f"all {2 * len(_CHECKS)} checks passed"
    yield "verdict", f"{verdict}, in {time.perf_counter() - began:.1f} s"
