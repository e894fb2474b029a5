"""What a chain hides must not come back through a file's tags."""

import base64
import io
from pathlib import Path

import pytest
from PIL import Image

from postfx import Chain, render
from postfx.chain.registry import parse_effect
from support import CARD, ffmpeg, noise, probe, streams

GPS, EXIF, MAKER_NOTE, SERIAL, MODEL = 0x8825, 0x8769, 0x927C, 0xA431, 0x0110
HIDERS = ["background", "cutout", "blur:mask=@rect:0.5,0.5,0.2,0.2", "lens_blur:mask=@faces", "pixelate:mask=@person"]


def xmp(description):
    rdf = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {rdf}>{description}</rdf:RDF></x:xmpmeta>'.encode()


def preview():
    Image.fromarray(noise(seed=5)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def photo(maker_note=b"settings", **more):
    exif = Image.Exif()
    exif[MODEL] = "Camera"
    exif.get_ifd(GPS).update({1: "N", 2: (48.0, 51.0, 27.7)})
    exif.get_ifd(EXIF).update({SERIAL: "SN-12345", MAKER_NOTE: maker_note})
    Image.fromarray(noise()).save("in.jpg", exif=exif, **more)
    return "in.jpg"


@pytest.mark.parametrize(
    ("effect", "metadata", "kept"),
    [
        *((effect, None, "model") for effect in HIDERS),
        ("blur", None, "all"),
        ("background", "keep", "all"),
        ("invert", "private", "model"),
        ("invert", "none", "nothing"),
    ],
)
def test_a_photos_private_tags_go_if_the_chain_hides(effect, metadata, kept):
    place = xmp('<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="48,51.46N"/>')
    notices = render(parse_effect(effect), photo(xmp=place), "out.webp", metadata=metadata).notices
    exif, data = Image.open("out.webp").getexif(), Path("out.webp").read_bytes()
    assert (MODEL in exif) == (kept != "nothing")
    private = [2 in exif.get_ifd(GPS), b"SN-12345" in data, b"settings" in data, b"48,51.46N" in data]
    assert private == [kept == "all"] * 4
    assert any("left out" in notice for notice in notices) == (kept != "all")


def test_a_mask_on_the_chain_around_a_blur_counts_and_so_does_a_pil_image():
    chain = Chain(parse_effect("blur"), mask="@rect:0.5,0.5,0.2,0.2")
    assert not chain(Image.open(photo())).getexif().get_ifd(GPS)
    assert parse_effect("blur")(Image.open("in.jpg")).getexif().get_ifd(GPS)


@pytest.mark.parametrize("metadata", [None, "keep"])
def test_previews_never_survive(metadata):
    text = base64.b64encode(preview()).decode()
    thumbnail = xmp(
        f'<rdf:Description xmlns:g="http://ns.adobe.com/xap/1.0/g/img/"><g:image>{text}</g:image></rdf:Description>'
    )
    source = photo(b"Maker" + preview(), xmp=thumbnail)
    notices = render(parse_effect("invert"), source, "out.jpg", metadata=metadata).notices
    data = Path("out.jpg").read_bytes()
    assert text[1000:1060].encode() not in data and preview()[700:760] not in data
    assert any("preview" in notice for notice in notices)


def test_a_lost_gain_map_is_named_and_no_tag_points_to_it():
    packet = xmp('<rdf:Description xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"/>')
    Image.new("RGB", (64, 48)).save(
        "in.jpg", "MPO", save_all=True, append_images=[Image.new("L", (16, 12))], xmp=packet
    )
    assert any("gain map" in notice for notice in render(parse_effect("vignette"), "in.jpg", "out.jpg").notices)
    assert b"hdrgm" not in Path("out.jpg").read_bytes()


@pytest.mark.parametrize(("effect", "is_kept"), [("pixelate:mask=@faces", False), ("pixelate", True)])
def test_a_videos_place_and_cover_art_go_and_its_title_stays(effect, is_kept):
    Path("cover.jpg").write_bytes(preview())
    tags = "-metadata location=+48.8577+002.2950/ -metadata title=Walk"
    ffmpeg(
        CARD.replace("d=2", "d=0.2"),
        "-i cover.jpg -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic",
        tags,
        "in.mp4",
    )
    notices = render(parse_effect(effect), "in.mp4", "out.mp4").notices
    found = probe("out.mp4", "-show_format")["format"]["tags"]
    assert found["title"] == "Walk"
    assert ("location" in found, len(streams("out.mp4")) == 2) == (is_kept, is_kept)
    assert any("cover art and place" in notice for notice in notices) != is_kept
