import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, Keyframes, ParameterError, PostFXError, ShaderPass, load_shader
from postfx.chain.registry import parse_effect
from postfx.passes import Bloom, ChromaKey, ColorGrade, Invert, MatrixRain, Transform
from postfx.signals import Between, FromFrame, Rect
from support import difference, flat, folder, noise, run

VERSION_1 = """version = 1
precision = "float"

[[pass]]
effect = "matrix_rain"
rows = 30
color = "#ff0000"

[[pass]]
effect = "bloom"
intensity = { keys = [[0.0, 0.0], [2.0, 1.5]], ease = "smoothstep" }
"""
GAIN = "uniform float k; // \"quoted\" \\ '''\nvec4 effect(vec4 c, vec2 uv) { return c * k; }"


@pytest.mark.parametrize("data", [VERSION_1.encode(), b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode()])
def test_a_version_1_file_opens_whole(data):
    Path("look.toml").write_bytes(data)
    chain = Chain.load("look.toml")
    assert chain.precision == "float"
    assert chain.passes == [
        MatrixRain(rows=30, color=(1, 0, 0), adapt=0),
        Bloom(intensity=Keyframes([(0, 0), (2, 1.5)], "smoothstep"), adapt=0),
    ]


def test_a_saved_chain_moves_with_its_folder():
    Path("a/looks").mkdir(parents=True)
    cv2.imwrite("a/mask.png", noise())
    Path("a/gain.frag").write_text(GAIN)
    chain = Chain(
        Invert(mask="a/mask.png"), load_shader("a/gain.frag", k=0.8), Chain(ShaderPass(GAIN, k=1.1)), Bloom(enabled=False),
        MatrixRain(color=Keyframes([(0, "#ff0000"), (1, "#0000ff")], loop=True), blend="add"),
    )  # fmt: skip
    expected = chain(noise(), 1.4)
    chain.save("a/looks/look.toml")
    shutil.move("a", "b")
    loaded = Chain.load("b/looks/look.toml")
    assert len(loaded.passes) == 5
    assert np.array_equal(loaded(noise(), 1.4), expected)


def test_what_a_file_cannot_hold_leaves_the_old_file():
    Path("look.toml").write_text("old")
    with pytest.raises(ParameterError, match="Use Keyframes"):
        Chain(Bloom(intensity=lambda t: t)).save("look.toml")
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("look.toml", "old")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 5", "version 5.*Upgrade"),
        ("version = 1", "", "version = 4"),
        ("precision", "precison", "Did you mean 'precision'"),
        ("rows = 30", "row = 30", "pass 1: matrix_rain has no parameter 'row'"),
        ("rows = 30", 'rows = "30"', "pass 1: .*'rows' takes a number"),
        ("rows = 30", "rows = true", "pass 1: .*'rows' takes a number"),
        ("rows = 30", "rows = = 30", "line 6"),
        ('"bloom"', '"blom"', "pass 2: .*Did you mean 'bloom'"),
        ('"bloom"', '"os.system"', "pass 2: Cannot read the shader"),
        ("smoothstep", "bounce", "pass 2: .*Unknown ease"),
        ("[2.0, 1.5]", "[0.0, 1.5]", "pass 2: .*must increase"),
        ("[2.0, 1.5]", "[2.0, 99]", "pass 2: .*from 0 to 20"),
        ("ease =", "easing =", "pass 2: .*Did you mean 'ease'"),
    ],
)
def test_a_mistake_names_the_file_and_the_pass(old, new, message):
    Path("look.toml").write_text(VERSION_1.replace(old, new))
    with pytest.raises(PostFXError, match=f"look.toml.*{message}"):
        Chain.load("look.toml")


def test_nested_chains_signals_and_passes_as_textures_survive_saving():
    inner = Chain(
        Invert(), Chain(Bloom(), precision="float"), opacity=Between(1, 2, 0.5), mask=~Rect(0.5, 0.5, 0.5, 0.5)
    )
    chain = Chain(inner, ChromaKey(background=Chain(MatrixRain(rows=9), Invert())), blend="screen", opacity=0.8)
    chain.save("a.toml")
    (loaded := Chain.load("a.toml")).save("b.toml")
    assert np.array_equal(loaded(noise(), 1.2), chain(noise(), 1.2))
    assert Path("a.toml").read_text() == Path("b.toml").read_text()


