"""The Dear ImGui panel, beside the picture: a toolbar, the passes, and where the time goes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import glfw
from slimgui import imgui
from slimgui.integrations.glfw import GlfwRenderer

from ...chain.chain import Chain, look
from ...errors import PostFXError
from ...graph.description import Description, describe
from ...graph.passes import Pass
from ..captions import FONT
from ..control.commands import Commands
from ..control.saving import Saver
from .picker import Picker
from .widgets import Row
from .window import Window

_WIDTH, _LETTER = 340, 18  # points
_FOOTER_LINES = 3
_FILE, _SHOW_FILE = "look.toml", "show.toml"
_MIXING = ("opacity", "blend", "mask")
_FIXED = imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE


class Panel:
    def __init__(self, window: Window, commands: Commands, saver: Saver) -> None:
        self.visible = False
        self.has_keyboard = False
        """Whether a field or a list is open."""
        self._window, self._commands = window, commands
        self._session, self._editor = commands.session, commands.editor
        self._saver, self._picker = saver, Picker()
        self._unfolded: set[tuple[int, str]] = set()
        """Each pass's id with a parameter that is not folded away."""
        self._file = _FILE
        self._confirmed: tuple[str, object] | None = None
        self._context = imgui.create_context()
        imgui.get_io().ini_filename = None
        imgui.get_io().fonts.add_font_from_memory_ttf(FONT.read_bytes(), _LETTER)
        self._backend = GlfwRenderer(window.handle, prev_key_callback=window.on_key, prev_char_callback=window.on_char)
        # Where window sizes are in pixels, as on Windows and X11, it falls to us to scale for HiDPI.
        self._scale = glfw.get_window_content_scale(window.handle)[0] / window.density
        style = imgui.get_style()
        style.window_border_size, style.frame_rounding, style.frame_padding = 0, 3, (4, 2)
        style.colors[imgui.Col.WINDOW_BG] = (0.09, 0.09, 0.11, 1)
        style.colors[imgui.Col.POPUP_BG] = (0.14, 0.14, 0.17, 1)
        for handle in (imgui.Col.SLIDER_GRAB, imgui.Col.SLIDER_GRAB_ACTIVE):  # a row draws its own, under the digits
            style.colors[handle] = (0, 0, 0, 0)
        style.scale_all_sizes(self._scale)
        style.font_scale_main = self._scale

    @property
    def has_mouse(self) -> bool:
        return self.visible and imgui.get_io().want_capture_mouse

    def toggle(self) -> None:
        self.visible, self.has_keyboard = not self.visible, False
        self._window.set_aside(round(_WIDTH * self._scale) if self.visible else 0)

    def draw(self) -> None:
        io = imgui.get_io()
        if not self.visible:
            io.clear_events_queue()  # or they would be played back when it opens
            return
        self._backend.new_frame()
        imgui.new_frame()
        imgui.set_next_window_pos((io.display_size[0] - self._window.aside, 0))
        imgui.set_next_window_size((self._window.aside, io.display_size[1]))
        imgui.begin("postfx", flags=_FIXED)
        with self._section("toolbar"):
            self._toolbar()
        footer = _FOOTER_LINES * imgui.get_text_line_height_with_spacing()
        imgui.begin_child("passes", (0, -footer), window_flags=imgui.WindowFlags.ALWAYS_VERTICAL_SCROLLBAR)
        self._passes(self._editor.chain)
        imgui.end_child()
        self._timings()
        imgui.end()
        has_list = imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)
        self.has_keyboard = has_list or imgui.is_any_item_active()
        # Only then, for it takes space and tab. It is what lets escape close a list.
        io.config_flags = imgui.ConfigFlags.NAV_ENABLE_KEYBOARD if has_list else imgui.ConfigFlags.NONE
        if not imgui.is_any_item_active():
            self._editor.end_gesture()
        imgui.render()
        self._backend.render(imgui.get_draw_data())

    @contextmanager
    def _section(self, name: str, indent: bool = False) -> Iterator[None]:
        """It has names of its own, and a mistake in it is said and changes nothing."""
        imgui.push_id(name)
        if indent:
            imgui.indent(8 * self._scale)
        try:
            yield
        except PostFXError as error:
            self._session.messages.complain(str(error))
        finally:
            if indent:
                imgui.unindent(8 * self._scale)
            imgui.pop_id()

    def _toolbar(self) -> None:
        button = (48 * self._scale, 0)
        imgui.set_next_item_width(-2 * (button[0] + imgui.get_style().item_spacing[0]))
        _, self._file = imgui.input_text("##file", self._file)
        imgui.same_line()
        loads = imgui.button("Load", button)
        imgui.same_line()
        saves = imgui.button("Save", button)
        imgui.set_next_item_width(-2 * (button[0] + imgui.get_style().item_spacing[0]))
        chosen = self._picker.draw(imgui.get_window_width() - 2 * imgui.get_style().window_padding[0])
        for label, action in (("Undo", self._commands.undo), ("Redo", self._commands.redo)):
            imgui.same_line()
            if imgui.button(label, button):
                action()
        if chosen:
            self._commands.add(chosen.name, chosen.settings)
        if loads:
            self._commands.replace(look(Path(self._file).expanduser()))
            self._session.messages.say(f"Loaded {self._file}")
        if saves:
            self._save(self._file, self._saver.save_chain)

    def _save(self, name: str, save: Callable[[Path], None]) -> None:
        path = Path(name).expanduser()
        if path.exists() and self._confirmed != (name, save):
            self._confirmed = name, save
            self._session.messages.say(f"{name} exists. Press again to replace it.")
            return
        save(path)
        self._confirmed = name, save
        self._session.messages.say(f"Saved {name}")

    def _timings(self) -> None:
        imgui.begin_child("timings", window_flags=imgui.WindowFlags.ALWAYS_VERTICAL_SCROLLBAR)
        imgui.align_text_to_frame_padding()
        imgui.text(f"{self._session.rate:.0f} frames a second")
        imgui.same_line(imgui.get_content_region_avail()[0] - (width := 84 * self._scale))
        with self._section("show"):
            if imgui.button("Save show", (width, 0)):
                self._save(_SHOW_FILE if self._file == _FILE else self._file, self._saver.save_show)
        for step, milliseconds in sorted((self._session.renderer.profile or {}).items(), key=lambda pair: -pair[1]):
            imgui.text_disabled(f"{milliseconds:.1f} ms  {step}")
        imgui.end_child()

    def _passes(self, chain: Chain) -> None:
        for index, each in enumerate(list(chain.passes)):
            with self._section(f"{id(each)} {sum(each is other for other in chain.passes[:index])}"):
                self._pass(chain, index, describe(each))

    def _pass(self, chain: Chain, index: int, each: Description) -> None:
        is_switched = "enabled" in each.declared.common and imgui.checkbox("##enabled", each.each.enabled)[0]
        if "enabled" not in each.declared.common:
            imgui.dummy((imgui.get_frame_height(),) * 2)
        to = index
        for label, direction, step in (("up", imgui.Dir.UP, -1), ("down", imgui.Dir.DOWN, 1)):
            imgui.same_line()
            to += step if imgui.arrow_button(label, direction) else 0
        imgui.same_line()
        is_removed = imgui.button("\N{MULTIPLICATION SIGN}", (imgui.get_frame_height(), 0))
        imgui.same_line()
        is_reset = imgui.button("Reset")
        imgui.same_line()
        if imgui.collapsing_header(each.label, flags=imgui.TreeNodeFlags.DEFAULT_OPEN)[0]:
            self._parameters(each)
        if is_switched:
            self._editor.set(each.each, "enabled", not each.each.enabled)
        if is_reset:
            self._editor.reset(each.each, *each.parameters)
        if is_removed:
            self._editor.remove(chain, index)
        elif to != index:
            self._editor.move(chain, index, to)

    def _parameters(self, each: Description) -> None:
        # One that has been in use stays, or it would vanish from under the pointer at its default.
        self._unfolded |= {(id(each.each), name) for name in each.changed()}
        folded = [
            name for name in _MIXING if name in each.declared.common and (id(each.each), name) not in self._unfolded
        ]
        for name, value in each.settings().items():
            if name in folded or (name == "enabled" and name in each.declared.common):
                continue
            with self._section(name):
                Row(self._editor, each, name, self._session.drawn).draw()
            if isinstance(value, Pass):
                with self._section(f"{name} pass", indent=True):
                    self._parameters(describe(value))
        if folded:
            imgui.align_text_to_frame_padding()
            imgui.push_style_color(imgui.Col.TEXT, (0.8, 0.82, 0.86, 0.85))
            if imgui.selectable(f"+ {', '.join(folded)}")[0]:
                self._unfolded |= {(id(each.each), name) for name in folded}
            imgui.pop_style_color()
        if isinstance(each.each, Chain):
            with self._section("passes", indent=True):
                self._passes(each.each)

    def close(self) -> None:
        self._backend.shutdown()
        imgui.destroy_context(self._context)
