"""Shadertoy: one file with `mainImage`, or the site's JSON export with its buffers."""

import functools
import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from ..errors import ShaderError
from ..gl.arrays import Array
from ..gl.declarations import declarations, used_words
from ..gl.source import Source, join, parse
from ..graph.buffers import FRAME, RESULT
from ..graph.draw import Draw, Read
from ..graph.loaded import textures_read, uniform_parameter
from ..parameters.parameter import Parameter
from .dialects import free_name, modernized
from .imported import date, frame_step, parse_json
from .program import DrawContext, ImportedProgram
from .sound import ShadertoySound

_PRELUDE = Path(__file__).with_suffix(".glsl").read_text(encoding="utf-8")
_MAIN = """void main() {{
    vec4 pf_color = vec4(0.0);
    mainImage(pf_color, gl_FragCoord.xy);
    pf_result = vec4(pf_color.rgb, {alpha});
}}"""
_SOUND_SIZE = (512, 2, 1)  # its two rows must not wrap into each other
_FRAME_ALPHA = "texelFetch(pf_frame, ivec2(gl_FragCoord.xy), 0).a"
_BUILT_IN = r"i(?:Resolution|Time|TimeDelta|FrameRate|Frame|Mouse|Date|SampleRate|Channel(?:[0-3]|Time|Resolution))"
_REDECLARED = re.compile(rf"\buniform[ \t]+\w+[ \t]+{_BUILT_IN}[ \t]*(\[4\])?[ \t]*;")


@dataclass(frozen=True)
class _Channel:
    kind: str
    """frame, buffer, parameter, keyboard (black unless it is set), or noise: a parameter that stands in for
    one of the site's textures. A frame with a name is a parameter too."""
    name: str = ""
    filter: str = "linear"
    wrap: str = "clamp"
    top_down: bool = False


@dataclass(frozen=True)
class _Tab:
    fragment: Source
    channels: dict[int, _Channel]
    buffer: str | None
    """None for the Image tab."""


@functools.cache
def _noise() -> Array:
    noise = (
        np.random.RandomState(1).randint(0, 256, (256, 256, 4)).astype(np.uint8)
    )  # a stream that NumPy never changes
    noise.flags.writeable = False
    return noise


class Shadertoy(ImportedProgram):
    minds_alpha = True

    def __init__(
        self, tabs: list[tuple[Source, dict[int, _Channel], str | None]], defaults: dict[str, Any], path: Path
    ) -> None:
        parameters: dict[str, Parameter] = {}
        words: set[str] = set()
        read: set[str] = set()
        self._tabs = []
        for source, channels, buffer in tabs:
            text = _REDECLARED.sub("", source.text).replace("iGlobalTime", "iTime")
            # Terse shaders add to their output colour, trusting it to start at zero.
            source = source.with_text(re.sub(r"(\bmainImage\s*\(\s*)out\b", r"\1inout", text))
            found = declarations(source)
            parameters |= {uniform.name: uniform_parameter(uniform) for uniform in found.uniforms}
            words |= found.words
            read |= {u.name for u in found.uniforms} & used_words(source)
            read |= {c.name for n, c in channels.items() if c.kind == "parameter" and f"iChannel{n}" in found.words}
            if "iMouse" in found.words:
                parameters["iMouse"] = Parameter(
                    "iMouse", "vector", None, help="In pixels; by default, the pointer.", size=4
                )
            for name in (channel.name for channel in channels.values() if channel.kind != "buffer" and channel.name):
                parameters[name] = Parameter(name, "texture", defaults.get(name))
            main = _MAIN.format(alpha=_FRAME_ALPHA if buffer is None else "pf_color.a")
            self._tabs.append(_Tab(join([_PRELUDE, modernized(source), main]), channels, buffer))
        self.parameters = list(parameters.values())
        self.files = [path, *(file for tab in self._tabs for file in tab.fragment.files)]
        self.preroll = None if "iFrame" in words or any(tab.buffer is not None for tab in self._tabs) else 0
        self.reads_step, self.needs = bool(words & {"iTimeDelta", "iFrameRate"}), textures_read(self.parameters, read)

    def draws(self, context: DrawContext) -> list[Draw]:
        shared = {free_name(name): value for name, value in context.values.items()} | built_ins(context)
        shared["iMouse"] = context.values.get("iMouse") or context.frame.mouse
        draws = []
        for tab in self._tabs:
            sizes, reads = np.zeros((4, 3)), {"pf_frame": Read(FRAME)}
            for number, channel in tab.channels.items():
                source = _source(channel, context)
                sizes[number] = (*(context.size if isinstance(source, str) else context.size_of(source)), 1)
                wrap = "clamp" if tuple(sizes[number]) == _SOUND_SIZE else channel.wrap
                reads[f"iChannel{number}"] = Read(source, channel.filter, wrap, top_down=channel.top_down)
            values, target = shared | {"iChannelResolution": sizes}, RESULT if tab.buffer is None else tab.buffer
            draws.append(Draw(tab.fragment, target, context.size, reads, values, "rgba32f", kept=target != RESULT))
        return draws