def test_a_chain_file_is_a_pass_and_a_second_runs_after_the_first():
    cv2.imwrite("in.png", flat((50, 50, 50)))
    Path("sub").mkdir()
    Chain(Invert()).save("sub/invert.toml")
    Chain(ShaderPass(GAIN, k=0.2)).save("dim.toml")
    Path("sub/outer.toml").write_text('version = 2\n[[pass]]\neffect = "invert.toml"\nopacity = 0.2')
    for flags, expected in (
        ("--chain sub/invert.toml --chain dim.toml", 41),
        ("-e sub/invert.toml:opacity=0.2", 81),
        ("-e sub/outer.toml", 81),
    ):
        run("render in.png out.png -y", flags)
        assert difference(cv2.imread("out.png"), expected) == 0


def test_files_that_contain_themselves_or_multiply_are_refused():
    Path("a.toml").write_text('version = 2\n[[pass]]\neffect = "./a.toml"')
    with pytest.raises(ParameterError, match="contains itself"):
        Chain.load("a.toml")
    Path("0.toml").write_text("version = 2")
    for n in range(1, 13):
        Path(f"{n}.toml").write_text("version = 2" + f'\n[[pass]]\neffect = "{n - 1}.toml"' * 9)
    with pytest.raises(ParameterError, match="at most 256"):
        Chain.load("12.toml")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Invert(opacity=FromFrame(max)), "cannot hold the value of 'opacity'"),
        (lambda: MatrixRain(glyphs="x" * (2 << 20)), "would not load again"),
        (lambda: MatrixRain(glyphs="\udc80"), "would not load again"),
    ],
)
def test_save_never_writes_what_load_refuses(make, message):
    with pytest.raises(ParameterError, match=message):
        Chain(make()).save("look.toml")
    assert not folder()


def test_a_key_at_an_impossible_time_is_refused():
    with pytest.raises(ParameterError, match="'keys'"):
        Keyframes([(10**400, 1)])


def test_keyframes_ease_hold_and_loop():
    keys = [(1, 0), (3, 1), (4, 0)]
    assert [Keyframes(keys)(t) for t in (0, 2, 3.25, 9)] == [0, 0.5, 0.75, 0]
    assert Keyframes(keys, "smoothstep", loop=True)(7.5) == pytest.approx(0.15625)
    assert difference(Chain(Invert(opacity=Keyframes(keys)))(flat((0, 0, 0)), 1.4), 51) == 0


@given(st.floats(0, 20), st.text(), st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=4, unique=True))
def test_any_values_survive_saving(number, text, times):
    passes = [
        MatrixRain(glyphs=text),
        Bloom(intensity=number, threshold=Keyframes([(t, number / 2) for t in sorted(times)])),
    ]
    Chain(*passes).save("any.toml")
    assert Chain.load("any.toml").passes == passes


VALUES = st.sampled_from(["1", "-1", "nan", "true", '""', '"#ff"', '"\\u0000"', "[]", "[1, 2]", "[[1]]", "{}", "{keys = 1}", "{keys = [[0, []]]}",
                          "{keys = [[0, 1]], ease = []}", "{keys = [[1e999, 1]]}", "2020-01-01", "9" * 400])  # fmt: skip


@given(st.sampled_from(["effect", "rows", "color", "seed", "font", "mask", "blend", "enabled", "atlas_grid"]), VALUES)
def test_any_value_in_a_file_loads_or_is_refused_clearly(key, value):
    entries = {"effect": '"matrix_rain"', key: value}
    Path("any.toml").write_text("version = 1\n[[pass]]\n" + "\n".join(f"{k} = {v}" for k, v in entries.items()))
    try:
        assert len(Chain.load("any.toml").passes) == 1
    except PostFXError as error:
        assert "any.toml, pass 1" in str(error)


def test_effects_on_the_command_line_split_only_before_a_key():
    assert parse_effect("transform:move=0.5,0.3,mirror=yes,background=#FF000080") == Transform(
        move=(0.5, 0.3), mirror=True, background=(1, 0, 0, 128 / 255)
    )
    assert parse_effect("ColorGrade: lift=0.1, gain=1,2,3") == ColorGrade(lift=0.1, gain=(1, 2, 3))
    assert parse_effect("matrix_rain:glyphs=a,b:c,seed=3") == MatrixRain(glyphs="a,b:c", seed=3)


@given(
    st.lists(
        st.sampled_from(["bloom", "tint", "mask", "radius", ":", "=", ",", "#", "0.5", "inf", " ", "é", "/", "~"])
    ).map("".join)
)
def test_any_effect_text_parses_or_is_refused_clearly(text):
    try:
        assert isinstance(parse_effect(f"bloom:{text}"), Bloom)
    except PostFXError as error:
        assert "bloom" in str(error)
