"""A parameter's one declaration, from which come its checks, its parsing, its slider and its reference entry."""

import dataclasses
import functools
import math
import numbers
import os
import re
import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError, suggestion
from ..files.addresses import is_live_address
from ..files.paths import existing, picture_or_folder
from ..gl.arrays import as_texture, channels_last
from ..gl.foreign import as_numpy, is_array_like
from ..signals.keyframes import Keyframes
from ..signals.live_source import LiveSource
from ..signals.per_frame import PerFrame
from ..signals.text import parse_signal, spelling
from ..store.frame import Frame
from ..store.signal import Signal, evaluate


def names_a_family(font: str, folder: Path = Path()) -> bool:
    return not (re.search(r"[/\\]|\.(tt[fc]|ot[fc]|woff2?)$", font, re.IGNORECASE) or os.path.isfile(folder / font))


def _hex_color(text: str) -> str | None:
    """From #rrggbb, #rrggbbaa or a CSS name."""
    text = text.strip().lower()
    if not text.isalpha():
        return text if _HEX.fullmatch(text) else None
    from PIL import ImageColor  # only here, since arrays need no Pillow

    if text == "transparent":
        return "#00000000"
    return f"#{bytes(ImageColor.getrgb(text)).hex()}" if text in ImageColor.colormap else None


def names_a_color(text: str, folder: Path = Path()) -> bool:
    """A file that exists is a file, even if it is called `white`."""
    return _hex_color(text) is not None and not os.path.isfile(folder / text)


class Drawable(Protocol):
    def on_render_image(self, src: Any, dst: Any) -> None: ...


Number = Annotated[float | Callable[[float], float] | Signal | Sequence[float] | NDArray[Any], "float"]
Vector = Annotated[float | Sequence[float] | Callable[[float], Sequence[float]] | Signal, "vector"]
Color = Annotated[str | Sequence[float] | Callable[[float], str | Sequence[float]] | Signal, "color"]
Words = Annotated[str | Callable[[float], str] | Signal, "text", "may change"]
Place = Annotated[float | Sequence[float] | Callable[[float], Any] | Signal | None, "vector", "or a number"]
Ratio = Annotated[float | str | Sequence[float] | None, "ratio"]
File = Annotated[str | os.PathLike[str] | None, "file"]
Font = Annotated[str | os.PathLike[str] | None, "font"]
Texture = Annotated[
    str | os.PathLike[str] | Sequence[float] | NDArray[Any] | Callable[[float], Any] | Signal | Drawable | None,
    "texture",
]

