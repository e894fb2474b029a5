"""Looking at the page, and touching it."""

import cv2
import numpy as np
from playwright.sync_api import expect

from support import difference, wait_for
from windows import corners

LAPTOP, PHONE = {"width": 1280, "height": 760}, {"width": 390, "height": 760}
expect.set_options(timeout=30_000)


def decoded(png):
    return cv2.resize(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB), (640, 360))


def preview(page):
    """As it is shown, but without the handles that lie over it."""
    handles = page.locator("#points")
    handles.evaluate("(layer) => (layer.style.opacity = 0)")
    png = page.locator("#picture").screenshot()
    handles.evaluate("(layer) => (layer.style.opacity = 1)")
    return decoded(png)


def shows(locator, expected):
    wait_for(lambda: difference(corners(decoded(locator.screenshot())), expected) <= 8)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def touch(page, *places):
    """One finger on the picture, from the first of those uv to the last."""
    box, session = page.locator("#frame").bounding_box(), page.context.new_cdp_session(page)
    for n, (u, v) in enumerate(places):
        point = {"x": box["x"] + u * box["width"], "y": box["y"] + (1 - v) * box["height"]}
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if n else "touchStart", "touchPoints": [point]})
        page.wait_for_timeout(40)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def lies_at(page, selector):
    """The uv of a handle's centre."""
    frame, box = (page.locator(each).bounding_box() for each in ("#frame", selector))
    x, y = (box[corner] + box[side] / 2 - frame[corner] for corner, side in (("x", "width"), ("y", "height")))
    return x / frame["width"], 1 - y / frame["height"]
