"""RetroArch's slang shaders, run as its `glcore` driver runs them. Every texture has its top row at v = 0."""

import math
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import ShaderError
from ...gl.mesh import Mesh
from ...graph.buffers import FRAME, RESULT
from ...graph.draw import Draw, Read, Size
from ..program import DrawContext, ScalingProgram
from ..scaling import AskedSize
from .common import CORNERS, PROJECTION, TURN_OVER, WITH_ALPHA, preset_parameters
from .preset_file import Preset, PresetPass, Scale
from .slang_file import PREFIX, read_slang

_QUAD, _UPRIGHT_QUAD = (Mesh(pf_in0=corners, pf_in1=CORNERS) for corners in (CORNERS, np.abs(CORNERS - (0, 1))))
_HISTORY = re.compile(r"OriginalHistory(?:Size)?(\d{1,9})")
_MOST_HISTORY = 64
_ORIGINAL = "original"

_Picture = tuple[Read, Size]


def _side(scale: Scale, source: int, original: int, viewport: int) -> int:
    base = {"source": source, "original": original, "viewport": viewport, "absolute": 1}[scale[0]]
    return max(math.floor(scale[1] * base + 0.5), 1)


def _sized(size: Size) -> tuple[float, ...]:
    return *size, 1 / size[0], 1 / size[1]


class Slang(ScalingProgram):
    def __init__(self, preset: Preset, texts: dict[Path, str]) -> None:
        with ThreadPoolExecutor() as pool:  # the time goes in the compilers' processes
            reading = {path: pool.submit(copy_context().run, read_slang, text, path) for path, text in texts.items()}
        files = {path: each.result() for path, each in reading.items()}
        self._preset, self._files = preset, [files[each.path] for each in preset.passes]
        self._aliases = [each.alias or files[each.path].name for each in preset.passes]
        own = preset_parameters(preset, {path: file.source.text for path, file in files.items()})
        self._asked = AskedSize(own)
        self.parameters = [*own.values(), *self._asked.parameters]
        self.files = list(dict.fromkeys([*preset.files, *(f for file in files.values() for f in file.source.files)]))

        used = frozenset().union(*(file.uniforms for file in files.values()))
        self._depth = max((int(found[1]) for found in map(_HISTORY.fullmatch, used) if found), default=0)
        if self._depth > _MOST_HISTORY:
            raise ShaderError(f"{self.files[0]} reads {self._depth} frames back, and the limit is {_MOST_HISTORY}.")
        self._fed_back = {n for n, alias in enumerate(self._aliases) if {f"PassFeedback{n}", f"{alias}Feedback"} & used}
        self.preroll = None if "FrameCount" in used or self._fed_back else self._depth
        self.reads_step = "FrameTimeDelta" in used

    def output_size(self, size: Size, value: Callable[[str], Any]) -> Size:
        return self._asked(size, value) or size

    def _results(self, context: DrawContext) -> list[_Picture]:
        """The frame, and then each pass's result. Each is sampled as the pass after it asks."""
        passes, size = self._preset.passes, context.size
        results = [(Read(_ORIGINAL, passes[0].input.filter, passes[0].input.wrap), size)]
        for number, (each, after) in enumerate(zip(passes, [*passes[1:], PresetPass(Path())], strict=True)):
            across, down = each.scales or (("viewport" if number == len(passes) - 1 else "source", 1.0),) * 2
            size = (
                _side(across, size[0], context.size[0], context.out_size[0]),
                _side(down, size[1], context.size[1], context.out_size[1]),
            )
            results.append((Read(f"pass {number}", after.input.filter, after.input.wrap), size))
        return results

    def _named(self, context: DrawContext, results: list[_Picture]) -> dict[tuple[str, str], _Picture]:
        """By the two parts of a texture's name, between which `Size` goes to name its size."""
        original, size = results[0]
        named = {("Original", ""): results[0]}
        for age in range(self._depth + 1):  # the first frame stands in for those before it
            named["OriginalHistory", str(age)] = original._replace(offset=-min(age, context.frame.index)), size
        for number, (name, (_, sampling)) in enumerate(self._preset.textures.items()):
            value = context.values[name]
            table = Read(value, sampling.filter, sampling.wrap, top_down=True), context.size_of(value)
            named[name, ""] = named["User", str(number)] = table
        for number, (alias, (read, size)) in enumerate(zip(self._aliases, results[1:], strict=True)):
            named["PassOutput", str(number)] = named[alias, ""] = read, size
            named["PassFeedback", str(number)] = named[f"{alias}Feedback", ""] = read._replace(offset=-1), size
        return named

    def draws(self, context: DrawContext) -> list[Draw]:
        frame, results = context.frame, self._results(context)
        named, aspect = self._named(context, results), context.size[0] / context.size[1]
        textures = {stem + number: read for (stem, number), (read, _) in named.items()}
        shared = {
            **context.values,
            **{f"{stem}Size{number}": _sized(size) for (stem, number), (_, size) in named.items()},
            "MVP": PROJECTION,
            "FinalViewportSize": _sized(context.out_size),
            "FrameDirection": 1,
            "OriginalAspect": aspect,
            "OriginalAspectRotated": aspect,
            "TotalSubFrames": 1,
            "CurrentSubFrame": 1,
            "OriginalFPS": frame.rate,
            "FrameTimeDelta": round(1e6 * (frame.step or 1 / frame.rate)),
        }
        draws = [Draw(TURN_OVER, _ORIGINAL, context.size, {"frame": Read(FRAME, "nearest")}, kept=self._depth)]
        for number, (each, file) in enumerate(zip(self._preset.passes, self._files, strict=True)):
            (source, source_size), (result, size) = results[number : number + 2]
            count = frame.index % (each.frame_count_mod or frame.index + 1)
            known = shared | {"SourceSize": _sized(source_size), "OutputSize": _sized(size), "FrameCount": count}
            values = {PREFIX + name: known[name] for name in file.uniforms if name in known}
            reads = {name: read for name, read in (textures | {"Source": source}).items() if name in file.uniforms}
            format = {"rgba8": file.format, "rgba32f": "rgba16f"}.get(each.format, each.format)
            kept = number in self._fed_back
            draws.append(Draw(file.fragment, result.source, size, reads, values, format, kept, file.vertex, _QUAD))
        return self._ending(draws, context)

    def _ending(self, draws: list[Draw], context: DrawContext) -> list[Draw]:
        """A last pass with no scale of its own draws on the screen."""
        *draws, last = draws
        if last.kept or self._preset.passes[-1].scales:
            draws += [last, Draw(TURN_OVER, "last", context.out_size, {"frame": Read(last.target, "nearest")})]
        else:
            draws.append(replace(last, target="last", format="rgba8", mesh=_UPRIGHT_QUAD))
        if context.frame.opaque:
            return [*draws[:-1], replace(draws[-1], target=RESULT)]
        return [*draws, Draw(WITH_ALPHA, RESULT, context.out_size, {"last": Read("last"), "frame": Read(FRAME)})]


def from_shader(text: str, path: Path) -> Slang:
    return Slang(Preset([PresetPass(path)]), {path: text})
