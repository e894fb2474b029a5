import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

from postfx import Chain, DriverError, FrameError, ShaderPass
from postfx.gl.api import delete_name, gl, new_name
from postfx.gl.context import shared_context
from postfx.passes import Bloom, Invert, Rain, Trails
from support import difference, noise, python, run

WITHOUT_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"}
HOST = """
import glfw, numpy as np
from OpenGL.GL import *
from postfx import Chain
from postfx.passes import Bloom, Invert, Rain
glfw.init()
window = glfw.create_window(32, 32, "host", None, None)
glfw.make_context_current(window)
frame = np.random.default_rng(0).integers(0, 256, (9, 13, 3), np.uint8)
"""


def live_objects():
    kinds = (gl.IsTexture, gl.IsFramebuffer, gl.IsBuffer, gl.IsProgram, gl.IsShader, gl.IsVertexArray, gl.IsSampler)
    gc.collect()
    with shared_context().active():
        # Mesa counts names up without using them again, and textures are the most numerous.
        delete_name(gl.DeleteTextures, newest := new_name(gl.GenTextures))
        return [sum(bool(exists(name)) for name in range(1, newest + 10_000)) for exists in kinds]


def resident():
    return psutil.Process().memory_info().rss


def test_a_thousand_chains_leak_nothing():
    def churn(count):
        for index in range(count):
            with Chain(*([Bloom(), Rain(count=5), Trails()] if index % 100 == 0 else [Invert()])) as chain:
                chain(noise())

    churn(101)
    objects, memory = live_objects(), resident()
    churn(1000)
    assert live_objects() == objects
    assert resident() - memory < 20e6


@pytest.mark.slow
def test_ten_thousand_frames_of_changing_size_leak_nothing():
    frames = [noise(8 + n, 9 + 2 * n) for n in range(25)]
    with Chain(Invert(mask=frames[0]), Trails()) as chain:
        marks = []
        for count in (500, 10_000):
            for index in range(count):
                chain(frames[index % 25], index / 30)
            marks.append((live_objects(), resident()))
    assert marks[0][0] == marks[1][0]
    assert marks[1][1] - marks[0][1] < 10e6


def test_a_forgotten_chain_frees_its_objects():
    before = live_objects()
    Chain(Bloom())(noise())
    assert live_objects() == before


def test_chains_work_side_by_side_from_any_thread():
    chains = [
        Chain(ShaderPass("uniform float k; vec4 effect(vec4 c, vec2 uv) { return c * k; }", k=k))
        for k in (0.25, 0.5, 1)
    ]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: chains[n % 3](noise(10 + n, seed=n)), range(60)))
    for n, result in enumerate(results):
        assert difference(result, noise(10 + n, seed=n) * (0.25, 0.5, 1)[n % 3]) <= 0.51


def test_a_frame_past_the_drivers_limit_is_refused():
    limit = shared_context().capabilities.max_size
    with pytest.raises(FrameError, match=f"limit of {limit}"):
        Chain(Invert())(np.zeros((1, limit + 1, 3), np.uint8))


def test_importing_loads_no_driver_and_arrays_load_no_codec():
    code = """
import os, sys
before = dict(os.environ)
import numpy, postfx.passes as p
from postfx import Chain
chain = Chain(p.MatrixRain(), p.Bloom())
print("OpenGL" in sys.modules)
chain(numpy.zeros((8, 8, 3), "u1"))
import OpenGL
print("av" in sys.modules, "cv2" in sys.modules, os.environ == before, OpenGL.ERROR_CHECKING)"""
    assert python(code).split() == ["False", "False", "False", "True", "True"]


