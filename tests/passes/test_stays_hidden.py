"""What a pass was told to hide does not get out, whatever comes before it."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from light import hdr_video, light_of_pq, linear, signal_in
from PIL import Image

from portraits import crowd, features_left, picture
from postfx import Chain, ShaderPass, load_shader, render
from postfx import passes as fx
from postfx.chain.names import effects
from postfx.chain.registry import parse_effect
from postfx.signals import Ellipse, Faces, Rect
from postfx.signals.face_finding import AllFaces
from support import ACTIVE, difference, ffmpeg, flat, pictures, run
from ways import WAYS, on_a_file

SIZE = 320, 180
HOST, GUEST = "astronaut.png", "grace_hopper.jpg"
WALL = crowd(SIZE, [])[0]
WITH_GUEST, GUESTS_FACE = crowd(SIZE, [(GUEST, 220, 90, 70)])
FILL = fx.HideFaces(style="fill", color="#ff00ff")


def is_filled(frame, faces):
    return (np.abs(frame[faces].astype(int) - (255, 0, 255)).max(axis=1) < 60).mean() > 0.97


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "brings",
    [
        lambda: fx.Overlay(WITH_GUEST),
        lambda: fx.Background(WITH_GUEST, person=(0, 0, 0)),
        lambda: fx.ChromaKey(tolerance=1, background=WITH_GUEST),
        lambda: Chain(fx.Overlay("black"), fx.Invert(mask=WITH_GUEST)),
        lambda: ShaderPass(
            "uniform sampler2D t; vec4 effect(vec4 c, vec2 uv) { return texture(t, uv); }", t=WITH_GUEST
        ),
    ],
    ids=["overlay", "background", "key", "mask", "shader"],
)
def test_a_face_that_a_pass_brings_in_is_hidden(way, brings):
    assert all(is_filled(frame, GUESTS_FACE) for frame in WAYS[way](Chain(brings(), FILL), [WALL] * 3))


def test_so_is_one_that_comes_and_goes_and_one_under_a_mask_of_faces():
    frames = on_a_file(Chain(fx.Overlay(WITH_GUEST, opacity="@between:0.5,1"), FILL), [WALL] * 30)
    assert [is_filled(frame, GUESTS_FACE) for frame in frames[5:10]] == [True] * 5
    assert difference(frames[-1], WALL) == 0
    assert features_left(WITH_GUEST, Chain(fx.Overlay(WITH_GUEST), fx.Pixelate(mask=Faces()))(WALL), GUESTS_FACE) < 0.25


def test_a_face_that_only_a_grade_makes_visible_is_hidden():
    assert is_filled(Chain(fx.ColorGrade(gain=4), fx.ColorGrade(gain=4), FILL)(WITH_GUEST // 16), GUESTS_FACE)


def test_only_a_pass_that_says_that_it_reveals_nothing_spares_the_second_look(monkeypatch):
    class Unknown(fx.Vignette):
        pass

    looks, value = [], AllFaces.value
    monkeypatch.setattr(AllFaces, "value", lambda self, frame: looks.append(1) or value(self, frame))
    for before, count in ((fx.Vignette(), 1), (Unknown(), 2), (fx.Vignette(mask=WALL), 2), (fx.Grain(blend="add"), 2)):
        looks.clear()
        Chain(before, FILL)(WITH_GUEST)
        assert len(looks) == count


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("hider", [FILL, fx.Blur(mask=Faces())], ids=["hide_faces", "mask"])
@pytest.mark.parametrize(
    "lingers", [fx.Trails(half_life=0.6), fx.Echo(copies=2, delay=6), fx.SlitScan(frames=14)], ids=repr
)
def test_a_face_stays_covered_for_as_long_as_its_afterimage_lasts(way, hider, lingers):
    night = np.where(cv2.dilate(np.uint8(GUESTS_FACE), np.ones((41, 41), np.uint8))[..., None], WITH_GUEST, 20)
    frames = WAYS[way](Chain(lingers, hider), [night] * 4 + [np.full_like(night, 20)] * 14)
    assert max(features_left(night, frame, GUESTS_FACE) for frame in frames) < 0.25


BEFORE = st.sampled_from([name for name in effects() if name != "hide_faces"]).map(
    lambda name: effects()[name](**ACTIVE.get(name, {}))
) | st.builds(fx.Overlay, st.just(WITH_GUEST), scale=st.sampled_from([0.7, 1]), opacity=st.sampled_from([0.8, 1]))


def readable_faces(bare, hidden):
    """OpenCV's own detector is the reader: each face that it is sure of in the chain's picture without hide_faces."""
    model = Path(__file__).parents[2] / ".cache/outside/face_detection_yunet_2023mar_int8bq.onnx"
    _, found = cv2.FaceDetectorYN.create(model, "", bare.shape[1::-1], 0.8).detect(bare[..., ::-1].copy())
    for x, y, width, height in [] if found is None else found[:, :4].clip(0).astype(int):
        face = np.zeros(bare.shape[:2], bool)
        face[y : y + height, x : x + width] = True
        if height >= 24 and features_left(bare, hidden, face) > 0.3:
            yield x, y


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
@settings(max_examples=20)
@given(st.lists(BEFORE, min_size=1, max_size=3))
def test_no_chain_that_ends_in_hide_faces_leaves_a_readable_face(way, passes):
    frames = [crowd(SIZE, [(HOST, 90 + 8 * n, 90, 76)])[0] for n in range(4)] + [WALL] * 2
    bare, hidden = (WAYS[way](Chain(*passes, *last), frames) for last in ([], [fx.HideFaces()]))
    assert len(hidden) == len(frames)
    assert not [face for pair in zip(bare, hidden, strict=True) for face in readable_faces(*pair)]


def two(host_x, guest=(250, 90, 44)):
    people = [(GUEST, *guest), *([(HOST, host_x, 90, 80)] if host_x is not None else [])]
    return crowd(SIZE, people)[0], crowd(SIZE, people[:1])[1]


SPARING = fx.HideFaces(style="fill", color="#ff00ff", spare="largest")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "later",
    [
        [two(x) for x in (60, 30, 0, -40, None, None, None, None, None, None)],
        [two(None, (90, 90, 80))] * 8,
        [(np.ascontiguousarray(two(None, (90, 90, 80))[0][..., ::-1]), two(None, (90, 90, 80))[1])] * 8,
    ],
    ids=["they leave", "another takes their place", "the shot changes"],
)
def test_nobody_inherits_being_spared(way, later):
    frames, guests = zip(*[two(90)] * 8, *later, *[two(90)] * 7, strict=True)
    shown = WAYS[way](SPARING, frames)
    assert all(is_filled(frame, guest) for frame, guest in zip(shown, guests, strict=True))
    host = crowd(SIZE, [(HOST, 90, 90, 80)])[1]
    assert min(features_left(frames[0], frame, host) for frame in (shown[0], shown[-1])) > 0.85


@pytest.mark.parametrize(
    ("hider", "note"),
    [
        (fx.HideFaces(), "2 faces were hidden."),
        (SPARING, "1 face was hidden. 1 face was spared."),
        (fx.HideFaces(mask=Rect(0.8, 0.5, 0.4, 1)), "1 face was hidden. 1 face was left outside the mask."),
        (Chain(fx.HideFaces(), mask=(0, 0, 0)), "No face was hidden. 2 faces were left outside the mask."),
        (fx.HideFaces(opacity=0.5), "No face was hidden. 2 faces were left showing through an opacity below 1."),
        (Chain(fx.Crop(left=0.55), fx.HideFaces()), "1 face was hidden."),
        (Chain(fx.ColorGrade(exposure=0.2), fx.HideFaces(mask=Rect(0.8, 0.5, 0.4, 1)), fx.Blur(mask=Faces())), "2 faces were hidden."),
    ],
)  # fmt: skip
def test_the_closing_note_is_true(hider, note):
    assert render(hider, two(90)[0], "out.png").notices == (note,)


def test_the_note_names_the_frames_in_which_hiding_was_off():
    notices = render(fx.HideFaces(opacity="@between:0,0.3"), [two(90)[0]] * 5, "out.mkv", fps=10).notices
    assert notices == ("2 faces were hidden.", "No face was hidden in 2 of the 5 frames, where the opacity is 0.")


@pytest.mark.parametrize("height", [240, 1080, 2160])
@pytest.mark.parametrize("kind", [fx.Blur, fx.Pixelate, fx.LensBlur])
def test_with_no_strength_a_face_under_any_mask_is_unreadable(kind, height):
    frame, face = crowd((height, height), [(GUEST, height / 2, height / 2, 0.4 * height)])
    shape = Ellipse(0.5, 0.5, 0.42, 0.5)
    for each in (kind(mask=shape), Chain(kind(), mask=shape), kind(mask=face)):
        assert features_left(frame, each(frame), face) < 0.3


def test_a_strength_that_is_given_and_a_mask_of_the_surroundings_are_left_alone():
    plain = fx.Blur()(WITH_GUEST)
    assert difference(fx.Blur(8, mask=Rect(0.5, 0.5, 0.9, 0.9))(WITH_GUEST)[20:160, 30:290], plain[20:160, 30:290]) == 0
    assert difference(fx.Blur(mask=~Ellipse(0.5, 0.5, 0.4, 0.4))(WITH_GUEST)[:40], plain[:40]) == 0


MOSAIC = (
    "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, (floor(p / 16.0) + 0.5) * 16.0 / iResolution.xy); }"
)
MIRROR = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(1, 0) + vec2(-1, 1) * p / iResolution.xy); }"
FADE = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"


def kept_hdr(each, light):
    render(each, hdr_video("in.mkv", [light], "pq"), "out.mkv", hdr="keep", codec="ffv1", overwrite=True)
    return light_of_pq(signal_in("out.mkv", *light.shape[:2]))


def test_highlights_come_back_only_as_far_as_a_pass_lets_them_through():
    light = 1.2 + 4 * linear(picture(HOST)[64:192, 160:288, [1, 1, 1]] / 255)
    blocks = kept_hdr(load_shader(MOSAIC), light).reshape(8, 16, 8, 16, 3)
    assert np.ptp(blocks, axis=(1, 3)).max() < 0.03
    assert blocks.max() > 2
    assert np.abs(kept_hdr(load_shader(MIRROR), light) / light[:, ::-1] - 1).max() < 0.03
    for covers in (load_shader(FADE, to=(0.8, 0.8, 0.8), progress=1), fx.ChromaKey(tolerance=1, background="#cccccc")):
        assert np.ptp(kept_hdr(covers, light)) < 0.02


@pytest.mark.parametrize("effect", ["blur:20,mask=m.mkv", "overlay:black,mask=m.mkv", "background:black,person=m.mkv"])
def test_once_its_mask_video_has_ended_a_hiding_pass_hides_everything(effect):
    ffmpeg("-f lavfi -i color=black:s=320x180:r=10:d=0.3,drawbox=0:0:40:40:white:fill -c:v ffv1 m.mkv")
    report = render(parse_effect(effect), [WITH_GUEST] * 6, "out.mkv", fps=10, codec="ffv1")
    assert max(features_left(WITH_GUEST, frame, GUESTS_FACE) for frame in pictures("out.mkv")[3:]) < 0.25
    assert "ends at 0.30 s, before the film does, so the whole picture is hidden" in report.notices[0]


@pytest.mark.parametrize(
    ("effect", "hides"),
    [
        ("sticker:red,on=face", True),
        ("plasma:mask=@background", True),
        ("invert:mask=@not-person", True),
        ("overlay:black,position=@face,scale=0.3", True),
        ("overlay:black,mask=@rect:0.5,0.5,0.2,0.2", True),
        ("god_rays:center=@face", False),
        ("invert:mask=@rect:0.5,0.5,0.2,0.2", False),
    ],
)
def test_whatever_covers_faces_or_the_room_drops_the_place(effect, hides):
    tags = Image.Exif()
    tags[0x8825] = {1: "N", 2: (52.0, 31.0, 0.0)}
    Image.fromarray(WITH_GUEST).save("in.jpg", exif=tags)
    render(parse_effect(effect), "in.jpg", "out.jpg")
    assert bool(Image.open("out.jpg").getexif().get_ifd(0x8825)) != hides


@pytest.mark.parametrize(
    ("show", "flags"),
    [("[[pass]]\neffect = 'invert'\n[[pass]]\neffect = 'hide.toml'", "-e grayscale"), ("looks = ['hide.toml']", "--looks noir")],
)  # fmt: skip
def test_a_flag_does_not_take_the_place_of_what_a_show_hides_with(show, flags):
    Image.fromarray(flat((250, 250, 250))).save("in.png")
    Path("hide.toml").write_text("version = 4\n[[pass]]\neffect = 'background'\nimage = 'black'\nperson = 'black'")
    Path("show.toml").write_text(f"version = 2\nsource = 'in.png'\nwindow = false\nrecord = 'out.mkv'\n{show}")
    assert "stays, since it hides" in run("live --show show.toml --frames 2", flags)
    assert pictures("out.mkv").max() < 20  # the room is 250, and noir has grain
