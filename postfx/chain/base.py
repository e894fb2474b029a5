"""The kinds of pass: one that makes its own draws, one that is a shader function, and a group of others."""

import functools
import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, cast

from ..errors import ParameterError, PostFXError, ShaderError
from ..gl.canvas import active_canvas, current_canvas
from ..gl.samplers import as_texture
from ..gl.texture import RenderTexture
from . import openers
from .batch import Layout, Times
from .declaration import Mixing, declaration_of, unknown_parameter
from .frame import Frame, active_frame, current_frame
from .help import documented, signature_of
from .parameters import Parameter
from .plugins import snake_case
from .signal import evaluate

Window = tuple[float, float, float, float]
"""Left, bottom, right and top, in uv."""
WHOLE: Window = (0.0, 0.0, 1.0, 1.0)


class Drawing(Protocol):
    """What a pass may ask of the canvas that it is drawn on."""

    def placed(self, each: "Pass", name: str) -> Any: ...

    def previous_output(self, each: "Pass", src: RenderTexture) -> RenderTexture: ...

    def draw_within(self, each: "Pass", src: RenderTexture, dst: RenderTexture) -> None: ...


class _PassType(type):
    if not TYPE_CHECKING:  # an editor would show this in place of the parameters

        def __call__(cls, /, *args, **keywords):
            # A dataclass would answer a misspelt parameter with a bare TypeError.
            if keywords and (known := _keywords(cls)) is not None:
                for name in keywords.keys() - known:
                    raise unknown_parameter(snake_case(cls.__name__), name, known)
            return super().__call__(*args, **keywords)

        @property
        def __doc__(cls):
            return documented(cls)

        @__doc__.setter
        def __doc__(cls, text):
            vars(type)["__doc__"].__set__(cls, text)

    @property
    def __signature__(cls) -> inspect.Signature:
        return signature_of(cls)


@functools.cache
def _keywords(cls: Any) -> list[str] | None:
    accepted = signature_of(cls).parameters.values()
    return None if any(p.kind is p.VAR_KEYWORD for p in accepted) else [p.name for p in accepted]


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
    is_data = is_file and (parameter.name == "mask" or value == parameter.default)
    return frame.picture(value, srgb=False) if is_data else value


@dataclass(eq=False, kw_only=True)
class Pass(Mixing, metaclass=_PassType):
    """One step of a chain. Override `on_render_image` to make its draws."""

    keeps_history: ClassVar[bool] = False
    """Whether the picture depends on earlier frames. Set it to use `previous_output`."""
    run_up: ClassVar[int | None] = None
    """How many earlier frames matter, if there is a limit. It lets a film be split into segments."""

    def __call__(
        self, frame: Any, time: Times = 0.0, *, order: Literal["rgb", "bgr"] = "rgb", layout: Layout = "hwc"
    ) -> Any:
        """Applies this pass alone, as a `Chain` of it would."""
        return openers.call_alone(self, frame, time, order=order, layout=layout)

    def _repr_png_(self) -> bytes | None:
        return openers.picture_of(self)

    def makes_alpha(self) -> bool:
        """Whether an opaque frame can come out transparent, so that an output should have an alpha channel."""
        return False

    def hides(self, masked: bool) -> bool:
        """Whether it conceals someone or somewhere. It is `masked` if a mask limits it, or a chain that it is in."""
        return False

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        """The size of the result, for an input of this size. It is asked before the first frame."""
        return width, height

    def input_window(self, width: int, height: int) -> Window:
        """The part of the input that the result shows, as left, bottom, right and top in uv. Masks follow it."""
        return WHOLE

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        """Draws every pixel of `dst`, which has the `output_size` of `src`."""
        raise PostFXError(f"{type(self).__name__} must override on_render_image(self, src, dst).")

    def value(self, name: str) -> Any:
        """A parameter's value in the frame being drawn, even if it is a signal or a function of time."""
        declared = declaration_of(self)
        parameter, value = declared.parameter(name), getattr(self, name)
        if not (callable(value) or isinstance(value, Pass)):
            return value
        if (frame := active_frame()) is None:
            raise ParameterError(
                f"{declared.label}: '{name}' cannot change from frame to frame, because it is needed before the first."
            )
        canvas = cast(Drawing | None, active_canvas())
        if canvas and (placed := canvas.placed(self, name)) is not None:
            return placed
        return value if isinstance(value, Pass) else computed(declared.label, parameter, value, frame)

    def travelled(self, name: str) -> float:
        """The time multiplied by a speed parameter. In a live run, it does not leap when the speed is set."""
        frame, speed, key = current_frame(), type(self).value(self, name), (id(self), name)
        if not frame.is_live or callable(getattr(self, name)):
            return float(frame.time * speed)
        ((_, before, lead),) = frame.earlier(key) or [(self, speed, 0.0)]
        lead += frame.time * (before - speed)
        frame.remember(key, (self, speed, lead), 1)  # while it is held, no other pass can get its id
        return float(frame.time * speed + lead)

    def texture(self, name: str) -> RenderTexture:
        """A texture parameter's picture in the frame being drawn. Read it; do not draw into it."""
        canvas, parameter = current_canvas(), declaration_of(self).parameter(name)
        return as_texture(canvas, for_sampling(parameter, type(self).value(self, name), current_frame()))

    def previous_output(self, src: RenderTexture) -> RenderTexture:
        """What this pass drew for the last frame of this size: transparent black at first."""
        return cast(Drawing, current_canvas()).previous_output(self, src)

    def __setattr__(self, name: str, value: Any) -> None:
        declared = declaration_of(self)
        if parameter := declared.parameters.get(name):
            value = parameter.assigned(value, declared.label)
        elif declared.is_sealed and not (name.startswith("_") or hasattr(type(self), name)):
            raise unknown_parameter(declared.label, name, declared.parameters)
        super().__setattr__(name, value)


class Effect(Pass):
    """A pass that is a GLSL function, `effect()`, in a `.frag` file beside its module. Its parameters are uniforms."""

    def shader(self) -> str | Path:
        """The shader's file, or its text."""
        return _shader_beside(type(self))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        """Further uniforms for this frame: the place for work that depends on no pixel."""
        return {}

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        """Draws that must come before `effect()`; returns further uniforms. Overriding it starts a new group."""
        return {}

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        """Draws the effect alone, so that another pass can use it as one of its steps."""
        if type(self).on_render_image is not Effect.on_render_image:
            raise PostFXError(f"{type(self).__name__} is an Effect: override prepare() to draw before its shader.")
        cast(Drawing, current_canvas()).draw_within(self, src, dst)


class Junction(Effect):
    """An effect whose passes-as-textures are drawn over its own input, and not over the chain's."""


class Group(Pass):
    """A `Chain`, as far as drawing it goes."""

    def __init__(self, *passes: Pass, precision: str = "8bit", fuse: bool = True, **common: Any) -> None:
        super().__init__(**common)
        self.passes = list(passes)
        self.precision = precision
        self.fuse = fuse

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        cast(Drawing, current_canvas()).draw_within(self, src, dst)


@functools.cache
def _shader_beside(cls: type) -> Path:
    for base in cls.__mro__[: cls.__mro__.index(Effect)]:
        module = getattr(inspect.getmodule(base), "__file__", None)
        if module and (path := Path(module).with_suffix(".frag")).is_file():
            return path
    raise ShaderError(f"{cls.__name__} needs a .frag file named like its module and beside it, or a shader() method.")
