import cv2
import numpy as np
import pytest

from postfx.media.scaling import rgb_of, scaled
from support import noise


@pytest.fixture
def several_opencv_threads():
    before = cv2.getNumThreads()
    cv2.setNumThreads(2)
    yield
    cv2.setNumThreads(before)


@pytest.mark.usefixtures("several_opencv_threads")
@pytest.mark.parametrize(
    ("height", "width", "channels", "to_width"),
    [(1080, 1920, 1, 960), (1082, 1001, 3, 700), (720, 1280, 4, 640), (2, 200_000, 1, 100_000)],
)
def test_halving_band_by_band_gives_the_pixels_of_one_resize(height, width, channels, to_width):
    picture, size = noise(height, width, channels).squeeze(), (to_width, height // 2)
    assert (scaled(picture, size) == cv2.resize(picture, size)).all()
    assert (scaled(picture[::-1], size) == cv2.resize(picture[::-1], size)).all()


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("way_up", [1, -1])
def test_chosen_pixels_of_an_array_are_those_that_numpy_gives(channels, way_up):
    picture, random = noise(90, 160, channels)[::way_up], np.random.default_rng(0)
    rows, columns = random.integers(0, 90, (9000, 4, 1)), random.integers(0, 160, (9000, 1, 5))
    assert np.array_equal(rgb_of(picture, rows, columns), picture[rows, columns, :3])
