"""`postfx live` in a real window, as a user at the keys and the screen meets it; and with no window."""

import numpy as np

from postfx.gl.context import shared_context
from postfx.live.engine.session import Session
from postfx.live.sources.feed import Feed
from postfx.media.source import Framing
from support import difference, finish, wait_for

CORNERS = np.uint8([[(200, 40, 60), (40, 200, 60)], [(40, 60, 200), (220, 220, 40)]])
PICTURE = CORNERS.repeat(180, 0).repeat(320, 1)


def corners(picture, box=(0, 0, 640, 360)):
    left, top, width, height = box
    return picture[top + height // 8 : top + height : height // 2, left + width // 8 : left + width : width * 3 // 4]


class Live:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.window = wait_for(lambda: display.xdotool("search", "--onlyvisible", "--name", "postfx"))
        display.xdotool("mousemove", 630, 5)

    def press(self, key):
        self.display.xdotool("key", key)

    def click(self, x, y):
        self.display.xdotool("mousemove", x, y, "sleep", 0.3, "mousedown", 1, "sleep", 0.3, "mouseup", 1, "sleep", 0.2)

    def type(self, text):
        self.display.xdotool(
            *[
                "sleep",
                "0.3",
                "keydown",
                "ctrl",
                "sleep",
                "0.2",
                "key",
                "a",
                "sleep",
                "0.2",
                "keyup",
                "ctrl",
                "sleep",
                "0.2",
            ],
            "type",
            "--delay",
            40,
            text,
        )
        self.display.xdotool("sleep", 0.2, "key", "Return", "sleep", 0.3)

    def open_panel(self):
        self.press("p")
        wait_for(lambda: self.display.screen[10:28, 760:850, 2].min() > 40)

    def shows(self, expected, box=(0, 0, 640, 360)):
        return wait_for(lambda: difference(corners(self.display.screen, box), expected) <= 4)

    def quit(self):
        self.press("q")
        return finish(self.process)


class Watched:
    """A session with no window, whose pictures can be read as they are."""

    def __init__(self, chain, source, framing=None, looks=None):
        self.feed = Feed(str(source), framing or Framing(), None)
        self.session = Session(chain, self.feed, shared_context(), looks=looks, quality="full")

    def next(self, stale=False):
        wait_for(lambda: self.session.step(0.05, stale))
        after, renderer = self.session.after, self.session.renderer
        renderer.read(after, array := np.empty((after.height, after.width, 3), np.uint8))
        return array

    def close(self):
        self.session.close(False)
        self.feed.close()
