"""The Dear ImGui panel. Each widget is made from a parameter's declaration."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import glfw
from slimgui import imgui
from slimgui.integrations.glfw import GlfwRenderer

from ..chain.base import Pass
from ..chain.chain import Chain
from ..chain.parameters import Parameter
from ..chain.profile import Profile
from ..chain.registry import effects, new_pass
from ..errors import PostFXError
from .window import Window

_WIDTH = 380


def _slider(parameter: Parameter, value: Any) -> tuple[bool, Any]:
    name, parts = parameter.name, list(value) if isinstance(value, tuple) else [value or 0]
    low, high = parameter.slider or (parameter.minimum, parameter.maximum)
    suffix = ("int" if parameter.kind == "int" else "float") + (str(len(parts)) if len(parts) > 1 else "")
    number = int if parameter.kind == "int" else float
    current = tuple(parts) if len(parts) > 1 else number(parts[0])
    if low is None or high is None or high - low > 10**6:
        changed, value = getattr(imgui, f"drag_{suffix}")(name, current, 0.2 if number is int else 0.01)
    else:
        wide = imgui.SliderFlags.LOGARITHMIC if low >= 0 and high >= 50 else imgui.SliderFlags.NONE
        changed, value = getattr(imgui, f"slider_{suffix}")(name, current, number(low), number(high), flags=wide)
    return changed, value


def _held_in_range(parameter: Parameter, value: Any) -> Any:
    """ImGui works in single precision, so the end of a slider can lie just outside the range."""
    if parameter.minimum is None or parameter.maximum is None:
        return value
    if isinstance(value, tuple):
        return tuple(_held_in_range(parameter, part) for part in value)
    return min(max(value, parameter.minimum), parameter.maximum)


def _widget(parameter: Parameter, value: Any) -> tuple[bool, Any]:
    name = parameter.name
    if callable(value) or parameter.kind == "array" or hasattr(value, "shape"):
        imgui.text_disabled(f"{name}: {'animated' if callable(value) else 'an array'}")
        return False, value
    if parameter.kind == "bool":
        return imgui.checkbox(name, bool(value))
    if parameter.kind == "choice":
        changed, index = imgui.combo(name, parameter.choices.index(value), list(parameter.choices))
        return changed, parameter.choices[index]
    if parameter.kind in ("text", "file", "texture"):
        shown = ",".join(f"{part:.3g}" for part in value) if isinstance(value, tuple) else str(value or "")
        changed, text = imgui.input_text(name, shown, imgui.InputTextFlags.ENTER_RETURNS_TRUE)
        return changed, parameter.parse(text, name) if changed and text else parameter.default
    if parameter.size > 1:
        value = (
            Parameter(name, "vector", 0, size=parameter.size).check(value or 0, name)
            if not isinstance(value, tuple)
            else value
        )
    changed, value = (
        getattr(imgui, f"color_edit{len(value)}")(name, value)
        if parameter.kind == "color"
        else _slider(parameter, value)
    )
    return changed, _held_in_range(parameter, value)


class Panel:
    def __init__(self, window: Window, say: Callable[[str], None]) -> None:
        self.visible = False
        self._say = say
        self._file = "look.toml"
        self._confirmed: str | None = None
        self._context = imgui.create_context()
        imgui.get_io().ini_filename = None
        self._backend = GlfwRenderer(window.handle, prev_key_callback=window.on_key, prev_char_callback=window.on_char)
        # Where window sizes are in pixels, as on Windows and X11, it falls to us to scale for HiDPI.
        pixels = glfw.get_framebuffer_size(window.handle)[0] / glfw.get_window_size(window.handle)[0]
        self._scale = glfw.get_window_content_scale(window.handle)[0] / pixels
        imgui.get_style().scale_all_sizes(self._scale)
        imgui.get_style().font_scale_main = self._scale

    @property
    def has_keyboard(self) -> bool:
        return self.visible and imgui.get_io().want_text_input

    @property
    def has_mouse(self) -> bool:
        return self.visible and imgui.get_io().want_capture_mouse

    def draw(self, chain: Chain, rate: float, profile: Profile) -> bool:
        """Draws over the window. Returns whether the chain was changed."""
        if not self.visible:
            imgui.get_io().clear_events_queue()  # or they would be played back when it opens
            return False
        self._backend.new_frame()
        imgui.new_frame()
        imgui.set_next_window_pos((10, 10), imgui.Cond.ONCE)
        imgui.set_next_window_size_constraints((0, 0), (10**4, max(imgui.get_io().display_size[1] - 20, 50)))
        imgui.set_next_window_size((_WIDTH * self._scale, 0))
        imgui.begin("postfx")
        imgui.push_item_width(220 * self._scale)
        changed = self._toolbar(chain)
        imgui.text(f"{rate:8.1f} frames a second\n{profile}")
        for index, each in enumerate(list(chain.passes)):
            imgui.push_id(str(id(each)))
            changed |= self._pass(chain.passes, index, each)
            imgui.pop_id()
        imgui.pop_item_width()
        imgui.end()
        imgui.render()
        self._backend.render(imgui.get_draw_data())
        return changed

    def _toolbar(self, chain: Chain) -> bool:
        _, self._file = imgui.input_text("##file", self._file)
        imgui.same_line()
        if imgui.button("Save chain"):
            self._save(chain)
        added = False
        if imgui.begin_combo("##add", "Add a pass", imgui.ComboFlags.HEIGHT_LARGE):
            for name in effects():
                if imgui.selectable(name)[0]:
                    chain.passes.append(new_pass(name))
                    added = True
            imgui.end_combo()
        return added

    def _save(self, chain: Chain) -> None:
        if Path(self._file).exists() and self._confirmed != self._file:
            self._confirmed = self._file
            self._say(f"{self._file} exists. Press Save chain again to replace it.")
            return
        try:
            chain.save(self._file)
            self._confirmed = self._file
            self._say(f"Saved {self._file}")
        except PostFXError as error:
            self._say(str(error))

    def _pass(self, passes: list[Pass], index: int, each: Pass) -> bool:
        changed = False
        if each._is_common("enabled"):
            changed, each.enabled = imgui.checkbox("##enabled", each.enabled)
        for label, direction, to in (("up", imgui.Dir.UP, index - 1), ("down", imgui.Dir.DOWN, index + 1)):
            imgui.same_line()
            if imgui.arrow_button(label, direction) and 0 <= to < len(passes):
                passes.insert(to, passes.pop(index))
                changed = True
        imgui.same_line()
        if imgui.button("x"):
            del passes[index]
            changed = True
        imgui.same_line()
        if not imgui.collapsing_header(each._label(), flags=imgui.TreeNodeFlags.DEFAULT_OPEN)[0]:
            return changed
        for name, parameter in each._parameters().items():
            if name == "enabled" and each._is_common(name):
                continue
            try:
                edited, value = _widget(parameter, getattr(each, name))
                if edited:
                    setattr(each, name, value)
                    changed = True
            except PostFXError as error:
                self._say(str(error))
            if parameter.help and imgui.is_item_hovered(imgui.HoveredFlags.DELAY_NORMAL):
                imgui.set_tooltip(parameter.help)
        return changed

    def close(self) -> None:
        self._backend.shutdown()
        imgui.destroy_context(self._context)
