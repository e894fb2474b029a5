"""The panel, with a real pointer and real keys. It lies to the right of a 640x360 picture."""

import signal
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFont
from Xlib import X
from Xlib import display as xlib
from Xlib.protocol import event

from postfx import Chain
from postfx.chain.catalog import catalog, search
from postfx.chain.names import effects, looks
from postfx.live.captions import FONT
from postfx.live.setup.show_file import read_show
from postfx.parameters.parameter import declared_parameters
from postfx.passes import Grayscale, Vignette
from postfx.signals import Faces
from support import ROOT, difference, finish, flat, pictures, wait_for
from windows import CORNERS, PICTURE

FILE, LOAD, SAVE, ADD, UNDO = (750, 19), (891, 19), (947, 19), (750, 45), (891, 45)
SWITCH, DOWN, REMOVE, RESET, SLIDER, MENU = 659, 719, 749, 788, 838, 946
UNFOLD, SAVE_SHOW = (700, 97), (915, 298)


def row(number):
    return 71 + 26 * number


def saved(window):
    Path("look.toml").unlink(missing_ok=True)
    window.click(*SAVE)
    wait_for(Path("look.toml").exists)
    return Chain.load("look.toml").passes


@pytest.mark.slow
def test_it_lies_beside_the_picture_edits_and_saves_the_chain_and_stays_out_of_recordings(live, display):
    with live("-e invert -e grayscale:enabled=false --record out.mkv") as window:
        window.shows(255 - CORNERS)
        window.open_panel()
        assert np.abs(display.screen[:360, :640] - (255.0 - PICTURE)).mean() < 2
        window.click(DOWN, row(0))
        window.click(SWITCH, row(0))
        wait_for(lambda: np.ptp(display.screen[90, 560]) <= 1)
        window.click(REMOVE, row(2))
        window.click(*UNFOLD)
        window.click(SLIDER, row(1))
        window.click(*ADD)
        window.type("vignet")
        grayscale, added = saved(window)
        window.quit()
    assert (type(grayscale), grayscale.enabled, added) == (Grayscale, True, Vignette())
    assert grayscale.opacity == pytest.approx(0.5, abs=0.03)
    recording = pictures("out.mkv")
    assert recording.shape[1:3] == (360, 640)
    assert recording[: len(recording) // 2, 20:170, 340:].std(axis=(1, 2)).max() < 2


def test_it_opens_on_every_effect_and_sample(live):
    uniforms = "uniform float a = 1. / 3.; uniform vec4 color = vec4(.5) * 2.; uniform ivec2 c; uniform bool d; uniform mat2 e; uniform vec2 f = vec2(1) / 2.;"
    Path("a.frag").write_text(uniforms + "vec4 effect(vec4 c, vec2 uv) { return c; }")
    names = [*effects(), "a.frag", *map(str, (ROOT / "samples/shaders").iterdir())]
    with live(*(word for name in names for word in ("-e", Path(f"{name}:enabled=false")))) as window:
        window.shows(CORNERS)
        window.open_panel()
        window.quit()


def test_a_slider_spans_the_useful_range_and_typing_reaches_the_rest(live, display):
    with live("-e overlay") as window:
        window.shows(CORNERS)
        window.open_panel()
        window.click(SLIDER + 12, row(4))
        assert 15 < saved(window)[0].rotate < 35
        display.xdotool("keydown", "ctrl")
        window.click(SLIDER, row(4))
        display.xdotool("keyup", "ctrl")
        window.type("720")
        assert saved(window)[0].rotate == 720
        window.quit()


@pytest.mark.parametrize("name", effects())
def test_every_slider_is_legal_and_holds_its_default(name):
    for each in declared_parameters(effects()[name]).values():
        if each.slider:
            each.check(each.slider[0], name), each.check(each.slider[1], name)
            assert (
                each.default is None or each.slider[0] <= np.min(each.default) <= np.max(each.default) <= each.slider[1]
            )
            assert not each.log or each.slider[0] > 0


def test_a_drag_is_undone_at_once_and_values_and_passes_are_reset(live, display):
    with live("-e invert:opacity=0") as window:
        window.shows(CORNERS)
        window.open_panel()
        moves = [word for x in (780, 820, 930) for word in ("mousemove", x, row(1), "sleep", 0.3)]
        display.xdotool(*moves[:5], "mousedown", 1, "sleep", 0.3, *moves[5:], "mouseup", 1, "sleep", 0.3)
        window.shows(255 - CORNERS)
        window.press("ctrl+z")
        window.shows(CORNERS)
        window.press("ctrl+shift+z")
        window.shows(255 - CORNERS)
        for clicks in ([(MENU, row(1)), (720, row(1) + 18)], [(RESET, row(0))]):
            window.click(*UNDO)
            window.shows(CORNERS)
            for place in clicks:
                window.click(*place)
            window.shows(255 - CORNERS)
        window.quit()


def test_a_signal_is_picked_or_typed_and_an_animated_value_is_shown(live, display):
    with live("-e invert:opacity=@keys:0,1,200,0") as window:
        window.open_panel()
        number = display.screen[row(1) - 9 : row(1) + 9, 750:800]
        first = number.copy()
        wait_for(lambda: difference(number, first) > 50)
        window.click(880, row(1))
        window.type("@between:0,900")
        window.click(700, row(2))
        window.click(MENU, row(3))
        window.click(720, row(3) + 60)
        (invert,) = saved(window)
        window.quit()
    assert (invert.opacity.end, type(invert.mask)) == (900, Faces)


def test_a_chain_is_loaded_and_one_that_fails_changes_nothing(live):
    Path("bad.toml").write_text("version = 2\n[[pass]]\nshader = 'vec4 effect(vec4 c, vec2 uv) { return wrong; }'")
    Path("flip.toml").write_text("version = 2\n[[pass]]\neffect = 'transform'\nflip = true")
    with live("-e invert") as window:
        window.open_panel()
        for name, expected in (("bad.toml", 255 - CORNERS), ("flip.toml", CORNERS[::-1])):
            window.click(*FILE)
            window.type(name)
            window.click(*LOAD)
            window.shows(expected)
        window.press("ctrl+z")
        window.shows(255 - CORNERS)
        assert "wrong" in window.quit()


@pytest.mark.slow
@pytest.mark.parametrize("place", [FILE, ADD, (SLIDER, row(2)), (MENU, row(1))])
def test_escape_closes_a_field_or_list_before_it_quits(live, place):
    with live("-e invert:opacity=0.9,blend=add") as window:
        window.open_panel()
        window.click(*place)
        window.press("Escape")
        time.sleep(1)
        assert window.process.poll() is None
        window.press("Escape")
        assert window.process.wait(20) == 0


def test_both_kinds_of_file_are_saved_with_the_look_that_is_on(live):
    with live("-e invert --looks noir,vhs --fade 0 --mirror") as window:
        window.open_panel()
        window.press("2")
        assert [type(each).__name__ for each in saved(window)] == ["Invert", "ColorGrade", "Tape", "Vignette"]
        window.click(*SAVE_SHOW)
        wait_for(Path("show.toml").exists)
        assert "unsaved" not in window.quit()
    show = read_show(Path("show.toml"))
    assert (show.look, show.fade, show.mirror, len(show.looks), len(show.chain.passes)) == ("vhs", 0, True, 2, 1)


@pytest.mark.parametrize("ending", ["q", "interrupt", "undone"])
def test_edits_that_are_in_no_file_are_kept_however_the_run_ends(live, ending):
    with live("-e invert -e vignette") as window:
        window.open_panel()
        window.click(REMOVE, row(0))
        if ending == "undone":
            window.click(*UNDO)
        if ending == "interrupt":
            window.process.send_signal(signal.SIGINT)
        said = finish(window.process, 130) if ending == "interrupt" else window.quit()
    kept = list(Path().glob("postfx-*.toml"))
    assert [Chain.load(path).passes for path in kept] == [[Vignette()]] * (ending != "undone")
    assert all(str(path.absolute()) in said for path in kept)


def test_the_list_is_searched_by_name_group_and_help():
    def names(query):
        return [entry.name for entry in search(catalog(), query)]

    assert set(names("")) == {*effects(), *looks()}
    assert names("BLUR")[0] == "blur"
    assert "chroma_key" in names("green screen")
    assert names("lens blur")[0] == "lens_blur"
    assert all(entry.help and entry.group for entry in catalog())


def test_the_font_has_cyrillic_and_greek():
    font = ImageFont.truetype(FONT, 18)
    assert len({bytes(font.getmask(letter)) for letter in "ЖяїΩέλ\N{SNOWMAN}"}) == 7


def drop(display, window, path):
    """As a file manager does it, by the XDND protocol."""
    server = xlib.Display(display.env["DISPLAY"])
    atom, own = server.intern_atom, server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = server.create_resource_object("window", int(window.window))
    own.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    for name, data in (("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]), ("XdndDrop", [0, 0, 0, 0])):
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [own.id, *data])))
    while (asked := server.next_event()).type != X.SelectionRequest:
        pass
    target.change_property(asked.property, asked.target, 8, f"{Path(path).absolute().as_uri()}\r\n".encode())
    fields = {name: getattr(asked, name) for name in ("time", "requestor", "selection", "target", "property")}
    target.send_event(event.SelectionNotify(**fields))
    server.next_event()  # that the drop is finished
    server.close()


def test_a_dropped_file_is_put_to_its_use(live, display):
    Image.fromarray(flat((10, 200, 220))).save("пляж 1.png")
    Path("notes.txt").write_text("not a picture")
    Path("swap.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return c.bgra; }")
    with live("-e background") as window:
        window.shows(CORNERS)
        for name, expected in (
            ("пляж 1.png", (10, 200, 220)),
            ("notes.txt", (10, 200, 220)),
            ("swap.frag", (220, 200, 10)),
            (ROOT / "tests/passes/negative.cube", (35, 55, 245)),
        ):
            drop(display, window, name)
            window.shows(expected)
        assert "notes.txt is not" in window.quit()
