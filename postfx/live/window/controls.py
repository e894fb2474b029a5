"""What the keys and the mouse do, and what the window shows."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...errors import PostFXError
from ...graph.profile import Profile
from ...system.extras import advice
from ..control.commands import Commands
from ..control.saving import Saver
from ..setup.looks import KEYS
from .stand_in import StandIn
from .window import Window

if TYPE_CHECKING:
    from .panel import Panel

HELP = """h\thide the picture and mute the sound
space\tpause
b\tbefore and after; drag to move the split
s\tscreenshot
r\tstart or stop recording
p, tab\tpanel
f\tfull screen; esc leaves it
ctrl-z\tundo
q, esc\tquit
?\tthese keys"""
_HINT, _HINT_SECONDS = "Press p for the panel, and ? for the keys", 4
_STALL_SECONDS = 1.5
_PANEL_INTERVAL = 1 / 30
_METER_INTERVAL = 0.1
_PROFILED_FRAMES = 30


class Controls:
    def __init__(self, window: Window, commands: Commands, saver: Saver) -> None:
        self._window, self._commands, self._saver = window, commands, saver
        self._session, self._editor = commands.session, commands.editor
        self._panel: Panel | None = None
        self._hint_until = math.inf
        self._stand_in = StandIn(window, lambda: commands.session.step(0.01))
        self._changes = 0
        self._split: float | None = None
        self._help = False
        self._stale = False
        self._fitted: tuple[int, int] | None = None
        self._shown = ("", 0.0)

    def step(self) -> bool:
        """One turn of the loop. False when the user quits."""
        session, window = self._session, self._window
        with self._stand_in.ready():
            keys = window.poll()
        for key in keys:
            if key != "close" and self._panel and self._panel.has_keyboard:
                continue
            if key in ("q", "close") or (key == "escape" and not (self._help or window.is_full_screen)):
                return False
            with self._answering():
                self._hint_until = 0
                self._press(key)
        while window.dropped:
            with self._answering():
                session.messages.say(self._editor.drop(window.dropped.pop(0)))
        if self._changes != self._editor.changes:
            self._changes = self._editor.changes
            session.redraw_soon()
            self._restart_profile()
        self._follow_mouse()
        drew, self._stale = session.step(0.01, self._stale), False
        if session.after and session.size != self._fitted and not window.is_full_screen:
            self._fitted = session.size
            self._hint_until = min(self._hint_until, time.perf_counter() + _HINT_SECONDS)
            window.fit(self._fitted)
        if 0 < self._hint_until < time.perf_counter():
            self._hint_until, window.needs_drawing = 0, True
        message, panel = self._message(), self._panel
        since = time.perf_counter() - self._shown[1]
        is_due = (panel and panel.visible and since > _PANEL_INTERVAL) or (
            session.feed.ring_buffer and since > _METER_INTERVAL
        )
        if drew or window.needs_drawing or is_due or message != self._shown[0]:
            self._show(message)
        return True

    @contextmanager
    def _answering(self) -> Iterator[None]:
        self._window.needs_drawing = True
        try:
            yield
        except PostFXError as error:
            self._session.messages.complain(str(error))

    def _press(self, key: str) -> None:
        session, commands = self._session, self._commands
        match key:
            case " ":
                commands.pause(not session.paused)
            case "b":
                self._split = 0.5 if self._split is None else None
                session.shows_before, self._stale = self._split is not None, True
            case "s":
                commands.snapshot()
            case "r":
                commands.record(not session.outputs.is_recording)
            case "p" | "tab":
                self._toggle_panel()
            case "h":
                commands.hide(not session.is_hidden)
            case "?":
                self._help = not self._help
            case "escape" if self._help:
                self._help = False
            case "f" | "f11" | "escape":
                self._toggle_full_screen()
            case "undo":
                commands.undo()
            case "redo":
                commands.redo()
            case _ if session.looks.names and key in self._looks():
                commands.look(int(key))
                self._restart_profile()

    def _looks(self) -> dict[str, str]:
        """By key."""
        return {**{str(key): name for key, name in enumerate(self._session.looks.names[:KEYS], 1)}, "0": "none"}

    def _restart_profile(self) -> None:
        self._session.renderer.profile = Profile(_PROFILED_FRAMES) if self._panel and self._panel.visible else None

    def _toggle_full_screen(self) -> None:
        if not self._window.is_full_screen:
            self._help, self._split, self._session.shows_before = False, None, False
            if self._panel and self._panel.visible:
                self._toggle_panel()
        self._window.toggle_full_screen()

    @property
    def _is_picture_alone(self) -> bool:
        """An audience may be watching a full screen. Whoever opens the panel there wants to see the rest."""
        return self._window.is_full_screen and not (self._panel and self._panel.visible)

    def _toggle_panel(self) -> None:
        if self._panel is None:
            try:
                from .panel import Panel
            except ImportError:
                raise PostFXError(f"There is no panel. {advice('live')}") from None
            self._panel = Panel(self._window, self._commands, self._saver)
        self._panel.toggle()
        self._restart_profile()

    def _follow_mouse(self) -> None:
        renderer, picture = self._session.renderer, self._session.after
        uv = None if self._panel and self._panel.has_mouse else self._window.pressed_at()
        x, y, first_x, first_y = renderer.mouse
        if uv and self._split is not None:
            self._split, self._window.needs_drawing = min(max(uv[0], 0), 1), True
        elif uv and picture:
            # Shadertoy's convention: z is negative once the button is up, and w after its first frame down.
            x, y = uv[0] * picture.width, uv[1] * picture.height
            renderer.mouse = (x, y, first_x, -abs(first_y)) if first_x > 0 else (x, y, x, y)
        else:
            renderer.mouse = (x, y, -abs(first_x), -abs(first_y))

    def _message(self) -> str:
        session = self._session
        waiting = not session.frames or time.perf_counter() > session.feed.last_arrival + _STALL_SECONDS
        lines = {
            HELP: self._help,
            "   ".join(f"{key} {name}" for key, name in self._looks().items()): self._help
            and bool(session.looks.names),
        }
        if not self._is_picture_alone:
            lines |= {
                session.error: True,
                session.messages.current: True,
                f"Waiting for {session.feed.name} ...": waiting,
                "Hidden and muted. Press h to come back": session.is_hidden,
                "Recording": session.outputs.is_recording,
                "Paused": session.paused,
            }
        return "\n".join(line for line, is_shown in lines.items() if line and is_shown)

    def _show(self, message: str) -> None:
        session, renderer = self._session, self._session.renderer
        with session.pacer.working(renderer), renderer.drawing():
            before = None if self._split is None or session.is_hidden else session.before
            self._window.draw(session.shown, before, self._split or 0, message)
            if time.perf_counter() < self._hint_until and not self._is_picture_alone:
                self._window.draw_hint(_HINT)
            if not self._is_picture_alone and (peak := session.sound_level) is not None:
                self._window.draw_meter(peak)
        if self._panel:
            self._panel.draw()
        self._window.show()
        self._shown = (message, time.perf_counter())

    def close(self) -> None:
        self._stand_in.close()
        if self._panel:
            self._panel.close()
