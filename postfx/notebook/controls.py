"""A row of widgets for each kind of parameter."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..chain.registry import as_text, typed_value
from ..graph.description import Description
from ..parameters.parameter import ANIMATED, Parameter

Change = Callable[[Callable[[], None]], None]
"""Makes a change to the chain, and shows what comes of it."""

_STYLE = {"description_width": "7em"}


def _number(parameter: Parameter, value: float, **shared: Any) -> Any:
    is_whole = parameter.kind == "int"
    if not parameter.span:
        return (widgets.IntText if is_whole else widgets.FloatText)(value, **shared)
    low, high = min(parameter.span[0], value), max(parameter.span[1], value)
    if is_whole:
        return widgets.IntSlider(int(value), min=int(low), max=int(high), **shared)
    if parameter.log and low > 0:
        low, high = math.log10(low), math.log10(high)
        return widgets.FloatLogSlider(value, min=low, max=high, step=(high - low) / 200, **shared)
    step = 10 ** math.floor(math.log10((high - low) / 100 or 1))
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f".{max(-round(math.log10(step)), 0)}f", **shared
    )


def controls(each: Description, parameter: Parameter, change: Change) -> list[Any]:
    name, value = parameter.name, getattr(each.each, parameter.name)
    shared = {"description": name, "tooltip": parameter.help, "style": _STYLE}

    def sets(widget: Any, convert: Callable[[Any], Any] = lambda new: new) -> Any:
        widget.observe(lambda event: change(lambda: setattr(each.each, name, convert(event["new"]))), "value")
        return widget

    def with_part(index: int) -> Callable[[float], Any]:
        def convert(new: float) -> Any:
            parts = list(getattr(each.each, name))
            parts[index] = new
            return parameter.hold(parts, each.label)

        return convert

    def parts(first: int) -> list[Any]:
        letters = "rgba" if parameter.kind == "color" else "1234"
        return [
            sets(_number(parameter, value[n], **shared | {"description": f"{name} {letters[n]}"}), with_part(n))
            for n in range(first, len(value))
        ]

    if parameter.kind == "bool":
        return [sets(widgets.Checkbox(bool(value), **shared))]
    if parameter.kind == "choice":
        return [sets(widgets.Dropdown(options=parameter.choices, value=value, **shared))]
    if parameter.kind not in ANIMATED or callable(value) or value is None:
        box = widgets.Text(as_text(value), continuous_update=False, **shared)
        return [sets(box, lambda text: typed_value(parameter, text, each.label) if text else parameter.default)]
    if parameter.kind == "color" and min(value) >= 0 and max(value) <= 1:
        picker = widgets.ColorPicker(value=f"#{bytes(round(255 * part) for part in value[:3]).hex()}", **shared)
        return [
            sets(picker, lambda new: (*parameter.parse(new, each.label)[:3], *getattr(each.each, name)[3:])),
            *parts(3),
        ]
    if isinstance(value, tuple):
        return parts(0)
    return [sets(_number(parameter, value, **shared), lambda new: parameter.hold(new, each.label))]
