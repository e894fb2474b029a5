"""Process a video file: python video_file.py [INPUT [OUTPUT]]"""

import sys

from postfx import Chain, render
from postfx.passes import Bloom, MatrixRain

source = sys.argv[1] if len(sys.argv) > 1 else "testcard"
output = sys.argv[2] if len(sys.argv) > 2 else "rain.mp4"

report = render(Chain(MatrixRain(rows=30), Bloom(intensity=1.5)), source, output)
print(f"{output}: {report.frames} frames in {report.seconds:.1f} s")
