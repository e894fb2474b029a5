"""A second rasteriser on the hardware path is the nearest that a machine with no GPU can get to one."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from portraits import placed
from postfx import Chain, look
from postfx import passes as fx
from postfx.chain.names import effects, looks
from postfx.gl.drivers import in_order
from support import ACTIVE, ON_MESA, psnr, python

ON_SOFTPIPE = """
import pickle, numpy, postfx
from postfx.gl.context import shared_context
assert "softpipe" in shared_context().capabilities.renderer and shared_context().capabilities.hardware_path
jobs = pickle.load(open("jobs.pickle", "rb"))
pickle.dump({name: chain(frame, 1.5) for name, (chain, frame) in jobs.items()}, open("drawn.pickle", "wb"))"""


def on_softpipe(jobs):
    Path("jobs.pickle").write_bytes(pickle.dumps(jobs))
    python(ON_SOFTPIPE, {**ON_MESA, "GALLIUM_DRIVER": "softpipe", "POSTFX_PATH": "hardware"})
    return pickle.loads(Path("drawn.pickle").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("part", range(4))
def test_every_effect_and_look_draws_the_same_on_a_second_rasteriser(part):
    frame = placed(size=(320, 180), zoom=0.55, x=20)
    passes = {name: kind(**ACTIVE.get(name, {})) for name, kind in effects().items()} | {n: look(n) for n in looks()}
    names = list(passes)[part::4]
    lit = np.float32(frame[::4, ::4] / 255)
    lit[10:14, 10:14] = 30
    jobs = {name: (Chain(passes[name]), frame) for name in names}
    drawn = on_softpipe(jobs | {(name, "lit"): (Chain(passes[name], precision="float"), lit) for name in names})
    assert {name: round(db) for name in names if (db := psnr(drawn[name], jobs[name][0](frame, 1.5))) < 40} == {}
    assert [name for name in names if not np.isfinite(drawn[name, "lit"]).all()] == []


def test_a_very_bright_light_does_not_overflow_half_floats():
    frame = np.zeros((36, 64, 3), np.uint8)
    frame[10:26, 20:40] = 255
    chain = Chain(fx.ColorGrade(exposure=10), fx.LensBlur(highlights=1), fx.Grayscale(), precision="float")
    assert psnr(on_softpipe({"": (chain, frame)})[""], chain(frame)) > 40


@pytest.mark.parametrize(
    ("environment", "first"),
    [
        ({}, 0),
        ({"POSTFX_WORKER": "1"}, 2),
        ({"POSTFX_WORKER": "2"}, 0),
        ({"POSTFX_DEVICE": "1", "POSTFX_WORKER": "2"}, 1),
    ],
)
def test_workers_take_turns_only_among_gpus_of_one_driver(environment, first):
    devices = [SimpleNamespace(index=n, driver=driver) for n, driver in enumerate(["nvidia", "iris", "nvidia"])]
    assert in_order(devices, environment)[0].index == first


def test_later_glsl_runs_on_a_driver_that_stops_at_4_10():
    shader = """
        const float steps[3] = { 0.0, 0.2, 0.4, };
        const int table[2][2] = { {1, 2}, {3, 4} };
        float none() { return 0; }
        void mainImage(out vec4 c, vec2 p) { c = vec4(steps[1], float(table[1][table[0][0]]) / 5.0, none(), 1.0); }"""
    code = f"import numpy, postfx; print(*postfx.load_shader({shader!r})(numpy.zeros((1, 1, 3), 'u1')).ravel())"
    as_on_a_mac = {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_shading_language_420pack -GL_ARB_arrays_of_arrays"}
    assert python(code, ON_MESA | as_on_a_mac) == "51 204 0"
