"""Files that go to a run and come from it."""

import io
import socket
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import PHONE, button, shows
from playwright.sync_api import expect

from postfx import Chain, ParameterError
from postfx.live.control.uploads import Uploads
from postfx.remote.protocol import MOST_UPLOADS, UPLOAD_BYTES
from support import difference, flat, pictures, wait_for
from windows import CORNERS, corners

GREEN = np.full((2, 2, 3), (0, 200, 0))
PNG = cv2.imencode(".png", flat((0, 200, 0)))[1].tobytes()


@pytest.fixture
def private():
    """An environment in which the run's folder is one that the test can see."""
    Path("tmp").mkdir()
    return {"TMPDIR": str(Path("tmp").absolute())}


def uploaded():
    return sorted(path.name for path in Path("tmp").glob("postfx-uploads-*/*"))


def test_a_picture_from_the_phone_is_the_background_and_goes_with_the_chain(serve, visit, private):
    served = serve("-e background", env=private)
    page = visit(served, PHONE, "Chain")
    Path("My Beach.PNG").write_bytes(PNG)
    button(page, "Choose a file for background image").tap()
    with page.expect_file_chooser() as chooser:
        button(page, "Upload from this device").tap()
    chooser.value.set_files("My Beach.PNG")
    shows(page.locator("#picture"), GREEN)
    expect(page.get_by_label("background image", exact=True)).to_have_value("1-my-beach.png")
    assert next(Path("tmp").glob("postfx-uploads-*")).stat().st_mode & 0o777 == 0o700

    with page.expect_download() as download:
        button(page, "Download chain").tap()
    download.value.save_as(download.value.suggested_filename)
    with zipfile.ZipFile("look.zip") as archive:
        archive.extractall("elsewhere")
    assert difference(Chain.load("elsewhere/look.toml")(flat((9, 9, 9))), (0, 200, 0)) <= 1
    served.do("remove", "background")
    shows(page.locator("#picture"), CORNERS)
    page.locator("#file").set_input_files("look.zip")
    shows(page.locator("#picture"), GREEN)

    served.do("quit")
    served.process.wait(20)
    assert not uploaded()
    assert difference(Chain.load(next(Path().glob("postfx-*.toml")))(flat((9, 9, 9))), (0, 200, 0)) <= 1


def test_an_effect_that_needs_a_file_asks_for_one_and_offers_the_earlier_ones(serve, visit):
    served = serve()
    served.upload("negative.cube", (Path(__file__).parents[1] / "passes/negative.cube").read_bytes())
    page = visit(served)
    button(page, "lut").click()
    page.keyboard.press("Escape")
    assert served.names() == []
    button(page, "lut").click()
    button(page, "1-negative.cube").click()
    shows(page.locator("#picture"), 255 - CORNERS)


def test_what_was_saved_has_a_link_and_its_whole_path_is_printed(serve, visit):
    served = serve("-e invert")
    page = visit(served)
    button(page, "Snapshot").click()
    button(page, "Record").click()
    expect(button(page, "Stop")).to_have_text("Stop 0:01")
    button(page, "Stop").click()
    for suffix in (".png", ".mp4"):
        with page.expect_download() as download:
            page.get_by_role("link", name=suffix).click()
        assert difference(corners(pictures(download.value.path())[0]), 255 - CORNERS) <= 5
        assert f"Saved {Path(download.value.suggested_filename).absolute()}" in served.said
    assert [served.request(f"saved/{each}").status for each in ("2", "-1", "../../in.png")] == [404] * 3


def test_a_file_that_is_no_chain_is_called_so(serve, visit):
    page = visit(serve(), tab="Chain")
    assert page.locator("#file").get_attribute("accept") is None
    with zipfile.ZipFile("photos.zip", "w") as archive:
        archive.writestr("a.png", PNG)
    Path("photo.png").write_bytes(np.random.default_rng(0).bytes(900_000))
    Path("notes.txt").write_text("Buy milk")
    for name in ("photo.png", "notes.txt", "photos.zip"):
        page.locator("#file").set_input_files(name)
        expect(page.locator("#toast")).to_have_text(f"{name} is not a chain file.")
    expect(page.locator("#gone")).to_be_hidden()


