import functools
import gc
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper

from outside import FOLDER
from portraits import in_litert, mask_of, overlap, picture, placed, showing, talking
from postfx import Chain, MediaError, ParameterError, look, preview, read_frames, render
from postfx.chain.registry import parse_effect
from postfx.models import Model
from postfx.passes import Background, Crop, Cutout, Invert, Plasma, Resize
from postfx.signals import Frame, Person
from postfx.vision import people
from support import checksums, difference, flat, noise, pictures, run, video
from windows import Watched

WIDE, SQUARE = "selfie_segmentation_landscape.tflite", "selfie_segmentation.tflite"


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        (WIDE, {}),
        (WIDE, {"name": "grace_hopper.jpg", "size": (1279, 721), "zoom": 1.2, "x": 330}),
        (SQUARE, {"size": (360, 640), "zoom": 1.25, "x": -100}),
        (SQUARE, {"name": "grace_hopper.jpg", "size": (512, 600), "zoom": 1, "x": 0}),
    ],
)
def test_the_mask_agrees_with_litert_and_background_is_the_rest(model, settings):
    frame = placed(**settings)
    mask = mask_of(Person(), frame)
    assert overlap(mask, in_litert(model, frame)) > 0.95
    assert all(np.array_equal(mask_of(rest, frame), 255 - mask) for rest in ("@background", "@not-person", ~Person()))


def test_the_edge_follows_the_hair_more_closely_than_the_model_does():
    frame = placed(size=(1280, 720), zoom=2.5, x=0)
    part = np.s_[30:300, 560:800]  # dark hair before a pale wall, which brightness alone tells apart
    hair = frame[part][..., 2] < 150
    near_edge = (
        cv2.morphologyEx(np.uint8(in_litert(WIDE, frame) > 127), cv2.MORPH_GRADIENT, np.ones((15, 15)))[part] > 0
    )
    ours, raw = (
        np.abs(each[part] / 255 - hair)[near_edge].mean() for each in (mask_of(Person(), frame), in_litert(WIDE, frame))
    )
    assert ours < 0.6 * raw


def test_a_still_subject_does_not_flicker_and_a_moving_one_leaves_no_trail():
    random, chain, still = np.random.default_rng(0), showing(Person()), placed()
    frames = [np.uint8(np.clip(still + random.normal(0, 5, still.shape), 0, 255)) for _ in range(20)]
    ours = np.float32([chain(frame, n / 30)[..., 0] for n, frame in enumerate(frames)])[10:]
    raw = np.array([in_litert(WIDE, frame) for frame in frames])[10:]
    ours, raw = (np.abs(np.diff(each, axis=0)) for each in (ours, raw))
    assert ours.mean() < 0.3 * raw.mean()
    assert (ours > 40).sum() < 0.05 * (raw > 40).sum()
    for n in range(1, 8):
        moving = chain(frame := placed(x=40 + 12 * n), 1 + n / 30)[..., 0]
        assert overlap(moving[:200], mask_of(Person(), frame)[:200]) > 0.985


def test_a_frame_with_nobody_in_it_has_an_empty_mask():
    rooms = [
        cv2.resize(picture(name), size) for name in ("brick.png", "rocket.jpg") for size in ((640, 360), (360, 640))
    ]
    card = next(read_frames("testcard", size=(640, 360)))[1]
    for frame in (*rooms, card, flat((0, 0, 0)), flat((255, 255, 255)), noise(360, 640), noise(1, 1), noise(3, 900)):
        assert not mask_of(Person(), frame).any()


def test_the_mask_follows_crop_resize_mirror_and_fit():
    frame = placed()
    mask = mask_of(Person(), frame)
    cut = Chain(Crop(left=0.25, bottom=0.5), Resize(scale=2), showing(Person()))(frame)[..., 0]
    assert overlap(cut, cv2.resize(mask[:180, 160:], (960, 360))) > 0.995
    cv2.imwrite("a.png", frame[..., ::-1])
    preview(
        showing(Person()), "a.png", size=(360, 360), fit="cover", mirror=True, window=False, frames=1, record="a.mkv"
    )
    assert overlap(pictures("a.mkv")[0, ..., 0], mask[:, 140:500][:, ::-1]) > 0.9


def test_an_imported_shader_takes_the_mask():
    Path("a.glsl").write_text("void mainImage(out vec4 o, vec2 p) { o = vec4(1); }")
    frame = placed()
    share = mask_of(Person(), frame)[..., None] / 255
    assert difference(Chain(parse_effect("a.glsl:mask=@person"))(frame), frame + (255 - frame) * share) <= 1