def built_ins(context: DrawContext) -> dict[str, Any]:
    frame = context.frame
    return {
        "iResolution": (*context.size, 1),
        "iTime": frame.time,
        "iTimeDelta": frame_step(frame),
        "iFrameRate": 1 / frame_step(frame),
        "iFrame": frame.index,
        "iMouse": frame.mouse,
        "iDate": date(frame),
        "iChannelTime": (frame.time,) * 4,
    }


def _source(channel: _Channel, context: DrawContext) -> Any:
    if channel.kind == "buffer":
        return channel.name
    if (value := context.values.get(channel.name)) is not None:
        return value
    return FRAME if channel.kind == "frame" else _noise() if channel.kind == "noise" else None


def from_source(source: Source, path: Path) -> Shadertoy:
    channels = {n: _Channel("parameter", f"iChannel{n}", wrap="repeat") for n in (1, 2, 3)}
    return Shadertoy([(source, {0: _Channel("frame", "iChannel0"), **channels}, None)], {}, path)


def from_export(text: str, path: Path) -> Shadertoy:
    export = parse_json(text, path)
    try:
        export = export.get("shaders", export) if isinstance(export, dict) else export
        if isinstance(export, list):
            if len(export) != 1:
                raise ShaderError(f"{path} holds {len(export)} shaders. Export the one that you want by itself.")
            export = export[0]
        return _from_render_passes(export.get("Shader", export)["renderpass"], path)
    except (AttributeError, KeyError, TypeError, ValueError, IndexError):
        raise ShaderError(
            f"{path} is not a Shadertoy export: it needs a 'renderpass' list, each with its 'code'."
        ) from None


def _from_render_passes(passes: list[dict[str, Any]], path: Path) -> Shadertoy:
    def of_type(kind: str) -> list[dict[str, Any]]:
        return sorted(
            (each for each in passes if each.get("type", "image") == kind), key=lambda each: each.get("name", "")
        )

    def code(each: dict[str, Any]) -> Source:
        return parse(each["code"], f"{path} ({each.get('name') or each.get('type', 'image')})", path)

    if of_type("cubemap"):
        raise ShaderError(f"{path} has a Cubemap tab, which postfx does not support.")
    if len(of_type("image")) != 1 or len(of_type("buffer")) > 4:
        raise ShaderError(f"{path} must have one Image tab, and at most four buffers.")
    common = [code(each) for each in of_type("common")]
    inputs = [entry.get("ctype") or entry["type"] for each in passes for entry in each.get("inputs", [])]
    has_camera = "webcam" in inputs or "video" in inputs
    tabs = []
    defaults: dict[str, Any] = {}
    for each in (*of_type("buffer"), *of_type("image")):
        buffer = str(each["outputs"][0]["id"]) if each.get("type") == "buffer" else None
        channels = {0: _Channel("frame")}
        for entry in each.get("inputs", []):
            kind, number = entry.get("ctype") or entry["type"], range(4)[entry["channel"]]
            name = (re.sub(r"\W", "", each.get("name", "")) + "_") * (buffer is not None) + f"iChannel{number}"
            channel = _Channel("keyboard" if kind == "keyboard" else "parameter", name)
            if kind in ("cubemap", "volume"):
                raise ShaderError(f"{path}: {name} is a {kind} texture, which postfx does not support.")
            if kind == "buffer":
                channel = _Channel("buffer", str(entry["id"]))
            elif kind in ("webcam", "video") or (kind == "texture" and number == 0 and not has_camera):
                channel = _Channel("frame")
            elif kind in ("music", "musicstream", "mic"):
                defaults[name] = ShadertoySound(f"{path.name}: {name}")
            elif kind == "texture":
                channel = _Channel("noise", name)
                file = path.absolute().with_name(PurePosixPath(entry.get("src") or entry.get("filepath") or "-").name)
                if file.is_file():
                    defaults[name] = file
                else:
                    logging.getLogger("postfx").warning(
                        f"{path}: {file.name} is not beside it, so {name} is noise unless you set it."
                    )
            sampler = entry.get("sampler", {})
            filter = sampler.get("filter") if sampler.get("filter") in ("nearest", "mipmap") else "linear"
            wrap = "repeat" if sampler.get("wrap") == "repeat" else "clamp"
            top_down = kind in ("texture", "video", "webcam") and str(sampler.get("vflip")).lower() == "false"
            channels[number] = replace(channel, filter=filter, wrap=wrap, top_down=top_down)
        tabs.append((join([*common, code(each)]), channels, buffer))
    return Shadertoy(tabs, defaults, path)
