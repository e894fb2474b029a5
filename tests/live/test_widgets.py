"""Each kind of parameter's row, in a real Dear ImGui that is given clicks and keys."""

import inspect
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest
from slimgui import imgui

from postfx import Chain, Color, File, Font, Number, Pass, Ratio, Texture, Vector, param
from postfx.graph.description import describe
from postfx.live.control.editor import Editor
from postfx.live.window.widgets import Row
from postfx.parameters.parameter import Parameter, declared_parameters
from postfx.passes.curves import Points
from support import FONT


@dataclass
class OfEveryKind(Pass):
    float: Number = param(0.0, 0, 10, "")
    whole: int = param(0, 0, 10, "")
    switch: bool = param(False, "")
    vector: Vector = param((0.0, 0.0), 0, 1, "")
    color: Color = param((0.0, 0.0, 0.0), "")
    ratio: Ratio = param(None, "")
    array: Points = param((0.0, 0.0), "")
    choice: Literal["one", "two"] = param("one", "")
    text: str = param("", "")
    file: File = param(None, "")
    font: Font = param(None, "")
    texture: Texture = param(None, "")


class Panel:
    """One row, 400 points wide. Its control runs from 132 to 365."""

    def __init__(self, name):
        self.each, self.name = OfEveryKind(), name
        self.editor, self.io = Editor(Chain(self.each), lambda: None), imgui.get_io()
        self.io.ini_filename, self.io.display_size = None, (400, 300)
        self.io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES

    def frames(self):
        for _ in range(6):
            imgui.new_frame()
            imgui.set_next_window_pos((0, 0))
            imgui.set_next_window_size((400, 300))
            imgui.begin("row", flags=imgui.WindowFlags.NO_DECORATION)
            Row(self.editor, describe(self.each), self.name, None).draw()
            imgui.end()
            imgui.render()

    def click(self, x, y=16):
        self.io.add_mouse_pos_event(x, y)
        self.frames()
        for is_down in (True, False):
            self.io.add_mouse_button_event(0, is_down)
        self.frames()

    def press(self, *keys):
        for is_down in (True, False):
            for key in keys:
                self.io.add_key_event(key, is_down)
            self.frames()

    def type(self, text, x=200):
        self.click(x)
        self.press(imgui.Key.MOD_CTRL, imgui.Key.KEY_A)
        for letter in text:
            self.io.add_input_character(ord(letter))
        self.frames()
        self.press(imgui.Key.KEY_ENTER)


USES = {
    "float": (lambda panel: panel.click(248), pytest.approx(5, abs=0.3)),
    "whole": (lambda panel: panel.click(360), 10),
    "switch": (lambda panel: panel.click(140), True),
    "vector": (lambda panel: panel.click(363), (0, 1)),
    "color": (lambda panel: (panel.click(160), panel.type("51", 160)), pytest.approx((0.2, 0, 0))),
    "ratio": (lambda panel: panel.type("9:16"), 9 / 16),
    "array": (lambda panel: panel.type("0.25,0.5"), (0.25, 0.5)),
    "choice": (lambda panel: (panel.click(200), panel.click(200, 58)), "two"),
    "text": (lambda panel: panel.type("Hi, x=1"), "Hi, x=1"),
    "file": (lambda panel: panel.type(FONT), Path(FONT)),
    "font": (lambda panel: panel.type("DejaVu Sans"), "DejaVu Sans"),
    "texture": (lambda panel: panel.type("#ff0000"), (1, 0, 0, 1)),
}


def test_no_kind_is_left_out():
    every_kind = set(re.findall(r'^ +"(\w+)": ', inspect.getsource(Parameter.expects), re.MULTILINE))
    assert {declared_parameters(OfEveryKind)[name].kind for name in USES} == every_kind


@pytest.mark.parametrize("name", USES)
def test_its_control_sets_it_and_undo_takes_that_back(name):
    context, (use, expected) = imgui.create_context(), USES[name]
    try:
        use(panel := Panel(name))
    finally:
        imgui.destroy_context(context)
    assert getattr(panel.each, name) == expected
    panel.editor.undo()
    assert panel.each == OfEveryKind()
