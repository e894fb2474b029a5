"""What is fixed about a pass once its class is written or its file is read."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from ..errors import ParameterError, suggestion
from ..gl.source import Source
from ..system.plugins import snake_case
from .parameter import Number, Parameter, Texture, common, declared_parameters, param

Blend = Literal["normal", "add", "screen", "multiply", "overlay", "subtract", "difference", "lighten", "darken"]

_KEY = "__declaration__"  # GLSL reserves names with two underscores, so no uniform can take it


@dataclass(eq=False, kw_only=True)
class BasePass:
    """The parameters that every pass has."""

    opacity: Number = common(param(1.0, 0, 1, "How much of the result shows over the pass's input."))
    blend: Blend = common(param("normal", "How the result is combined with the input."))
    enabled: bool = common(param(True, "A pass that is switched off costs nothing."))
    mask: Texture = common(param(None, "Limits the pass to where this is bright and opaque.", mask="covers"))

    _role: ClassVar[Literal["pass", "effect", "group", "tap", "python"]] = "pass"
    _join: ClassVar[Any] = None
    """A function that makes one pass of several of this kind that follow each other."""


COMMON = declared_parameters(BasePass)


@dataclass(frozen=True)
class Declaration:
    label: str
    parameters: dict[str, Parameter]
    is_sealed: bool = True
    """Whether a new attribute can only be a misspelt parameter. A user's class may keep what it likes."""
    path: Path | None = None
    """The shader or chain file that it was loaded from."""
    text: str | None = None
    """Or the shader that it was given as text."""
    files: tuple[Path, ...] = ()
    """Every file that was read to make it."""
    code: Source | None = None
    """Its `effect()`, if that came with it."""
    preroll: int | None = 0
    """The earlier frames that its own buffers and counters depend on; None for all of them."""
    reads_step: bool = False
    is_named: bool = False
    """Whether the user chose its label."""
    needs: frozenset[str] = frozenset()
    """The parameters that it reads, and that hold nothing of use until the user sets them."""
    stored: dict[str, Any] = field(default_factory=dict)
    """The passes and the mixing that a chain got from its file, as against those that it was given since."""

    @functools.cached_property
    def common(self) -> frozenset[str]:
        """Those of `COMMON` whose names a uniform has not taken over."""
        return frozenset(name for name in COMMON if self.parameters[name].is_common)

    @property
    def main(self) -> Parameter | None:
        """A subclass's own comes before the one that it inherits."""
        return next((each for each in reversed(self.parameters.values()) if each.is_main), None)

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters:
            raise unknown_parameter(self.label, name, self.parameters)
        return self.parameters[name]


def unknown_parameter(owner: str, name: str, known: Any) -> ParameterError:
    return ParameterError(f"{owner} has no parameter '{name}'. {suggestion(name, known)}")


def declaration_of(each: BasePass) -> Declaration:
    kind: type = type(each)
    found: Declaration = vars(each).get(_KEY) or _of_class(kind)
    return found


def declare(each: BasePass, declaration: Declaration) -> None:
    vars(each)[_KEY] = declaration


@functools.cache
def _of_class(cls: type) -> Declaration:
    is_ours = cls.__module__.startswith(("postfx.passes.", "postfx.importers."))
    return Declaration(snake_case(cls.__name__), declared_parameters(cls), is_ours)
