"""Signals that follow a sound, in arrays and renders."""

import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postfx
from postfx import Chain, MediaError, ParameterError, ShaderPass, load_shader, render
from postfx.passes import Bloom, Crop, Invert
from postfx.signals import Bands, Between, Frame, Sound, Spectrum
from postfx.signals.text import parse_signal, spelling
from sounds import METER, RATE, drums, flashes, tone, wav
from support import checksums, difference, ffmpeg, finish, flat, pictures, run, start

HITS = np.arange(0.41, 19, 0.523)
GREY = "-f lavfi -i color=gray:s=32x18:r=25"


def levels(signal, moments):
    assets = Frame(1, 1).assets
    return np.array([signal(Frame(1, 1, time, assets=assets)) for time in moments])


def meter(signal):
    return ShaderPass(METER, level=signal)


def film(name, codec="", seconds=19):
    ffmpeg(GREY, "-i", wav("drums.wav", drums(HITS, seconds)), f"-t {seconds} -g 25", codec, name)
    return name


@pytest.mark.parametrize(("pitch", "band"), [(60, "bass"), (120, "bass"), (800, "mid"), (6000, "treble")])
def test_a_tone_moves_its_own_band(pitch, band):
    path = wav("tone.wav", tone(pitch))
    heard = {each: levels(Sound(each, path=path), [1, 1.5]) for each in ("sound", "bass", "mid", "treble", "beat")}
    assert all(heard.pop(each).min() > 0.9 for each in ("sound", band))
    assert all(each.max() < 0.1 for each in heard.values()), heard


@pytest.mark.parametrize("band", ["sound", "bass", "beat"])
def test_quiet_and_loud_mixes_use_the_same_range(band):
    moments = np.arange(1, 6, 1 / 30)
    loud, quiet = (levels(Sound(band, 2, 4, wav("a.wav", drums(HITS, 6, height))), moments) for height in (0.7, 0.02))
    assert loud.max() > 3.9 and loud.min() < 2.4
    assert difference(loud, quiet) < 0.05


def test_silence_and_hiss_give_low_and_a_level_falls_smoothly_to_it():
    hiss = np.random.default_rng(0).normal(0, 0.0005, RATE)
    path = wav("a.wav", np.concatenate([hiss, tone(440, 1), np.zeros(2 * RATE)]))
    signal = Sound("sound", 0.3, 2, path)
    assert (levels(signal, [-5, 0, 0.5, 0.9, 3.2, 500]) == 0.3).all()
    assert levels(signal, [1.02])[0] > 1.9
    falling = np.diff(levels(signal, np.arange(2.05, 2.6, 1 / 30)))
    assert falling.max() < 0 and falling.min() > -0.45


@pytest.mark.parametrize("rate", [24, 60])
@pytest.mark.parametrize("band", ["bass", "beat"])
def test_a_flash_falls_within_a_frame_of_its_drum(band, rate):
    render(meter(Sound(band)), film("in.mp4", seconds=9), "out.mkv", fps=rate)
    assert difference(flashes("out.mkv"), HITS[HITS < 9]) <= 1 / rate


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("in.mp4", ""),
        ("in.mkv", "-c:a libopus"),
        ("in.ts", "-c:v libx264 -c:a ac3 -ac 6"),
        ("in.avi", "-c:a libmp3lame -q:a 5"),
        ("in.mov", "-c:a pcm_s24le -ar 96000"),
    ],
)
def test_a_cut_and_segments_give_the_whole_renders_pixels(name, codec):
    chain = Chain(meter(Sound("treble")), postfx.passes.Spectrum(size=(1, 1)), Invert(mask=Spectrum()))
    render(chain, film(name, codec), "whole.mkv", codec="ffv1")
    render(chain, name, "cut.mkv", codec="ffv1", start=15.5, duration=2)
    with ThreadPoolExecutor(1) as pool:
        render(chain, name, "split.mkv", codec="ffv1", executor=pool, jobs=2)
    whole, cut = checksums("whole.mkv"), checksums("cut.mkv")
    assert len(set(whole)) > 400
    assert checksums("split.mkv") == whole
    assert cut in (whole[387:437], whole[388:438])


def test_sound_that_starts_late_or_has_a_gap_keeps_its_time():
    gap = r"-af aselect=not(between(t\,1.1\,1.3))"
    ffmpeg(GREY, "-itsoffset 1 -i", wav("a.wav", drums(HITS[:5], 4)), gap, "-t 5 in.mkv")
    render(meter(Sound("bass")), "in.mkv", "out.mkv")
    assert difference(flashes("out.mkv")[-5:], HITS[:5] + 1) <= 0.045


def test_a_pipe_is_heard_as_it_passes():
    Path("meter.frag").write_text(METER)
    with open(film("in.ts", "-c:v libx264 -c:a aac", 4), "rb") as pipe:
        finish(start("render - pipe.mkv -e meter.frag:level=@bass", stdin=pipe))
    run("render in.ts file.mkv -e meter.frag:level=@bass")
    assert len(flashes("pipe.mkv")) >= 7
    assert difference(pictures("pipe.mkv")[12:], pictures("file.mkv")[12:]) <= 15  # a file is also heard ahead


def test_memory_does_not_grow_with_the_length():
    ffmpeg("-f lavfi -i sine=d=240:r=8000 long.flac")
    tracemalloc.start()
    assert levels(Sound(path="long.flac"), range(1, 240)).min() > 0.9
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # its samples would take 85 MB


