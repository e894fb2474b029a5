"""The two kinds of pass: one that makes its own draws, and one that is a shader function."""

import functools
import inspect
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, cast

from ..errors import ParameterError, PostFXError, ShaderError, suggestion
from ..gl.declarations import declarations
from ..gl.material import require_effect
from ..gl.samplers import as_texture
from ..gl.source import Source, load
from ..gl.texture import RenderTexture
from ..gl.workspace import current_workspace
from .parameters import Number, Parameter, Texture, declared_parameters, param

Blend = Literal["normal", "add", "screen", "multiply", "overlay", "subtract", "difference", "lighten", "darken"]


class _PassType(type):
    def __call__(cls, /, *args: Any, **keywords: Any) -> Any:
        # A dataclass would answer a misspelt parameter with a bare TypeError.
        if keywords and (known := _keywords(cls)) is not None:
            for name in keywords.keys() - known:
                raise unknown_parameter(snake_case(cls.__name__), name, known)
        return super().__call__(*args, **keywords)


@functools.cache
def _keywords(cls: Any) -> list[str] | None:
    accepted = list(inspect.signature(cls.__init__).parameters.values())[1:]
    return None if any(p.kind is p.VAR_KEYWORD for p in accepted) else [p.name for p in accepted]


def unknown_parameter(owner: str, name: str, known: Any) -> ParameterError:
    return ParameterError(f"{owner} has no parameter '{name}'. {suggestion(name, known)}")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@dataclass(eq=False, kw_only=True)
class Pass(metaclass=_PassType):
    """One step of a chain. Override `on_render_image` to make its draws."""

    opacity: Number = param(1.0, 0, 1, "How much of the result shows over the pass's input.")
    blend: Blend = param("normal", "How the result is combined with the input.")
    enabled: bool = param(True, "A pass that is switched off costs nothing.")
    mask: Texture = param(None, "Limits the pass to where this is bright and opaque.")

    keeps_history: ClassVar[bool] = False
    """Whether the picture depends on earlier frames. Set it to use `previous_output`."""
    run_up: ClassVar[int | None] = None
    """How many earlier frames matter, if there is a limit. It lets a film be split into segments."""

    _chain_file = cast("Path | None", None)  # where it was loaded from, for hot reload

    def makes_alpha(self) -> bool:
        """Whether an opaque frame can come out transparent, so that an output should have an alpha channel."""
        return False

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        """Draws every pixel of `dst`, which is the size of `src`."""
        raise PostFXError(f"{type(self).__name__} must override on_render_image(self, src, dst).")

    def value(self, name: str) -> Any:
        """A parameter's value in the frame being drawn, even if it is a function of time."""
        if name not in self._parameters():
            raise unknown_parameter(self._label(), name, self._parameters())
        value = getattr(self, name)
        return self._parameters()[name].at(value, current_workspace().time, self._label()) if callable(value) else value

    def texture(self, name: str) -> RenderTexture:
        """A texture parameter's picture in the frame being drawn. Read it; do not draw into it."""
        return as_texture(current_workspace(), self.value(name))

    def previous_output(self, src: RenderTexture) -> RenderTexture:
        """What this pass drew for the last frame of this size: transparent black at first."""
        if not self._wants_output():
            raise PostFXError(f"Set `keeps_history = True` in {type(self).__name__} to use previous_output().")
        workspace = current_workspace()
        return workspace.history("output", src.width, src.height, workspace.float_format)[0]

    def __setattr__(self, name: str, value: Any) -> None:
        parameter = self._parameters().get(name)
        if not (parameter or name.startswith("_") or hasattr(type(self), name)) and self._is_sealed():
            raise unknown_parameter(self._label(), name, self._parameters())
        super().__setattr__(name, parameter.check(value, self._label()) if parameter else value)

    def _is_sealed(self) -> bool:
        """Whether a new attribute can only be a misspelt parameter. A user's class may keep what it likes."""
        return type(self).__module__.startswith(("postfx.passes.", "postfx.importers.", "postfx.chain.shader_pass"))

    def _parameters(self) -> dict[str, Parameter]:
        return declared_parameters(type(self))

    def _label(self) -> str:
        return snake_case(type(self).__name__)

    def _wants_output(self) -> bool:
        """Whether the chain must keep this pass's result for the next frame."""
        return self.keeps_history

    def _run_up(self) -> int | None:
        """How many earlier frames the picture depends on; None for all of them."""
        return self.run_up if self._wants_output() else 0

    def _assets(self) -> tuple[Path, ...]:
        """The files that are read while drawing."""
        return tuple(value for name in self._parameters() if isinstance(value := getattr(self, name), Path))

    def _files(self) -> tuple[Path, ...]:
        """Every file of the user's that the picture depends on."""
        return self._assets()

    def _is_common(self, name: str) -> bool:
        """Whether it is one of the four parameters above, and not a shader's own uniform of the same name."""
        return name in COMMON and self._parameters()[name].help == COMMON[name].help

    def _common(self, name: str) -> Any:
        return getattr(self, name) if self._is_common(name) else COMMON[name].default

    def _values(self, time: float) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._parameters()}
        for name, value in values.items():
            if callable(value):
                values[name] = self._parameters()[name].at(value, time, self._label())
        return values

    def _is_plain(self) -> bool:
        """Whether the result simply replaces the input."""
        return bool(self._common("opacity") == 1 and self._common("blend") == "normal" and self._common("mask") is None)


COMMON = declared_parameters(Pass)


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
        from .plan import Mode  # these two are built on this module
        from .steps import draw_within

        if type(self).on_render_image is not Effect.on_render_image:
            raise PostFXError(f"{type(self).__name__} is an Effect: override prepare() to draw before its shader.")
        draw_within([self], src, dst, Mode(clamp=False))

    def _source(self) -> Source:
        return _loaded(self.shader())

    def _wants_output(self) -> bool:
        return self.keeps_history or declarations(self._source()).calls_builtin("previous")


@functools.cache
def _shader_beside(cls: type) -> Path:
    for base in cls.__mro__[: cls.__mro__.index(Effect)]:
        module = getattr(inspect.getmodule(base), "__file__", None)
        if module and (path := Path(module).with_suffix(".frag")).is_file():
            return path
    raise ShaderError(f"{cls.__name__} needs a .frag file named like its module and beside it, or a shader() method.")


@functools.lru_cache(maxsize=256)
def _loaded(shader: str | Path) -> Source:
    return require_effect(load(shader))
