"""Between the searches of a film, the largest faces are only followed."""

import numpy as np
import pytest

from portraits import walking
from postfx import Chain, read_frames, render
from postfx.signals import FaceTracks
from postfx.vision import yunet

SIZE = (480, 270)
ROUGH = FaceTracks(finds_all=False, is_rough=True)


def tracked(places, height=90):
    render(Chain(), walking(places, SIZE, height)[0], "in.mkv", codec="ffv1", fps=20)
    return [[face for face in faces if not face.absence] for _, _, faces in read_frames("in.mkv", also=[ROUGH])]


def across(frames):
    return np.array([face.center[0] * SIZE[0] for (face,) in frames])


def test_a_face_that_sways_as_it_walks_is_followed_by_its_look(monkeypatch):
    calls, look = [], yunet.look
    monkeypatch.setattr(yunet, "look", lambda *given: calls.append(1) or look(*given))
    path = 90 + 10 * np.arange(31) + 9 * np.sin(np.arange(31) * np.pi / 5)
    errors = across(tracked([(x, 130) for x in path])) - path
    assert np.abs(errors).mean() < 2  # a search of every frame is 1.7 pixels off, and the straight way 5
    assert np.abs(errors).max() < 5
    assert len(calls) == 8  # at each half second, a search and a close-up


@pytest.mark.parametrize("path", [240 + 150 * np.sin(np.arange(21) * np.pi / 10), 30 + 3 * np.arange(21)])
def test_a_face_far_from_the_straight_way_or_at_the_edge_is_not_lost(path):
    errors = across(tracked([(x, 130) for x in path])) - path
    assert np.abs(errors).max() < 9


def test_no_face_is_made_up_between_one_that_leaves_and_another_that_comes():
    places = [(90, 130)] * 5 + [(390, 130)] * 6
    for faces, (x, _) in zip(tracked(places), places, strict=True):
        assert faces[0].center[0] * SIZE[0] == pytest.approx(x, abs=6)
        assert all(abs(face.center[0] - 0.5) > 0.2 for face in faces)
