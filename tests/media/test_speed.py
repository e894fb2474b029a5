from pathlib import Path

import numpy as np
import pytest
from footage import filmed, in_a_car, stored, view
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, ParameterError, ShaderPass, read_frames, render
from postfx.passes import Invert
from postfx.sound.stretching import Stretcher
from support import CARD, TONE, checksums, duration, ffmpeg, pictures, probe, psnr, run, sound, streams, times, video


def click_and_flash(at, seconds):
    flash = f"color=black:s=64x36:r=30:d={seconds},drawbox=c=white:t=fill:enable='gte(t,{at - 0.001})'"
    click = f"aevalsrc=0.05*sin(2*PI*440*t)+0.8*between(t\\,{at}\\,{at + 0.003})*sin(2*PI*3000*t):s=48000:d={seconds}"
    ffmpeg("-f lavfi -i", flash, "-f lavfi -i", click, "-g 15 in.mp4")


@pytest.mark.parametrize("speed", [0.1, 0.3, 0.5, 1.25, 2, 4, 10])
def test_a_click_and_a_flash_stay_together_and_the_pitch_stays(speed):
    at, seconds = (0.3, 0.6) if speed < 1 else (3.7, 6)
    click_and_flash(at, seconds)
    notices = render(Chain(), "in.mp4", "out.mp4", speed=speed).notices
    heard, flash = sound("out.mp4"), times("out.mp4")[np.argmax(pictures("out.mp4")[:, 0, 0, 0] > 128)]
    loud = np.flatnonzero(np.abs(heard) > 0.3) / 48000
    assert loud[[0, -1]] == pytest.approx([at / speed] * 2, abs=0.02 / min(speed, 0.5) / 2)
    assert abs(loud[0] - flash) < 0.045
    assert np.argmax(np.abs(np.fft.rfft(heard, 48000 * 8))) / 8 == pytest.approx(440, abs=3)
    assert (duration("out.mp4"), video("out.mp4")["r_frame_rate"]) == (pytest.approx(seconds / speed, rel=0.06), "30/1")
    assert notices == ("Sound track 1 was re-encoded from aac to aac to change its speed.",)


@given(st.sampled_from([0.1, 0.7, 1.5, 10]), st.lists(st.integers(0, 3000), max_size=6), st.integers(1, 3))
def test_stretched_sound_has_its_exact_length_however_it_is_handed_over(speed, lengths, channels):
    bursts = (
        np.random.default_rng(0).normal(0, 1, (sum(lengths), channels)) * (np.arange(sum(lengths)) % 900 < 90)[:, None]
    )

    def stretched(parts):
        stretcher = Stretcher(speed, 8000, channels)
        return np.concatenate([*map(stretcher.push, parts), stretcher.flush()])

    whole = stretched([np.float32(bursts)])
    assert whole.shape == (round(sum(lengths) / speed), channels)
    assert np.array_equal(stretched(np.split(np.float32(bursts), np.cumsum(lengths, dtype=int))), whole)