def test_no_name_leaves_the_folder(serve, private):
    served = serve(env=private)
    names = [
        "../../in.png",
        "/etc/a.png",
        "..\\..\\b.png",
        "C:c.png",
        "d\0.png",
        ".png",
        "%04d.png",
        "é" * 300 + ".png",
    ]
    before = set(Path().rglob("*"))
    given_names = [served.upload(name, PNG)["result"] for name in names]
    assert given_names == ["1-in.png", "2-a.png", "3-b.png", "4-c-c.png", "5-d.png", "6.png", "7-04d.png", "8.png"]
    assert {path.name for path in set(Path().rglob("*")) - before if path.is_file()} == set(given_names)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("look.toml", 'version = 4\n[[pass]]\neffect = "overlay"\nimage = "../out.png"')
        archive.writestr("../out.png", PNG)
    assert served.upload("look.zip", packed.getvalue(), route="chain") == {"result": None}
    assert (served.value("overlay.image"), list(Path().rglob("out.png"))) == ("9-out.png", [])


@given(st.text(max_size=60), st.sampled_from([".png", ".MP4", ".cube"]))
def test_any_name_becomes_a_plain_one_in_the_folder(stem, suffix):
    uploads = Uploads()
    try:
        path = uploads.reserve(stem + suffix, 1)
        assert path.resolve().parent == uploads.folder
        assert path.stem.replace("-", "").isalnum()
        assert path.name.isascii()
    finally:
        uploads.close()


def test_no_upload_is_code_or_names_another_file(serve, private):
    served = serve("-e overlay", env=private)
    shader = b"vec4 effect(vec4 color, vec2 uv) { return vec4(1); }"
    for name in ("a.frag", "a.toml", "a.py", "a.onnx", "a.ocio", "a.m3u8", "a.png.exe", "a"):
        assert "is not a picture" in served.upload(name, shader)["error"]
    assert "not a video" in served.upload("list.mp4", b"ffconcat version 1.0\nfile 'in.png'\n")["error"]
    name = served.upload("code.png", shader)["result"]
    path = next(Path("tmp").glob(f"*/{name}")).absolute()
    for text in (f'effect = "{path}"', f"shader = '''#include \"{path}\"'''"):
        assert "error" in served.ask("upload", f"version = 4\n[[pass]]\n{text}")
    assert "error" in served.ask("add", name)
    assert "no such command" in served.ask("accept_upload", "in.png")["error"]
    assert (served.names(), uploaded()) == (["overlay"], [name])


def test_a_file_past_the_limit_is_refused_unread_and_one_that_breaks_off_leaves_nothing(serve, private):
    served = serve(env=private)
    assert "256 MiB" in served.upload("big.png", b"", **{"Content-Length": str(UPLOAD_BYTES + 1)})["error"]
    assert "its length" in served.upload("a.png", iter([PNG]))["error"]
    with socket.create_connection(("127.0.0.1", served.port)) as client:
        head = f"POST /{served.key}/uploads?name=a.png HTTP/1.1\r\nHost: 127.0.0.1:{served.port}\r\n"
        client.sendall(f"{head}Content-Length: 5000\r\n\r\n".encode() + PNG)
        wait_for(uploaded)
    wait_for(lambda: not uploaded())


@pytest.mark.parametrize(("count", "size"), [(4, UPLOAD_BYTES), (MOST_UPLOADS, 1)])
def test_a_run_takes_only_so_much_in_all(count, size):
    uploads = Uploads()
    try:
        paths = [uploads.reserve("a.png", size) for _ in range(count)]
        with pytest.raises(ParameterError, match="at most 200 files, and 1 GiB"):
            uploads.reserve("a.png", 1)
        uploads.discard(paths[0])
        assert uploads.reserve("a.png", 1) not in paths
    finally:
        uploads.close()
