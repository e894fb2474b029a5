"""A parameter's one declaration, from which come its checks, its parsing, its slider and its reference entry."""

import dataclasses
import functools
import math
import numbers
import os
import re
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError, suggestion
from ..gl.arrays import as_frame
from .keyframes import Keyframes

Number = Annotated[float | Callable[[float], float], "float"]
Vector = Annotated[float | Sequence[float] | Callable[[float], Sequence[float]], "vector"]
Color = Annotated[str | Sequence[float] | Callable[[float], str | Sequence[float]], "color"]
File = Annotated[str | os.PathLike[str] | None, "file"]
Texture = Annotated[
    str | os.PathLike[str] | Sequence[float] | NDArray[Any] | Callable[[float], NDArray[Any]] | None, "texture"
]

ANIMATED = ("float", "int", "vector", "color")
_HEX = re.compile(r"#(?:[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_FLOAT32_MAX = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    """float, int, bool, vector, color, array, choice, text, file or texture."""
    default: Any
    minimum: float | None = None
    maximum: float | None = None
    help: str = ""
    size: int = 1
    """Components of a vector or colour."""
    choices: tuple[str, ...] = ()
    slider: tuple[float, float] | None = None
    """A suggested range, where there is no limit."""
    pads: bool = False
    """Whether a vector may be given short, as Unity's scripts give a Vector2 to a float4."""
    is_switch: bool = False
    """Whether a number also takes true and false, because Unity has no other way to declare one."""

    def check(self, value: Any, owner: str) -> Any:
        """The value in its normal form. A function of time is checked when it is called."""
        try:
            if isinstance(value, Keyframes) and self.kind in ANIMATED:
                return dataclasses.replace(value, keys=[(time, self._convert(key)) for time, key in value.keys])
            if callable(value) and not isinstance(value, Keyframes) and self.kind in (*ANIMATED, "texture", "array"):
                return value
            return None if value is None and self.default is None else self._convert(value)
        except (TypeError, ValueError, OverflowError) as error:
            raise self._refusal(value, owner, error) from None

    def at(self, function: Callable[[float], Any], time: float, owner: str) -> Any:
        value = function(time)
        if self.kind == "int" and isinstance(value, (float, np.floating)) and math.isfinite(value):
            value = round(float(value))
        return self.check(value, f"{owner} at {time:g} s")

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
        if self.minimum is not None and self.maximum is not None:
            span = f" from {self.minimum:.10g} to {self.maximum:.10g}"
        return {
            "float": f"a number{span}",
            "int": f"a whole number{span}",
            "bool": "true or false",
            "vector": f"{self.size} numbers{span}",
            "color": f"a colour, as #rrggbb or r,g,b{span}",
            "array": "a sequence of numbers",
            "choice": f"one of {', '.join(self.choices)}",
            "text": "text",
            "file": "the path of a file",
            "texture": "an array, a colour, or the path of a picture or video",
        }[self.kind]

    def _refusal(self, value: Any, owner: str, error: Exception) -> ParameterError:
        if isinstance(error, (ParameterError, _Missing)) or (isinstance(value, np.ndarray) and str(error)):
            return ParameterError(f"{owner}: '{self.name}': {error}")
        shown = "those keyframes" if isinstance(value, Keyframes) else repr(value)[:80]
        return ParameterError(f"{owner}: '{self.name}' takes {self.expects()}, not {shown}.")

    def _convert(self, value: Any) -> Any:
        match self.kind:
            case "float" | "int" if isinstance(value, bool) and self.is_switch:
                return int(value)
            case "float":
                return self._number(value)
            case "int" if self._number(value).is_integer():
                return int(value)
            case "bool" if isinstance(value, (bool, np.bool_)) or (isinstance(value, int) and value in (0, 1)):
                return bool(value)
            case "vector" | "color":
                return self._components(value, self.size)
            case "array" if not isinstance(value, str) and np.isfinite(array := np.asarray(value, float)).all():
                return tuple(array.ravel().tolist())
            case "choice" if isinstance(value, str):
                if found := next((choice for choice in self.choices if choice.lower() == value.lower()), None):
                    return found
                raise ParameterError(f"there is no '{value}'. {suggestion(value, self.choices)}")
            case "text" if isinstance(value, str):
                return value
            case "file":
                return _existing(value)
            case "texture":
                return self._texture(value)
        raise ValueError

    def _number(self, value: Any) -> float:
        if not isinstance(value, numbers.Real) or isinstance(value, bool):
            raise TypeError
        low = -_FLOAT32_MAX if self.minimum is None else self.minimum
        high = _FLOAT32_MAX if self.maximum is None else self.maximum
        if not low <= float(value) <= high:
            raise ValueError
        return float(value)

    def _components(self, value: Any, size: int) -> tuple[float, ...]:
        if isinstance(value, str):
            if not _HEX.fullmatch(value.strip()):
                raise ValueError
            value = [byte / 255 for byte in bytes.fromhex(value.strip()[1:])]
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
        if isinstance(value, np.ndarray):
            value = value.astype(np.float32) if value.dtype in (bool, np.float64) else value
            if value.ndim != 4:  # a volume, for a sampler3D
                as_frame(value, "the array")
            return value
        if isinstance(value, (tuple, list)) or (isinstance(value, str) and _HEX.fullmatch(value)):
            return self._components(value, 4)
        return _existing(value)


class _Missing(ValueError):
    pass


def _existing(value: Any) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(value)))
    if not os.path.isfile(path):
        raise _Missing(f"there is no file {path}.")
    return path


def param(default: Any, /, *details: Any) -> Any:
    """A dataclass field that is a parameter: `param(default, minimum, maximum, help)` or `param(default, help)`."""
    if len(details) not in (1, 3):
        raise TypeError("Write param(default, minimum, maximum, help) or param(default, help).")
    return dataclasses.field(default=default, metadata={"postfx": (None, None, *details)[-3:]})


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
    minimum, maximum, help = field.metadata["postfx"]
    choices: tuple[str, ...] = ()
    if typing.get_origin(hint) is Annotated:
        kind = hint.__metadata__[0]
    elif typing.get_origin(hint) is Literal:
        kind, choices = "choice", typing.get_args(hint)
    else:
        kinds = {float: "float", int: "int", bool: "bool", str: "text", tuple: "vector"}
        if (kind := kinds.get(typing.get_origin(hint) or hint)) is None:
            raise ParameterError(f"The parameter '{field.name}' has a type, {hint}, that postfx does not know.")
    size = 1
    if kind in ("vector", "color"):
        size = len(field.default) // 2 if isinstance(field.default, str) else len(typing.cast(Any, field.default))
    if kind == "color" and minimum is None:
        minimum, maximum = 0, 1
    parameter = Parameter(field.name, kind, field.default, minimum, maximum, help, size, choices)
    return dataclasses.replace(parameter, default=parameter.check(field.default, "The default"))
