"""The views that the face models get, and where they look."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from portraits import crowd, placed, showing
from postfx.gl.planes import Encoding, Planes
from postfx.media.pyramid import Pyramid
from postfx.signals import Faces
from postfx.vision import searches
from postfx.vision.changes import Change
from support import psnr
from ways import on_a_file


def as_planes(rgb):
    height, width = rgb.shape[:2]
    yuv = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)
    red, blue = (cv2.resize(yuv[..., n], (width // 2, height // 2), interpolation=cv2.INTER_AREA) for n in (1, 2))
    return Planes(width, height, (yuv[..., 0].copy(), blue, red), Encoding(0.299, 0.114, full_range=True))


@pytest.mark.parametrize("form", [np.asarray, as_planes, lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)])
@pytest.mark.parametrize(
    ("size", "step"), [((1282, 722), 1), ((1282, 722), 3 + 1j), ((2560, 1440), 2.5j), ((2560, 1440), 9)]
)
def test_a_view_shows_that_part_of_the_picture_and_black_beyond_it(form, size, step):
    picture = cv2.GaussianBlur(placed(size=size, zoom=size[1] / 400), (0, 0), abs(step))
    corner = complex(*size) / 3 - step * (80 + 20j)
    rows, columns = np.indices((96, 128)) + 0.5
    places = corner + step * (columns + 1j * rows) - (0.5 + 0.5j)
    expected = cv2.remap(picture, np.float32(places.real), np.float32(places.imag), cv2.INTER_LINEAR)
    pyramid = Pyramid.of(form(picture))
    assert psnr(pyramid.view(corner, step, (128, 96)), expected) > 36
    assert pyramid.view(-50 * step - 50j * step - complex(*size), step / 8, (8, 8)).max() <= 1


@given(st.lists(st.tuples(st.integers(0, 269), st.integers(0, 479)), max_size=60))
def test_all_that_is_new_is_searched_with_room_for_a_face_around_it(points):
    is_new = np.zeros((270, 480), bool)
    for point in points:
        is_new[point] = True
    plan = searches.for_other_news(Change(np.zeros((90, 160, 2)), is_new, is_new & False), 1920, 1080, searches.TILE)
    for row, column in points:
        x, y = 4 * column + 2, 4 * row + 2
        left, top, right, bottom = np.clip([x - 46, y - 46, x + 46, y + 46], 0, [1920, 1080] * 2)
        assert any(
            each.left <= left
            and each.top <= top
            and right <= each.left + each.width
            and bottom <= each.top + each.height
            for each in plan
        )
    assert sum(each.width * each.height for each in plan) <= min(len(points) * 256**2, 1.25 * 1920 * 1080)


@pytest.mark.parametrize(
    ("size", "face"),
    [
        ((1280, 720), (900, 300, 30)),
        ((1280, 720), (900, 300, 160)),
        ((1280, 720), (200, 400, 160, 80)),
        ((1280, 720), (500, 360, 300, -80)),
        ((720, 1280), (300, 1000, 160, 80)),
        ((640, 480), (400, 200, 22)),
    ],
)
def test_a_face_that_shows_for_one_frame_between_two_searches_is_covered(size, face):
    wall, (there, face) = crowd(size, [])[0], crowd(size, [("grace_hopper.jpg", *face)])
    masks = on_a_file(showing(Faces()), [wall] * 2 + [there] + [wall] * 2)[..., 0]
    assert masks[2][face].min() > 240