def test_with_no_sound_the_error_says_what_to_add():
    ffmpeg(GREY, "-t 2 mute.mp4")
    assert "--sound FILE" in run("render mute.mp4 out.mp4 -e bloom:intensity=@bass,opacity=@between:1,2", status=2)
    assert "--mic" in run("live testcard --no-window -e spectrum", status=2)
    with pytest.raises(ParameterError, match=r"@beat follows a sound.*path="):
        Chain(Bloom(intensity=Sound("beat"), opacity=Between(5, 6)))(flat((9, 9, 9)))
    with pytest.raises(MediaError, match=r"mute\.mp4 has no sound"):
        Chain(meter(Sound(path="mute.mp4")))(flat((9, 9, 9)))
    assert not Path("out.mp4").exists()


@pytest.mark.parametrize("text", ["@bass:1", "@bass:a,b", "@bass:0,nan", "@bass:0,1,absent.mp3", "@spectrum"])
def test_a_misspelt_signal_is_refused(text):
    with pytest.raises(ParameterError, match="intensity"):
        Bloom(intensity=text)


@given(st.sampled_from(list(Sound.variants)), st.floats(-9, 9), st.floats(-9, 9) | st.just(1.0))
def test_a_signal_survives_its_spelling(band, low, high):
    assert parse_signal(spelling(Sound(band, low, high))) == Sound(band, low, high)


def test_a_chain_file_holds_sound_signals_and_is_checked_without_a_sound():
    song = wav("a,b.wav", tone(80))
    Chain(Bloom(intensity=Sound("bass", 0.3, 2)), Invert(opacity=Sound(path=song))).save("look.toml")
    assert '"@bass:0.3,2"' in Path("look.toml").read_text()
    assert Chain.load("look.toml").passes[1].opacity == Sound(path=song)
    assert "is fine" in run("check look.toml")


def test_the_spectrum_is_an_analyser_nodes():
    ffmpeg("-f lavfi -i aevalsrc=0.02*sin(2*PI*2153.3203125*t):s=44100:d=3 -c:a pcm_f32le a.wav")
    wave, spectrum = Spectrum("a.wav")(Frame(1, 1, 2.0))[..., 0]
    assert spectrum.argmax() == 100 and spectrum[120:].max() == 0
    assert spectrum[100] == int(255 * (20 * np.log10(0.02 * 0.42 / 2) + 100) / 70)
    assert (wave.min(), wave.max()) == (125, 130)


ROWS = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(p.x / iResolution.x, step(1., p.y))); }"


def test_shadertoy_channels_get_the_sound_and_a_crop_leaves_it_whole(caplog):
    tab = {"type": "image", "code": ROWS, "inputs": [{"channel": 0, "ctype": "music", "id": 1}]}
    Path("toy.json").write_text(json.dumps({"renderpass": [tab]}))
    Path("toy.glsl").write_text(ROWS)
    expected = Spectrum(song := wav("a.wav", tone(900)))(Frame(1, 1, 1.0))
    (_, exported), *_ = postfx.read_frames("testcard", load_shader("toy.json"), size="512x2", start=1, sound=song)
    pasted = Chain(Crop(left=0.5), load_shader("toy.glsl", iChannel0=Spectrum(song)))(flat((9, 9, 9), 2, 1024), 1)
    assert difference(exported, expected) == difference(pasted, expected) == 0
    assert not Chain(load_shader("toy.json"))(flat((9, 9, 9))).any()
    assert "gets silence" in caplog.text


@pytest.mark.parametrize(("kind", "most"), [("audio", 1024), ("audioFFT", 512), ("audioFFT", 16)])
def test_isf_inputs_have_a_row_for_each_channel(kind, most):
    header = json.dumps({"INPUTS": [{"NAME": "heard", "TYPE": kind, **({"MAX": most} if most == 16 else {})}]})
    body = f"gl_FragColor = IMG_THIS_PIXEL(heard) * float(IMG_SIZE(heard) == vec2({most}, 2));"
    Path("a.fs").write_text(f"/*{header}*/ void main() {{ {body} }}")
    song = wav("a.wav", np.column_stack([tone(3500), tone(10_000, height=0.25)]))
    (_, picture), *_ = postfx.read_frames("testcard", load_shader("a.fs"), size=(most, 2), start=1, sound=song)
    right, left = picture[..., 1]
    if kind == "audio":
        assert difference([left.min(), left.max(), right.max()], [64, 191, 159]) <= 2
    else:
        assert difference([left.argmax(), right.argmax()], np.array([3500, 10_000]) / 22_050 * most) <= 1


@pytest.mark.parametrize("style", ["bars", "mirror"])
def test_the_spectrum_effect_raises_the_bar_of_a_note(style):
    for pitch, height in ((100, 0.5), (1000, 0.02), (8000, 0.5)):
        effect = postfx.passes.Spectrum(
            style, 32, (0.5, 0.5), (1, 1), sound=Bands(wav("a.wav", tone(pitch, 2, height)))
        )
        heights = (Chain(effect)(flat((0, 0, 0), 100, 320), 1).max(axis=2) > 100).sum(axis=0)[5::10]
        assert heights.max() > 90 and np.median(heights) < 10
        assert abs(heights.argmax() - 32 * np.log(pitch / 40) / np.log(350)) <= 1.5


@pytest.mark.parametrize("band", ["sound", "mid"])
def test_stereo_in_opposite_phase_is_as_loud_as_in_phase(band):
    levels = []
    for sign in (1, -1):
        ffmpeg(f"-f lavfi -i aevalsrc=0.5*sin(2*PI*300*t)|{sign}*0.5*sin(2*PI*300*t):d=1 {sign + 1}.wav")
        levels.append(Invert(opacity=Sound(band, path=f"{sign + 1}.wav"))(np.zeros((2, 2, 3), np.uint8), 0.6).mean())
    assert levels[0] > 200 and abs(levels[0] - levels[1]) <= 2
