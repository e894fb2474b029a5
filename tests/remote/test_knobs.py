"""OSC over real sockets, and MIDI through a real JACK server."""

import os
import re
import socket
import struct
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx.remote.osc import messages_in
from postfx.store.knobs import Knobs
from support import run, wait_for
from windows import CORNERS


def message(address, *values):
    """By the OSC 1.0 specification."""

    def padded(text):
        return text.encode() + b"\0" * (4 - len(text.encode()) % 4)

    tags = "".join({int: "i", float: "f", str: "s"}[type(value)] for value in values)
    data = (
        padded(value) if tag == "s" else struct.pack(f">{tag}", value) for tag, value in zip(tags, values, strict=True)
    )
    return padded(address) + padded(f",{tags}") + b"".join(data)


def test_osc_sets_parameters_looks_and_signals_and_nothing_else(serve):
    served = serve(
        "--osc 0 --fade 0 -e invert:opacity=0 -e vignette:strength=0 -e overlay -e invert:opacity=@osc:/fader"
    )
    address = "127.0.0.1", int(re.search(r"OSC on 127.0.0.1:(\d+)", served.said)[1])
    with closing(socket.socket(type=socket.SOCK_DGRAM)) as sender:

        def send(*parts):
            sender.sendto(message(*parts), address)

        for data in (b"", b"/postfx/look", b"#bundle\0" + b"\xff" * 20, message("/postfx/1/opacity", 1.0)[:-2]):
            sender.sendto(data, address)
        for ignored in (
            ("/postfx/quit", 1),
            ("/postfx/hide", 1),
            ("/postfx/overlay/image", "in.png"),
            ("/postfx/overlay/image", "camera:0"),
        ):
            send(*ignored)
        send("/postfx/invert/opacity", 7.0)
        served.shows(255 - CORNERS)
        send("/fader", 1.0)
        served.shows(CORNERS)
        send("/postfx/overlay/position", 0.25, 0.75)
        send("/postfx/overlay/enabled", 0.0)
        send("/postfx/look", "noir")
        wait_for(lambda: served.do("status")["look"] == "noir")
        assert [served.value(f"overlay.{name}") for name in ("position", "enabled", "image")] == [
            [0.25, 0.75],
            False,
            None,
        ]
        served.do("learn", "vignette.softness")
        send("/other", 0.5)
        wait_for(lambda: served.value("vignette.softness") == "@osc:/other")
    assert not served.do("status")["hidden"]
    assert "@osc" not in served.do("render_command")


@given(st.binary(max_size=40), st.integers(0, 40))
def test_any_datagram_gives_plain_values_or_nothing(data, cut):
    whole = message("/postfx/a/b", 1, 0.5, "text")
    assert messages_in(whole) == [("/postfx/a/b", [1, 0.5, "text"])]
    for _, values in messages_in(whole[:cut] + data):
        assert values and all(isinstance(value, (int, float, str)) for value in values)


def test_a_knob_eases_to_where_it_is_put_and_ignores_what_is_no_number():
    knobs = Knobs()
    knobs.turn(1, 1.0)
    knobs.turn(1, float("nan"))
    values = [(float(knobs.value(1)), time.sleep(0.02))[0] for _ in range(20)]
    assert values[0] < 0.9 and values[-1] > 0.99
    assert (np.diff(values) > 0).all()


def test_a_knobs_signal_needs_its_flag():
    assert "needs a live run with --midi" in run("render testcard out.png -e invert:opacity=@midi:1", status=2)


CONTROLLER = """
import rtmidi, sys
port = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "desk").open_virtual_port("faders")
print(flush=True)
for line in sys.stdin:
    port.send_message([int(word) for word in line.split()])
"""


@pytest.fixture
def desk():
    """A controller, and the environment that finds it."""
    env = {
        "JACK_DEFAULT_SERVER": f"postfx-{os.getpid()}",
        "JACK_NO_START_SERVER": "1",
        "JACK_NO_AUDIO_RESERVATION": "1",
    }
    quiet = {"env": os.environ | env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["jackd", "-r", "-d", "dummy"], **quiet) as server:
        try:
            subprocess.run(["jack_wait", "-w", "-t", "20"], check=True, **quiet)
            command, pipes = [sys.executable, "-c", CONTROLLER], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            with subprocess.Popen(command, env=os.environ | env, text=True, **pipes) as controller:
                assert controller.stdout.readline()
                yield lambda *data: print(*data, file=controller.stdin, flush=True), env
        finally:
            server.terminate()


def test_midi_moves_a_signal_and_a_knob_is_learnt(serve, desk):
    send, env = desk
    assert "desk:faders" in run("live testcard --no-window --midi piano", env=env, status=1)
    served = serve("--midi fader -e invert:opacity=@midi:7 -e bloom:enabled=false", env=env)
    served.shows(CORNERS)
    send(0xB3, 7, 127)
    served.shows(255 - CORNERS)
    served.do("learn", "bloom.intensity")
    send(0x90, 60, 100)
    send(0xB0, 21, 64)
    wait_for(lambda: served.value("bloom.intensity") == "@midi:21,0,5")
    served.do("quit")
    assert served.process.wait(20) == 0
    assert "@midi:21" in next(Path().glob("postfx-*.toml")).read_text()
