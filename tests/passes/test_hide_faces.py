import numpy as np
import pytest

from portraits import FACES, crowd, features_left, picture, talking, walking
from postfx import Chain, render
from postfx.passes import Blur, HideFaces, LensBlur, Pixelate, Sticker
from postfx.signals import Faces
from support import checksums, difference, flat, pictures

HIDERS = [HideFaces(style=style) for style in ("blur", "mosaic", "fill")]
HIDERS += [kind(mask=Faces()) for kind in (Blur, Pixelate, LensBlur)]


@pytest.mark.parametrize("height", [30, 110, 330])
@pytest.mark.parametrize("name", FACES)
def test_at_most_a_quarter_of_the_features_are_left(name, height):
    frame, faces = crowd((640, 360), [(name, 311, 183, height)])
    left = [features_left(frame, Chain(hider)(frame), faces) for hider in HIDERS]
    assert max(left) <= 0.25, left


def test_the_rest_of_the_picture_is_untouched():
    frame, faces = crowd((640, 360), [("astronaut.png", 150, 180, 80)])
    changed = (HideFaces()(frame) != frame).any(axis=2)
    assert faces.sum() < changed.sum() < 2.6 * faces.sum()


def test_the_presenter_is_spared_unless_another_is_as_large():
    presenter, other = ("astronaut.png", 170, 180, 130), ("grace_hopper.jpg", 480, 180, 60)
    frame, _ = crowd((640, 360), [presenter, other])
    result = HideFaces(spare="largest")(frame)
    assert difference(result[:, :330], frame[:, :330]) == 0
    assert features_left(frame, result, crowd((640, 360), [other])[1]) <= 0.25
    frame, faces = crowd((640, 360), [presenter, ("astronaut.png", 480, 180, 130)])
    assert HideFaces(spare="largest", style="fill", color="#ff0000")(frame)[faces].min(axis=0).tolist() == [255, 0, 0]


@pytest.mark.parametrize("style", ["blur", "mosaic"])
def test_the_cover_does_not_shimmer(style):
    ((frame,), (faces,)), rng = walking([(160, 90)]), np.random.default_rng(0)
    frames = [(frame + rng.normal(0, 5, frame.shape)).clip(0, 255).astype(np.uint8) for _ in range(20)]
    render(HideFaces(style=style), frames, "out.mkv", codec="ffv1")
    assert np.abs(np.diff(pictures("out.mkv")[:, faces].astype(int), axis=0)).mean() < 0.6


def test_a_render_says_what_it_hid_and_where_to_check():
    frames, _ = walking([(160, 90)] * 12 + [None] * 12)
    assert render(HideFaces(), frames, "lost.mp4", fps=10).notices == (
        "1 face was hidden.",
        "A face was lost in the middle of the picture at 1.1 s. Check the result there.",
    )
    frames, _ = walking([(160 + 20 * n, 90) for n in range(20)])
    assert render(Blur(mask=Faces()), frames, "left.mp4", fps=10).notices == ("1 face was hidden.",)
    assert render(HideFaces(), picture("rocket.jpg"), "none.png").notices == ("No face was found, so none was hidden.",)


def test_cuts_and_segments_have_the_same_pixels_and_report():
    film = talking(frames=32)
    whole = render(HideFaces(), film, "whole.mkv", codec="ffv1")
    parts = render(HideFaces(), film, "parts.mkv", codec="ffv1", jobs=2)
    render(HideFaces(), film, "cut.mkv", codec="ffv1", start=0.7, duration=0.1)
    assert (checksums("parts.mkv"), checksums("cut.mkv")) == (checksums("whole.mkv"), checksums("whole.mkv")[21:24])
    assert whole.notices == parts.notices == ("1 face was hidden.",)


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_sticker_sits_on_each_face_at_its_size_and_tilt(degrees):
    people = [("astronaut.png", 170, 180, 130, degrees), ("grace_hopper.jpg", 480, 200, 65, degrees)]
    result = Sticker(image=flat((0, 255, 0), 10, 100))(crowd((640, 360), people)[0])
    rows, columns = np.nonzero((result == (0, 255, 0)).all(axis=2))
    for _, x, y, height, _ in people:
        near = abs(columns - x) < 110
        across, up = columns[near] - x, y - rows[near]
        assert np.degrees(np.arctan(np.polyfit(across, up, 1)[0])) == pytest.approx(degrees, abs=8)
        assert np.hypot(np.ptp(across), np.ptp(up)) == pytest.approx(0.84 * height, rel=0.2)
        assert 0.03 * height < np.hypot(across.mean(), up.mean()) < 0.25 * height
        assert up.mean() > 0
