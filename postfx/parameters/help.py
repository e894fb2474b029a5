"""What `help()` and a notebook's `?` say of a class of pass."""

import inspect
from typing import Any, Literal

from ..errors import PostFXError
from .declaration import COMMON
from .parameter import Parameter, declared_parameters


def _parameters(cls: type) -> dict[str, Parameter]:
    try:
        return declared_parameters.__wrapped__(cls)  # not cached, since @dataclass asks before it has finished
    except (PostFXError, NameError):  # making one will say what is wrong
        return {}


def own_text(cls: type) -> str:
    """The docstring as it was written, here or in a base."""
    return inspect.cleandoc(next((text for base in cls.__mro__ if (text := vars(base).get("__doc__"))), ""))


def documented(cls: type) -> str | None:
    if not vars(cls).get("__doc__"):
        return None
    parameters = _parameters(cls).values()
    if cls.__module__.startswith(("postfx.graph.", "postfx.chain.")) and all(p.name in COMMON for p in parameters):
        return own_text(cls)
    lines = [f"{p.name}: {p.expects()}\n    {p.help}".rstrip() for p in parameters]
    return "\n".join([own_text(cls), "", "Parameters", "----------", *lines])


class _Named:
    """An annotation that reads as its alias does, and not as the long union behind it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name


def _annotation(parameter: Parameter, written: Any) -> Any:
    if not hasattr(written, "__metadata__"):
        return Literal[parameter.choices] if parameter.choices else written
    if parameter.may_change or parameter.may_be_number:
        return _Named("Words" if parameter.may_change else "Place")
    return _Named({"float": "Number", "array": "Points"}.get(parameter.kind, parameter.kind.capitalize()))


def signature_of(cls: Any) -> inspect.Signature:
    declared, written = _parameters(cls), list(inspect.signature(cls.__init__).parameters.values())[1:]
    return inspect.Signature(
        [
            p.replace(annotation=_annotation(declared[p.name], p.annotation)) if p.name in declared else p
            for p in written
        ]
    )