@pytest.mark.slow
@pytest.mark.usefixtures("either_path")
def test_a_cut_and_segments_have_the_whole_renders_pixels():
    chain, film = Chain(Background(), Invert(mask="@background")), talking()
    render(chain, film, "whole.mkv", codec="ffv1")
    render(chain, film, "cut.mkv", codec="ffv1", start=0.7)
    render(chain, film, "parts.mkv", codec="ffv1", jobs=2)
    whole = checksums("whole.mkv")
    assert (checksums("cut.mkv"), checksums("parts.mkv")) == (whole[21:], whole)


def test_the_blur_hides_the_room_and_takes_no_colour_from_the_person():
    person = cv2.circle(np.zeros((360, 640), np.uint8), (320, 200), 110, 255, -1)
    grey = np.repeat(noise(360, 640, 1) // 2 + 64, 3, axis=2)
    result = Chain(Background(person=person))(np.where(person[..., None], np.uint8([255, 0, 0]), grey))
    assert (result[person > 0] == (255, 0, 0)).all()
    assert np.ptp(result[person == 0], axis=1).max() <= 1
    assert result[person == 0].std() < 3


@pytest.mark.parametrize("blur", [0.01, 0.02, 0.08])
def test_the_blur_is_a_gaussian_of_the_width_asked_for(blur):
    frame = placed()
    result = Chain(Background(blur=blur, person=(0, 0, 0)))(frame)
    assert (
        np.abs(result - cv2.GaussianBlur(np.float32(frame), (0, 0), blur * 360, borderType=cv2.BORDER_REFLECT)).mean()
        < 2.5
    )


def test_the_room_is_replaced_by_a_colour_a_pass_or_a_picture_that_covers_the_frame():
    frame = placed()
    mask = mask_of(Person(), frame)
    large, within = noise(1600, 2560), cv2.erode(mask, np.ones((25, 25))) == 255
    for image, expected, slack in (
        ("#00ff40", flat((0, 255, 64), 360, 640), 0),
        (Plasma(), Plasma()(frame), 0),
        (large, cv2.resize(large[80:-80], (640, 360), interpolation=cv2.INTER_AREA), 30),
    ):
        result = Chain(Background(image))(frame)
        assert difference(result[mask == 0], expected[mask == 0]) <= slack
        assert difference(result[within], frame[within]) == 0


def test_a_pass_behind_a_person_is_drawn_over_the_blurred_room():
    frame = placed()
    room = mask_of(Person(), frame) == 0
    assert difference(Background(Invert())(frame)[room], 255 - Background()(frame)[room]) <= 1


def test_a_blur_that_is_given_applies_to_a_picture_too():
    picture = noise(90, 160).repeat(4, axis=0).repeat(4, axis=1)
    result = Background(picture, blur=0.02, person=(0, 0, 0))(placed())
    assert difference(result[30:-30, 30:-30], cv2.GaussianBlur(picture, (0, 0), 7.2)[30:-30, 30:-30]) <= 4


def test_no_rim_of_a_bright_wall_is_left_round_dark_hair():
    share = cv2.GaussianBlur(cv2.circle(np.zeros((360, 640), np.uint8), (320, 200), 110, 255, -1), (0, 0), 1.5)
    frame = np.uint8(np.dstack([240 - share / 255 * 220] * 3))
    assert Chain(Background("#000000", person=share))(frame).max() < 0.7 * (frame[..., 0] * (share / 255)).max()


@pytest.mark.parametrize(("name", "decoder"), [("a.png", ""), ("a.webm", "-c:v libvpx-vp9"), ("a.mov", "")])
def test_cutout_gives_alpha_and_hides_the_room_under_it(name, decoder):
    cv2.imwrite("in.png", placed()[..., ::-1])
    render(Cutout(), "in.png", name, **({} if name == "a.png" else {"duration": 0.1}))
    result = pictures(name, "rgba", decoder)[0]
    assert overlap(result[..., 3], in_litert(WIDE, placed())) > 0.95
    assert result[:40, -100:].max() <= 3
    assert name != "a.mov" or video(name)["codec_name"] == "prores"


def redness_model(path, shape, ending="probability", inputs=1):
    """Takes red for a person. For blue its logit can be made NaN."""
    is_planar, node = shape[1] == 3, helper.make_node
    weights = np.float32([[0, 0, 0], [30, -15, -15]] if ending == "classes" else [[30, -15, -15]])
    constants = {"w": weights[..., None, None], "b": np.float32([0, -10][-len(weights) :]), "zero": np.float32([0])}
    nodes = [] if is_planar else [node("Transpose", ["in0"], ["planes"], perm=[0, 3, 1, 2])]
    nodes.append(node("Conv", ["in0" if is_planar else "planes", "w", "b"], ["logit"], kernel_shape=[1, 1]))
    nodes.append(node({"probability": "Sigmoid", "fragile": "Sqrt"}.get(ending, "Identity"), ["logit"], ["out"]))
    tensor = helper.make_tensor_value_info
    graph = helper.make_graph(
        nodes,
        "redness",
        [tensor(f"in{n}", onnx.TensorProto.FLOAT, shape) for n in range(inputs)],
        [tensor("out", onnx.TensorProto.FLOAT, [1, len(weights), "rows", "columns"])],
        [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path)
    return path


DISC = cv2.circle(flat((40, 90, 160), 360, 640), (200, 150), 80, (250, 20, 20), -1)


@pytest.mark.parametrize(
    ("shape", "ending"),
    [
        ((1, 3, 96, 160), "probability"),
        ((1, 128, 64, 3), "probability"),
        (("batch", 3, "height", "width"), "logit"),
        ((1, 3, 128, 128), "classes"),
    ],
)
def test_another_model_of_any_size_and_layout(shape, ending):
    assert overlap(mask_of(Person(redness_model("red.onnx", shape, ending)), DISC), DISC[..., 0]) > 0.985


@pytest.mark.parametrize("left", [240, 320], ids=["touching", "apart"])
def test_a_person_stays_and_a_large_doubtful_thing_beside_them_goes(left):
    frame = flat((40, 90, 160), 360, 640)
    frame[60:300, left:600] = (92, 0, 0)  # the model gives it 0.7
    frame = np.where(DISC[..., :1] > 127, DISC, frame)
    assert overlap(mask_of(Person(redness_model("red.onnx", (1, 3, 144, 256))), frame), DISC[..., 0]) > 0.93


def test_another_tflite_model_and_its_path_in_a_chain_file(tmp_path, monkeypatch):
    Path("look").mkdir()
    shutil.copy(FOLDER / SQUARE, "look/mine, 2.tflite")
    Chain(Invert(mask=~Person("look/mine, 2.tflite"))).save("look/a.toml")
    assert 'mask = "@background:mine, 2.tflite"' in Path("look/a.toml").read_text()
    Path("look").rename("moved")
    assert overlap(mask_of(~Chain.load("moved/a.toml").passes[0].mask, placed()), in_litert(SQUARE, placed())) > 0.95


def test_an_unfit_model_is_named():
    Path("text.onnx").write_text("<html>Not found</html>")
    Path("half.tflite").write_bytes((FOLDER / WIDE).read_bytes()[:100_000])
    cases = {
        "text.onnx": "not an ONNX",
        "half.tflite": "half.tflite",
        redness_model("two.onnx", (1, 3, 8, 8), inputs=2): "one RGB",
    }
    for name, message in cases.items():
        assert message in run(f"render testcard a.png -e cutout:person=@person:{name}", status=1)
    with pytest.raises(ParameterError, match="no file"):
        Person("absent.onnx")


@given(st.binary(max_size=60), st.sampled_from([b"", b"\x0c\0\0\0TFL3", b"\x3a\x20"]))
def test_bytes_that_are_no_model_are_refused_clearly(data, head):
    Path("a").write_bytes(head + data)
    with pytest.raises(MediaError):
        Model("a").contents()


def test_a_model_that_fails_in_a_live_run_never_shows_the_room(caplog):
    Path("in").mkdir()
    for n in range(12):
        cv2.imwrite(f"in/{n}.png", flat((0, 0, 255) if n < 3 else (255, 0, 0)))
    chain = Background("#00ff00", person=Person(redness_model("red.onnx", (1, 3, 32, 32), "fragile")))
    preview(chain, "in/%d.png", fps=10, window=False, frames=8, record="out.mkv")
    assert pictures("out.mkv")[..., 2].max() < 10
    assert caplog.text.count("red.onnx gave values that are not numbers") == 1


@pytest.mark.parametrize("way", ["array", "file", "live"])
def test_a_frames_pictures_are_freed_without_the_garbage_collector(way):
    """It counts objects and not bytes, so hundreds of megabytes could wait for it."""
    chain = Chain(
        Background(),
        Invert(mask="@background", opacity=lambda t: 0.5),
        look("cinematic"),
        Invert(mask=FOLDER / "astronaut.png"),
    )

    def alive():
        return sum(type(each) is Frame for each in gc.get_objects())

    gc.collect()
    of_other_tests = alive()
    with ExitStack() as stack:
        if way == "array":
            draw = functools.partial(chain, placed())
        elif way == "file":
            draw = stack.enter_context(closing(read_frames(talking(), chain))).__next__
        else:
            draw = stack.enter_context(closing(Watched(chain, talking()))).next
        draw()
        gc.collect()
        gc.disable()
        stack.callback(gc.enable)
        for _ in range(30):
            draw()
        # A file is also read ahead. A live run has each frame twice: as the models saw it, and as it is drawn.
        assert alive() - of_other_tests < {"array": 12, "file": 16, "live": 18}[way]
        gc.set_debug(gc.DEBUG_SAVEALL)
        stack.callback(gc.garbage.clear)
        stack.callback(gc.set_debug, 0)
        gc.collect()
        assert not any(type(each) is Frame for each in gc.garbage)


def test_on_real_footage_it_flickers_less_than_the_bare_model():
    def flicker(masks):
        return np.abs(np.diff(np.float32(masks), 2, axis=0)).mean()

    film = talking(frames=90)
    render(showing(Person()), film, "masks.mkv", codec="ffv1")
    assert flicker(pictures("masks.mkv")[..., 0]) <= 0.7 * flicker([in_litert(SQUARE, f) for f in pictures(film)])


@pytest.mark.parametrize(("speed", "least"), [(0.2, 0.995), (24, 0.97)], ids=["calm", "moving"])
def test_each_frame_of_a_film_is_as_well_cut_out_as_a_still_wherever_the_render_starts(speed, least):
    frames = [placed(x=-100 + speed * n) for n in range(14)]
    render(Chain(), frames, "in.mkv", codec="ffv1", fps=30)
    whole, late = ([mask for *_, mask in read_frames("in.mkv", also=[Person()], start=at)] for at in (0, 1 / 3))
    assert min(overlap(mask, mask_of(Person(), frame)) for mask, frame in zip(whole, frames, strict=True)) > least
    assert len(late) == 4
    assert np.array_equal(late, whole[10:])


@pytest.mark.parametrize(("room", "expected"), [("panning", 5), ("flickering", 13)])
def test_a_second_opinion_is_borrowed_only_where_the_motion_explains_the_edge(room, expected, monkeypatch):
    frames = [placed(x=-100 + 12 * n) for n in range(13)]
    if room == "flickering":
        is_person = [mask_of(Person(), frame)[..., None] > 127 for frame in frames]
        frames = [np.where(is_person[n], frame, frame // (1 + n % 2)) for n, frame in enumerate(frames)]
    render(Chain(), frames, "in.mkv", codec="ffv1", fps=30)
    asked, second_opinion = [], people.second_opinion
    monkeypatch.setattr(people, "second_opinion", lambda *given: asked.append(1) or second_opinion(*given))
    assert len(list(read_frames("in.mkv", also=[Person()]))) == 13
    assert len(asked) == expected


def disc(radius=100):
    return cv2.circle(np.zeros((360, 640), np.uint8), (320, 180), radius, 255, -1)


@pytest.mark.parametrize(("grow", "feather"), [(0.03, 0), (-0.03, 0), (0, 0.05)])
def test_grow_moves_the_edge_and_feather_widens_it(grow, feather):
    alpha = Cutout(person=disc(), grow=grow, feather=feather)(flat((90, 90, 90, 255), 360, 640))[180, 320:, 3]
    assert (alpha > 127).sum() == pytest.approx(100 + 360 * grow, abs=2.5)
    assert ((alpha > 0) & (alpha < 255)).sum() == pytest.approx(max(360 * feather, 2), abs=3)


def test_the_old_rooms_colour_leaves_the_edge_and_the_new_light_wraps_round_it():
    share = cv2.GaussianBlur(disc(), (0, 0), 1.5)[..., None] / 255
    frame = np.uint8(share * (60, 60, 60) + (1 - share) * (255, 0, 0))
    plain, wrapped = (Background("#0000ff", person=disc(101), wrap=wrap)(frame).astype(int) for wrap in (0, 0.6))
    assert (plain[..., 0] - plain[..., 1]).max() < 0.3 * (frame[..., 0].astype(int) - frame[..., 1])[
        disc(101) > 0
    ].max()
    assert (wrapped - plain)[180, 417, 2] > 10
    assert wrapped[180, 320].tolist() == [60, 60, 60]
