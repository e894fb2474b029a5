"""Show files."""

import shutil
import stat
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, PostFXError
from postfx.graph.description import describe
from postfx.live.setup.looks import Looks
from postfx.live.setup.show import Show
from postfx.live.setup.show_file import _KEYS, read_show, write_show
from postfx.passes import Blur, Cutout, Invert, Overlay, Vignette
from postfx.signals import LiveSource
from support import ROOT, difference, pictures, run, video
from windows import CORNERS, corners

KEY = "sk-4f9a"


def test_a_show_runs_from_any_folder_again_and_again_and_flags_override_it(camera):
    Path("set").mkdir()
    Chain(Invert()).save("set/mine.toml")
    Path("set/a.toml").write_text(
        f"version = 1\nsource = '{camera.url}?{KEY}'\nmirror = true\nwindow = false\nrecord = 'take.mkv'\n"
        f"output = 'udp://127.0.0.1:9?{KEY}'\nlooks = ['noir', 'mine.toml']\nlook = 'mine'\n"
        "[[pass]]\neffect = 'transform'\nflip = true"
    )
    said = run("live --show set/a.toml --frames 2 -q")
    assert said.splitlines() == [
        f"Opens: {camera.url.removesuffix('camera')}...",
        "Draws: transform",
        "Looks: noir, mine",
        "Sends to: the file set/take.mkv, udp://127.0.0.1:9/...",
    ]
    assert difference(corners(pictures("set/take.mkv")[0]), 255 - CORNERS[::-1, ::-1]) <= 6
    said = run("live --show set/a.toml --frames 2 --no-mirror --no-output --look none -e blur --size 320x")
    assert "udp" not in said and KEY not in said
    assert video("set/take-2.mkv")["width"] == 320
    assert difference(corners(pictures("set/take-2.mkv")[0], (0, 0, 320, 180)), CORNERS) <= 12


def test_all_of_it_survives_saving():
    Chain(Vignette()).save("mine.toml")
    chain = Chain(Overlay(LiveSource("camera:1", Cutout(feather=0.01))), Overlay("screen"), precision="float")
    looks = Looks(["vhs", "mine.toml", Blur(3), "invert"], 1.5)
    looks.choose(2)
    settings = {"size": "640x", "fit": "cover", "mirror": True, "mic": "USB", "quality": "full", "fade": 1.5}
    settings |= {"monitor": 1, "virtual_camera": True, "window": False, "fullscreen": True, "source": "camera:Pro"}
    show = Show(chain, fps=Fraction(30000, 1001), record="take.mp4", output=[f"rtmp://a.example/{KEY}"], **settings)
    Path("set").mkdir()
    write_show(Path("set/a.toml"), show, looks)
    again = read_show(Path("set/a.toml"))
    assert {name: getattr(again, name) for name in settings} == settings
    assert (again.fps, again.streams, again.look) == ("30000/1001", show.streams, "mine")
    assert Path(again.record).resolve() == Path("take.mp4").resolve()
    assert [describe(each).label for each in again.looks] == ["vhs", "mine.toml", "blur", "invert"]
    assert again.looks[2] == Blur(3)
    first, second = (each.image for each in again.chain.passes)
    assert (first.address, first.passes, second.address) == ("camera:1", (Cutout(feather=0.01),), "screen")
    assert again.chain.precision == "float"
    assert stat.S_IMODE(Path("set/a.toml").stat().st_mode) == 0o600
    assert again.summary(looks)[0] == "Opens: camera:Pro, camera:1, screen, the microphone 'USB'"


def test_version_2_opens_whole_and_version_1_keeps_the_blur_that_it_had():
    text = (ROOT / "tests/stored/show-2.toml").read_text()
    for version, sigma in ((2, None), (1, 8)):
        Path("a.toml").write_text(text.replace("version = 2", f"version = {version}"))
        show = read_show(Path("a.toml"))
        assert (show.source, show.look) == ("camera:0", "vhs")
        assert show.chain.passes == [Blur(sigma, mask="@rect:0.5,0.5,0.2,0.1")]


def test_version_1_opens_whole():
    shutil.copy(ROOT / "tests/stored/show-1.toml", "a.toml")
    show = read_show(Path("a.toml"))
    assert replace(show, chain=None, looks=None) == Show(
        None, "camera:0", "1280x720", "cover", 25, mirror=True, mic="USB", quality="full", looks=None, look="noir",
        fade=1.0, fullscreen=True, monitor=1, record="take.mkv", output=["rtmp://live.example/app/key"],
        virtual_camera=True,
    )  # fmt: skip
    assert [describe(each).label for each in (*show.chain.passes, *show.looks)] == [
        "background",
        "overlay",
        "vhs",
        "noir",
    ]
    assert show.chain.passes[1].image.passes == (Blur(2),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source = 'screen'", "a show file begins with `version = 2`"),
        ("version = 3\n[[pass]]\neffect = 'invert'", "give it to --chain"),
        ("version = 1\nmiror = true", "Did you mean 'mirror'"),
        ("version = 1\noverwrite = true", "unknown key 'overwrite'"),
        ("version = 1\nmirror = 'yes'", "'mirror' takes true or false"),
        (f"version = 1\noutput = [['rtmp://a/{KEY}']]", "'output' takes a URL"),
        ("version = 1\nsize = 'big'", "1280x720"),
        ("version = 1\nfade = -1", "'fade' takes seconds"),
        ("version = 1\nlooks = ['vhs']\nlook = 'vsh'", "Did you mean 'vhs'"),
        ("version = 1\nlooks = [3]", "it needs `effect"),
        ("version = 1\n[[pass]]\neffect = 'theirs.toml'", "camera:0 is a camera"),
    ],
)
def test_a_mistake_is_named(text, message):
    Path("theirs.toml").write_text("version = 3\n[[pass]]\neffect = 'overlay'\nimage = 'camera:0'")
    Path("a.toml").write_text(text)
    with pytest.raises(PostFXError, match=message) as caught:
        read_show(Path("a.toml"))
    assert KEY not in str(caught.value)


def test_a_show_is_not_taken_for_a_chain():
    with pytest.raises(PostFXError, match="--show"):
        Chain.load(ROOT / "samples/presenter.toml")


VALUES = st.sampled_from(
    [
        "true",
        "0",
        "-1.5",
        "nan",
        "''",
        "'vhs'",
        "'camera:0'",
        "'a\\u0000'",
        '"\\u0000"',
        "[]",
        "[1]",
        "['noir']",
        "{}",
        "[{}]",
        "1979-05-27",
    ]
)


@given(st.dictionaries(st.sampled_from([*_KEYS, "pass", "mask", "precision"]), VALUES, max_size=4))
def test_any_values_give_a_show_or_an_error(values):
    Path("a.toml").write_text("\n".join(["version = 1", *(f"{key} = {value}" for key, value in values.items())]))
    with suppress(PostFXError):
        show = read_show(Path("a.toml"))
        assert all(line.isprintable() for line in show.summary(Looks(show.looks)))
