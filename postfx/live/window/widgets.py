"""A row of the panel for each kind of parameter. All rows have one height, whatever they hold."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from slimgui import imgui

from ...chain.registry import as_text, typed_value
from ...graph.description import Description
from ...parameters.parameter import ANIMATED, Parameter, computed
from ...store.frame import Frame
from ..control.editor import Editor
from ..control.offers import offers
from ..faults import FAULTS

_LABEL = 0.31  # of the panel's width


def _draw_handles(shares: list[float]) -> None:
    """A bar along the bottom of each part of the last item, where it covers no digit."""
    (left, _), (right, bottom), style = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_style()
    gap, height = style.item_inner_spacing[0], round(imgui.get_frame_height() / 7)
    width, color = (right - left + gap) / len(shares) - gap, imgui.get_color_u32(imgui.Col.CHECK_MARK)
    for n, share in enumerate(shares):
        start = left + n * (width + gap)
        end = start + max(share * width, height)
        imgui.get_window_draw_list().add_rect_filled((start, bottom - height), (end, bottom), color)


def _slider(parameter: Parameter, value: Any) -> tuple[bool, Any]:
    parts, number = list(value) if isinstance(value, tuple) else [value or 0], int if parameter.kind == "int" else float
    suffix = number.__name__ + (str(len(parts)) if len(parts) > 1 else "")
    current = tuple(parts) if len(parts) > 1 else number(parts[0])
    if span := parameter.span:
        flags = imgui.SliderFlags.LOGARITHMIC if parameter.log else imgui.SliderFlags.NONE
        text = "%d" if number is int else "%.4f" if span[1] - span[0] < 0.5 else "%.3f"
        changed, value = getattr(imgui, f"slider_{suffix}")("##value", current, *map(number, span), text, flags)
        _draw_handles([parameter.share(part) for part in np.ravel(value)])
    else:
        changed, value = getattr(imgui, f"drag_{suffix}")("##value", current, 0.2 if number is int else 0.01)
    return changed, value


def _now(each: Description, parameter: Parameter, value: Any, frame: Frame | None) -> str:
    """An animated number's value in the frame that is showing."""
    with suppress(*FAULTS):  # the window already says what is wrong
        if frame:
            return ",".join(f"{part:.3g}" for part in np.ravel(computed(each.label, parameter, value, frame)))
    return ""


class Row:
    def __init__(self, editor: Editor, each: Description, name: str, frame: Frame | None) -> None:
        self._editor, self._each, self._frame = editor, each, frame
        self._parameter, self._value = each.parameters[name], getattr(each.each, name)

    def draw(self) -> None:
        parameter, style = self._parameter, imgui.get_style()
        start = imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text(parameter.name)
        if imgui.is_item_hovered(imgui.HoveredFlags.DELAY_NORMAL):
            imgui.set_tooltip(f"{parameter.name}: {parameter.help}".removesuffix(": "))
        imgui.same_line(start + _LABEL * imgui.get_window_width())
        button = imgui.get_frame_height()
        self._control(imgui.get_content_region_avail()[0] - button - style.item_spacing[0])
        imgui.open_popup_on_item_click("menu")
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail()[0] - button)
        if imgui.arrow_button("more", imgui.Dir.DOWN):
            imgui.open_popup("menu")
        if imgui.begin_popup("menu"):
            try:
                self._menu()
            finally:
                imgui.end_popup()

    def _set(self, value: Any, is_dragged: bool = False) -> None:
        self._editor.set(self._each.each, self._parameter.name, value, is_dragged)

    def _control(self, width: float) -> None:
        parameter, value = self._parameter, self._value
        imgui.set_next_item_width(width)
        if isinstance(value, Path):
            self._text_box(as_text(value))
        elif parameter.kind == "bool":
            if imgui.checkbox("##value", bool(value))[0]:
                self._set(not value)
        elif parameter.kind == "choice":
            changed, index = imgui.combo("##value", parameter.choices.index(value), list(parameter.choices))
            if changed:
                self._set(parameter.choices[index])
        elif parameter.kind in ANIMATED and callable(value):
            imgui.progress_bar(0, (0.3 * width, 0), _now(self._each, parameter, value, self._frame))
            imgui.same_line(spacing=0)
            imgui.set_next_item_width(0.7 * width)
            self._text_box(as_text(value))
        elif parameter.kind in ANIMATED and not (
            value is None and (parameter.size == 1 or parameter.minimum is not None)
        ):
            self._numbers()
        else:
            self._text_box(as_text(value))

    def _numbers(self) -> None:
        parameter, value = self._parameter, self._value
        if parameter.size > 1 and not isinstance(value, tuple):
            value = (value or 0.0,) * parameter.size
        if parameter.kind == "color":
            changed, value = getattr(imgui, f"color_edit{len(value)}")(
                "##value", value, imgui.ColorEditFlags.NO_OPTIONS
            )
        else:
            changed, value = _slider(parameter, value)
        if changed:  # what is typed may be out of range, and so may a slider's end, in single precision
            self._set(parameter.hold(value, self._each.label), is_dragged=True)

    def _text_box(self, shown: str, hint: str = "") -> bool:
        changed, text = imgui.input_text_with_hint("##text", hint, shown, imgui.InputTextFlags.ENTER_RETURNS_TRUE)
        if changed and text != shown:
            self._set(typed_value(self._parameter, text, self._each.label) if text else self._parameter.default)
        return changed

    def _menu(self) -> None:
        if imgui.selectable("Reset")[0]:
            self._editor.reset(self._each.each, self._parameter.name)
        if self._parameter.kind not in (*ANIMATED, "texture"):
            return
        if self._text_box("", "Type a value or a signal"):
            imgui.close_current_popup()
        for text in offers(self._parameter, self._frame):
            if imgui.selectable(text.partition(":")[0])[0]:
                self._set(text)
