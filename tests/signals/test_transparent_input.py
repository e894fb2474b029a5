"""The colour that lies under alpha 0 has no say in any signal."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from portraits import crowd
from postfx import Chain, load_shader, render
from postfx.passes import HideFaces, Invert
from postfx.signals import Faces, FromFrame
from support import difference, ffmpeg, flat, pictures


def watcher(seen):
    def watch(frame, time):
        seen.append(frame)
        return 1.0

    return Invert(opacity=FromFrame(watch))


def half_transparent():
    frame = flat((200, 120, 40, 128))
    frame[:, 32:] = 0, 255, 0, 0
    return frame


def two_faces():
    """Only the left one shows."""
    frame, faces = crowd((320, 180), [("astronaut.png", 80, 90, 60, 0), ("astronaut.png", 240, 90, 60, 0)])
    return np.dstack([frame, np.tile(np.uint8([255] * 160 + [0] * 160), (180, 1))]), faces


@pytest.mark.parametrize("order", ["rgb", "bgr"])
def test_a_signal_sees_black_where_an_array_is_transparent(order):
    seen = []
    Chain(watcher(seen))(half_transparent(), order=order)
    assert tuple(seen[-1][0, 0]) == ((200, 120, 40) if order == "rgb" else (40, 120, 200))
    assert not seen[-1][:, 32:].any()


@pytest.mark.parametrize("format", ["yuva420p", "yuva444p10le", "bgra"])
def test_a_signal_sees_black_where_a_video_is_transparent(format):
    Image.fromarray(half_transparent()).save("in.png")
    ffmpeg("-i in.png -c:v ffv1 -pix_fmt", format, "in.mkv")
    seen = []
    render(watcher(seen), "in.mkv", "out.mp4")
    assert difference(seen[-1][:, :28], flat((200, 120, 40), width=28)) <= 3
    assert not seen[-1][:, 32:].any()


def test_a_face_under_alpha_0_is_not_found_after_a_strangers_shader():
    Path("copy.frag").write_text("void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }")
    frame, faces = two_faces()
    result = Chain(load_shader("copy.frag"), Invert(mask=Faces()))(frame)
    changed = (result != frame).any(axis=2)
    assert changed[:, :160][faces[:, :160]].all()
    assert not changed[:, 160:].any()


def test_a_face_under_alpha_0_is_not_left_in_the_file():
    frame, _ = two_faces()
    erased = frame.copy()
    erased[:, 160:] = 0
    for name, picture in (("face", frame), ("erased", erased)):
        Image.fromarray(picture).save(f"{name}.png")
        render(HideFaces(), f"{name}.png", f"{name}-out.png")
    assert np.array_equal(pictures("face-out.png", "rgba"), pictures("erased-out.png", "rgba"))
