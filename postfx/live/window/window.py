"""The GLFW window: its events, and drawing a texture and a message into it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import glfw

from ...errors import DriverError
from ...gl.binding import current_binding
from ...gl.drivers import create_window, has_display
from ...gl.monitors import monitor_number, monitors
from ...gl.screen import Screen
from ...graph.draw import RenderTexture
from ...graph.material import Material, draw_material
from ..captions import caption
from ..outputs.letterbox import letterbox, present

_CAPTION = Material(
    """uniform sampler2D text;
    in vec2 uv;
    out vec4 result;
    void main() { result = texture(text, uv); }""",
    blend="alpha",
)
_METER = Material(Path(__file__).with_name("meter.frag"), blend="alpha")
_NAMED_KEYS = {glfw.KEY_ESCAPE: "escape", glfw.KEY_TAB: "tab", glfw.KEY_F11: "f11"}


class Window:
    """Its context is current from when it opens until it closes."""

    def __init__(self, size: tuple[int, int], monitor: int | str | None = None, is_mirrored: bool = False) -> None:
        """`monitor` is the one for full screen; by default, that on which the window lies."""
        if not has_display():
            raise DriverError("There is no display to open a window on. Pass --no-window, with --record or --output.")
        self._monitor = None if monitor is None else monitor_number(monitor)
        self._is_mirrored = is_mirrored
        self._host = current_binding()
        self.handle: Any = create_window(*size, "postfx (press p for the panel, ? for the keys)", visible=True)
        if self._host:
            self._host.unbind()
        glfw.make_context_current(self.handle)
        self._on_wayland = glfw.get_platform() == glfw.PLATFORM_WAYLAND
        # Wayland never tears, and sends a hidden window no refresh: waiting for one would stop a recording or a call.
        glfw.swap_interval(0 if self._on_wayland else 1)
        self.needs_drawing = True
        self.dropped: list[Path] = []
        self._keys: list[str] = []
        self._aside = self._widened = 0
        self._windowed: tuple[int, ...] | None = None
        self._box = (0, 0, 1, 1)
        glfw.set_key_callback(self.handle, self.on_key)
        glfw.set_char_callback(self.handle, self.on_char)
        glfw.set_drop_callback(self.handle, lambda _, names: self.dropped.extend(map(Path, names)))
        glfw.set_window_refresh_callback(self.handle, self._on_change)
        glfw.set_framebuffer_size_callback(self.handle, self._on_change)

    def _on_change(self, *_: object) -> None:
        self.needs_drawing = True

    def on_key(self, _: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS and key in _NAMED_KEYS:
            self._keys.append(_NAMED_KEYS[key])
        elif action != glfw.RELEASE and modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER) and key >= 0:
            # By name where the layout is Latin, so that Z is where it is printed; and otherwise by place.
            name = glfw.get_key_name(key, scancode) or ""
            letter = name.lower() if name.isascii() else chr(key).lower()
            if letter in ("z", "y"):
                self._keys.append("redo" if letter == "y" or modifiers & glfw.MOD_SHIFT else "undo")

    def on_char(self, _: Any, character: int) -> None:
        """Characters, not key codes, so that `?` is `?` on every layout."""
        self._keys.append(chr(character).lower())

    def poll(self) -> list[str]:
        glfw.poll_events()
        keys, self._keys = self._keys, []
        return [*keys, "close"] if glfw.window_should_close(self.handle) else keys

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """For another thread, during `released`."""
        glfw.make_context_current(self.handle)
        try:
            yield
        finally:
            glfw.make_context_current(None)

    @contextmanager
    def released(self) -> Iterator[None]:
        glfw.make_context_current(None)
        try:
            yield
        finally:
            glfw.make_context_current(self.handle)

    @property
    def density(self) -> float:
        """Pixels to a point."""
        return float(glfw.get_framebuffer_size(self.handle)[0] / max(glfw.get_window_size(self.handle)[0], 1) or 1)

    @property
    def aside(self) -> int:
        """The points at the right that the picture leaves free."""
        return int(min(self._aside, glfw.get_window_size(self.handle)[0] * 2 // 3))

    def set_aside(self, points: int) -> None:
        """The window grows by as much, as far as the monitor has room."""
        self._aside, self.needs_drawing = points, True
        self._show_pointer()
        if not self._windowed and (monitor := glfw.get_primary_monitor()):
            width, height = glfw.get_window_size(self.handle)
            left, _, room, _ = glfw.get_monitor_workarea(monitor)
            width = max(width - self._widened, 1)
            self._widened = max(min(points, room - width), 0)
            glfw.set_window_size(self.handle, width + self._widened, height)
            x, y = (0, 0) if self._on_wayland else glfw.get_window_pos(self.handle)
            if x + width <= left + room < x + width + self._widened:
                glfw.set_window_pos(self.handle, left + room - width - self._widened, y)

    def fit(self, size: tuple[int, int]) -> None:
        """Takes the picture's size, or as much of it as the monitor has room for."""
        if not self._windowed and (monitor := glfw.get_primary_monitor()):
            room = glfw.get_monitor_workarea(monitor)[2:]
            scale = min(1, room[0] / size[0], room[1] / size[1]) * max(1, 160 / max(size))
            width, height = (max(round(side * scale), 1) for side in size)
            self._widened = min(self._aside, room[0] - width)
            glfw.set_window_size(self.handle, width + self._widened, height)

    @property
    def is_full_screen(self) -> bool:
        return self._windowed is not None

    def toggle_full_screen(self) -> None:
        if self._windowed:
            glfw.set_window_monitor(self.handle, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        else:
            place = (0, 0) if self._on_wayland else glfw.get_window_pos(self.handle)
            box, found = (*place, *glfw.get_window_size(self.handle)), monitors()
            is_chosen = self._monitor is not None and self._monitor < len(found)  # it may have been unplugged
            monitor = found[self._monitor or 0] if is_chosen else max(found, key=lambda each: each.overlap(*box))
            glfw.set_window_attrib(self.handle, glfw.AUTO_ICONIFY, False)  # a projector stays lit without the focus
            glfw.set_window_monitor(
                self.handle, monitor.handle, 0, 0, monitor.width, monitor.height, monitor.refresh_rate
            )
            self._windowed = box
        self._show_pointer()

    def _show_pointer(self) -> None:
        is_hidden = self._windowed and not self._aside
        glfw.set_input_mode(self.handle, glfw.CURSOR, glfw.CURSOR_HIDDEN if is_hidden else glfw.CURSOR_NORMAL)

    def pressed_at(self) -> tuple[float, float] | None:
        """The pointer in the picture's uv, while its left button is down."""
        if glfw.get_mouse_button(self.handle, glfw.MOUSE_BUTTON_LEFT) != glfw.PRESS:
            return None
        (x, y), height, scale = glfw.get_cursor_pos(self.handle), glfw.get_window_size(self.handle)[1], self.density
        across = (x * scale - self._box[0]) / self._box[2]
        return 1 - across if self._is_mirrored else across, ((height - y) * scale - self._box[1]) / self._box[3]

    def draw(self, picture: RenderTexture | None, before: RenderTexture | None, split: float, message: str) -> None:
        width, height = glfw.get_framebuffer_size(self.handle)
        size = width - int(self.aside * self.density), height
        if not all(size):  # minimized
            return
        self._box = letterbox(picture.size if picture else size, size)
        if picture and picture._storage and self._box == (0, 0, *size) and not (before or self._is_mirrored):
            Screen().copy(picture._storage, size)
        else:
            present(picture, Screen(), size, before, split, self._is_mirrored)
        if message:
            letter = round(17 * glfw.get_window_content_scale(self.handle)[0])
            text = caption(message, letter, size[0] - 2 * letter)
            place = Screen(size[0] - text.shape[1] - letter // 2, letter // 2)
            draw_material(_CAPTION, None, place, (text.shape[1], text.shape[0]), {"text": text})

    def draw_hint(self, hint: str) -> None:
        """At the top of the picture."""
        (left, bottom, width, height), letter = self._box, round(17 * glfw.get_window_content_scale(self.handle)[0])
        text = caption(hint, letter, width)
        place = Screen(left + (width - text.shape[1]) // 2, bottom + height - len(text) - letter // 2)
        draw_material(_CAPTION, None, place, (text.shape[1], len(text)), {"text": text})

    def draw_meter(self, peak: float) -> None:
        unit = round(6 * glfw.get_window_content_scale(self.handle)[0])
        size = 2 * unit, min(20 * unit, max(glfw.get_framebuffer_size(self.handle)[1] - 3 * unit, 1))
        level = 1 + math.log10(max(peak, 1e-3)) / 3
        draw_material(_METER, None, Screen(3 * unit // 2, 3 * unit // 2), size, {"level": level})

    def show(self) -> None:
        glfw.swap_buffers(self.handle)
        self.needs_drawing = False

    def close(self) -> None:
        glfw.destroy_window(self.handle)
        glfw.poll_events()  # or on macOS it would stay on screen
        if self._host:
            self._host.bind()
