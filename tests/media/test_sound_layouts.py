"""Sound in any channel layout reaches every container that holds sound."""

from pathlib import Path

import numpy as np
import pytest

from postfx import Chain, render
from support import ffmpeg, streams

LAYOUTS = {
    "mono": 1, "2.1": 3, "FL+FC+BR": 3, "4.0": 4, "quad(side)": 4, "5.1(side)": 6, "hexagonal": 6, "7.1(wide)": 8,
    "FL+FR+TFL+TFR": 4, "hexadecagonal": 16,
}  # fmt: skip


@pytest.mark.parametrize("container", ["mp4", "mov", "mkv", "webm", "avi", "ts"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_every_channel_is_heard(layout, container):
    pitches = [60 + 20 * n for n in range(LAYOUTS[layout])]  # low enough for a bass channel to keep
    pitches.insert(3 if len(pitches) > 4 else 2, pitches.pop(0))
    tones = "|".join(f"0.05*sin(2*PI*{pitch}*t)" for pitch in pitches)
    ffmpeg(
        "-f lavfi -i color=s=32x32:r=10:d=1 -f lavfi -i",
        f"aevalsrc={tones}:c={layout}:s=48000:d=1",
        "-c:a pcm_s16le in.mov",
    )
    render(Chain(), "in.mov", f"out.{container}", start=0.2)
    channels = streams(f"out.{container}", "audio")[0]["channels"]
    samples = np.frombuffer(ffmpeg("-i", Path(f"out.{container}"), "-map 0:a -f f32le -"), np.float32).reshape(
        -1, channels
    )
    spectrum = np.abs(np.fft.rfft(samples[6000:30000], axis=0)).max(axis=1) / 12000
    assert min(spectrum[pitch // 2] for pitch in pitches) > 0.008
