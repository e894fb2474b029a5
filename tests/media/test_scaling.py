import cv2
import pytest

from postfx.media.scaling import scaled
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
