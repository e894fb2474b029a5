"""One chain on the same frames, in each of the three ways that users run one."""

import numpy as np

from postfx import Chain, preview, read_frames, render
from support import pictures

RATE = 10


def on_arrays(chain, frames):
    with Chain(chain) as own:
        return np.array([own(frame, n / RATE) for n, frame in enumerate(frames)])


def on_a_file(chain, frames, **options):
    render(Chain(), list(frames), "in.mkv", codec="ffv1", fps=RATE, overwrite=True)
    return np.array([frame for _, frame in read_frames("in.mkv", chain, **options)])


def live(chain, frames, quality="full"):
    """As the recording has them, so with a codec's losses."""
    timed = ((n / RATE, frame) for n, frame in enumerate(frames))
    preview(chain, timed, window=False, record="live.mkv", overwrite=True, quality=quality)
    return pictures("live.mkv")


WAYS = {"arrays": on_arrays, "file": on_a_file, "live": live}
