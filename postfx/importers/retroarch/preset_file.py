"""RetroArch's presets, and the `#pragma parameter` lines of their shaders. Nothing here draws."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from ... import limits
from ...errors import ShaderError
from ...gl.source import in_any_case, read_text
from ...gl.texture import SRGB
from ...parameters.parameter import Parameter
from ..imported import with_default

START = re.compile(r'^[ \t]*(?:shaders[ \t]*=[ \t]*"?\d\w*"?[ \t;]*(?:#.*)?$|#reference[ \t])', re.MULTILINE)
SHADER = re.compile(r"^[ \t]*#[ \t]*(?:el)?if(?:def[ \t]+|[ \t]+defined[ \t(]*)VERTEX\b", re.MULTILINE)

_ENTRY = re.compile(r'^[ \t]*([\w.-]+)[ \t]*=[ \t]*(?:"([^"\n]*)|([^\s#]*))', re.MULTILINE)
_REFERENCE = re.compile(r'^[ \t]*#reference[ \t]+"?([^"\n]+?)(?:".*|[ \t]*)$', re.MULTILINE)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PRAGMA = re.compile(
    rf'^[ \t]*#pragma[ \t]+parameter[ \t]+(\w+)[ \t]+"([^"\n]*)"[ \t]*({_NUMBER})[ \t]+({_NUMBER})[ \t]+({_NUMBER})',
    re.MULTILINE | re.ASCII,
)
_WRAPS = {"clamp_to_edge": "clamp", "repeat": "repeat", "mirrored_repeat": "mirror"}
_SCALES = ("source", "viewport", "absolute", "original")

Scale = tuple[str, float]


@dataclass(frozen=True)
class Sampling:
    filter: str = "nearest"
    wrap: str = "border"


@dataclass(frozen=True)
class PresetPass:
    path: Path
    input: Sampling = Sampling()
    scales: tuple[Scale, Scale] | None = None
    format: str = "rgba8"
    alias: str = ""
    frame_count_mod: int = 0


@dataclass
class Preset:
    passes: list[PresetPass]
    files: list[Path] = field(default_factory=list)
    textures: dict[str, tuple[Path, Sampling]] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)
    feedback: int | None = None


class _Entries:
    """Those of a preset, and of the presets that it builds on. Each keeps the file that it is in."""

    def __init__(self, text: str, path: Path) -> None:
        self.found: dict[str, tuple[str, Path]] = {}
        self.files: list[Path] = []
        self._path = path
        self._add(text, path)

    def _add(self, text: str, path: Path, depth: int = 1) -> None:
        self.files.append(path)
        if depth > limits.INCLUDE_DEPTH or len(self.files) > limits.PASSES:
            raise ShaderError(
                f"{self._path}: #reference goes round, or past its limit of {limits.INCLUDE_DEPTH} files."
            )
        for key, quoted, bare in _ENTRY.findall(text):
            self.found.setdefault(key, ((quoted or bare.rstrip(";")).strip(), path))
        for name in reversed(_REFERENCE.findall(text)):
            self._add(read_text(other := _beside(path, name)), other, depth + 1)

    def text(self, *keys: str) -> str:
        """Of the first key that is there."""
        return next((self.found[key][0] for key in keys if key in self.found), "")

    def is_on(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "1")

    def number(self, *keys: str, default: float = 0.0) -> float:
        if not (text := self.text(*keys)):
            return default
        if not (number := re.match(_NUMBER, text)) or not abs(float(number[0])) < 1e9:
            raise ShaderError(f"{self._path}: '{keys[0]}' takes a number, not '{text[:40]}'.")
        return float(number[0])

    def file(self, key: str) -> Path:
        if not self.text(key):
            raise ShaderError(f"{self._path} does not say which file '{key[:40]}' is.")
        return _beside(self.found[key][1], self.found[key][0])

    def sampling(self, linear: str, mipmap: str, wrap: str) -> Sampling:
        filters = ("linear", "mipmap") if self.is_on(linear) else ("nearest", "nearest mipmap")
        return Sampling(filters[self.is_on(mipmap)], _WRAPS.get(self.text(wrap).lower(), "border"))


def _beside(preset: Path, name: str) -> Path:
    """`:/` is RetroArch's own folder, which is taken to be the nearest above the preset that has the file."""
    if re.match(r":[/\\]", name):
        for folder in preset.absolute().parents:
            if found := in_any_case(folder, name[2:]):
                return found
        raise ShaderError(f"{preset} needs {name[2:]} in RetroArch's folder. Keep the preset inside that folder.")
    if (found := in_any_case(preset.parent, name)) is None:
        raise ShaderError(
            f"{preset} needs {preset.parent / name}, which is not there. Keep a preset in its own folder."
        )
    return found


def _pass(entries: _Entries, n: int) -> PresetPass:
    kinds = [entries.text(f"scale_type{n}", f"scale_type_{axis}{n}").lower() for axis in "xy"]
    for kind in (kind for kind in kinds if kind and kind not in _SCALES):
        raise ShaderError(f"{entries.files[0]}: scale_type{n} takes {', '.join(_SCALES)}, not '{kind[:40]}'.")
    across, down = (
        (kind or "source", entries.number(f"scale{n}", f"scale_{axis}{n}", default=1))
        for kind, axis in zip(kinds, "xy", strict=True)
    )
    format = (
        "rgba32f"
        if entries.is_on(f"float_framebuffer{n}")
        else SRGB
        if entries.is_on(f"srgb_framebuffer{n}")
        else "rgba8"
    )
    return PresetPass(
        entries.file(f"shader{n}"),
        entries.sampling(f"filter_linear{n}", f"mipmap_input{n}", f"wrap_mode{n}"),
        (across, down) if any(kinds) else None,
        format,
        entries.text(f"alias{n}"),
        int(entries.number(f"frame_count_mod{n}")),
    )


def read_preset(text: str, path: Path) -> Preset:
    entries = _Entries(text, path)
    if not 1 <= (count := int(entries.number("shaders"))) <= limits.PASSES:
        raise ShaderError(f"{path}: 'shaders' takes a number from 1 to the limit, {limits.PASSES} passes.")
    preset = Preset([_pass(entries, n) for n in range(count)], entries.files)
    for name in filter(None, map(str.strip, entries.text("textures").split(";"))):
        entries.found.setdefault(f"{name}_linear", ("true", path))
        preset.textures[name] = (
            entries.file(name),
            entries.sampling(f"{name}_linear", f"{name}_mipmap", f"{name}_wrap_mode"),
        )
    preset.values = {
        k: float(number[0]) for k, (value, _) in entries.found.items() if (number := re.match(_NUMBER, value))
    }
    # A last pass with no scale draws on the screen, and so has no buffer to keep.
    if 0 <= (feedback := int(entries.number("feedback_pass", default=-1))) < count - (not preset.passes[-1].scales):
        preset.feedback = feedback
    return preset


def pragma_parameters(text: str, path: Path, values: dict[str, float]) -> list[Parameter]:
    """`values` are the preset's, which take the place of the defaults."""
    found = []
    for name, help, *numbers in _PRAGMA.findall(text):
        default, low, high = map(float, numbers)
        if not math.isfinite(low + high):
            raise ShaderError(f"{path}: the range of the parameter '{name}' is not finite.")
        found.append(
            with_default(Parameter(name, "float", 0, low, high, help.strip()), values.get(name, default), str(path))
        )
    return found
