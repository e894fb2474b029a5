import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from portraits import FACES, crowd, mask_of, picture, showing, talking, walking
from postfx import Chain, preview, render
from postfx.passes import Invert
from postfx.signals import Faces
from postfx.system.cores import in_parallel
from rigs import Camera, jpeg
from support import checksums, noise, pictures, python


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
@pytest.mark.parametrize("share", [1 / 12, 1 / 6])
def test_every_face_is_covered_whole_wherever_it_is(size, share):
    places = [(0.1, 0.13), (0.5, 0.5), (0.88, 0.2), (0.27, 0.85), (0.9, 0.86)]
    people = [(list(FACES)[n % 2], x * size[0], y * size[1], share * size[1]) for n, (x, y) in enumerate(places)]
    frame, faces = crowd(size, people)
    mask = mask_of("@faces", frame)
    assert mask[faces].min() == 255
    assert (mask > 0).sum() < 3.5 * faces.sum()


@pytest.mark.parametrize(("x", "height", "degrees"), [(320, 330, 0), (320, 140, 30), (25, 120, 0)])
def test_a_face_that_fills_the_frame_leans_or_is_partly_outside(x, height, degrees):
    frame, faces = crowd((640, 360), [("astronaut.png", x, 180, height, degrees)])
    assert mask_of(Faces(), frame)[faces].min() == 255


def test_no_face_no_mask():
    assert not any(
        mask_of(Faces(), each).any()
        for each in (picture("rocket.jpg"), picture("brick.png"), noise(1, 1), noise(2, 700))
    )


@pytest.mark.parametrize("degrees", [0, 45, -60, 90, -90])
@pytest.mark.parametrize("name", FACES)
def test_a_face_at_any_tilt(name, degrees):
    frame, faces = crowd((640, 360), [(name, 300, 170, 90, degrees)])
    assert mask_of(Faces(), frame)[faces].min() == 255


@pytest.mark.parametrize("height", [20, 30])
def test_small_faces_in_a_large_picture(height):
    frame, faces = crowd((1920, 1080), [(list(FACES)[n % 2], 200 + 300 * n, 150 + 150 * n, height) for n in range(6)])
    assert mask_of(Faces(), frame)[faces].min() > 240


def test_a_call_holds_a_face_for_half_a_second_but_not_into_another_photo():
    ((frame, wall), (faces, _)), chain = walking([(160, 90), None]), showing(Faces())
    chain(frame, 0)
    assert [chain(wall, n / 30)[faces].min() for n in range(1, 19)] == [255] * 15 + [0] * 3
    chain(frame)
    assert not chain(picture("rocket.jpg")[:180, :320]).any()


def masks_in_a_file(frames):
    render(showing(Faces()), frames, "masks.mkv", codec="ffv1", fps=20)
    return pictures("masks.mkv")[..., 0]


def test_a_file_covers_a_gap_and_the_way_into_view():
    frames, faces = walking([(-40 + 9 * n, 90) for n in range(28)])
    for n in range(14, 23):
        frames[n] = np.where(faces[n][..., None], cv2.blur(frames[n], (45, 45)), frames[n])
    assert all(mask[face].min() > 250 for mask, face in zip(masks_in_a_file(frames), faces, strict=True) if face.any())


def test_a_cut_between_shots_ends_a_track():
    launch = [cv2.resize(picture("rocket.jpg"), (320, 180))] * 4
    masks = masks_in_a_file(launch + walking([(160, 90)] * 4)[0] + launch)
    assert [mask.max() > 128 for mask in masks] == [False] * 4 + [True] * 4 + [False] * 4


def test_no_model_is_loaded_for_a_pass_that_is_off_or_asleep():
    code = """import sys, numpy as np
from postfx import Chain, render; from postfx.passes import *; from postfx.signals import Faces
chain = Chain(HideFaces(enabled=False), Reframe(enabled=False), Invert(mask=Faces(), opacity=lambda time: 0))
render(chain, [np.zeros((64, 64, 3), np.uint8)] * 3, "out.mp4")
print("postfx.vision.detection" in sys.modules)"""
    assert python(code) == "False"


def test_a_cut_and_segments_have_the_whole_renders_pixels():
    chain, film = Chain(Invert(mask=Faces())), talking(frames=24)
    render(chain, film, "whole.mkv", codec="ffv1")
    render(chain, film, "cut.mkv", codec="ffv1", start=0.6)
    render(chain, film, "parts.mkv", codec="ffv1", jobs=2)
    whole = checksums("whole.mkv")
    assert (checksums("cut.mkv"), checksums("parts.mkv")) == (whole[18:], whole)


def test_live_covers_a_small_face_from_the_first_frame_and_keeps_it():
    frame, faces = crowd((640, 360), [("astronaut.png", 90, 60, 36), ("grace_hopper.jpg", 400, 200, 130)])
    with closing(Camera(lambda _: jpeg(frame))) as camera:
        preview(showing(Faces()), camera.url, window=False, frames=30, record="out.mkv")
    assert pictures("out.mkv")[:, faces].min() > 235


def test_one_frames_tiles_are_searched_side_by_side_with_the_same_result(monkeypatch):
    people = [("astronaut.png", 150 + 330 * n, 120 + 150 * n, 40 + 30 * n, 40 * (n == 2)) for n in range(4)]
    frame, faces = crowd((1280, 720), people)
    monkeypatch.setenv("POSTFX_THREADS", "1")
    alone = mask_of(Faces(), frame)
    monkeypatch.setenv("POSTFX_THREADS", "4")
    assert np.array_equal(mask_of(Faces(), frame), alone)
    assert alone[faces].min() == 255

    all_have_begun = threading.Barrier(4, timeout=30)
    assert in_parallel(lambda part: (all_have_begun.wait(), part)[1], "abcd") == list("abcd")