def test_with_no_driver_the_message_says_what_to_install():
    text = run("render testcard out.png -e invert", status=1, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"})
    assert "apt install libegl1" in text
    assert not list(Path().iterdir())


def test_a_desktop_without_egl_gets_a_hidden_window(display):
    assert "through EGL" in run("doctor", env=display.env)
    assert "through GLFW" in run("doctor", env=display.env | WITHOUT_EGL)


@pytest.mark.parametrize("device", [WITHOUT_EGL, {}], ids=["glfw", "egl"])
def test_a_hosts_context_is_still_current_after_ours_has_drawn(display, device):
    code = f"""{HOST}
texture = glGenTextures(1)
glBindTexture(GL_TEXTURE_2D, texture)
assert (Chain(Invert())(frame) == 255 - frame).all()
glfw.swap_buffers(window)
print(glGetIntegerv(GL_TEXTURE_BINDING_2D) == texture, glfw.get_window_size(glfw.get_current_context()))"""
    assert python(code, env=display.env | device) == "True (32, 32)"


def test_a_borrowed_context_gets_its_state_back(display):
    code = f"""{HOST}
expected = Chain(Invert(), Bloom(), Rain())(frame)
glViewport(1, 2, 3, 4); glEnable(GL_SCISSOR_TEST); glScissor(0, 0, 1, 1); glEnable(GL_BLEND); glBlendFunc(GL_ZERO, GL_ONE)
glColorMask(0, 1, 0, 1); glPixelStorei(GL_PACK_ALIGNMENT, 8); glPixelStorei(GL_UNPACK_ROW_LENGTH, 99)
glPolygonMode(GL_FRONT_AND_BACK, GL_LINE); glBindBuffer(GL_PIXEL_UNPACK_BUFFER, glGenBuffers(1))
glBindTexture(GL_TEXTURE_2D, glGenTextures(1)); glBindFramebuffer(GL_FRAMEBUFFER, glGenFramebuffers(1))
glBindVertexArray(glGenVertexArrays(1))
names = [GL_VIEWPORT, GL_SCISSOR_TEST, GL_BLEND, GL_BLEND_SRC_RGB, GL_COLOR_WRITEMASK, GL_PACK_ALIGNMENT, GL_ACTIVE_TEXTURE,
         GL_UNPACK_ROW_LENGTH, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_TEXTURE_BINDING_2D, GL_DRAW_FRAMEBUFFER_BINDING,
         GL_VERTEX_ARRAY_BINDING, GL_CURRENT_PROGRAM, GL_ARRAY_BUFFER_BINDING]
state = lambda: [np.ravel(glGetIntegerv(name)).tolist() for name in names]
before = state()
with Chain(Invert(), Bloom(), Rain(), context="current") as chain:
    print((chain(frame) == expected).all(), state() == before)
print(state() == before, glGetError())"""
    assert python(code, env=display.env).split() == ["True", "True", "True", "0"]


def test_borrowing_needs_a_current_context():
    with pytest.raises(DriverError, match="no OpenGL context is current"):
        Chain(context="current")


def test_imshow_works_after_a_render(display):
    code = """
import postfx
postfx.render(postfx.Chain(), "testcard", "out.mp4", size="64x36", duration=0.1)
import cv2, numpy
cv2.imshow("picture", numpy.zeros((9, 9, 3), "u1")); cv2.waitKey(1); print("shown")"""
    assert python(code, env=display.env) == "shown"


def test_the_hardware_path_draws_the_same_pictures(plain):
    code = f"""
import numpy as np, sys
from postfx import Chain, read_frames, render
from postfx.passes import *
chain = Chain(ColorGrade(exposure=0.4), MatrixRain(rows=9), Bloom(), Blur(sigma=3), Vignette(), precision="float")
frame = np.random.default_rng(0).integers(0, 256, (37, 51, 3), np.uint8)
render(chain, r"{plain}", "out.mkv", crf=0, overwrite=True)
np.savez(NAME, chain(frame, order="bgr"), chain(frame / np.float32(255)) * 255,
         [f for _, f in read_frames(r"{plain}", chain)], [f for _, f in read_frames("out.mkv")])"""
    for path in ("software", "hardware"):
        python(f"NAME = '{path}'{code}", env={"POSTFX_PATH": path})
    software, hardware = np.load("software.npz"), np.load("hardware.npz")
    # The last has been through 8-bit YUV, where one step of chroma is two of blue.
    for name, tolerance in zip(software, (2, 2, 2, 4), strict=True):
        assert difference(software[name], hardware[name]) <= tolerance


def test_a_child_forked_while_a_chain_is_busy_is_refused_and_does_not_hang():
    code = """
import os, signal, threading, numpy as np
from postfx import Chain, DriverError
from postfx.passes import Invert

inside, done = threading.Event(), threading.Event()
chain, frame = Chain(Invert(opacity=lambda t: inside.set() or done.wait())), np.zeros((8, 8, 3), np.uint8)
done.set(); chain(frame); inside.clear(); done.clear()
threading.Thread(target=chain, args=[frame]).start()
inside.wait()
if not os.fork():
    signal.alarm(20)
    try:
        chain(frame)
    except DriverError as error:
        print(error, flush=True)
    os._exit(0)
os.wait(); done.set()
"""
    assert "spawn" in python(code)


def test_the_first_picture_of_a_process_is_not_kept():
    code = """
import gc, weakref, numpy, postfx
def work():
    photo = numpy.zeros((8, 8, 3), "uint8")
    postfx.Chain(postfx.passes.Invert())(photo)
    return weakref.ref(photo)
photo = work()
gc.collect()
print(photo() is None)
"""
    assert python(code) == "True"
