"""It is the user's camera: who is let in, and what they can see and name."""

import socket
import time
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import psutil
from hypothesis import given
from hypothesis import strategies as st

from postfx import ParameterError
from postfx.remote.endpoints import parse_endpoint
from postfx.remote.protocol import MOST_BYTES, MOST_CONNECTIONS
from support import difference, flat, run, start, wait_for
from windows import CORNERS, corners

PATHS = ("", "frame.jpg", "stream.mjpg", "catalog.json", "thumbnails/noir.jpg", "socket", "main.js", "command")


def listening(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
    return {each.laddr.ip for member in family for each in member.net_connections() if not each.raddr}


def test_nothing_listens_unasked_and_then_only_on_loopback(serve):
    process = start("live testcard --size 64x36 --no-window --record out.mkv")
    wait_for(Path("out.mkv").exists)
    assert not listening(process)
    process.kill()
    served = serve("--osc 0")
    assert listening(served.process) == {"127.0.0.1"}
    assert "not encrypted" not in served.said
    assert "Address already in use" in run(f"live testcard --no-window --serve {served.port}", status=1)


def test_with_a_host_there_is_a_qr_code_of_the_address_and_a_warning(serve):
    served = serve(serve="127.0.0.1:0")
    wait_for(lambda: "not encrypted" in served.said)
    halves = {" ": (0, 0), "\u2580": (255, 0), "\u2584": (0, 255), "\u2588": (255, 255)}
    rows = [line for line in served.said.splitlines() if line and set(line) <= set(halves)]
    code = np.uint8([[halves[letter][half] for letter in row] for row in rows for half in (0, 1)])
    code = np.pad(code[: code.shape[1]], 4, constant_values=255).repeat(8, 0).repeat(8, 1)
    assert cv2.QRCodeDetector().detectAndDecode(code)[0] == served.url


def test_every_request_needs_the_key_and_our_own_host_and_origin(serve):
    served = serve()
    for path in PATHS:
        for prefix in ("/", f"/{served.key[:-1]}/", f"/{served.key}x/"):
            assert served.request(prefix + path).status == 403
    for headers in (
        {"Host": f"evil.example:{served.port}"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ):
        assert served.request("frame.jpg", **headers).status == 403
        assert served.request("command", '{"command": "quit"}', **headers).status == 403
    assert served.request("../listener.py").status == served.request("..%2Flistener.py").status == 404
    page = served.request("", Host=f"localhost:{served.port}", Origin=f"http://localhost:{served.port}")
    assert (page.status, page.getheader("Referrer-Policy")) == (200, "no-referrer")
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    for body in (
        "",
        "[]",
        '{"command": {}}',
        '{"command": "__init__"}',
        '{"command": "gallery_picture"}',
        '{"command": "set", "arguments": [1, 2]}',
        "[" * 100_000,
    ):
        assert served.request("command", body).status == 400
    assert served.request("command", " " * (MOST_BYTES + 1)).status == 413
    assert served.said.count(served.key) == 1
    assert served.process.poll() is None


def test_a_client_names_only_files_beside_the_users_own(serve):
    Path("own").mkdir()
    cv2.imwrite("own/logo.png", flat((255, 0, 0)))
    cv2.imwrite("secret.png", flat((0, 255, 0)))
    Path("secret.glsl").write_text("SECRET")
    Path("own/link.png").symlink_to("../secret.png")
    Path("own/mine.toml").write_text("version = 3\n[[pass]]\neffect = 'overlay'\n[[pass]]\neffect = 'text'")
    served, outside = serve("--chain own/mine.toml"), str(Path("secret.png").absolute())
    for name in (outside, "secret.png", "../secret.png", "own/../secret.png", "link.png", "/no/such.png", "~/a.png"):
        assert "can name no other file" in served.ask("set", "overlay.image", name)["error"]
    for request in (
        ("set", "text.font", "/etc/passwd"),
        ("add", "secret.glsl"),
        ("look", "/a.toml"),
        ("set", "overlay.mask", f"@person:{outside}"),
    ):
        assert "can name no other file" in served.ask(*request)["error"]
    for name in ("camera:0", "screen", f"http://127.0.0.1:{served.port}/", "camera:0+invert"):
        assert "is a camera, screen or URL" in served.ask("set", "overlay.image", name)["error"]
    for text in (
        f"effect = 'overlay'\nimage = '{outside}'",
        "effect = '../secret.glsl'",
        f"""shader = '#include "{Path("secret.glsl").absolute()}"' """,
        "effect = 'overlay'\nimage = 'camera:0'",
    ):
        error = served.ask("upload", f"version = 3\n[[pass]]\n{text}")["error"]
        assert ("can name no other file" in error or "is a camera" in error) and "SECRET" not in error
    served.shows(CORNERS)
    served.do("set", "overlay.image", "logo.png")
    served.shows(np.full((2, 2, 3), (0, 0, 255)))
    served.do("upload", served.do("download"))
    served.do("upload", "version = 3\n[[pass]]\neffect = 'cinematic'")


def test_thumbnails_come_after_the_chain_and_any_look_that_may_hide_and_hide_blanks_them(serve):
    Path("black.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return vec4(0, 0, 0, 1); }")
    served = serve("-e invert --looks noir,black.frag --fade 0")

    def thumbnail(name):
        return corners(served.picture(f"thumbnails/{name}.jpg"), (0, 0, 320, 180))

    served.picture()
    assert difference(thumbnail("none"), 255 - CORNERS) <= 5
    assert difference(thumbnail("invert"), CORNERS) <= 5
    served.do("hide")
    assert difference(served.picture("thumbnails/invert.jpg"), (22, 24, 30)) <= 3
    served.do("hide", False)
    served.do("look", "black.frag")
    assert thumbnail("none").max() <= 2
    served.do("look", "none")
    assert difference(thumbnail("none"), 255 - CORNERS) <= 5
    served.do("set", "invert.blend", "multiply")
    assert thumbnail("none").max() < 80


def test_the_stream_is_multipart_jpeg_and_silent_or_slow_clients_keep_nobody_out(serve):
    served = serve("-e invert -e grain:amount=0.01")
    asking = f"GET /{served.key}/stream.mjpg HTTP/1.1\r\nHost: 127.0.0.1:{served.port}\r\n\r\n".encode()
    with ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection(("127.0.0.1", served.port)))
            for _ in range(MOST_CONNECTIONS + 20)
        ]
        for client in clients[-10:]:
            client.sendall(asking)
        capture = cv2.VideoCapture(f"{served.url}stream.mjpg")
        frames = [capture.read()[1][..., ::-1] for _ in range(10)]
        capture.release()
        assert difference([corners(frame) for frame in frames], 255 - CORNERS) <= 16
        began = time.monotonic()
        for client in (clients[0], clients[-11]):
            client.settimeout(20)
            assert client.recv(1) == b""
        assert time.monotonic() - began < 10


def test_silent_clients_that_all_come_at_once_are_all_closed(serve):
    served = serve("-e invert")
    served.picture()
    (listener,) = psutil.Process(served.process.pid).children()
    with ExitStack() as stack:
        listener.suspend()
        try:
            clients = [
                stack.enter_context(socket.create_connection(("127.0.0.1", served.port), timeout=20))
                for _ in range(MOST_CONNECTIONS + 20)
            ]
        finally:
            listener.resume()
        assert difference(corners(served.picture()), 255 - CORNERS) <= 16
        assert [client.recv(1) for client in clients] == [b""] * len(clients)


@given(st.text(max_size=12) | st.from_regex(r"(\[?[0-9a-f:.]{0,9}\]?:)?[0-9]{1,6}", fullmatch=True))
def test_any_text_gives_an_endpoint_or_an_error(text):
    try:
        endpoint = parse_endpoint("serve", text)
    except ParameterError:
        return
    assert 0 <= endpoint.port <= 65535
    assert parse_endpoint("serve", str(endpoint)).port == endpoint.port