ANIMATED = ("float", "int", "vector", "color")
_WORDS = ("text", "file", "font", "choice")
_HEX = re.compile(r"#(?:[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_FLOAT32_MAX = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    """float, int, bool, vector, color, ratio, array, choice, text, file, font or texture."""
    default: Any
    minimum: float | None = None
    maximum: float | None = None
    help: str = ""
    size: int = 1
    """Components of a vector or colour."""
    choices: tuple[str, ...] = ()
    slider: tuple[float, float] | None = None
    """The useful range, if that is not the legal one."""
    log: bool = False
    """Whether equal ratios take equal lengths of the slider."""
    pads: bool = False
    """Whether a vector may be given short, as Unity's scripts give a Vector2 to a float4."""
    is_switch: bool = False
    """Whether a number also takes true and false, because Unity has no other way to declare one."""
    in_pixels: bool = False
    """Whether it is a length that must shrink when a live run draws smaller."""
    mask: Literal["covers", "keeps"] | None = None
    """For a texture that is a mask: whether it marks where the pass does its work, or what the pass leaves in view."""
    is_point: bool = False
    """Whether it is a place on the picture, in uv."""
    is_picked: bool = False
    """For a colour: whether it is one of the picture's, to be chosen with a tap."""
    is_common: bool = False
    """Whether it is one that every pass has, and not a uniform that has taken the name."""
    is_main: bool = False
    """Whether a first value with no name is for it, as in `blur:4`."""
    may_be_number: bool = False
    """For a vector: whether one number means something of its own, and is not the same number twice."""
    may_be_person: bool = False
    """Whether it also takes a picture of a person, or a folder of such pictures."""
    may_change: bool = False
    """For text: whether it may be a function of time."""
    starts_at: str = ""
    """For a texture: the parameter that holds the time at which a video begins to play."""

    @property
    def span(self) -> tuple[float, float] | None:
        """What a slider covers; None if there is no useful one."""
        low, high = self.slider or (self.minimum, self.maximum)
        return None if low is None or high is None or high - low > 10**6 else (low, high)

    def share(self, value: float) -> float:
        """How far along its slider a value lies, from 0 to 1."""
        low, high = self.span or (0, 1)
        value = min(max(value, low), high)
        if self.log and low > 0:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low) if high > low else 0.0

    def scaled(self, value: Any, scale: float) -> Any:
        """For a picture that is drawn at that share of its size."""
        if scale == 1 or not (self.in_pixels and value):
            return value
        if isinstance(value, tuple):
            return tuple(part * scale for part in value)
        return max(round(value * scale), 1) if self.kind == "int" else value * scale

    def check(self, value: Any, owner: str) -> Any:
        """The value in its normal form. What a function or a signal gives is checked by `hold`."""
        try:
            if self.spells_signal(value):
                value = parse_signal(value)
            if hasattr(value, "on_render_image"):
                return self._pass(value)
            if callable(value):
                return self._source(value)
            return None if value is None and self.default is None else self._convert(value)
        except (TypeError, ValueError, OverflowError) as error:
            raise self._refusal(value, owner, error) from None

    def assigned(self, value: Any, owner: str) -> Any:
        """`check`, for what a program sets. That may be a tensor, or hold a value for each frame of a batch."""
        if self.kind not in ANIMATED:
            return self.check(value, owner)
        if is_array_like(value):
            value = as_numpy(value, f"{owner}: '{self.name}'").tolist()
        is_sequence = isinstance(value, (list, tuple)) and len(value) > 0
        if is_sequence and (self.kind in ("float", "int") or isinstance(value[0], (list, tuple, np.ndarray))):
            rows = (as_numpy(each, owner).tolist() if is_array_like(each) else each for each in value)
            return PerFrame(tuple(self.check(row, owner) for row in rows), f"{owner}: '{self.name}'")
        return self.check(value, owner)

    def spells_signal(self, value: Any, folder: Path = Path()) -> bool:
        """A file that exists is a file, whatever its name."""
        if not isinstance(value, str) or not value.lstrip().startswith("@") or self.kind in _WORDS:
            return False
        return self.kind != "texture" or not os.path.isfile(folder / value)

    def hold(self, value: Any, owner: str) -> Any:
        """A computed value in its normal form, brought into range. NaN gives the default."""
        if self.kind == "text":
            return str(value)
        if is_array_like(value):
            value = as_numpy(value, f"{owner}: '{self.name}'")
        if self.kind == "array" or isinstance(value, (numbers.Real, np.bool_, tuple, list, np.ndarray)):
            with suppress(TypeError, ValueError, OverflowError):  # then `check` names the fault
                value = self._in_range(value)
        return self.check(value, owner)

    def _in_range(self, value: Any) -> Any:
        if self.kind == "texture" and np.ndim(value) > 1:
            return value
        parts = np.asarray(value, float)
        if np.isnan(parts).any() and self.default is not None:
            return self.default
        parts = np.clip(np.where(np.isnan(parts), 0, parts), *self._limits())
        if self.kind == "texture" and not parts.ndim:
            return (float(parts),) * 3
        return (parts.round() if self.kind == "int" else parts).tolist()

    def _limits(self) -> tuple[float, float]:
        low = -_FLOAT32_MAX if self.minimum is None else self.minimum
        return low, _FLOAT32_MAX if self.maximum is None else self.maximum

    def _pass(self, value: Any) -> Any:
        if self.kind != "texture":
            raise TypeError
        if isinstance(value, type):
            raise ParameterError(f"{value.__name__} is a class. Write {value.__name__}().")
        return value

    def _source(self, value: Any) -> Any:
        if self.may_change and not isinstance(value, Keyframes):
            return value
        if self.kind not in (*ANIMATED, "texture", "array"):
            hint = " To switch a pass over time, use 'opacity'." if self.name == "enabled" else ""
            raise ParameterError(f"it takes {self.expects()}, and cannot change from frame to frame.{hint}")
        used = value.as_point if self.is_point and isinstance(value, Signal) else value
        if isinstance(used, Signal) and used.kind in ("mask", "shape", "table") and self.kind != "texture":
            kind = "texture" if value.kind == "table" else "mask"
            raise ParameterError(f"it takes {self.expects()}, and {spelling(value) or value} is a {kind}.")
        if isinstance(value, Keyframes):
            convert = self._convert if self.kind in ANIMATED else self._number
            return dataclasses.replace(value, keys=[(time, convert(key), *ease) for time, key, *ease in value.keys])
        return value

    def parse(self, text: str, owner: str) -> Any:
        """The value that a piece of a command line spells."""
        value: Any = text
        if self.kind == "bool" or (self.is_switch and text.strip().lower() in _TRUTH):
            value = _TRUTH.get(text.strip().lower(), text)
        elif self.kind in (*ANIMATED, "array") or (self.kind == "texture" and not os.path.exists(text)):
            try:
                parts = [float(part) for part in text.split(",")]
                value = parts[0] if len(parts) == 1 else tuple(parts)
            except ValueError:
                pass
        return self.check(value, owner)

    def expects(self) -> str:
        span = ""
        if self.minimum is not None:
            span = f" from {self.minimum:.10g}" + ("" if self.maximum is None else f" to {self.maximum:.10g}")
        return (
            "a picture of a person, or " * (self.may_be_person and self.kind != "file")
            + {
                "float": f"a number{span}",
                "int": f"a whole number{span}",
                "bool": "true or false",
                "vector": f"{'a number, or ' * self.may_be_number}{self.size} numbers{span}",
                "color": f"a colour, as a name such as white, #rrggbb or r,g,b{span}",
                "ratio": "a shape, such as 9:16 or 2.39",
                "array": "a sequence of numbers",
                "choice": f"one of {', '.join(self.choices)}",
                "text": "text",
                "file": "the path of a file",
                "font": "a family's name, or the path of a font",
                "texture": "an array, a colour, a mask, a pass, or the path of a picture or video",
            }[self.kind]
        )

    def _refusal(self, value: Any, owner: str, error: Exception) -> ParameterError:
        if isinstance(error, ParameterError) or (isinstance(value, np.ndarray) and str(error)):
            return ParameterError(f"{owner}: '{self.name}': {error}")
        shown = "those keyframes" if isinstance(value, Keyframes) else repr(value)[:80]
        return ParameterError(f"{owner}: '{self.name}' takes {self.expects()}, not {shown}.")

    @property
    def takes_files(self) -> bool:
        return self.kind in ("file", "font", "texture") or self.may_be_person

    def names_a_person(self, value: Any, folder: Path = Path()) -> bool:
        """Anything that looks like a path does, and so does a plain word that is a file or a folder."""
        if not (self.may_be_person and isinstance(value, (str, os.PathLike))):
            return False
        if isinstance(value, str) and value.lower() in self.choices:
            return False
        return bool(not isinstance(value, str) or re.search(r"[/\\]|\.\D", value) or os.path.exists(folder / value))

    def _convert(self, value: Any) -> Any:
        if self.names_a_person(value):
            return picture_or_folder(value)
        match self.kind:
            case "float" | "int" if isinstance(value, bool) and self.is_switch:
                return int(value)
            case "float":
                return self._number(value)
            case "int" if self._number(value).is_integer():
                return int(value)
            case "bool" if isinstance(value, (bool, np.bool_)) or (isinstance(value, int) and value in (0, 1)):
                return bool(value)
            case "vector" if self.may_be_number and isinstance(value, numbers.Real):
                return self._number(value)
            case "vector" | "color":
                return self._components(value, self.size)
            case "ratio":
                return self._ratio(value)
            case "array" if not isinstance(value, str) and np.isfinite(array := np.asarray(value, float)).all():
                return tuple(array.ravel().tolist())
            case "choice" if isinstance(value, str):
                if found := next((choice for choice in self.choices if choice.lower() == value.lower()), None):
                    return found
                raise ParameterError(f"there is no '{value}'. {suggestion(value, self.choices)}")
            case "text" if isinstance(value, str):
                return value
            case "font" if isinstance(value, str) and names_a_family(value):
                return value
            case "file" | "font":
                return existing(value)
            case "texture":
                return self._texture(value)
        raise ValueError

    def _number(self, value: Any) -> float:
        if not isinstance(value, numbers.Real) or isinstance(value, bool):
            raise TypeError
        low, high = self._limits()
        if not low <= float(value) <= high:
            raise ValueError
        return float(value)

    def _ratio(self, value: Any) -> float:
        parts = [float(part) for part in re.split("[:/x]", value)] if isinstance(value, str) else np.ravel(value)
        across, down = map(self._number, (*parts, 1) if len(parts) == 1 else parts)
        if across <= 0 or down <= 0:
            raise ValueError
        return self._number(across / down)

    def _components(self, value: Any, size: int) -> tuple[float, ...]:
        if isinstance(value, str):
            if (digits := _hex_color(value)) is None:
                raise ValueError
            value = [byte / 255 for byte in bytes.fromhex(digits[1:])]
            value = [*value, 1.0] if size == 4 and len(value) == 3 else value
        elif isinstance(value, numbers.Real):
            value = [value] * (3 if self.kind == "color" else size)
        parts = [self._number(part) for part in value]
        if self.kind != "vector" and size == 4 and len(parts) == 3:
            parts.append(1.0)
        if self.pads and self.kind == "vector":
            parts += [0.0] * (size - len(parts))
        if len(parts) != size:
            raise ValueError
        return tuple(parts)

    def _texture(self, value: Any) -> Any:
        if is_array_like(value):
            value = channels_last(value, "the array")
            value = value.astype(np.float32) if value.dtype in (bool, np.float64) else value
            if value.ndim != 4:  # which is a volume
                as_texture(value, "the array")
            return value
        if isinstance(value, (tuple, list)) or (isinstance(value, str) and names_a_color(value)):
            return self._components(value, 4)
        return (
            LiveSource(value)
            if isinstance(value, str) and is_live_address(value)
            else existing(value, may_be_many=True)
        )


