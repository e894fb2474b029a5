import io

import array_api_strict
import numpy as np
import pytest
from PIL import Image, ImageOps

from postfx import Chain, FrameError, ParameterError, read_picture, render
from postfx.passes import ChromaKey, ColorGrade, Cutout, Invert
from support import difference, flat, noise


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_pil_images_orientation_is_applied_once(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise()).save("a.png", exif=exif)
    result = Invert()(Image.open("a.png"))
    assert np.array_equal(
        ImageOps.exif_transpose(result), 255 - np.asarray(ImageOps.exif_transpose(Image.open("a.png")))
    )


@pytest.mark.parametrize("mode", ["F", "I"])
def test_modes_f_and_i_have_white_at_255(mode):
    ramp = Image.linear_gradient("L")
    assert difference(Invert()(ramp.convert(mode)), 255 - np.asarray(ramp.convert("RGB"))) <= 1


@pytest.mark.parametrize("effect", [ChromaKey(), Cutout(person=(0, 0, 0))])
def test_an_rgb_image_gains_alpha_and_an_rgb_array_keeps_its_shape(effect):
    green = flat((0, 255, 0))
    result = effect(Image.fromarray(green))
    assert result.mode == "RGBA" and not np.asarray(result)[..., 3].any()
    assert effect(green).shape == green.shape


def test_floats_that_run_to_255_are_refused_unless_light_is_kept():
    with pytest.raises(FrameError, match="Divide it by 255"):
        Invert()(np.float32(noise()))
    assert Chain(ColorGrade(), precision="float")(np.float32(noise())).max() > 250


@pytest.mark.parametrize("kind", [list, np.array, array_api_strict.asarray])
def test_a_number_may_have_a_value_for_each_frame_of_a_batch(kind):
    frames, effect = np.stack([flat((0, 0, 0))] * 3), Invert(opacity=kind([0.0, 0.2, 1.0]))
    assert effect(frames)[:, 0, 0, 0].tolist() == [0, 51, 255]
    with pytest.raises(ParameterError, match="3 values"):
        effect(frames[:2])


def test_file_objects_are_read(plain):
    Image.fromarray(noise()).save(file := io.BytesIO(), "PNG")
    file.seek(0)
    assert np.array_equal(read_picture(file), noise())
    with plain.open("rb") as video:
        assert render(Invert(), video, "out.mp4").frames == 50


def test_render_names_the_order_of_its_arguments(plain):
    with pytest.raises(ParameterError, match=r"not Invert\. The order is render\(chain, input, output\)"):
        render(plain, "out.mp4", Invert())
