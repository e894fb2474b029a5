"""Appear in the falling code: python webcam.py [SOURCE]. Press ? in the window for keys."""

import sys

from postfx import Chain, preview
from postfx.passes import Bloom, MatrixRain

chain = Chain(MatrixRain(rows=54, reveal=0.9), Bloom(threshold=0.4))
preview(chain, sys.argv[1] if len(sys.argv) > 1 else "camera:0", mirror=True)
