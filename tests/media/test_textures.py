"""A video that is used as a texture is read as an input is."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, MediaError, load_shader, read_frames, render
from postfx.media.reading import textures
from postfx.passes import Background, Invert, Overlay
from support import difference, ffmpeg, flat, pictures

BLACK = flat((0, 0, 0), 90, 160)


@pytest.mark.parametrize("tags", ["-color_trc smpte2084", "-color_trc arib-std-b67", "-metadata:s:v rotate=180"])
def test_it_looks_as_it_does_as_the_input(plain, tags):
    ffmpeg("-i", plain, "-frames:v 2 -pix_fmt yuv420p10le -color_primaries bt2020 a.mp4")
    ffmpeg("-i a.mp4", "-c copy" if "rotate" in tags else "", tags, "b.mp4")
    as_input = next(read_frames("b.mp4"))[1]
    assert difference(Overlay("b.mp4")(BLACK), as_input / (257 if as_input.dtype == np.uint16 else 1)) <= 1


def test_a_truncated_mask_is_named_holds_its_last_picture_and_fails_when_strict(plain):
    ramp = "color=black:s=64x36:r=25:d=2,geq=lum=16+4*N:cb=128:cr=128,noise=alls=4:allf=t"
    ffmpeg("-f lavfi -i", ramp, "-crf 5 -bf 0 -movflags faststart whole.mp4")
    data = Path("whole.mp4").read_bytes()
    Path("matte.mp4").write_bytes(data[: len(data) // 2])
    (notice,) = render(Invert(mask="matte.mp4"), [BLACK] * 50, "out.mkv", fps=25).notices
    assert "matte.mp4 is truncated" in notice
    assert np.diff(pictures("out.mkv").mean(axis=(1, 2, 3))).min() > -2
    with pytest.raises(MediaError, match=r"matte\.mp4"):
        render(Invert(mask="matte.mp4"), plain, "strict.mkv", strict=True)


@pytest.mark.parametrize(("seconds", "notes"), [(1, 1), (2, 0)])
def test_a_mask_that_is_shorter_than_the_film_gets_a_note(plain, seconds, notes):
    ffmpeg(f"-f lavfi -i color=white:s=16x16:r=25:d={seconds} matte.mp4")
    notices = render(Invert(mask="matte.mp4"), plain, "out.mp4").notices
    assert ["so it loops" in notice for notice in notices] == [True] * notes
    assert not render(Overlay("matte.mp4"), plain, "logo.mp4").notices


def test_two_uses_at_different_times_each_decode_it_once(plain, monkeypatch):
    opened, open_source = [], textures.open_source
    monkeypatch.setattr(textures, "open_source", lambda name, rate: opened.append(name) or open_source(name))
    fade = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"
    chain = Chain(load_shader(fade, to=plain, at=0.2), load_shader(fade, to=plain, at=0.8, length=0))
    results = [chain(BLACK, n / 25) for n in range(50)]
    assert len(opened) == 2
    assert difference(results[20:], [frame for _, frame in read_frames(plain)][:30]) <= 1


def test_the_colour_under_a_pictures_alpha_0_does_not_bleed_into_its_edge():
    Image.fromarray(np.uint8([[(255, 0, 0, 255), (0, 255, 0, 0)]])).save("half.png")
    assert not Background("half.png", person=(0, 0, 0))(BLACK)[..., 1].any()
