import cv2
import numpy as np
import pytest

from portraits import crowd, picture, placed, walking
from postfx import Chain, render
from postfx.passes import Invert, Reframe
from postfx.signals import Faces
from support import checksums, pictures

SIZE = (480, 192)


def left_edges(frames, aspect="9:16"):
    """Where each frame of the result lies in its source."""
    render(Reframe(aspect=aspect), frames, "out.mkv", codec="ffv1", fps=20, overwrite=True)
    pairs = zip(frames, pictures("out.mkv"), strict=True)
    return np.array([cv2.matchTemplate(whole, part, cv2.TM_SQDIFF).argmin() for whole, part in pairs])


def test_it_is_still_while_the_subject_stays_near_and_eases_after_them():
    across = [*(120 + 6 * np.sin(np.arange(20) / 2)), *np.linspace(120, 300, 30), *[300] * 40]
    frames, faces = walking([(x, 85) for x in across], SIZE, 48)
    edges = left_edges(frames)
    assert np.ptp(edges[:17]) == 0
    assert np.diff(edges).min() >= -1
    assert np.abs(np.diff(edges, 2)).max() <= 3
    assert edges[-1] + 54 == pytest.approx(300, abs=8)
    assert all(face[:, edge : edge + 108].sum() == face.sum() for face, edge in zip(faces, edges, strict=True))


def test_a_face_is_never_cut_off_however_quickly_it_moves():
    frames, faces = walking([(240 + 170 * np.sin(n / 4), 85) for n in range(30)], SIZE, 48)
    pairs = zip(faces, left_edges(frames), strict=True)
    assert all(face[:, edge : edge + 108].sum() == face.sum() for face, edge in pairs)


def test_it_jumps_at_a_cut():
    first, second = walking([(90, 85), (390, 85)], SIZE, 48)[0]
    edges = left_edges([first] * 6 + [(second * (0.5, 0.8, 1)).astype(np.uint8)] * 6)
    assert edges + 54 == pytest.approx([90] * 6 + [390] * 6, abs=8)


def test_it_takes_in_a_group():
    frame, faces = crowd(SIZE, [("astronaut.png", 290, 85, 44), ("grace_hopper.jpg", 410, 90, 44)])
    (edge,) = left_edges([frame], aspect=1)
    assert faces[:, edge : edge + 192].sum() == faces.sum()


def test_with_no_face_it_follows_the_person_and_then_the_centre():
    person = placed(size=SIZE, zoom=0.5, x=250)
    person[25:95, 330:395] = cv2.blur(person, (41, 41))[25:95, 330:395]
    assert left_edges([person])[0] + 54 == pytest.approx(362, abs=40)
    assert Reframe(aspect=1)(wall := cv2.resize(picture("brick.png"), SIZE)).tolist() == wall[:, 144:336].tolist()


def test_with_no_aspect_it_zooms_with_head_room_and_masks_follow():
    frame, faces = crowd((640, 360), [("astronaut.png", 450, 200, 60)])
    zoomed = Reframe()(frame)
    rows, columns = np.nonzero((Chain(Reframe(), Invert(mask=Faces()))(frame) != zoomed).any(axis=2))
    assert zoomed.shape == frame.shape
    assert len(rows) > 3 * faces.sum()
    assert columns.mean() == pytest.approx(320, abs=15)
    assert 0.3 * 360 < rows.mean() < 0.48 * 360


def test_a_side_that_it_cuts_is_even():
    assert Reframe(aspect="9:16").output_size(720, 528) == (298, 528)


def test_a_cut_has_the_whole_renders_pixels():
    render(Chain(), walking([(120 + 8 * n, 85) for n in range(24)], SIZE, 48)[0], "in.mkv", codec="ffv1", fps=20)
    render(Reframe(aspect=1), "in.mkv", "whole.mkv", codec="ffv1")
    render(Reframe(aspect=1), "in.mkv", "cut.mkv", codec="ffv1", start=0.9)
    assert checksums("cut.mkv") == checksums("whole.mkv")[18:]


def test_a_face_that_only_just_fits_stays_in_view():
    frames, faces = walking([(240 + 40 * np.sin(n / 3), 96) for n in range(20)], SIZE, 100)
    pairs = zip(faces, left_edges(frames), strict=True)
    assert all(face[:, edge : edge + 108].sum() > 0.98 * face.sum() for face, edge in pairs)


@pytest.mark.parametrize(("nearest", "joins"), [(190, True), (226, False)])
def test_a_second_face_that_comes_near_is_eased_toward_unless_it_only_just_fits(nearest, joins):
    others = [*[330] * 10, *np.linspace(330, nearest, 30), *[nearest] * 50]
    frames = [crowd(SIZE, [("astronaut.png", 90, 85, 48), ("grace_hopper.jpg", x, 85, 38)])[0] for x in others]
    edges = left_edges(frames, "1:1")
    assert np.abs(np.diff(edges, 2)).max() <= 3
    assert (edges[-1] + 192 > nearest + 22) if joins else (np.ptp(edges) == 0)
