"""Certificates, at a server on loopback; and the camera that comes back."""

import functools
import json
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from postfx.media.capture.devices import identities_in, same_camera
from support import ffmpeg, pictures, run, start, wait_for


@pytest.fixture
def https():
    """Its port, and what clients have sent it once they trusted it."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    subprocess.run([*request.split(), "-addext", "subjectAltName=DNS:localhost"], check=True, capture_output=True)
    context, heard = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain("cert.pem", "key.pem")

    class Handler(SimpleHTTPRequestHandler):
        def handle(self):
            with suppress(OSError):
                if first := self.rfile.peek(1)[:1]:
                    heard.append(first)
                if first == b"G":
                    super().handle()

    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory="."))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield server.server_port, heard
    server.shutdown()
    server.server_close()


def test_https_is_read_only_from_a_server_that_is_trusted(https):
    ffmpeg("-f lavfi -i color=red:s=32x32:d=0.2 in.mkv")
    command = f"render https://localhost:{https[0]}/in.mkv out.mkv"
    assert "certificate" in run(command, status=1, env={"SSL_CERT_FILE": ""})
    assert not https[1]
    run(command, env={"SSL_CERT_FILE": "cert.pem"})
    assert pictures("out.mkv")[..., 0].min() > 240


def test_a_stream_key_goes_only_to_a_server_that_is_trusted(https):
    port, heard = https
    command = f"live testcard --size 64x36 --no-window --frames 900 --output rtmps://localhost:{port}/app/KEY"
    assert "certificate" in run(command, status=1, env={"SSL_CERT_FILE": ""})
    assert not heard
    with start(command, env={"SSL_CERT_FILE": "cert.pem"}) as process:
        wait_for(lambda: heard)
        process.kill()
    assert heard[0] == b"\x03"  # RTMP's handshake


def on_a_mac(*ids):
    return identities_in(json.dumps({"SPCameraDataType": [{"spcamera_unique-id": each} for each in ids]}).encode())


def test_only_the_camera_that_was_unplugged_comes_back():
    before = on_a_mac("EAB7", "0x1100")
    assert same_camera(0, before, on_a_mac("EAB7")) is None
    assert same_camera(1, before, on_a_mac("EAB7")) == 0
    assert same_camera(0, before, on_a_mac("0x1100", "EAB7", "0x0001")) == 1
    twins = {0: "C920", 2: "C920"}
    assert (same_camera(0, twins, {2: "C920"}), same_camera(2, twins, twins)) == (None, 2)
