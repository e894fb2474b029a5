import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import postfx
from portraits import FACES, picture, talking
from postfx import Chain, ParameterError
from postfx.chain.names import by_purpose, effects, looks
from postfx.chain.registry import parse_effect
from support import difference, noise, pictures, psnr, run


@pytest.mark.parametrize("name", looks())
@pytest.mark.parametrize("light", [1, 0.4], ids=["bright", "dim"])
def test_a_look_shows_and_keeps_the_face(name, light):
    frame, (left, top, right, bottom) = np.uint8(picture("astronaut.png") * light), FACES["astronaut.png"]
    result = postfx.look(name)(frame, 1.0)
    before, after = (
        cv2.resize(each[top:bottom, left:right], (12, 12), interpolation=cv2.INTER_AREA) for each in (frame, result)
    )
    assert psnr(result, frame) < 33
    assert np.corrcoef(before[..., 1].ravel(), after[..., 1].ravel())[0, 1] > 0.7
    assert after[..., 1].mean() > 45
    assert (result[top:bottom, left:right] == 255).all(axis=2).mean() < 0.03


def test_a_look_goes_wherever_an_effect_does():
    expected = postfx.look("noir", opacity=0.6)(noise())
    Path("a.toml").write_text('version = 2\n[[pass]]\neffect = "noir"\nopacity = 0.6')
    Chain(parse_effect("Noir:opacity=0.6")).save("b.toml")
    for file in ("a.toml", "b.toml"):
        assert difference(postfx.look(file)(noise()), expected) == 0
    Image.fromarray(noise()).save("in.png")
    run("render in.png out.png --chain noir")
    assert difference(pictures("out.png")[0], postfx.look("noir")(noise())) <= 1
    assert isinstance(parse_effect("chroma_key:background=vhs").background, Chain)


def test_each_use_is_new_and_a_wrong_name_gets_help():
    postfx.look("vhs").passes.clear()
    assert postfx.look("vhs").passes
    for make in (postfx.look, parse_effect):
        with pytest.raises(ParameterError, match="Did you mean 'cinematic'"):
            make("cinemetic")


def test_lists():
    assert json.loads(run("list --looks --json")).keys() >= {
        "matrix",
        "cinematic",
        "vhs",
        "comic",
        "dream",
        "night_vision",
        "noir",
    }
    assert len(looks()) >= 12
    assert not looks().keys() & effects().keys()
    assert sorted(name for names in by_purpose().values() for name in names) == list(effects())
    assert "plasma" in run("list").partition("replace the picture")[2]
    assert "bleed=0.8" in run("list vhs")


def holds(sheet, tile):
    return cv2.matchTemplate(sheet, tile, cv2.TM_SQDIFF).min() < tile.size


def test_compare_shows_the_chosen_frame_under_each_name():
    run("compare", talking(), "sheet.png invert --time 1 grayscale:opacity=0.5")
    run("render talk.mkv frame.png --time 1")
    sheet, frame = pictures("sheet.png")[0], pictures("frame.png")[0]
    assert holds(sheet, frame)
    assert holds(sheet, 255 - frame)
    assert not holds(sheet, pictures("talk.mkv")[0])
    assert "-y" in run("compare talk.mkv sheet.png", status=1)
    assert "must end in" in run("compare talk.mkv sheet.mp4", status=2)


def test_compare_shows_every_look_by_default():
    Image.fromarray(frame := picture("astronaut.png")[:160, 150:300]).save("me.png")
    run("compare me.png sheet.png")
    sheet = pictures("sheet.png")[0]
    assert all(holds(sheet, postfx.look(name)(frame)) for name in looks())
    run("compare me.png me.png -y", status=2)