def param(
    default: Any,
    /,
    *details: Any,
    slider: tuple[float, float] | None = None,
    log: bool = False,
    pixels: bool = False,
    main: bool = False,
    point: bool = False,
    mask: Literal["covers", "keeps"] | None = None,
    person: bool = False,
    picked: bool = False,
) -> Any:
    """A dataclass field that is a parameter: `param(default, minimum, maximum, help)` or `param(default, help)`.

    `slider` is the useful range, which the panel spans; with `log`, logarithmically. A number that is in `pixels`
    shrinks with the picture when a live run draws smaller. The `main` parameter needs no name in `-e`. A `point` is a
    place in uv. A `mask` says where the pass "covers" the picture, or what it "keeps" in view. With `person`
    it also takes a picture of one, or a folder of such pictures. A colour that is `picked` is one of the picture's.
    """
    if len(details) not in (1, 3):
        raise TypeError("Write param(default, minimum, maximum, help) or param(default, help).")
    minimum, maximum, help = (None, None, *details)[-3:]
    facts = {"minimum": minimum, "maximum": maximum, "help": help, "slider": slider, "log": log, "is_picked": picked}
    facts |= {"in_pixels": pixels, "is_main": main, "is_point": point, "mask": mask, "may_be_person": person}
    return dataclasses.field(default=default, metadata={"postfx": facts})


