"""Read processed frames, change them in Python, and write them: python frame_by_frame.py [INPUT]"""

import sys

import numpy as np

from postfx import VideoWriter, read_frames
from postfx.passes import Halftone

with VideoWriter("mirrored.gif") as writer:
    for time, frame in read_frames(
        sys.argv[1] if len(sys.argv) > 1 else "testcard", Halftone(rows=40), size="x180", fps=10
    ):
        writer.write(np.hstack([frame, frame[:, ::-1]]), time)