@pytest.mark.parametrize("speed", [0.25, 3])
def test_a_steady_tone_stays_steady(speed):
    tone = np.float32(np.sin(2 * np.pi * 150 * np.arange(48000) / 48000))[:, None]
    stretcher = Stretcher(speed, 48000, 1)
    peaks = np.abs(np.concatenate([stretcher.push(tone), stretcher.flush()]))[: 16000 // 320 * 320].reshape(-1, 320)
    assert peaks.max(axis=1)[4:-4] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
def test_subtitles_and_chapters_keep_their_places_in_a_cut(name):
    Path("a.srt").write_text("1\n00:00:01,000 --> 00:00:01,600\nHello\n")
    Path("a.txt").write_text(
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=12\n[CHAPTER]\nTIMEBASE=1/10\nSTART=12\nEND=20\n"
    )
    ffmpeg(CARD, TONE, "-i a.srt -i a.txt -map 0 -map 1 -map 2 -map_chapters 3 -c:a flac in.mkv")
    run("render in.mkv", name, "--speed 0.5 --start 0.4 --duration 1.4")
    assert b"00:00:01,200 --> 00:00:02,400" in ffmpeg("-i", name, "-f srt -")
    assert [float(each["start_time"]) for each in probe(name, "-show_chapters")["chapters"]] == [0, 1.6]
    assert (len(times(name)), streams(name, "audio")[0]["codec_name"]) == (70, "flac")
    assert len(sound(name)) == pytest.approx(2.8 * 48000, abs=100)


def test_a_song_keeps_its_own_speed_and_effects_keep_the_inputs_time():
    ffmpeg(CARD, "in.mp4", TONE, "-map 1 song.m4a")
    clock = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(vec3(time / 2.0), 1); }")
    notices = render(clock, "in.mp4", "out.mkv", speed=2, sound="song.m4a", codec="ffv1").notices
    assert pictures("out.mkv")[:, 0, 0, 0] == pytest.approx(np.arange(25) * 255 / 25, abs=2)
    copied = checksums("out.mkv", "a", copy=True)
    assert set(copied) <= set(checksums("song.m4a", "a", copy=True))
    assert notices[0].endswith("song.m4a was cut where the picture ends, at 1.00 s.")


@pytest.mark.parametrize("speed", ["0", "11", "fast", "nan", "-1"])
def test_a_speed_out_of_range_is_named(speed):
    with pytest.raises(ParameterError, match=r"0\.1 to 10"):
        render(Chain(), "testcard", "out.mp4", speed=speed)


@pytest.mark.usefixtures("either_path")
def test_interpolated_frames_lie_on_the_way_and_never_mix_across_a_cut():
    other = view(name="grace_hopper.jpg")
    result = filmed(None, [view(0), view(12, 4), view(24, 8), other], speed=0.25, interpolate=True)
    assert min(psnr(result[n][12:-12, 24:-24], view(3 * n, n)[12:-12, 24:-24]) for n in range(9)) > 38
    assert np.array_equal(result[8:], [view(24, 8)] * 4 + [other] * 4)


def test_dropped_frames_come_back_better_than_by_minterpolate():
    whole = in_a_car(41)
    ffmpeg("-r 15 -i", stored(whole[::2]), "-vf format=yuv444p,minterpolate=30 -c:v ffv1 theirs.mkv")
    ours = filmed(None, whole[::2], speed=0.5, interpolate=True)
    assert psnr(ours[1:34:2], whole[1:34:2]) > psnr(pictures("theirs.mkv")[1:34:2], whole[1:34:2])


@pytest.mark.parametrize("format", ["yuv420p10le", "yuva420p"])
def test_cuts_and_segments_have_the_whole_renders_pixels_and_sound(format):
    ffmpeg(CARD, TONE, f"-c:v ffv1 -g 10 -pix_fmt {format} -c:a flac in.mkv")
    how = {"speed": 0.8, "fps": 30, "interpolate": True, "codec": "ffv1"}
    render(Invert(), "in.mkv", "whole.mkv", **how)
    render(Invert(), "in.mkv", "parts.mkv", jobs=2, **how)
    render(Invert(), "in.mkv", "cut.mkv", start=1.2, **how)
    whole = checksums("whole.mkv")
    assert (len(set(whole)), video("whole.mkv")["pix_fmt"]) == (75, format)
    assert (checksums("parts.mkv"), checksums("cut.mkv")) == (whole, whole[45:])
    assert np.array_equal(sound("parts.mkv"), sound("whole.mkv"))


@pytest.mark.parametrize("name", ["out.mp4", "out.gif", "out%02d.png", "out.mov"])
def test_it_needs_no_effect_and_suits_any_output(name):
    ffmpeg(CARD, "-t 0.2 in.mp4")
    assert render(Chain(), "in.mp4", name, speed=0.5, interpolate=True).frames == 10
    assert [time for time, _ in read_frames("in.mp4", speed=0.5)] == pytest.approx(np.arange(10) / 25)
