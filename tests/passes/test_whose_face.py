"""Choosing a person by their picture."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from portraits import PASSENGER, crowd, picture
from postfx import Chain, ParameterError, render
from postfx.passes import HideFaces, Reframe
from support import checksums, pictures, run
from ways import WAYS

HOST, GUEST, SIZE = "astronaut.png", "grace_hopper.jpg", (400, 200)


def shot(*people, is_outside=False):
    """The frame, and the middle of each face."""
    frame = crowd(SIZE, people)[0]
    return np.where(
        crowd(SIZE, [])[0] == frame, cv2.resize(picture("rocket.jpg"), SIZE), frame
    ) if is_outside else frame, people


# They trade sizes, trade places over a cut, and then the host is gone.
SHOTS = [
    *(shot((HOST, 90 + 2 * n, 100, 70 - 2 * n), (GUEST, 300 - 2 * n, 100, 44 + 2 * n)) for n in range(12)),
    *(shot((GUEST, 110, 100, 48), (HOST, 290, 90 + n, 64), is_outside=True) for n in range(10)),
    *[shot((GUEST, 200, 100, 80))] * 6,
]
FRAMES = [frame for frame, _ in SHOTS]


@pytest.fixture(autouse=True)
def host():
    Image.fromarray(np.ascontiguousarray(picture(HOST)[20:240, 130:330][:, ::-1])).save("host.jpg")


def hidden(frames, shots=SHOTS):
    return [
        {name for name, x, y, _ in people if frame[y - 4 : y + 4, x - 4 : x + 4, 1].min() > 235}
        for frame, (_, people) in zip(frames, shots, strict=True)
    ]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("choice", "who"), [("spare", GUEST), ("only", HOST)])
def test_the_right_person_is_hidden_in_every_frame(choice, who, way):
    result = WAYS[way](HideFaces("fill", color="#00ff00", **{choice: "host.jpg"}), FRAMES)
    assert hidden(result) == [{who} & {name for name, *_ in people} for _, people in SHOTS]


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["spare", "only"])
def test_crossing_heads_do_not_swap_whole_or_split(choice):
    shots = [shot((GUEST, 60 + 7 * n, 100, 56), (HOST, 340 - 7 * n, 104, 56)) for n in range(41)]
    render(Chain(), [frame for frame, _ in shots], "in.mkv", codec="ffv1", fps=15)
    Path("host").mkdir()
    Path("host.jpg").rename("host/A.JPG")
    chain = Chain.loads(Chain(HideFaces("fill", color="#00ff00", **{choice: "host"})).dumps())
    render(chain, "in.mkv", "whole.mkv", codec="ffv1")
    with ThreadPoolExecutor(2) as pool:
        assert "one piece" not in str(render(chain, "in.mkv", "split.mkv", codec="ffv1", jobs=2, executor=pool))
    assert checksums("split.mkv") == checksums("whole.mkv")
    who, found = GUEST if choice == "spare" else HOST, hidden(pictures("whole.mkv"), shots)
    assert found[:12] + found[-12:] == [{who}] * 24
    assert all(who in each for n, each in enumerate(found) if choice == "only" or abs(n - 20) > 4)


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["spare", "only"])
def test_three_people_who_change_places_sizes_and_shots_whole_or_split(choice):
    shots = [
        *(
            shot((HOST, 70 + n, 100, 62 - n), (GUEST, 200, 100, 48), (PASSENGER, 330 - n, 100, 44 + n))
            for n in range(16)
        ),
        *(
            shot((PASSENGER, 70, 90 + n, 56), (HOST, 200 + n, 100, 46), (GUEST, 335, 100, 58), is_outside=True)
            for n in range(14)
        ),
        *(shot((GUEST, 80, 100, 50), (PASSENGER, 240 + n, 100, 76)) for n in range(8)),
        *(shot((PASSENGER, 90, 100, 46), (HOST, 280 - n, 100, 78), is_outside=True) for n in range(8)),
    ]
    render(Chain(), [frame for frame, _ in shots], "in.mkv", codec="ffv1", fps=15)
    chain = Chain(HideFaces("fill", color="#00ff00", **{choice: "host.jpg"}))
    render(chain, "in.mkv", "whole.mkv", codec="ffv1")
    with ThreadPoolExecutor(2) as pool:
        assert "one piece" not in str(render(chain, "in.mkv", "split.mkv", codec="ffv1", jobs=2, executor=pool))
    assert checksums("split.mkv") == checksums("whole.mkv")
    who = {GUEST, PASSENGER} if choice == "spare" else {HOST}
    assert hidden(pictures("whole.mkv"), shots) == [who & {name for name, *_ in people} for _, people in shots]


def test_a_picture_with_no_face_or_several_is_refused():
    Image.fromarray(FRAMES[0]).save("two.png")
    Image.fromarray(picture("rocket.jpg")).save("none.png")
    assert "two.png shows 2 faces" in run("render none.png out.png -e hide_faces:spare=two.png", status=2)
    assert "none.png shows no face" in run("render two.png out.png -e hide_faces:only=none.png", status=2)
    with pytest.raises(ParameterError, match="Did you mean 'largest'"):
        HideFaces(spare="largst")
    with pytest.raises(ParameterError, match="not both"):
        HideFaces(spare="largest", only="host.jpg")(FRAMES[0])


def test_reframe_follows_that_person_and_not_the_largest():
    upright = WAYS["file"](Reframe("9:16", follow="host.jpg"), FRAMES[:22])
    for (whole, people), part in zip(SHOTS, upright, strict=False):
        edge = cv2.matchTemplate(whole, part, cv2.TM_SQDIFF).argmin()
        assert [name for name, x, *_ in people if edge < x < edge + part.shape[1]] == [HOST]


def test_the_faces_command_writes_each_person_once_and_its_pictures_can_be_used():
    render(Chain(), FRAMES, "in.mkv", codec="ffv1", fps=10)
    lines = run("faces in.mkv cast").splitlines()
    assert sorted(path.name for path in Path("cast").iterdir()) == ["person1.png", "person2.png"]
    (guest,) = (line.split()[0] for line in lines if line.endswith(("0:02.8", "0:03.0")))
    assert hidden([HideFaces("fill", color="#00ff00", only=guest)(FRAMES[0])], SHOTS[:1]) == [{GUEST}]
    assert "-y" in run("faces in.mkv cast", status=1)