def common(field: Any) -> Any:
    """Marks a `param` as one that every pass has."""
    return dataclasses.field(default=field.default, metadata={"postfx": field.metadata["postfx"] | {"is_common": True}})


@functools.cache
def declared_parameters(cls: type) -> dict[str, Parameter]:
    """The `param` fields of a class, its own before those that every pass has."""
    if any(isinstance(value, dataclasses.Field) for base in cls.__mro__ for value in vars(base).values()):
        raise ParameterError(f"{cls.__name__} declares parameters, so it needs @dataclass above it.")
    found = {}
    for field in sorted(dataclasses.fields(cls), key=lambda field: bool(field.kw_only)):
        if "postfx" in field.metadata:
            hint = typing.get_type_hints(cls, include_extras=True)[field.name] if isinstance(field.type, str) else None
            found[field.name] = _from_field(field, hint or field.type)
    return found


def _from_field(field: dataclasses.Field[Any], hint: Any) -> Parameter:
    facts = dict(field.metadata["postfx"])
    choices: tuple[str, ...] = ()
    if typing.get_origin(hint) is Annotated:
        kind, facts["may_change"] = hint.__metadata__[0], "may change" in hint.__metadata__
        facts["may_be_number"] = "or a number" in hint.__metadata__
    elif facts["may_be_person"] and typing.get_origin(typing.get_args(hint)[0]) is Literal:
        kind, choices = "choice", typing.get_args(typing.get_args(hint)[0])
    elif typing.get_origin(hint) is Literal:
        kind, choices = "choice", typing.get_args(hint)
    else:
        kinds = {float: "float", int: "int", bool: "bool", str: "text", tuple: "vector"}
        if (kind := kinds.get(typing.get_origin(hint) or hint)) is None:
            raise ParameterError(f"The parameter '{field.name}' has a type, {hint}, that postfx does not know.")
    size = 1
    if kind in ("vector", "color") and field.default is None:
        size = 2 if kind == "vector" else 3
    elif kind in ("vector", "color"):
        size = len(field.default) // 2 if isinstance(field.default, str) else len(typing.cast(Any, field.default))
    if kind == "color" and facts["minimum"] is None:
        facts |= {"minimum": 0, "maximum": 1}
    parameter = Parameter(field.name, kind, field.default, size=size, choices=choices, **facts)
    return dataclasses.replace(parameter, default=parameter.check(field.default, "The default"))


def computed(label: str, parameter: Parameter, source: Any, frame: Frame) -> Any:
    """What a signal or a function of time gives a parameter in this frame."""
    return frame.once(
        (id(source), id(parameter)),
        lambda: parameter.hold(evaluate(source, frame), f"{label} at {frame.time:g} s"),
        (source, parameter),
    )


def for_sampling(parameter: Parameter, value: Any, frame: Frame) -> Any:
    """Reads a mask's file, or one that came with a shader: no colour profile may change their numbers."""
    is_file = parameter.kind == "texture" and isinstance(value, Path)
    return frame.picture(value, srgb=False) if is_file and (parameter.mask or value == parameter.default) else value
