"""The page's main paths in Safari's engine."""

import os
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
from pages import decoded
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from rigs import Display
from support import difference, flat, wait_for
from windows import CORNERS, corners

pytestmark = pytest.mark.slow


@pytest.fixture
def webkit():
    with closing(Display(1280, 800)) as display:
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        options.add_argument("--automation")
        env = os.environ | display.env | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "HOME": str(Path.cwd())}
        with webdriver.WebKitGTK(options, webdriver.WebKitGTKService("/usr/bin/WebKitWebDriver", env=env)) as browser:
            browser.implicitly_wait(30)
            browser.set_window_size(1260, 780)
            yield browser


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shows(browser, expected):
    wait_for(lambda: difference(corners(decoded(find(browser, "#picture").screenshot_as_png)), expected) <= 8)


def test_search_type_draw_and_upload(serve, webkit):
    served = serve()
    webkit.get(served.url)
    shows(webkit, CORNERS)
    find(webkit, ".tile .drawn")
    find(webkit, "#search").send_keys("negative", Keys.ENTER)
    shows(webkit, 255 - CORNERS)

    find(webkit, "#chain-tab").click()
    find(webkit, "[aria-label^='Show opacity']").click()
    find(webkit, "[aria-label='Rectangle for invert mask']").click()
    picture = find(webkit, "#picture")
    width, height = picture.size["width"], picture.size["height"]
    drag = ActionChains(webkit).move_to_element_with_offset(picture, 4 - width // 2, 4 - height // 2).click_and_hold()
    drag.move_to_element_with_offset(picture, 0, height // 2 - 4).release().perform()
    shows(webkit, np.stack([255 - CORNERS[:, 0], CORNERS[:, 1]], axis=1))
    number = find(webkit, "[aria-label='invert opacity as a number']")
    number.send_keys(Keys.BACKSPACE, "0", Keys.ENTER)
    shows(webkit, CORNERS)

    cv2.imwrite("green.png", flat((0, 200, 0)))
    served.do("add", "overlay", {"scale": "2"})
    find(webkit, "[aria-label='Choose a file for overlay image']").click()
    find(webkit, "#picked").send_keys(str(Path("green.png").absolute()))
    shows(webkit, np.full((2, 2, 3), (0, 200, 0)))


def test_the_picture_comes_back_however_often_the_tab_is_left(serve, webkit):
    served = serve()
    webkit.get(served.url)
    hide = "Object.defineProperty(document, 'hidden', { value: arguments[0], configurable: true });"
    for _ in range(10):
        for is_hidden in (True, False):
            webkit.execute_script(f"{hide} document.dispatchEvent(new Event('visibilitychange'))", is_hidden)
        shows(webkit, CORNERS)
    served.do("add", "invert")
    shows(webkit, 255 - CORNERS)
